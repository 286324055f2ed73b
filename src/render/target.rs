//! Where a frame is drawn, off screen, so that it can take many ticks without showing.

use web_sys::{WebGlFramebuffer, WebGlRenderbuffer};

use super::Gl;
use super::objects::{Owned, Sampler, Texture};

const DEPTH_FORMAT: u32 = Gl::DEPTH_COMPONENT24;

/// The kind of a target.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub size: [u32; 2],
    /// Samples in each pixel, or 0 for no anti-aliasing.
    pub samples: i32,
    /// Whether the scene is linear light in RGBA16F. Otherwise it is in RGBA8, as it is displayed.
    pub is_hdr: bool,
}

type Framebuffer = Owned<WebGlFramebuffer>;

/// The scene's colour and depth, and the output that they lead to.
pub struct Target {
    pub format: Format,
    pub color: Texture,
    pub depth: Texture,
    scene: Framebuffer,
    /// If there is one, the scene is drawn here and resolved into the textures.
    multisampled: Option<(Framebuffer, [Owned<WebGlRenderbuffer>; 2])>,
    /// The tone-mapped picture, with the scene's depth. Without HDR the scene is the output.
    output: Option<(Framebuffer, Texture)>,
}

impl Target {
    pub fn new(gl: &Gl, format @ Format { size, samples, is_hdr }: Format) -> Self {
        let color_format = if is_hdr { Gl::RGBA16F } else { Gl::RGBA8 };
        let [color, depth] = [color_format, DEPTH_FORMAT].map(|format| Texture::blank(gl, format, size, 1));
        // It is still bound. Depth cannot be filtered, and a texture that asks for that is incomplete.
        for filter in [Gl::TEXTURE_MIN_FILTER, Gl::TEXTURE_MAG_FILTER] {
            gl.tex_parameteri(Gl::TEXTURE_2D, filter, Gl::NEAREST as i32);
        }
        let with_depth = |color: &Texture| {
            let framebuffer = new_framebuffer(gl);
            for (slot, texture) in [(Gl::COLOR_ATTACHMENT0, color), (Gl::DEPTH_ATTACHMENT, &depth)] {
                gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, slot, Gl::TEXTURE_2D, Some(texture), 0);
            }
            framebuffer
        };
        let renderbuffer = |(slot, format)| {
            let buffer = Owned::new(gl, gl.create_renderbuffer(), Gl::delete_renderbuffer);
            gl.bind_renderbuffer(Gl::RENDERBUFFER, Some(&buffer));
            gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, samples, format, size[0] as i32, size[1] as i32);
            gl.framebuffer_renderbuffer(Gl::FRAMEBUFFER, slot, Gl::RENDERBUFFER, Some(&buffer));
            buffer
        };
        let attachments = [(Gl::COLOR_ATTACHMENT0, color_format), (Gl::DEPTH_ATTACHMENT, DEPTH_FORMAT)];
        let multisampled = (samples > 0).then(|| (new_framebuffer(gl), attachments.map(renderbuffer)));
        let output = is_hdr.then(|| Texture::blank(gl, Gl::RGBA8, size, 1)).map(|color| (with_depth(&color), color));
        // A draw to a texture that is still bound for sampling would be refused.
        gl.bind_texture(Gl::TEXTURE_2D, None);
        Self { format, scene: with_depth(&color), color, depth, multisampled, output }
    }

    /// GPU memory held.
    pub fn bytes(&self) -> usize {
        let Format { size: [width, height], samples, is_hdr } = self.format;
        let (sample, output) = if is_hdr { (12, 4) } else { (8, 0) };
        (width * height) as usize * (sample * (1 + samples as usize) + output)
    }

    /// Makes the scene or the output what is drawn to.
    pub fn bind(&self, is_output: bool) {
        let scene = self.multisampled.as_ref().map_or(&self.scene, |(framebuffer, _)| framebuffer);
        bind(if is_output { self.output() } else { scene }, self.format.size);
    }

    /// Brings the textures of `buffers` up to date with the samples. Nothing is left bound to be drawn to.
    pub fn resolve(&self, buffers: u32) {
        self.multisampled.iter().for_each(|(samples, _)| copy(samples, Some(&self.scene), self.format.size, buffers));
    }

    /// The finished picture.
    pub fn picture(&self) -> &Texture {
        self.output.as_ref().map_or(&self.color, |(_, picture)| picture)
    }

    /// Copies that to a framebuffer of its size, or with `None` to the canvas.
    pub fn show(&self, to: Option<&WebGlFramebuffer>) {
        show(self.output(), to, self.format.size);
    }

    fn output(&self) -> &Framebuffer {
        self.output.as_ref().map_or(&self.scene, |(framebuffer, _)| framebuffer)
    }
}

