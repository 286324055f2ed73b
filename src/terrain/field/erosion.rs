//! Erosion as a function of position.
//!
//! Each octave lays a triangle wave across the local slope, so that its crests and beds run downhill. The sides of
//! those gullies tilt the slope, and the next octave follows the tilted slope, which makes its gullies tributaries.
//! On a crest or in a bed the slope swings round and a wave would smear, so there the finer octaves give way and only
//! raise the crest or deepen the bed. They give way on flats and summits too, where downhill has no direction.

use super::warp::Displacer;
use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::fractal::{Octave, Spectrum, octaves, visibility};
use crate::terrain::noise::lanes::{Floats, ONE, Signal, ZERO, clamp, mix, smoothstep, splat};
use crate::terrain::noise::lattice::Around;
use crate::terrain::noise::waves::{phase, phasor};
use crate::terrain::settings::Erosion;

/// A gully shows in full from three samples across, and a lattice cell from two.
const RESOLVED: f64 = 2.0 / 3.0;

/// Each octave's share in the drainage, relative to the one before.
const DRAINAGE_PERSISTENCE: f32 = 0.8;

pub struct Eroder {
    settings: Erosion,
    octaves: Vec<Octave>,
    warp: Displacer,
}

/// What one octave leaves to the next.
#[derive(Clone, Copy)]
struct Flow {
    slope: [Floats; 2],
    /// From 0 where a wave must give way to 1 on an open hillside.
    open: Floats,
    /// From -1 in the bed of the nearest gully to 1 on its crest.
    relief: Floats,
    /// The share of the full erosion at this height.
    amount: Floats,
}

impl Eroder {
    pub fn new(settings: &Erosion, seed: u32, period: f64) -> Option<Self> {
        let &Erosion { scale, lacunarity, .. } = settings;
        let spectrum =
            Spectrum { scale, octaves: settings.octaves, persistence: settings.persistence.into(), lacunarity };
        let octaves = octaves(spectrum, 1.0, seed, [0.0; 2], period);
        let warp = Displacer::new(&settings.warp, seed, [0.0; 2], period);
        (settings.strength > 0.0).then(|| Self { settings: settings.clone(), octaves, warp })
    }

    /// The cutoff of the ground that steers the gullies. It is fixed, so they lie alike at every level of detail.
    pub fn steering_cutoff(&self) -> f64 {
        self.settings.scale / 4.0
    }

    pub fn shows_at(&self, cutoff: f64) -> bool {
        visibility(self.settings.scale * RESOLVED, cutoff) > 0.0
    }

    /// Metres from the middle of a gully's side to its crest.
    fn depth(&self, octave: &Octave) -> f32 {
        self.settings.strength * (self.settings.scale / 4.0) as f32 * octave.weight
    }

    /// The most that erosion moves a height.
    pub fn reach(&self) -> f32 {
        self.octaves.iter().map(|octave| self.depth(octave)).sum()
    }

    /// Erodes `heights` along the slopes of `ground`. Adds to `drainage` up to ½ in beds and takes as much on crests.
    pub fn apply(
        &self,
        batch: &mut Batch,
        ground: &Signal,
        cutoff: f64,
        heights: &mut [Floats],
        drainage: &mut [Floats],
    ) {
        let &Erosion { flats, branching, clearance, sharpness, heights: [low, high], .. } = &self.settings;
        let per_height = 1.0 / (high - low).max(1e-3);
        let start = |(&height, slope): (&Floats, &[Floats; 2])| {
            let slope = [clamp(slope[0], -1e6, 1e6), clamp(slope[1], -1e6, 1e6)];
            let open = smoothstep((slope[0] * slope[0] + slope[1] * slope[1]).sqrt() * (1.0 / flats)).0;
            Flow { slope, open, relief: ZERO, amount: smoothstep((height - low) * per_height).0 }
        };
        let mut flows: Vec<Flow> = ground.value.iter().zip(&ground.slope).map(start).collect();
        let (regrowth, per_clearance) = (self.settings.lacunarity as f32, 1.0 / clearance);
        let warp = self.warp.sample(batch, None);
        let moved = warp.as_ref().map(|[x, z]| [&x.value[..], &z.value[..]]);
        let mut wetness = 1.0 - DRAINAGE_PERSISTENCE;
        for octave in &self.octaves {
            let shown = visibility(octave.size * RESOLVED, cutoff);
            if shown == 0.0 {
                break;
            }
            let (depth, drained) = (splat(self.depth(octave) * shown), splat(wetness * shown));
            let tilt = splat(self.depth(octave) * 4.0 / octave.size as f32 * branching);
            let mut around = Around::new();
            batch.for_each_position(&octave.lattice, moved, |index, col, row| {
                let phases = around.get::<false>(&octave.lattice, col, row, phase);
                let flow = &mut flows[index];
                let [x, z] = flow.slope;
                let per_slope = ONE / (x * x + z * z + 1e-12).sqrt();
                let across = [-z * per_slope, x * per_slope];
                let [cos, sin] = phasor(phases, col.fraction, row.fraction, across);
                // Dividing by the taxicab length gives a triangle wave. The constant flattens it at forks.
                let per_length = ONE / (sin.abs() + (cos * cos + 0.15 / 256.0).sqrt());
                let (wave, side) = (cos * per_length, (sin.abs() * per_length * per_clearance).min(ONE));
                let rise = mix(flow.relief * sharpness, wave, flow.open) * flow.amount;
                heights[index] += rise * depth;
                drainage[index] -= rise * drained;
                // The slope jumps at a crest or bed, but there `open` is zero for every finer octave.
                let turn = sin.below(ZERO).select(-tilt, tilt) * flow.open * flow.amount;
                flow.slope = [x - across[0] * turn, z - across[1] * turn];
                flow.relief = mix(flow.relief, wave, flow.open);
                flow.open = (flow.open * regrowth).min(ONE) * side;
            });
            wetness *= DRAINAGE_PERSISTENCE;
        }
    }
}
