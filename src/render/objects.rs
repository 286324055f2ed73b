//! GL objects that delete themselves.

use std::ops::Deref;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{WebGlBuffer, WebGlSync, WebGlTexture, WebGlVertexArrayObject};

use super::Gl;

/// A GL object and the call that deletes it. A lost context hands out null, which every GL call accepts.
pub struct Owned<T: JsCast> {
    pub gl: Gl,
    object: T,
    delete: fn(&Gl, Option<&T>),
}

impl<T: JsCast> Owned<T> {
    pub fn new(gl: &Gl, object: Option<T>, delete: fn(&Gl, Option<&T>)) -> Self {
        Self { gl: gl.clone(), object: object.unwrap_or_else(|| JsValue::NULL.unchecked_into()), delete }
    }
}

impl<T: JsCast> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: JsCast> Drop for Owned<T> {
    fn drop(&mut self) {
        (self.delete)(&self.gl, Some(&self.object));
    }
}

pub type Buffer = Owned<WebGlBuffer>;
pub type VertexArray = Owned<WebGlVertexArrayObject>;
pub type Texture = Owned<WebGlTexture>;
pub type Fence = Owned<WebGlSync>;

impl Buffer {
    /// Leaves the buffer bound to `target`.
    pub fn filled(gl: &Gl, target: u32, bytes: &[u8], usage: u32) -> Self {
        let buffer = Self::new(gl, gl.create_buffer(), Gl::delete_buffer);
        gl.bind_buffer(target, Some(&buffer));
        gl.buffer_data_with_u8_array(target, bytes, usage);
        buffer
    }
}

impl VertexArray {
    /// Leaves the array bound.
    pub fn bound(gl: &Gl) -> Self {
        let array = Self::new(gl, gl.create_vertex_array(), Gl::delete_vertex_array);
        gl.bind_vertex_array(Some(&array));
        array
    }
}

/// The texture unit of each sampler in the shaders.
#[derive(Clone, Copy)]
pub enum Unit {
    Own,
    Parent,
    Grain,
    /// What a pass needs besides: the colour regions, or the reflection.
    Aside,
}

impl Unit {
    pub const NAMES: [&str; 4] = ["own", "parent", "grain", "aside"];
}

impl Texture {
    /// RGBA, filtered linearly. Leaves the texture bound to [`Unit::Own`].
    pub fn upload(gl: &Gl, width: usize, pixels: &js_sys::Uint8Array) -> Self {
        Self::sized(gl, width as i32, pixels.length() as i32 / 4 / width as i32, Some(pixels))
    }

    /// The same, and blank without `pixels`.
    pub fn sized(gl: &Gl, width: i32, height: i32, pixels: Option<&js_sys::Object>) -> Self {
        let texture = Self::new(gl, gl.create_texture(), Gl::delete_texture);
        texture.bind(Unit::Own);
        gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR as i32);
        let _ = gl.tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_array_buffer_view(
            Gl::TEXTURE_2D,
            0,
            Gl::RGBA8 as i32,
            width,
            height,
            0,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            pixels,
        );
        texture
    }

    pub fn bind(&self, unit: Unit) {
        self.gl.active_texture(Gl::TEXTURE0 + unit as u32);
        self.gl.bind_texture(Gl::TEXTURE_2D, Some(self));
    }
}

impl Fence {
    /// Marks the end of the commands so far, and sends them on their way.
    pub fn here(gl: &Gl) -> Self {
        let fence = Self::new(gl, gl.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0), Gl::delete_sync);
        gl.flush();
        fence
    }

    pub fn is_passed(&self) -> bool {
        self.gl.is_context_lost()
            || self.gl.get_sync_parameter(self, Gl::SYNC_STATUS).as_f64() == Some(f64::from(Gl::SIGNALED))
    }
}
