//! Draws routes, travellers and outlines, all as round-ended strokes between two points.

use super::Gl;
use super::objects::{Buffer, VertexArray};
use super::program::{Source, glsl};

pub static STROKES: Source = Source { vertex: ["", glsl!("stroke.vert")], fragment: ["", "", glsl!("stroke.frag")] };

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Stroke {
    /// Each end's offset from the camera, then its radius in metres.
    pub ends: [[f32; 4]; 2],
    /// As displayed, from 0 to 1.
    pub color: [f32; 3],
    /// The radius never looks smaller than this many pixels.
    pub least_radius: f32,
}

pub struct StrokeBuffer {
    array: VertexArray,
    buffer: Buffer,
}

impl StrokeBuffer {
    #[inline(never)]
    pub fn new(gl: &Gl) -> Self {
        let array = VertexArray::bound(gl);
        let buffer = Buffer::filled(gl, Gl::ARRAY_BUFFER, &[], Gl::STREAM_DRAW);
        for slot in 0..3 {
            gl.enable_vertex_attrib_array(slot);
            gl.vertex_attrib_pointer_with_i32(slot, 4, Gl::FLOAT, false, size_of::<Stroke>() as i32, slot as i32 * 16);
            gl.vertex_attrib_divisor(slot, 1);
        }
        Self { array, buffer }
    }

    /// Returns the number of triangles.
    #[inline(never)]
    pub fn draw(&self, strokes: &[Stroke]) -> u32 {
        let gl = &self.array.gl;
        gl.bind_vertex_array(Some(&self.array));
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.buffer));
        gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, bytemuck::cast_slice(strokes), Gl::STREAM_DRAW);
        gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 4, strokes.len() as i32);
        strokes.len() as u32 * 2
    }
}
