//! The eye, and the arithmetic of moving it.

pub(super) use crate::terrain::MAX_COORDINATE;
use crate::terrain::{World, sin_cos_degrees};

/// The default vertical field of view.
pub const FIELD_OF_VIEW_DEGREES: f64 = 50.0;

/// The eye stays within this many metres of the ground.
pub(super) const MAX_HEIGHT: f64 = 100_000.0;
/// The eye stays this many metres above ground and water.
pub(super) const MIN_HEIGHT: f64 = 1.5;
/// The height of a walker's eye.
pub(super) const EYE_HEIGHT: f64 = 1.8;

/// Where the eye is and where it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// Metres east, up and south.
    pub position: [f64; 3],
    /// Degrees clockwise from north, in `0..360`.
    pub heading: f64,
    /// Degrees above the horizon, in `-90..=90`.
    pub pitch: f64,
}

impl Camera {
    /// The unit vector that the eye looks along.
    pub fn forward(&self) -> [f64; 3] {
        let (rise, run) = sin_cos_degrees(self.pitch);
        self.level(0.0, rise, run)
    }

    /// The eye's height above ground or water.
    pub fn height(&self, world: &World) -> f64 {
        self.position[1] - floor(world, self.position)
    }

    /// Turns a displacement relative to the heading into one along the world's axes.
    pub(super) fn level(&self, right: f64, up: f64, ahead: f64) -> [f64; 3] {
        let (east, north) = sin_cos_degrees(self.heading);
        [ahead * east + right * north, up, right * east - ahead * north]
    }

    /// The camera that lies `share` of the way to `other`, turning the shorter way round.
    pub(super) fn towards(&self, other: &Camera, share: f64) -> Camera {
        Camera {
            position: blend(self.position, other.position, share),
            heading: self.heading + turn(self.heading, other.heading) * share,
            pitch: self.pitch + (other.pitch - self.pitch) * share,
        }
    }

    /// The nearest camera that is allowed: inside the world and above its floor.
    pub(super) fn confined(self, world: &World) -> Camera {
        let [x, y, z] = self.position.map(|coordinate| coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        let floor = floor(world, [x, y, z]);
        Camera {
            position: [x, y.clamp(floor + MIN_HEIGHT, floor + MAX_HEIGHT), z],
            heading: self.heading - (self.heading / 360.0).floor() * 360.0,
            pitch: self.pitch.clamp(-90.0, 90.0),
        }
    }
}

/// The height of the ground or water, whichever is higher, under a point.
pub(super) fn floor(world: &World, [x, _, z]: [f64; 3]) -> f64 {
    world.floor_at(x, z).into()
}

/// The share of a gap that easing at `rate` per second closes in `dt` seconds.
pub(super) fn easing(rate: f64, dt: f64) -> f64 {
    1.0 - libm::exp(-rate * dt)
}

/// The signed degrees from one heading to another, the shorter way round.
pub(super) fn turn(from: f64, to: f64) -> f64 {
    to - from - ((to - from) / 360.0 + 0.5).floor() * 360.0
}

pub(super) fn heading_towards(from: [f64; 3], to: [f64; 3]) -> f64 {
    libm::atan2(to[0] - from[0], from[2] - to[2]).to_degrees()
}

pub(super) fn moved(point: [f64; 3], by: [f64; 3], times: f64) -> [f64; 3] {
    [point[0] + by[0] * times, point[1] + by[1] * times, point[2] + by[2] * times]
}

pub(super) fn blend(from: [f64; 3], to: [f64; 3], share: f64) -> [f64; 3] {
    moved(from, moved(to, from, -1.0), share)
}

pub(super) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    let [x, y, z] = moved(a, b, -1.0);
    (x * x + y * y + z * z).sqrt()
}

/// The distance on the map.
pub(super) fn span(a: [f64; 3], b: [f64; 3]) -> f64 {
    distance(a, [b[0], a[1], b[2]])
}
