//! One picture, drawn at once or a slice at a time.

use std::rc::Rc;

use super::objects::{Fence, Texture, Unit};
use super::program::{FACETS, NEAR, PLAIN, RICH, SEA, Variant};
use super::terrain::{self, Chunk};
use super::{Frame, Gl, Gpu, Stroke, Target, props, sky, strokes};
use crate::stream::{Draw, Finish, Lens};
use crate::terrain::Style;

/// Behind the diagrams. The shaded view covers it with sky.
const BACKGROUND: [f32; 4] = [0.04, 0.05, 0.08, 1.0];

/// What the `draw` attribute chooses. The shader knows them by their numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Shaded,
    Noise,
    Color,
    Mesh,
    Lod,
    /// The land alone, for the sea to reflect.
    Reflection,
}

/// Everything that a picture shows.
pub struct Subject {
    pub lens: Lens,
    pub frame: Frame,
    pub draws: Vec<Draw<Chunk>>,
    pub strokes: Vec<Stroke>,
    pub mode: Mode,
    pub finish: Finish,
    pub style: Style,
    /// The colour of each height, for [`Mode::Color`].
    pub regions: Rc<Texture>,
}

/// A picture in progress.
pub struct Painting {
    pub target: Rc<Target>,
    pub subject: Subject,
    /// Drawn first, if the picture has water that reflects the land.
    pub reflection: Option<Box<Painting>>,
    pub triangles: u32,
    pub draw_calls: u32,
    /// Counts through the ground of every draw, then the props of every draw, then the rest as one.
    step: usize,
}

impl Painting {
    pub fn new(target: Rc<Target>, subject: Subject) -> Self {
        Self { target, subject, reflection: None, triangles: 0, draw_calls: 0, step: 0 }
    }

    /// Whether every command has been sent.
    pub fn is_sent(&self) -> bool {
        self.step > self.subject.draws.len() * 2
    }

    /// Sends the commands for about `budget` more triangles, and returns the fence behind them.
    /// It sets all the state that it needs, so other pictures can be drawn between two slices.
    pub fn advance(&mut self, gpu: &Gpu, budget: u32) -> Result<Fence, String> {
        let limit = self.triangles.saturating_add(budget);
        if let Some(reflection) = self.reflection.as_mut().filter(|reflection| reflection.step == 0) {
            reflection.resume(gpu, [0.0; 4]);
            reflection.ground(gpu, u32::MAX)?;
            (self.triangles, self.draw_calls) = (reflection.triangles, reflection.draw_calls);
        }
        self.resume(gpu, BACKGROUND);
        self.ground(gpu, limit)?;
        self.props(gpu, limit)?;
        if self.triangles < limit {
            self.sky_and_strokes(gpu)?;
        }
        Ok(Fence::here(&gpu.gl))
    }

    #[inline(never)]
    fn resume(&self, gpu: &Gpu, [red, green, blue, alpha]: [f32; 4]) {
        self.target.bind();
        gpu.set_frame(&self.subject.frame, self.subject.finish);
        let reflection = self.reflection.as_ref().and_then(|reflection| reflection.target.texture.as_ref());
        reflection.unwrap_or(&self.subject.regions).bind(Unit::Aside);
        if self.step == 0 {
            gpu.gl.clear_color(red, green, blue, alpha);
            gpu.gl.clear(Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT);
        }
    }

    fn style(&self) -> Variant {
        match self.subject.style {
            Style::Natural => 0,
            Style::LowPoly => FACETS,
            Style::Flat => PLAIN,
        }
    }

    fn count(&mut self, triangles: u32) {
        self.triangles += triangles;
        self.draw_calls += 1;
    }

    #[inline(never)]
    fn ground(&mut self, gpu: &Gpu, limit: u32) -> Result<(), String> {
        let Subject { mode, finish, lens, .. } = self.subject;
        let mesh = gpu.mesh(finish.cells);
        mesh.bind();
        gpu.gl.enable(Gl::CULL_FACE);
        while let Some(draw) = self.subject.draws.get(self.step).filter(|_| self.triangles < limit) {
            // A software renderer runs both sides of every branch, so dry chunks get a program with no sea in it.
            let (source, variant) = match mode {
                Mode::Shaded if finish.rich => {
                    (&terrain::RICH, self.style() | RICH | if draw.is_wet { SEA } else { 0 })
                }
                Mode::Shaded | Mode::Reflection => (&terrain::QUICK, self.style()),
                _ => (&terrain::DIAGRAM, RICH),
            };
            terrain::bind_chunk(&*gpu.bind_program(source, variant)?, &lens, draw, [0.0; 4]);
            self.count(mesh.draw(draw.quadrants));
            self.step += 1;
        }
        gpu.gl.disable(Gl::CULL_FACE);
        Ok(())
    }

    fn props(&mut self, gpu: &Gpu, limit: u32) -> Result<(), String> {
        let Subject { mode, finish, .. } = self.subject;
        let count = self.subject.draws.len();
        while self.triangles < limit && self.step < count * 2 {
            let draw = &self.subject.draws[self.step - count];
            self.step += 1;
            let (level, props) = (draw.key.level, draw.content.props);
            if mode != Mode::Shaded || level >= finish.prop_levels || props == 0 {
                continue;
            }
            let cards = match level {
                0 if finish.rich => 56,
                0 => 14,
                1 => 2,
                _ => 1,
            };
            let program = gpu.bind_program(&props::PROPS, self.style() | if level == 0 { NEAR } else { 0 })?;
            let is_last = level + 1 == finish.prop_levels;
            let row = [props as f32, draw.quadrants.into(), cards as f32, u8::from(is_last).into()];
            terrain::bind_chunk(&program, &self.subject.lens, draw, row);
            gpu.cards().bind();
            self.count(gpu.cards().draw(props * cards));
        }
        Ok(())
    }

    fn sky_and_strokes(&mut self, gpu: &Gpu) -> Result<(), String> {
        if self.subject.mode == Mode::Shaded {
            gpu.bind_program(&sky::SKY, if self.subject.finish.rich { RICH } else { 0 })?;
            gpu.gl.bind_vertex_array(None);
            gpu.gl.draw_arrays(Gl::TRIANGLES, 0, 3);
            self.count(1);
        }
        if !self.subject.strokes.is_empty() {
            gpu.bind_program(&strokes::STROKES, 0)?;
            self.count(gpu.strokes().draw(&self.subject.strokes));
        }
        self.step += 1;
        Ok(())
    }
}
