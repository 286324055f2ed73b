//! World settings, noise and the height field.

pub mod products;
pub mod route;
