//! Everything that one frame shows.

use std::sync::Arc;

use glam::Vec3;

use super::{Budget, DrawMode, ModelBatch, RenderFeatures, ShadowBox, Stroke, TileBatch, models, scatter};
use crate::stream::{Cache, ChunkKey, Draw, LodView, Mirror, Selection};
use crate::terrain::World;

/// Water of less than this many chunks is not worth drawing the land again for.
const LEAST_MIRROR: f32 = 0.05;
/// A reflection has the detail of a view from at least this many metres up, which leaves out the two finest levels.
const MIRROR_CLEARANCE: f64 = 200.0;
/// The share of their parts that models cast shadows with.
const KEPT_IN_SHADOW: f32 = 0.5;

/// One frame, for a renderer whose textures are of type `T`.
pub struct RenderScene<T> {
    /// The light and the water.
    pub world: Arc<World>,
    /// The camera, and how chunks morph around it.
    pub view: LodView,
    /// The chunks.
    pub draws: Vec<Draw<T>>,
    /// The props that are near.
    pub models: Vec<ModelBatch>,
    /// The plants and stones that are.
    pub tiles: Vec<TileBatch>,
    /// Routes, figures and outlines.
    pub strokes: Vec<Stroke>,
    /// Those that the frame has a use for.
    pub features: RenderFeatures,
    /// How much of them.
    pub budget: Budget,
    /// In pixels.
    pub size: [u32; 2],
    /// The seconds by which water and clouds have moved.
    pub time: f32,
    /// The middle of the gap in the clouds on the map, and its radius.
    pub clearing: [f64; 3],
    /// Multiplies the brightness, for an eye that has adapted to shade.
    pub gain: f32,
    /// How many frames are in the sum before this one.
    pub summed: u32,
    /// Where the shadow map lies. Its own scene has this too.
    pub shadow_box: Option<ShadowBox>,
    /// What casts shadows into it.
    pub shadow: Option<Box<Self>>,
    /// The height of the water that has a reflection. The reflection itself has it too.
    pub mirror_level: Option<f32>,
    /// The land as that water reflects it.
    pub reflection: Option<Box<Self>>,
}

impl<T> RenderScene<T> {
    /// The chunks alone. Features that they have no use for are dropped.
    pub fn new(
        world: &Arc<World>,
        view: LodView,
        draws: Vec<Draw<T>>,
        (mut features, budget): (RenderFeatures, Budget),
        size: [u32; 2],
    ) -> Self {
        if !draws.iter().any(|draw| draw.chunk.key.level < features.prop_levels && !draw.props().is_empty()) {
            features.prop_levels = 0;
        }
        features.close &= draws.iter().any(|draw| draw.chunk.key.level == 0);
        let settings = world.settings();
        let is_over_clouds = view.frustum.position.y > f64::from(settings.sea_level + settings.light.cloud_sheet());
        features.clouds |= features.mode == DrawMode::Shaded && settings.light.clouds > 0.0 && is_over_clouds;
        let (models, tiles, strokes, time, summed, shadow_box, shadow, mirror_level, reflection) = Default::default();
        Self {
            world: world.clone(),
            view,
            draws,
            models,
            tiles,
            strokes,
            features,
            budget,
            size,
            time,
            clearing: [0.0; 3],
            gain: 1.0,
            summed,
            shadow_box,
            shadow,
            mirror_level,
            reflection,
        }
    }

    /// Adds the models and the plants near the eye.
    pub fn with_nearby(mut self) -> Self {
        let frustum = &self.view.frustum;
        let sees = |middle: Vec3, half: Vec3| {
            frustum.sees(frustum.position + (middle - half).as_dvec3(), frustum.position + (middle + half).as_dvec3())
        };
        if self.features.prop_levels > 0 {
            self.models = models::batches(&self.draws, frustum.position, &self.budget, &sees);
        }
        if self.features.has_ground_cover() {
            self.tiles = scatter::batches(&self.draws, frustum, self.budget.scatter);
        }
        self
    }

    /// Adds the shadow map, if the eye is near the ground. `needed` are the chunks of the view and those around it.
    pub fn with_shadow(self, cache: &Cache<T>, needed: &[ChunkKey]) -> Self {
        let (reach, side) = (self.budget.model_range.max(40.0), (self.size[1] * 2).next_power_of_two().min(2048));
        let Some(features) = self.features.shadow().filter(|_| self.view.clearance < f64::from(reach)) else {
            return self;
        };
        let (shadow_box, camera) = (ShadowBox::new(&self.view, reach, side), self.view.frustum.position);
        let near = needed.iter().filter(|key| key.level == 0 && key.distance(camera.x, camera.z) < f64::from(reach));
        let draws: Vec<_> = near.filter_map(|&key| cache.get(key)?.chunk.as_ref().map(Draw::whole)).collect();
        // With no end to the range, every model keeps the same share.
        let budget = Budget { model_range: f32::MAX, most_kept: KEPT_IN_SHADOW, ..self.budget };
        let casts = |middle: Vec3, half: Vec3| {
            middle.length() < reach + half.y * 2.0 && shadow_box.touches(middle, half.max_element())
        };
        let (models, shadow_box) = (models::batches(&draws, camera, &budget, &casts), Some(shadow_box));
        let features = RenderFeatures { prop_levels: 1, ..features };
        let casters = Self::new(&self.world, self.view, draws, (features, budget), [side; 2]);
        Self { shadow_box, shadow: Some(Box::new(Self { models, shadow_box, time: self.time, ..casters })), ..self }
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
        let reflection = Self::new(&self.world, view, draws, (features, self.budget), size);
        let mirror_level = Some(level);
        let reflection = Self { mirror_level, time: self.time, clearing: self.clearing, gain: self.gain, ..reflection };
        Self { mirror_level, reflection: Some(Box::new(reflection)), ..self }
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
