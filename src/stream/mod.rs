//! The quadtree of chunks: what to ask for, keep, draw and evict. Nothing here touches GL.

mod cache;
mod eye;
mod key;
mod relief;
mod select;

pub use cache::{Cache, Resident};
pub use eye::{Eye, Vector};
pub use key::{CELLS, ChunkKey};
pub use relief::Relief;
pub use select::{Draw, Lens, ROOT_LEVEL, Selection, Want};