/// One texture that is drawn into: the shadow map, the clouds, or the sum of frames.
pub struct Layer {
    pub texture: Texture,
    pub size: [u32; 2],
    format: u32,
    framebuffer: Framebuffer,
}

impl Layer {
    pub const SHADOW: u32 = Gl::DEPTH_COMPONENT16;

    pub fn new(gl: &Gl, format: u32, size: [u32; 2]) -> Self {
        let (texture, framebuffer) = (Texture::blank(gl, format, size, 1), new_framebuffer(gl));
        for axis in [Gl::TEXTURE_WRAP_S, Gl::TEXTURE_WRAP_T] {
            texture.set(Sampler::Own, axis, Gl::CLAMP_TO_EDGE);
        }
        if format == Self::SHADOW {
            texture.set(Sampler::Own, Gl::TEXTURE_COMPARE_MODE, Gl::COMPARE_REF_TO_TEXTURE);
        }
        let slot = if format == Self::SHADOW { Gl::DEPTH_ATTACHMENT } else { Gl::COLOR_ATTACHMENT0 };
        gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, slot, Gl::TEXTURE_2D, Some(&texture), 0);
        gl.bind_texture(Gl::TEXTURE_2D, None);
        Self { texture, size, format, framebuffer }
    }

    /// GPU memory held.
    pub fn bytes(&self) -> usize {
        (self.size[0] * self.size[1]) as usize * if self.format == Self::SHADOW { 2 } else { 4 }
    }

    /// Makes it what is drawn to.
    pub fn bind(&self) {
        bind(&self.framebuffer, self.size);
    }

    /// As [`Target::show`].
    pub fn show(&self, to: Option<&WebGlFramebuffer>) {
        show(&self.framebuffer, to, self.size);
    }
}

/// Leaves it bound.
fn new_framebuffer(gl: &Gl) -> Framebuffer {
    let framebuffer = Owned::new(gl, gl.create_framebuffer(), Gl::delete_framebuffer);
    gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(&framebuffer));
    framebuffer
}

fn bind(framebuffer: &Framebuffer, [width, height]: [u32; 2]) {
    framebuffer.gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(framebuffer));
    framebuffer.gl.viewport(0, 0, width as i32, height as i32);
}

fn show(from: &Framebuffer, to: Option<&WebGlFramebuffer>, size: [u32; 2]) {
    // Chromium clears a canvas that it has shown at the next draw. A blit does not count as one, and would be wiped.
    from.gl.bind_framebuffer(Gl::FRAMEBUFFER, to);
    from.gl.clear(Gl::COLOR_BUFFER_BIT);
    copy(from, to, size, Gl::COLOR_BUFFER_BIT);
}

fn copy(from: &Framebuffer, to: Option<&WebGlFramebuffer>, size: [u32; 2], buffers: u32) {
    let (gl, [width, height]) = (&from.gl, size.map(|side| side as i32));
    gl.bind_framebuffer(Gl::READ_FRAMEBUFFER, Some(from));
    gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, to);
    gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, buffers, Gl::NEAREST);
}
