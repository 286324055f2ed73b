//! The GL objects that all viewers share.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::objects::{Buffer, Texture, Unit};
use super::program::{Program, Source, Variant};
use super::props::Cards;
use super::strokes::StrokeBuffer;
use super::terrain::Mesh;
use super::{Frame, Gl, grain};
use crate::stream::Finish;

/// Each part is made when it is first drawn with.
pub struct Gpu {
    pub(super) gl: Gl,
    programs: RefCell<Vec<(&'static Source, Variant, Rc<Program>)>>,
    /// The index of the program in use.
    bound: Cell<usize>,
    meshes: [OnceCell<Mesh>; 3],
    cards: OnceCell<Cards>,
    strokes: OnceCell<StrokeBuffer>,
    frame: Buffer,
    grain: OnceCell<Texture>,
    is_software: bool,
}

impl Gpu {
    pub(super) fn new(gl: &Gl, is_software: bool) -> Self {
        let frame = Buffer::filled(gl, Gl::UNIFORM_BUFFER, &[0; size_of::<Frame>()], Gl::DYNAMIC_DRAW);
        gl.bind_buffer_base(Gl::UNIFORM_BUFFER, 0, Some(&frame));
        gl.enable(Gl::DEPTH_TEST);
        gl.depth_func(Gl::LEQUAL);
        Self {
            gl: gl.clone(),
            programs: RefCell::default(),
            bound: Cell::new(usize::MAX),
            meshes: Default::default(),
            cards: OnceCell::new(),
            strokes: OnceCell::new(),
            frame,
            grain: OnceCell::new(),
            is_software,
        }
    }

    /// Uploads RGBA pixels.
    pub fn texture(&self, width: usize, pixels: &js_sys::Uint8Array) -> Texture {
        Texture::upload(&self.gl, width, pixels)
    }

    /// Gives the shaders what `frame.glsl` declares.
    pub(super) fn set_frame(&self, frame: &Frame, finish: Finish) {
        self.grain.get_or_init(|| grain::texture(&self.gl, self.is_software)).bind(Unit::Grain);
        // Blending two of the grain's levels takes a tenth of a quick picture's time in software.
        let filter =
            if self.is_software && !finish.rich { Gl::LINEAR_MIPMAP_NEAREST } else { Gl::LINEAR_MIPMAP_LINEAR };
        self.gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, filter as i32);
        self.gl.bind_buffer(Gl::UNIFORM_BUFFER, Some(&self.frame));
        self.gl.buffer_data_with_u8_array(Gl::UNIFORM_BUFFER, bytemuck::bytes_of(frame), Gl::DYNAMIC_DRAW);
    }

    pub(super) fn bind_program(&self, source: &'static Source, variant: Variant) -> Result<Rc<Program>, String> {
        let mut programs = self.programs.borrow_mut();
        let index = programs.iter().position(|known| std::ptr::eq(known.0, source) && known.1 == variant);
        let index = index.unwrap_or(programs.len());
        if index == programs.len() {
            programs.push((source, variant, Rc::new(Program::new(&self.gl, source, variant)?)));
        }
        if self.bound.replace(index) != index {
            programs[index].2.bind();
        }
        Ok(programs[index].2.clone())
    }

    /// `cells` is 16, 32 or 64.
    pub(super) fn mesh(&self, cells: u8) -> &Mesh {
        self.meshes[cells.ilog2() as usize - 4].get_or_init(|| Mesh::new(&self.gl, cells))
    }

    pub(super) fn cards(&self) -> &Cards {
        self.cards.get_or_init(|| Cards::new(&self.gl))
    }

    pub(super) fn strokes(&self) -> &StrokeBuffer {
        self.strokes.get_or_init(|| StrokeBuffer::new(&self.gl))
    }
}
