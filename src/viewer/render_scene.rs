//! Everything that one frame shows.

use std::sync::Arc;

use super::{RenderFeatures, Stroke};
use crate::stream::{Cache, Draw, LodView, Mirror, Selection};
use crate::terrain::World;

/// Water of less than this many chunks is not worth drawing the land again for.
const LEAST_MIRROR: f32 = 0.05;
/// A reflection has the detail of a view from at least this many metres up, which leaves out the two finest levels.
const MIRROR_CLEARANCE: f64 = 200.0;

/// One frame, for a renderer whose textures are of type `T`.
pub struct RenderScene<T> {
    /// The light and the water.
    pub world: Arc<World>,
    /// The camera, and how chunks morph around it.
    pub view: LodView,
    /// The chunks.
    pub draws: Vec<Draw<T>>,
    /// Routes, figures and outlines.
    pub strokes: Vec<Stroke>,
    /// Those that the frame has a use for.
    pub features: RenderFeatures,
    /// In pixels.
    pub size: [u32; 2],
    /// The seconds by which water and clouds have moved.
    pub time: f32,
    /// The height of the water that has a reflection. The reflection itself has it too.
    pub mirror_level: Option<f32>,
    /// The land as that water reflects it.
    pub reflection: Option<Box<Self>>,
}

impl<T> RenderScene<T> {
    /// The chunks alone.
    pub fn new(
        world: &Arc<World>,
        view: LodView,
        draws: Vec<Draw<T>>,
        mut features: RenderFeatures,
        size: [u32; 2],
        time: f64,
    ) -> Self {
        if !draws.iter().any(|draw| draw.chunk.key.level < features.prop_levels && draw.props().next().is_some()) {
            features.prop_levels = 0;
        }
        Self {
            world: world.clone(),
            view,
            draws,
            strokes: Vec::new(),
            features,
            size,
            time: time as f32,
            mirror_level: None,
            reflection: None,
        }
    }

    /// Draws `strokes` over them.
    pub fn with_strokes(self, strokes: Vec<Stroke>) -> Self {
        Self { features: RenderFeatures { strokes: !strokes.is_empty(), ..self.features }, strokes, ..self }
    }

    /// Adds the reflection, if there is water in view and it is drawn richly.
    pub fn with_reflection(self, cache: &Cache<T>) -> Self {
        let Some(features) = self.features.reflection() else { return self };
        let Some(level) = self.largest_mirror() else { return self };
        // The same ground from coarser levels, which are resident because the finer ones are.
        let clearance = self.view.clearance.max(MIRROR_CLEARANCE);
        let coarse = LodView { range: self.view.range.min(1.5), clearance, ..self.view };
        let mut draws = Selection::new(cache, &coarse).draws;
        draws.iter_mut().for_each(|draw| draw.skirt = 0.0);
        // Waves blur a reflection, so it needs few pixels.
        let (view, size) =
            (LodView { frustum: coarse.frustum.reflected(level.into()), ..coarse }, self.size.map(|side| side / 2 + 1));
        let reflection = Self::new(&self.world, view, draws, features, size, self.time.into());
        let mirror_level = Some(level);
        Self { mirror_level, reflection: Some(Box::new(Self { mirror_level, ..reflection })), ..self }
    }

    /// The level of the calm water that takes up most of the picture. Chunks look about equally large.
    fn largest_mirror(&self) -> Option<f32> {
        let is_seen = |mirror: &Mirror| mirror.share > 0.0 && f64::from(mirror.level) < self.view.frustum.position.y;
        let of_draw = |draw: &Draw<T>| {
            let Mirror { level, share } = draw.chunk.relief.mirror;
            Mirror { level, share: share * draw.quadrants.count_ones() as f32 / 4.0 }
        };
        let mirrors: Vec<Mirror> = self.draws.iter().map(of_draw).filter(is_seen).collect();
        let size_at = |level: f32| {
            mirrors.iter().filter(|other| (other.level - level).abs() < 0.5).map(|other| other.share).sum()
        };
        let sizes = mirrors.iter().map(|mirror| (size_at(mirror.level), Some(mirror.level)));
        sizes.fold((LEAST_MIRROR, None), |best: (f32, _), next| if next.0 > best.0 { next } else { best }).1
    }
}
