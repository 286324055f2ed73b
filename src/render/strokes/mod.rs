//! Draws routes, travellers and outlines over the finished picture, hidden by the scene's depth.

use super::Gl;
use super::objects::Geometry;
use super::pass::{Destination, Draws, FrameInProgress, Pass, PassState};
use super::program::{Source, Variant};
use crate::viewer::{RenderFeatures, Stroke};

static STROKES: Source = Source { name: "stroke", vertex: &[glsl!("stroke.vert")], fragment: &[glsl!("stroke.frag")] };

pub struct StrokePass {
    quad: Geometry,
}

impl StrokePass {
    pub fn new(gl: &Gl) -> Self {
        Self { quad: Geometry::grids(gl, 1, [1, 1]).with_instances::<Stroke>(1) }
    }
}

impl Pass for StrokePass {
    fn programs(&self, features: &RenderFeatures, _: bool) -> Vec<Variant> {
        Vec::from_iter(features.strokes.then_some(Variant::of(&STROKES)))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        Box::new(self.programs(&frame.scene.features, false).into_iter().map(|variant| {
            frame.bind_program(variant);
            self.quad.draw_each(0..2, &frame.scene.strokes)
        }))
    }

    fn state(&self) -> PassState {
        PassState { destination: Destination::Output, ..PassState::SCENE }
    }
}
