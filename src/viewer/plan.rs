//! What the planner is told, and what it answers.

use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;

use super::{Options, RenderFeatures, RenderScene};
use crate::sim::Scene;
use crate::stream::{Cache, ChunkKey, Want};
use crate::terrain::World;

/// All that a plan depends on, besides the planner's own state.
pub struct FrameInput<'a, T> {
    /// The time.
    pub now_ms: f64,
    /// Seconds since the last tick.
    pub dt: f64,
    /// How the view is to be drawn.
    pub options: Options,
    /// The camera, and what else moves.
    pub scene: &'a Scene,
    /// The line around [`Options::outline`].
    pub outline: &'a [DVec3],
    /// The world that is streamed.
    pub world: &'a Arc<World>,
    /// Its chunks.
    pub cache: &'a Cache<T>,
    /// How many more are on their way.
    pub pending: usize,
    /// What is new of all that.
    pub change: Change,
    /// What the presenter last said.
    pub gpu: GpuStatus,
}

/// What streaming has changed since the last plan. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Nothing.
    None,
    /// Chunks have arrived.
    Chunks,
    /// The light, the water or a part of the ground.
    World,
    /// The whole ground, so the cache has started again.
    Ground,
}

/// What a presenter announces at the start of each tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct GpuStatus {
    /// A frame has been begun and is not yet on show.
    pub is_drawing: bool,
    /// Frames or slices that the GPU has yet to finish.
    pub in_flight: usize,
    /// Of the last plan's [`upcoming`](Plan::upcoming) features.
    pub rich_shaders: Shaders,
    /// What a [`Pace::Timed`] frame took, if the GPU has just finished one.
    pub cost_ms: Option<f64>,
}

/// Whether some shaders can be drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shaders {
    /// Not yet.
    #[default]
    Linking,
    /// Yes.
    Ready,
    /// Never.
    Failed,
}

/// How a frame goes to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// All at once.
    Whole,
    /// All at once, and its cost is reported.
    Timed,
    /// In slices. It only sharpens the last frame, so a change interrupts it.
    Sliced,
}

/// What to do in one tick.
pub struct Plan<T> {
    /// Chunks that the view lacks.
    pub now: Vec<Want>,
    /// Chunks that it will lack shortly.
    pub soon: Vec<Want>,
    /// Chunks that must not be evicted.
    pub needed: Vec<ChunkKey>,
    /// The memory that chunks may hold.
    pub cache_bytes: usize,
    /// How far late chunks morph in before the next plan, from 0 to 1.
    pub fade_step: f32,
    /// The time that the next drain may spend on uploads.
    pub upload_ms: f64,
    /// Whether to abandon a [`Pace::Sliced`] frame.
    pub interrupts: bool,
    /// The frame to begin.
    pub frame: Option<(Rc<RenderScene<T>>, Pace)>,
    /// The features of moving frames and of still ones, whose shaders to link ahead.
    pub upcoming: [RenderFeatures; 2],
    /// The share of the view's chunks that are resident.
    pub progress: f64,
    /// Whether the view is on show at its final detail, so that no further tick is needed.
    pub is_settled: bool,
    /// Whether ticks are needed all the same, to move water, wind and clouds.
    pub is_animated: bool,
}
