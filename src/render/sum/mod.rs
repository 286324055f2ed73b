//! Adds a jittered frame to the mean of those before it.

use super::pass::{Alpha, Destination, Draws, FrameInProgress, Pass, PassState, cover};
use super::program::{Source, Variant};
use crate::viewer::RenderFeatures;

static SUM: Source = Source { name: "sum", vertex: &[glsl!("../screen.vert")], fragment: &[glsl!("sum.frag")] };

pub struct SumPass;

impl Pass for SumPass {
    fn programs(&self, features: &RenderFeatures, _: bool) -> Vec<Variant> {
        Vec::from_iter(features.sums.then_some(Variant::of(&SUM)))
    }

    fn draw<'a>(&'a self, frame: &'a FrameInProgress) -> Draws<'a> {
        cover(self, frame, Some(frame.target().picture()))
    }

    fn state(&self) -> PassState {
        PassState { destination: Destination::Sum, tests_depth: false, alpha: Alpha::Blended, ..PassState::SCENE }
    }
}
