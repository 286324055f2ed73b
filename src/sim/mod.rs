//! What moves in a view: the camera with its rigs, tours and routes, and travellers.
//!
//! A [`Pilot`] holds one view's nodes. Input is raised on its tree as [`Input`] events, and each tick leaves a
//! [`Scene`] for the renderer.

mod autopilot;
mod camera;
mod input;
mod pilot;
mod rig;
mod scene;
#[cfg(feature = "travellers")]
pub mod travellers;
mod view;

pub use camera::{Camera, FIELD_OF_VIEW_DEGREES};
pub use input::{Input, Key};
pub use pilot::{Arrival, Pilot, PilotEvent, Source, Stop};
pub use rig::Controls;
pub use scene::{Figure, FigureKind, Scene};
#[cfg(all(feature = "view", target_arch = "wasm32"))]
pub(crate) use view::joined;
pub use view::{View, check_range};
