//! A view of a world, and the measure of distance that its levels of detail follow.

use super::{ChunkKey, Eye};
use crate::terrain::World;

/// No terrain is drawn further away than this many metres.
pub const MAX_VIEW_DISTANCE: f64 = 250_000.0;

/// A view, and how much detail it is to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The camera.
    pub eye: Eye,
    /// Metres from the camera to the nearest ground.
    pub clearance: f64,
    /// A chunk is drawn once it is nearer than this many of its own widths.
    pub range: f64,
    /// The lowest and highest ground in the world.
    pub heights: [f64; 2],
    /// The sea is drawn with the chunks under it.
    pub sea_level: Option<f64>,
}

impl Lens {
    /// Measures the camera's clearance in `world`.
    pub fn new(world: &World, eye: Eye, range: f64) -> Self {
        let ([x, y, z], (lowest, highest)) = (eye.position, world.height_range());
        let sea_level = world.sea_level().map(f64::from);
        let above = |ground: f32| y - f64::from(ground).max(sea_level.unwrap_or(f64::MIN));
        // A slope to the side can be nearer than the ground below, so look around as well.
        let below = above(world.height_at(x, z)).max(0.0);
        let step = below * 0.4;
        let offsets =
            [[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, 0.0], [-1.0, -1.0], [0.0, -1.0], [1.0, -1.0]];
        let mut grounds = [0.0; 8];
        world.heights_at(&offsets.map(|[east, south]| [x + east * step, z + south * step]), &mut grounds);
        let clearance = offsets.iter().zip(grounds).fold(below, |nearest, ([east, south], ground)| {
            let drop = above(ground).max(0.0);
            nearest.min(((east * east + south * south) * step * step + drop * drop).sqrt())
        });
        Self { eye, clearance, range, heights: [lowest.into(), highest.into()], sea_level }
    }

    /// Metres on the map to the furthest terrain. It grows with height, to keep the edge near the horizon.
    pub fn view_distance(&self) -> f64 {
        (48_000.0 + (self.eye.position[1] - self.heights[0]).max(0.0) * 12.0).min(MAX_VIEW_DISTANCE)
    }

    /// The share of a level's range at which it starts to morph into its parent. The level above must not have
    /// started where this one can end, a chunk's diagonal past its range.
    pub fn morph_start(&self) -> f64 {
        (0.5 + std::f64::consts::FRAC_1_SQRT_2 / self.range).min(0.9)
    }

    pub(super) fn map_distance(&self, key: ChunkKey) -> f64 {
        key.distance(self.eye.position[0], self.eye.position[2])
    }

    pub(super) fn distance(&self, key: ChunkKey) -> f64 {
        let flat = self.map_distance(key);
        (flat * flat + self.clearance * self.clearance).sqrt()
    }

    pub(super) fn sees(&self, key: ChunkKey, [low, high]: [f64; 2]) -> bool {
        let [x, z] = key.origin();
        let high = high.max(self.sea_level.unwrap_or(high));
        self.map_distance(key) <= self.view_distance()
            && self.eye.sees([x, low, z], [x + key.size(), high, z + key.size()])
    }
}
