//! WebGL2 drawing: a list of passes, each in a folder with its shaders.
//!
//! It draws for any [`Frustum`](crate::stream::Frustum), on a context that it does not own: it touches no canvas, and
//! sets all the state that it relies on whenever it has been away.

#[macro_use]
mod glsl;

mod assets;
mod clouds;
mod declarations;
mod objects;
mod pass;
mod plants;
mod presenter;
mod program;
mod props;
mod renderer;
mod sky;
mod strokes;
mod sum;
mod target;
mod terrain;
mod tonemap;
mod uniforms;

pub use objects::Texture;
pub use presenter::Presenter;
pub use renderer::Renderer;
use web_sys::WebGl2RenderingContext as Gl;

type RenderScene = crate::viewer::RenderScene<Texture>;
