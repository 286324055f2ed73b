//! The quadtree of chunks: what to ask for, keep, redo, draw and evict. Nothing here touches GL.

mod bake;
mod cache;
mod close;
mod contents;
mod crests;
mod frustum;
mod horizon;
mod inland;
mod job;
mod key;
pub mod layout;
mod lod_view;
mod occlusion;
mod pieces;
mod prop_shade;
mod relief;
mod select;
mod streamer;

pub use bake::Bake;
pub use cache::{Cache, Chunk, Resident};
pub use contents::{Contents, Growth, PlacedProp};
pub use frustum::Frustum;
pub use inland::Mirror;
pub use job::register;
pub use key::{CELLS, ChunkKey};
pub use lod_view::{LodView, MAX_VIEW_DISTANCE};
pub use occlusion::cull_hidden;
pub use pieces::{Layout, Piece};
pub use relief::{BLOCKS, Relief};
pub use select::{Draw, ROOT_LEVEL, Selection, Want};
pub use streamer::{Streamer, Upload};
