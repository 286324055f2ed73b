//! The height field: `height(x, z, cutoff)`, a pure function of the settings.
//!
//! In order: the layers, erosion, the curve, terraces, the layers marked `afterErosion`, the multiplier, the falloff
//! and the images. With rivers, the first layers, the curve, the multiplier and the falloff make a smooth guide. Valleys
//! are cut into that, and the rest adds detail to those. A cutoff leaves out what is finer than it, and nothing coarse depends on anything finer.

mod curve;
mod erosion;
mod falloff;
mod image;
mod layer;
mod mosaic;
mod terraces;
mod warp;

use std::sync::Arc;

pub(super) use curve::Curve;
use erosion::Eroder;
use falloff::Island;
pub use image::Placement;
use layer::{CompiledLayer, Stack};
use mosaic::Mosaics;
pub(super) use warp::Displacer;

use super::drainage::{Channel, Network, Reach};
use super::noise::batch::Batch;
use super::noise::fractal::FractalNoise;
use super::noise::lanes::{Floats, ONE, Signal, zeros};
use super::raster::Raster;
use super::salt::Salt;
use super::settings::Settings;

/// No sum of layers exceeds this many metres.
pub(super) const CEILING: f32 = 1e7;

/// The lowest and highest of `values` that are not NaN.
pub(super) fn bounds(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// A batch's heights and drainage.
pub struct Ground {
    pub heights: Vec<Floats>,
    /// From about -½ on crests to ½ in beds. Empty where nothing was eroded.
    pub drainage: Vec<Floats>,
    /// For the vectors that lie near a river or a lake.
    pub channels: Vec<Channel>,
}

pub struct HeightField {
    settings: Settings,
    layers: Vec<CompiledLayer>,
    eroder: Option<Eroder>,
    curve: Option<Curve>,
    island: Option<Box<Island>>,
    pub rivers: Option<Box<Network>>,
    pub images: Mosaics,
}

impl HeightField {
    pub fn new(settings: &Settings, rasters: &[Arc<Raster>]) -> Self {
        let (seed, period) = (settings.seed, settings.period);
        let field = Self {
            settings: settings.clone(),
            layers: (0..settings.layers.len()).map(|index| CompiledLayer::new(settings, index)).collect(),
            eroder: Eroder::new(&settings.erosion, Salt::Erosion.of(seed), period),
            curve: Curve::new(&settings.curve),
            island: (settings.falloff.radius > 0.0)
                .then(|| Island::new(&settings.falloff, Salt::Falloff.of(seed), period)),
            rivers: None,
            images: Mosaics::new(settings, rasters),
        };
        Self { rivers: Network::new(settings, field.guide_range()), ..field }
    }

    fn stage(&self, after_erosion: bool) -> impl Iterator<Item = &CompiledLayer> {
        self.layers.iter().filter(move |layer| layer.settings().after_erosion == after_erosion)
    }

    /// The layers that erosion acts on.
    fn bedrock(&self, batch: &mut Batch, cutoff: f64, slopes: bool) -> Stack {
        let mut stack = Stack { height: Signal::default(), masks: Vec::new(), cutoff, slopes };
        self.stage(false).for_each(|layer| layer.apply(batch, &mut stack));
        if stack.height.value.is_empty() {
            stack.height = Signal::zero(batch.len(), slopes);
        }
        stack
    }

    fn eroded(&self, batch: &mut Batch, eroder: &Eroder, cutoff: f64, drainage: &mut [Floats]) -> Stack {
        let steering_cutoff = eroder.steering_cutoff();
        let mut stack = self.bedrock(batch, steering_cutoff, true);
        let steering = std::mem::take(&mut stack.height);
        // Bedrock with nothing finer than the gullies, as in the presets, is evaluated once.
        if self.stage(false).all(|layer| layer.whole_below() >= steering_cutoff.max(cutoff)) {
            (stack.height.value, stack.cutoff, stack.slopes) = (steering.value.clone(), cutoff, false);
        } else {
            stack = self.bedrock(batch, cutoff, false);
        }
        eroder.apply(batch, &steering, cutoff, &mut stack.height.value, drainage);
        stack
    }

    /// The noise of a world that is one layer and nothing else.
    pub fn plain_noise(&self) -> Option<&FractalNoise> {
        let is_reshaped = self.eroder.is_some() || self.curve.is_some() || self.settings.terraces.step > 0.0;
        let is_covered = self.island.is_some() || self.rivers.is_some() || !self.images.insets.is_empty();
        match &self.layers[..] {
            [layer] if !is_reshaped && !is_covered && self.settings.multiplier == 1.0 => layer.plain_noise(),
            _ => None,
        }
    }

    /// The size of the finest cells whose samples share much of their work, if there are any.
    pub fn shared_cell(&self) -> Option<f64> {
        let cells = self.layers.iter().filter_map(CompiledLayer::shared_cell);
        cells.chain(self.rivers.as_deref().map(Network::spacing)).reduce(f64::min)
    }

    /// Without `wants_water`, the channels say only where there is water, and at what level.
    pub fn sample(&self, batch: &mut Batch, cutoff: f64, wants_water: bool) -> Ground {
        let mut ground = match &self.rivers {
            Some(network) => self.with_rivers(network, batch, cutoff, wants_water),
            None => self.without_rivers(batch, cutoff),
        };
        if self.images.insets.is_empty() {
            return ground;
        }
        let mut uncovered = vec![ONE; batch.len()];
        let beneath: Vec<Floats> = ground.channels.iter().map(|channel| ground.heights[channel.index]).collect();
        let [heights, shares] = [&mut ground.heights, &mut uncovered].map(|values| bytemuck::cast_slice_mut(values));
        self.images.apply(batch, cutoff, heights, shares);
        ground.drainage.iter_mut().zip(&uncovered).for_each(|(drainage, &share)| *drainage *= share);
        for (channel, beneath) in ground.channels.iter_mut().zip(beneath) {
            channel.bury(ground.heights[channel.index] - beneath, uncovered[channel.index]);
        }
        ground
    }

    /// The land before rivers cut into it, and the share of it that the falloff has left.
    fn guide(&self, batch: &mut Batch, cutoff: f64) -> (Stack, Option<Vec<Floats>>) {
        let mut stack = self.bedrock(batch, cutoff, false);
        self.curve.iter().for_each(|curve| curve.apply(&mut stack.height));
        stack.height.scale(self.settings.multiplier, 0.0);
        let left = self.island.as_ref().map(|island| island.apply(batch, &mut stack.height.value));
        (stack, left)
    }

    /// The guide as the network's nodes see it.
    fn guide_for(&self, network: &Network) -> impl Fn(&mut Batch) -> Vec<Floats> {
        move |batch| self.guide(batch, network.spacing() / 4.0).0.height.value
    }

    pub fn reaches(&self, corner: [f64; 2], extent: f64) -> Vec<Reach> {
        self.rivers.as_ref().map_or_else(Vec::new, |network| network.reaches(corner, extent, &self.guide_for(network)))
    }

    fn with_rivers(&self, network: &Network, batch: &mut Batch, cutoff: f64, wants_water: bool) -> Ground {
        let (settings, (mut stack, left)) = (&self.settings, self.guide(batch, cutoff));
        let valleys = network.valleys(batch, &stack.height.value, cutoff, wants_water, &self.guide_for(network));
        // Erosion, terraces and masks measure heights before the multiplier, as they do without rivers.
        let mut steering = valleys.ground.clone();
        steering.scale(1.0 / settings.multiplier.max(1e-6), 0.0);
        stack.height.value.clone_from(&steering.value);
        let mut drainage = Vec::new();
        if let Some(eroder) = self.eroder.as_ref().filter(|eroder| eroder.shows_at(cutoff)) {
            drainage = zeros(batch.len());
            eroder.apply(batch, &steering, cutoff, &mut stack.height.value, &mut drainage);
            let (slope, unit) = (settings.erosion.strength, settings.multiplier);
            valleys.limit_gullies(&mut stack.height.value, &steering.value, slope, unit);
        }
        self.roughen(batch, &mut stack);
        let mut heights = stack.height.value;
        valleys.settle(&mut heights, |index| left.as_ref().map_or(ONE, |left| left[index]));
        for channel in &valleys.channels {
            heights[channel.index] = channel.carve(heights[channel.index]);
        }
        Ground { heights, drainage, channels: valleys.channels }
    }

    /// Terraces, the layers that come after erosion, and the multiplier.
    fn roughen(&self, batch: &mut Batch, stack: &mut Stack) {
        let settings = &self.settings;
        terraces::apply(&settings.terraces, Salt::Terraces.of(settings.seed), stack.cutoff, &mut stack.height);
        self.stage(true).for_each(|layer| layer.apply(batch, stack));
        if settings.multiplier != 1.0 {
            stack.height.scale(settings.multiplier, 0.0);
        }
    }

    fn without_rivers(&self, batch: &mut Batch, cutoff: f64) -> Ground {
        let mut drainage = Vec::new();
        let mut stack = match &self.eroder {
            Some(eroder) if eroder.shows_at(cutoff) => {
                drainage = zeros(batch.len());
                self.eroded(batch, eroder, cutoff, &mut drainage)
            }
            _ => self.bedrock(batch, cutoff, false),
        };
        if let Some(curve) = &self.curve {
            curve.apply(&mut stack.height);
        }
        self.roughen(batch, &mut stack);
        let mut heights = stack.height.value;
        if let Some(island) = &self.island {
            island.apply(batch, &mut heights);
        }
        Ground { heights, drainage, channels: Vec::new() }
    }

    fn bedrock_range(&self) -> [f32; 2] {
        self.stage(false).fold([0.0; 2], |range, layer| layer.range(range))
    }

    fn curved(&self, range: [f32; 2]) -> [f32; 2] {
        self.curve.as_ref().map_or(range, |curve| curve.range(range))
    }

    fn with_floor(&self, range: [f32; 2]) -> [f32; 2] {
        bounds(range.into_iter().chain(self.island.as_ref().map(|_| self.settings.falloff.floor)))
    }

    fn guide_range(&self) -> [f32; 2] {
        self.with_floor(self.curved(self.bedrock_range()).map(|end| end * self.settings.multiplier))
    }

    /// Bounds that no height leaves, at any cutoff.
    pub fn range(&self) -> [f32; 2] {
        let settings = &self.settings;
        let widen = |[low, high]: [f32; 2], margin: f32| [low - margin, high + margin];
        let eroded = |range| widen(range, self.eroder.as_ref().map_or(0.0, Eroder::reach));
        let roughened = |range| {
            let range = self.stage(true).fold(widen(range, settings.terraces.step), |range, layer| layer.range(range));
            range.map(|end| end * settings.multiplier)
        };
        let range = match &self.rivers {
            Some(network) => {
                let valleys = network.range(self.guide_range());
                let detailed = roughened(eroded(valleys.map(|end| end / settings.multiplier.max(1e-6))));
                bounds(valleys.into_iter().chain(detailed))
            }
            None => self.with_floor(roughened(self.curved(eroded(self.bedrock_range())))),
        };
        bounds(range.into_iter().chain(self.images.insets.iter().flat_map(|inset| inset.placement.range)))
    }
}
