//! Draws the ground and the sea.

mod mesh;

pub use mesh::Mesh;

use super::objects::{Texture, Unit};
use super::program::{Program, Source, glsl};
use crate::stream::{Draw, Lens, ROOT_LEVEL};

pub const CHUNK_GLSL: &str = glsl!("chunk.glsl");
pub static QUICK: Source = shading(glsl!("quick.frag"));
pub static RICH: Source = shading(glsl!("rich.frag"));
pub static DIAGRAM: Source = shading(glsl!("diagram.frag"));

const fn shading(main: &'static str) -> Source {
    Source { vertex: [CHUNK_GLSL, glsl!("ground.vert")], fragment: [CHUNK_GLSL, glsl!("surface.glsl"), main] }
}

/// A chunk on the GPU.
pub struct Chunk {
    /// Laid out as [`crate::stream::layout`] describes.
    pub texture: Texture,
    /// How many props the texture lists.
    pub props: u32,
}

/// Gives a program what `chunk.glsl` reads. `props` is the last row of its `chunk` array.
pub fn bind_chunk(program: &Program, lens: &Lens, draw: &Draw<Chunk>, props: [f32; 4]) {
    let Draw { key, content, parent, .. } = draw;
    content.texture.bind(Unit::Own);
    parent.texture.bind(Unit::Parent);
    let [west, north] = key.origin();
    let [x, _, z] = lens.eye.offset([west, 0.0, north]);
    let (fade, nearness) =
        if key.level < ROOT_LEVEL { (draw.fade, 1.0 / (lens.range * key.size())) } else { (0.0, 0.0) };
    let rows = [
        [x as f32, z as f32, key.size() as f32, draw.skirt],
        [(key.x & 1) as f32 / 2.0, (key.z & 1) as f32 / 2.0, fade, nearness as f32],
        props,
    ];
    content.texture.gl.uniform4fv_with_f32_array(program.chunk.as_ref(), rows.as_flattened());
}
