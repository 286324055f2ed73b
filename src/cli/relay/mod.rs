//! The relay of shared sessions.
