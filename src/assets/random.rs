//! Random numbers, and noise that tiles.

use glam::{Vec2, Vec3};

use crate::terrain::hash::{derive, unit};
use crate::terrain::{Grid, Settings, World, sin_cos_degrees};

/// A sequence that its seed decides.
pub struct Random(pub u32);

impl Random {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = derive(self.0, 1);
        low + (high - low) * unit(self.0)
    }

    /// From 0 to 1.
    pub fn unit(&mut self) -> f32 {
        self.between(0.0, 1.0)
    }

    /// From `-size` to `size`.
    pub fn within(&mut self, size: f32) -> f32 {
        self.between(-size, size)
    }

    /// A unit vector in the plane.
    pub fn bearing(&mut self) -> Vec2 {
        bearing(self.within(180.0))
    }

    /// A unit vector in space.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.within(1.0);
        let [x, z] = (self.bearing() * (1.0 - y * y).sqrt()).to_array();
        Vec3::new(x, y, z)
    }
}

/// The unit vector that is turned by `degrees` from the x axis.
pub fn bearing(degrees: f32) -> Vec2 {
    let (sin, cos) = sin_cos_degrees(degrees.into());
    Vec2::new(cos as f32, sin as f32)
}

/// A square of one layer of noise that tiles, with a mean of 0 and a standard deviation of 1. `layer` is its fields.
pub fn tiling_noise(side: usize, seed: u32, layer: &str) -> Vec<f32> {
    let settings = format!(r#"{{"seed":{seed},"period":{side},"layers":[{{"amplitude":1,{layer}}}]}}"#);
    let world = Settings::from_json(&settings).and_then(World::new).expect("the settings are valid");
    let mut samples = vec![0.0; side * side];
    // Off the lattice, where every octave is zero.
    world.heights(&Grid::square(0.5, 0.5, side, 1.0), 0.0, &mut samples);
    standardise(&mut samples);
    samples
}

/// Gives `samples` a mean of 0 and a standard deviation of 1.
pub fn standardise(samples: &mut [f32]) {
    let count = samples.len() as f32;
    let mean = samples.iter().sum::<f32>() / count;
    let deviation = (samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum::<f32>() / count).sqrt();
    samples.iter_mut().for_each(|sample| *sample = (*sample - mean) / deviation);
}
