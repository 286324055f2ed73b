//! The native program.

pub mod relay;
