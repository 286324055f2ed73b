//! What moves in a view: the camera with its rigs, tours and routes, and travellers.
//!
//! A [`Pilot`] holds one view's nodes. Input is raised on its tree as [`Input`] events, and each tick leaves a
//! [`Scene`] for the viewer.

mod camera;
mod obstacles;
mod pilot;
#[cfg(feature = "travellers")]
pub mod travellers;
mod view;

pub use camera::{Camera, FIELD_OF_VIEW_DEGREES};
pub use pilot::*;
pub use view::{View, check_range};
