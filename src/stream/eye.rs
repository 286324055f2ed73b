//! A camera's position and field of view, and what falls inside it.

use crate::terrain::sin_cos_degrees;

/// A direction, or an offset in metres.
pub type Vector = [f64; 3];

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A perspective view with no roll and no far plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Where the camera is.
    pub position: Vector,
    /// Unit vector to the right of the picture.
    pub right: Vector,
    /// Unit vector to the top of the picture.
    pub up: Vector,
    /// Unit vector through the centre of the picture.
    pub forward: Vector,
    /// Half the picture's width and height, one metre ahead.
    pub spread: [f64; 2],
}

impl Eye {
    /// Angles are in degrees, the field of view is vertical, and `aspect` is width over height.
    pub fn new(position: Vector, heading: f64, pitch: f64, field_of_view: f64, aspect: f64) -> Self {
        let ((east, north), (rise, level), (half_sin, half_cos)) =
            (sin_cos_degrees(heading), sin_cos_degrees(pitch), sin_cos_degrees(field_of_view / 2.0));
        Self {
            position,
            right: [north, 0.0, east],
            up: [-east * rise, level, north * rise],
            forward: [east * level, rise, -north * level],
            spread: [half_sin / half_cos * aspect, half_sin / half_cos],
        }
    }

    /// The view from as far under a level surface as this one is above it. Its picture is this one's reflection in
    /// that surface, upside down.
    pub fn reflected(&self, level: f64) -> Self {
        let ([x, y, z], [up_x, up_y, up_z], [east, rise, south]) = (self.position, self.up, self.forward);
        Self { position: [x, level * 2.0 - y, z], up: [-up_x, up_y, -up_z], forward: [east, -rise, south], ..*self }
    }

    /// The offset from the camera to a point.
    pub fn offset(&self, point: Vector) -> Vector {
        std::array::from_fn(|axis| point[axis] - self.position[axis])
    }

    /// The direction through a place in the picture, which runs from -1 to 1 rightwards and upwards.
    /// It is one metre long in the forward direction.
    pub fn ray(&self, x: f64, y: f64) -> Vector {
        let (x, y) = (x * self.spread[0], y * self.spread[1]);
        std::array::from_fn(|axis| self.forward[axis] + self.right[axis] * x + self.up[axis] * y)
    }

    /// The inverse of [`ray`](Self::ray), or `None` behind the camera.
    pub fn project(&self, point: Vector) -> Option<[f64; 2]> {
        let offset = self.offset(point);
        let depth = dot(offset, self.forward);
        (depth > 0.0)
            .then(|| [dot(offset, self.right) / depth / self.spread[0], dot(offset, self.up) / depth / self.spread[1]])
    }

    /// Whether a box may be in view. It never says no to one that is.
    pub fn sees(&self, low: Vector, high: Vector) -> bool {
        let (low, high) = (self.offset(low), self.offset(high));
        let reaches = |side: Vector, sign: f64, spread: f64| {
            let inward = |axis: usize| self.forward[axis] * spread + side[axis] * sign;
            (0..3).map(|axis| inward(axis) * if inward(axis) > 0.0 { high[axis] } else { low[axis] }).sum::<f64>()
                >= 0.0
        };
        // The forward plane rejects wide boxes behind the camera, which straddle all four sides.
        reaches(self.up, 0.0, 1.0)
            && [-1.0, 1.0]
                .iter()
                .all(|&sign| reaches(self.right, sign, self.spread[0]) && reaches(self.up, sign, self.spread[1]))
    }
}
