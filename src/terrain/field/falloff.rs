//! The falloff that leaves one island.

use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::fractal::{FractalNoise, Spectrum};
use crate::terrain::noise::lanes::{Floats, ONE, clamp, mix, smoothstep, splat, zeros};
use crate::terrain::noise::lattice::nearest;
use crate::terrain::settings::Falloff;

pub struct Island {
    settings: Falloff,
    bays: FractalNoise,
    period: f64,
}

impl Island {
    pub fn new(settings: &Falloff, seed: u32, period: f64) -> Box<Self> {
        let spectrum = Spectrum::halving((settings.radius * 0.7).max(1.0), 4, 0.5);
        let bays = FractalNoise::perlin(spectrum, 1.5, seed, [0.0; 2], period);
        Box::new(Self { settings: settings.clone(), bays, period })
    }

    /// Returns the share of each height that is left.
    pub fn apply(&self, batch: &mut Batch, heights: &mut [Floats]) -> Vec<Floats> {
        let &Falloff { radius, width, floor, center, roughness, .. } = &self.settings;
        let mut distances = zeros(batch.len());
        let samples: &mut [f32] = bytemuck::cast_slice_mut(&mut distances);
        batch.for_each_sample(&mut |index, x, z| {
            let (x, z) = (nearest(x - center[0], self.period), nearest(z - center[1], self.period));
            samples[index] = ((x * x + z * z).sqrt() / radius).min(1.0) as f32;
        });
        let bays = self.bays.sample(batch, None, 0.0, false).value;
        for ((height, share), bay) in heights.iter_mut().zip(&mut distances).zip(bays) {
            // Bays only cut inwards, so the radius is a bound.
            let distance = *share * (ONE + clamp(bay + 0.5, 0.0, 1.0) * roughness);
            *share = smoothstep((ONE - distance) * (1.0 / width)).0;
            *height = mix(splat(floor), *height, *share);
        }
        distances
    }
}
