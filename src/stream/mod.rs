//! The quadtree of chunks: what to ask for, keep, draw and evict. Nothing here touches GL.

mod bake;
mod cache;
mod eye;
mod horizon;
mod job;
mod key;
pub mod layout;
mod lens;
mod pieces;
mod quality;
mod relief;
mod select;
mod streamer;

pub use bake::{Bake, height_scale, light_direction};
pub use cache::{Cache, Resident};
pub use eye::{Eye, Vector};
pub use horizon::lerp;
pub use job::register;
pub use key::{CELLS, ChunkKey};
pub use lens::{Lens, MAX_VIEW_DISTANCE};
pub use pieces::{Layout, Piece};
pub use quality::{Finish, Governor, Grade, Quality};
pub use relief::Relief;
pub use select::{Draw, ROOT_LEVEL, Selection, Want};
pub use streamer::{Streamer, Upload};
