//! A camera as people write it: relative to the ground, with parts left out.

use super::camera::{Camera, EYE_HEIGHT, MAX_COORDINATE, MAX_HEIGHT, floor};
use crate::terrain::{World, number_text};

/// A place to look from. Whatever is left out stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// Metres east.
    pub x: Option<f64>,
    /// Metres south.
    pub z: Option<f64>,
    /// Metres above ground or water.
    pub height: Option<f64>,
    /// Degrees clockwise from north.
    pub heading: Option<f64>,
    /// Degrees above the horizon.
    pub pitch: Option<f64>,
    /// The absolute altitude. Beside a `height` it counts only if that is the present height and `y` is not.
    pub y: Option<f64>,
}

impl View {
    /// The name and range of each field, in the order of the `view` attribute.
    pub const FIELDS: [(&str, f64, f64); 6] = [
        ("x", -MAX_COORDINATE, MAX_COORDINATE),
        ("z", -MAX_COORDINATE, MAX_COORDINATE),
        ("height", 0.0, MAX_HEIGHT),
        ("heading", -1e9, 1e9),
        ("pitch", -90.0, 90.0),
        ("y", -1e6, 1e6),
    ];

    /// What the `view` attribute assumes for its height, heading and pitch.
    pub const DEFAULTS: [Option<f64>; 6] = [None, None, Some(200.0), Some(0.0), Some(-12.0), None];

    /// Checks values that are given in the order of [`View::FIELDS`]. The error names the field and its range.
    pub fn new(values: [Option<f64>; 6]) -> Result<Self, String> {
        for (value, &(name, low, high)) in values.iter().zip(&Self::FIELDS) {
            if let &Some(value) = value {
                check_range(name, value, low, high).map_err(|why| format!("view.{why}"))?;
            }
        }
        let [x, z, height, heading, pitch, y] = values;
        Ok(Self { x, z, height, heading, pitch, y })
    }

    /// The view that reproduces `camera` exactly.
    pub fn of(camera: Camera) -> Self {
        let [x, y, z] = camera.position.map(Some);
        Self { x, z, y, height: None, heading: Some(camera.heading), pitch: Some(camera.pitch) }
    }

    /// Whether it leaves nothing out.
    pub(super) fn is_whole(self) -> bool {
        ![self.x, self.z, self.height.or(self.y), self.heading, self.pitch].contains(&None)
    }

    /// This view, with its gaps filled from an earlier one.
    pub(super) fn over(self, earlier: View) -> View {
        let level = if self.height.or(self.y).is_some() { self } else { earlier };
        View {
            x: self.x.or(earlier.x),
            z: self.z.or(earlier.z),
            heading: self.heading.or(earlier.heading),
            pitch: self.pitch.or(earlier.pitch),
            ..level
        }
    }

    /// The camera that this view makes of `present`. A walker's eye is always at eye height.
    pub(super) fn resolve(self, world: &World, present: Camera, on_foot: bool) -> Camera {
        let (x, z) = (self.x.unwrap_or(present.position[0]), self.z.unwrap_or(present.position[2]));
        let (floor, present_height) = (floor(world, [x, 0.0, z]), present.height(world));
        let y = match (self.height, self.y) {
            _ if on_foot => floor + EYE_HEIGHT,
            (Some(height), Some(y)) if height == present_height && y != present.position[1] => y,
            (None, Some(y)) => y,
            (height, _) => floor + height.unwrap_or(present_height),
        };
        let (heading, pitch) = (self.heading.unwrap_or(present.heading), self.pitch.unwrap_or(present.pitch));
        Camera { position: [x, y, z], heading, pitch }.confined(world)
    }
}

/// Passes `value` if it lies in `low..=high`, which NaN does not.
pub fn check_range(name: &str, value: f64, low: f64, high: f64) -> Result<f64, String> {
    Some(value).filter(|value| (low..=high).contains(value)).ok_or_else(|| {
        let [low, high, value] = [low, high, value].map(number_text);
        format!("{name} must be a number from {low} to {high}, not {value}")
    })
}
