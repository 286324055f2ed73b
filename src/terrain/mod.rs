//! World settings, noise and the height field: pure functions, with no browser and no threads.
//!
//! Read [`Settings`], make a [`World`] of them, and ask it for heights, a [`Patch`] of ground, or props.

mod angle;
mod change;
mod drainage;
mod field;
mod grid;
mod noise;
pub mod products;
mod queue;
pub(crate) mod raster;
#[cfg(feature = "runtime")]
mod resource;
pub mod route;
mod salt;
pub mod scenic;
mod settings;
mod surface;
mod water;
mod world;

pub use angle::sin_cos_degrees;
pub use change::Area;
pub use drainage::{Reach, RiverPoint, WaterSample};
pub use field::Placement;
pub use grid::Grid;
#[cfg(feature = "runtime")]
pub(crate) use noise::hash;
pub use raster::{Georeference, MAX_RASTER_PIXELS, Raster, RasterUnit};
pub use scenic::Viewpoint;
pub use settings::*;
pub use surface::{Form, Patch, Prop, Surface, Traits};
pub use water::{MAX_RIVER_CELLS, WaterAt, WaterKind};
pub use world::World;
