//! A view of a world, and the measure of distance that its levels of detail follow.

use glam::{DVec2, DVec3};

use super::layout::PROP_LEVELS;
use super::{ChunkKey, Frustum};
use crate::assets::light_direction;
use crate::terrain::{Form, World};

/// No terrain is drawn further away than this many metres.
pub const MAX_VIEW_DISTANCE: f64 = 250_000.0;

/// A view, and how much detail it is to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodView {
    /// The camera.
    pub frustum: Frustum,
    /// Metres from the camera to the nearest ground.
    pub clearance: f64,
    /// A chunk is drawn once it is nearer than this many of its own widths.
    pub range: f64,
    /// The lowest and highest ground in the world.
    pub heights: [f64; 2],
    /// The sea is drawn with the chunks under it.
    pub sea_level: Option<f64>,
    /// How far the largest prop reaches from its foot: to the side, and up.
    pub prop_reach: DVec2,
    /// The direction of the light.
    pub sun: [f32; 3],
    /// Whether chunks that have just arrived morph in. Otherwise they have their own shape at once.
    pub fades: bool,
}

impl LodView {
    /// Measures the camera's clearance in `world`.
    pub fn new(world: &World, frustum: Frustum, range: f64) -> Self {
        let ([x, y, z], (lowest, highest)) = (frustum.position.to_array(), world.height_range());
        // A slope to the side can be nearer than the ground below, so look around as well.
        let below = (y - f64::from(world.floor_at(x, z))).max(0.0);
        let offsets = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]
            .map(|offset| DVec2::from(offset.map(f64::from)) * below * 0.4);
        let mut floors = [0.0; 8];
        world.floors_at(&offsets.map(|offset| [x + offset.x, z + offset.y]), &mut floors);
        let distances =
            offsets.iter().zip(floors).map(|(offset, floor)| offset.extend((y - f64::from(floor)).max(0.0)).length());
        let prop_reach = world.settings().props.iter().fold(DVec2::ZERO, |reach, rule| {
            // Leaves that stand in for others reach a little past the crown.
            let width = Form::of(rule.kind).iter().fold(0.0, |widest, form| form.crown_radius.max(widest)) * 1.25;
            reach.max(DVec2::new(width.into(), 1.1) * f64::from(rule.size[1]))
        });
        let (heights, sea_level) = ([lowest.into(), highest.into()], world.sea_level().map(f64::from));
        Self {
            frustum,
            clearance: distances.fold(below, f64::min),
            range,
            heights,
            sea_level,
            prop_reach,
            sun: light_direction(&world.settings().light),
            fades: false,
        }
    }

    /// Metres on the map to the furthest terrain. It grows with height, to keep the edge near the horizon.
    pub fn view_distance(&self) -> f64 {
        (48_000.0 + (self.frustum.position.y - self.heights[0]).max(0.0) * 12.0).min(MAX_VIEW_DISTANCE)
    }

    /// The share of a level's range at which it starts to morph into its parent. The level above must not have
    /// started where this one can end, a chunk's diagonal past its range.
    pub fn morph_start(&self) -> f64 {
        (0.5 + std::f64::consts::FRAC_1_SQRT_2 / self.range).min(0.9)
    }

    pub(super) fn map_distance(&self, key: ChunkKey) -> f64 {
        key.distance(self.frustum.position.x, self.frustum.position.z)
    }

    pub(super) fn distance(&self, key: ChunkKey) -> f64 {
        let flat = self.map_distance(key);
        (flat * flat + self.clearance * self.clearance).sqrt()
    }

    /// Whether any of a chunk with ground between these heights may be in view, be it its sea or a prop's crown.
    pub(super) fn sees(&self, key: ChunkKey, heights: [f64; 2]) -> bool {
        self.map_distance(key) <= self.view_distance() && self.sees_part(key, [0.0; 2], 1.0, heights)
    }

    /// A bit for each quadrant of such a chunk that may be.
    pub(super) fn quadrants_seen(&self, key: ChunkKey, heights: [f64; 2]) -> u8 {
        let sees = |&quadrant: &u8| {
            self.sees_part(key, [quadrant % 2, quadrant / 2].map(|half| f64::from(half) / 2.0), 0.5, heights)
        };
        (0..4).filter(sees).map(|quadrant| 1 << quadrant).sum()
    }

    /// `corner` and `width` are shares of the chunk's size.
    fn sees_part(&self, key: ChunkKey, corner: [f64; 2], width: f64, [low, high]: [f64; 2]) -> bool {
        let reach = if key.level < PROP_LEVELS { self.prop_reach } else { DVec2::ZERO };
        let high = (high + reach.y).max(self.sea_level.unwrap_or(high));
        let [x, z] = [0, 1].map(|axis| key.origin()[axis] + corner[axis] * key.size());
        let [first, last] = [-reach.x, width * key.size() + reach.x];
        self.frustum.sees(DVec3::new(x + first, low, z + first), DVec3::new(x + last, high, z + last))
    }
}
