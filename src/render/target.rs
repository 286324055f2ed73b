//! An off-screen picture.

use web_sys::{HtmlCanvasElement, WebGlFramebuffer, WebGlRenderbuffer};

use super::objects::{Owned, Texture};
use super::{Gl, Gpu};

/// How large a picture is.
#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
    /// Samples in each pixel, or 0 for no anti-aliasing.
    pub samples: i32,
}

/// Pictures are drawn here and then copied to the canvas, so that one can take many frames without showing.
pub struct Target {
    pub size: Size,
    framebuffer: Owned<WebGlFramebuffer>,
    /// The colours, unless they are multisampled.
    pub(super) texture: Option<Texture>,
    _buffers: [Option<Owned<WebGlRenderbuffer>>; 2],
}

impl Target {
    /// A target that is not multisampled can start out with RGBA `pixels`.
    #[inline(never)]
    pub fn new(gpu: &Gpu, size: Size, pixels: Option<&js_sys::Object>) -> Self {
        let gl = &gpu.gl;
        let framebuffer = Owned::new(gl, gl.create_framebuffer(), Gl::delete_framebuffer);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&framebuffer));
        let texture = (size.samples == 0).then(|| Texture::sized(gl, size.width, size.height, pixels));
        gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, Gl::COLOR_ATTACHMENT0, Gl::TEXTURE_2D, texture.as_deref(), 0);
        let colors = texture.is_none().then(|| attach(gl, size, Gl::COLOR_ATTACHMENT0, Gl::RGBA8));
        let depths = attach(gl, size, Gl::DEPTH_ATTACHMENT, Gl::DEPTH_COMPONENT24);
        Self { size, framebuffer, texture, _buffers: [colors, Some(depths)] }
    }

    /// GPU memory held.
    pub fn bytes(&self) -> usize {
        (self.size.width * self.size.height * self.size.samples.max(1)) as usize * 8
    }

    pub(super) fn bind(&self) {
        let gl = &self.framebuffer.gl;
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&self.framebuffer));
        gl.viewport(0, 0, self.size.width, self.size.height);
    }

    /// Copies the picture to the canvas, which takes its size.
    pub fn present(&self, canvas: &HtmlCanvasElement) {
        let (gl, Size { width, height, .. }) = (&self.framebuffer.gl, self.size);
        if (canvas.width(), canvas.height()) != (width as u32, height as u32) {
            canvas.set_width(width as u32);
            canvas.set_height(height as u32);
        }
        gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, Some(&self.framebuffer));
        gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, None);
        // Chromium clears a canvas that it has shown at the next draw. A blit does not count as one, and would be wiped.
        gl.clear(Gl::COLOR_BUFFER_BIT);
        gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, Gl::COLOR_BUFFER_BIT, Gl::NEAREST);
    }
}

#[inline(never)]
fn attach(gl: &Gl, size: Size, slot: u32, format: u32) -> Owned<WebGlRenderbuffer> {
    let buffer = Owned::new(gl, gl.create_renderbuffer(), Gl::delete_renderbuffer);
    gl.bind_renderbuffer(Gl::RENDERBUFFER, Some(&buffer));
    gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, size.samples, format, size.width, size.height);
    gl.framebuffer_renderbuffer(Gl::FRAMEBUFFER, slot, Gl::RENDERBUFFER, Some(&buffer));
    buffer
}
