//! Draws trees and rocks, which the shader reads from their chunk's texture.

use super::Gl;
use super::objects::{Buffer, VertexArray};
use super::program::{Source, glsl};
use super::terrain::CHUNK_GLSL;

pub static PROPS: Source = Source { vertex: [CHUNK_GLSL, glsl!("prop.vert")], fragment: ["", "", glsl!("prop.frag")] };

/// Cards in one instance, as `prop.vert` expects.
const BATCH: u16 = 128;

/// The corners of one instance's cards.
pub struct Cards {
    array: VertexArray,
    _indices: Buffer,
}

impl Cards {
    pub fn new(gl: &Gl) -> Self {
        let indices: Vec<u16> = (0..BATCH * 6).map(|at| at / 6 * 4 + [0, 1, 2, 2, 1, 3][usize::from(at % 6)]).collect();
        let array = VertexArray::bound(gl);
        let indices = Buffer::filled(gl, Gl::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices), Gl::STATIC_DRAW);
        Self { array, _indices: indices }
    }

    pub fn bind(&self) {
        self.array.gl.bind_vertex_array(Some(&self.array));
    }

    /// Draws at least `count` cards, and returns the number of triangles.
    pub fn draw(&self, count: u32) -> u32 {
        let (each, instances) = (count.min(BATCH.into()), count.div_ceil(BATCH.into()));
        let gl = &self.array.gl;
        gl.draw_elements_instanced_with_i32(Gl::TRIANGLES, each as i32 * 6, Gl::UNSIGNED_SHORT, 0, instances as i32);
        each * instances * 2
    }
}
