//! Ends the scene: resolves its samples, and turns its linear light into the colours that are displayed.

use super::Gl;
use super::pass::{Destination, Draws, FrameInProgress, Pass, PassState, cover};
use super::program::{Source, Variant};
use crate::viewer::{DrawMode, RenderFeatures};

static TONEMAP: Source =
    Source { name: "tonemap", vertex: &[glsl!("../screen.vert")], fragment: &[glsl!("tonemap.frag")] };

pub struct TonemapPass;

impl Pass for TonemapPass {
    /// A reflection stays linear.
    fn programs(&self, features: &RenderFeatures, is_hdr: bool) -> Vec<Variant> {
        Vec::from_iter((is_hdr && features.mode == DrawMode::Shaded).then_some(Variant::of(&TONEMAP)))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        if frame.scene.features.mode != DrawMode::Shadow {
            frame.target().resolve(Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT);
        }
        cover(self, frame, Some(&frame.target().color))
    }

    fn state(&self) -> PassState {
        PassState { destination: Destination::Output, tests_depth: false, ..PassState::SCENE }
    }
}
