//! Watches the camera from frame to frame.

use super::clearing;
use crate::sim::{Camera, Scene};
use crate::terrain::Settings;

/// How many seconds ahead chunks are asked for.
const LOOK_AHEAD: f64 = 0.6;
/// A move of more than this many metres in one frame leaves the resident chunks behind.
const LEAP: f64 = 1500.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    camera: Camera,
    cuts: u32,
    figures: u32,
    is_gliding: bool,
    /// Metres a second, east and south.
    velocity: [f64; 2],
    /// Seconds of motion since the last cut. Water and clouds move by it, so a view that is set looks the same each time.
    pub time: f64,
    /// The gap in the clouds.
    pub clearing: [f64; 3],
    /// The view that the gap is for: the last that was set, or flown to by a script.
    chosen: Camera,
    /// The camera is somewhere that no frame has shown yet.
    pub has_leapt: bool,
}

impl Motion {
    /// Nothing of the ground has been seen yet.
    pub fn start_again(&mut self) {
        (self.has_leapt, self.time) = (true, 0.0);
    }

    /// Returns whether the scene had changed.
    pub fn follow(&mut self, scene: &Scene, camera: Camera, settings: &Settings, dt: f64) -> bool {
        let changed =
            self.camera != camera || self.figures != scene.version || self.cuts != scene.cuts && self.time > 0.0;
        let [east, south] = [0, 2].map(|axis| camera.position[axis] - self.camera.position[axis]);
        let leapt = east.abs() + south.abs() > LEAP;
        self.has_leapt |= leapt;
        self.is_gliding = self.camera != camera && !self.has_leapt;
        if self.is_gliding {
            self.glide([east, south], dt)
        } else {
            self.velocity = [0.0; 2]
        }
        if self.cuts != scene.cuts {
            (self.time, self.chosen) = (0.0, camera);
        }
        self.chosen = scene.ahead.unwrap_or(self.chosen);
        // It opens and closes while the camera is on its way.
        let share = if self.time > 0.0 { (dt * 1.5).min(1.0) * f64::from(self.is_gliding) } else { 1.0 };
        let wanted = clearing::around(&self.chosen, settings);
        self.clearing.iter_mut().zip(wanted).for_each(|(part, wanted)| *part = *part * (1.0 - share) + wanted * share);
        (self.camera, self.cuts, self.figures) = (camera, scene.cuts, scene.version);
        changed
    }

    fn glide(&mut self, [east, south]: [f64; 2], dt: f64) {
        // Eased, since the speed sets the level of detail and frame times jitter.
        let share = (dt * 4.0).min(1.0);
        let ease = |from: f64, moved: f64| from + (moved / dt.max(1e-3) - from) * share;
        self.velocity = [ease(self.velocity[0], east), ease(self.velocity[1], south)];
        self.time += dt.min(0.1);
    }

    /// Lets time pass for a camera that stands still.
    pub fn animate(&mut self, dt: f64) {
        if !self.is_gliding {
            self.time += dt.min(0.1);
        }
    }

    /// Metres a second across the map.
    pub fn speed(&self) -> f64 {
        (self.velocity[0] * self.velocity[0] + self.velocity[1] * self.velocity[1]).sqrt()
    }

    /// Where the camera will be shortly, if it is moving.
    pub fn ahead(&self) -> Option<Camera> {
        let [x, y, z] = self.camera.position;
        let position = [x + self.velocity[0] * LOOK_AHEAD, y, z + self.velocity[1] * LOOK_AHEAD];
        (self.speed() > 0.0).then_some(Camera { position, ..self.camera })
    }
}
