//! WebGL2 drawing. Each pass has a folder with its shaders.

mod frame;
mod gpu;
mod grain;
mod objects;
mod painting;
mod program;
mod props;
mod sketch;
mod sky;
mod stage;
mod strokes;
mod target;
mod terrain;

pub use frame::Frame;
pub use gpu::Gpu;
pub use objects::{Fence, Texture};
pub use painting::{Mode, Painting, Subject};
pub use sketch::sketch;
pub use stage::Stage;
pub use strokes::Stroke;
pub use target::{Size, Target};
pub use terrain::Chunk;
use web_sys::WebGl2RenderingContext as Gl;
