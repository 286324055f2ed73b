//! The bases that the `noise` crate supplies, one sample at a time.

use std::f64::consts::FRAC_1_SQRT_2;

use noise::Vector2;
use noise::core::worley::{ReturnType, distance_functions, worley_2d};
use noise::core::{open_simplex::open_simplex_2d, simplex::simplex_2d, super_simplex::super_simplex_2d};
use noise::permutationtable::NoiseHasher;

use super::batch::{Batch, Displacement};
use super::hash::derive;
use super::lanes::{LANES, Signal};
use super::lattice::{Lattice, wrap};
use super::waves::SLOPE_STEP;
use crate::terrain::settings::Noise;

/// The factors that take the plane to each square lattice of indices.
const SIMPLEX_SKEW: f64 = 0.366_025_403_784_438_6;
const OPEN_SIMPLEX_SKEW: f64 = -0.211_324_865_405_187;

/// Hashes indices that count from a nearby lattice point. The crate's own indices would overflow on wasm.
struct Hasher {
    seed: u32,
    origin: [u32; 2],
}

impl NoiseHasher for Hasher {
    #[inline(never)]
    fn hash(&self, index: &[isize]) -> usize {
        let along = |axis: usize| self.origin[axis].wrapping_add(index[axis] as u32);
        let hash = derive(self.seed ^ along(0).wrapping_mul(0x9e37_79b1), along(1));
        // The low three bits pick a direction. Worley moves its point by the next five, and looks only at the four
        // nearest points: that is exact, and free of steps, up to 19.
        (hash & 7 | (8 + (((hash >> 16) * 12) >> 16)) << 3) as usize
    }
}

/// What the crate's OpenSimplex leaves out: the three lattice points beyond the edges of a sample's triangle. Their
/// reach extends into it, so without them the ground would have a small step along every edge.
fn open_simplex_fringe(point: Vector2<f64>, hasher: &Hasher) -> f64 {
    let (x, z) = (point.x + point.sum() * OPEN_SIMPLEX_SKEW, point.y + point.sum() * OPEN_SIMPLEX_SKEW);
    let is_upper = (x - x.floor()) + (z - z.floor()) > 1.0;
    let mut sum = 0.0;
    for [east, south] in if is_upper { [[0, 0], [2, 0], [0, 2]] } else { [[1, 1], [1, -1], [-1, 1]] } {
        let index = [x.floor() as isize + east, z.floor() as isize + south];
        let unskew = (index[0] + index[1]) as f64 * SIMPLEX_SKEW;
        let (x, z) = (point.x - unskew - index[0] as f64, point.y - unskew - index[1] as f64);
        // The crate's eight gradients, in its order.
        let (up, down) = ((x + z) * FRAC_1_SQRT_2, (x - z) * FRAC_1_SQRT_2);
        let falloff = (2.0 - x * x - z * z).max(0.0);
        sum += falloff * falloff * falloff * falloff * [x, -x, z, -z, up, -down, down, -up][hasher.hash(&index) % 8];
    }
    sum / 14.0
}

/// The noise at a position in cells, within ±1.
fn sample(noise: Noise, seed: u32, x: f64, z: f64) -> f64 {
    let skew = match noise {
        Noise::Worley => 0.0,
        Noise::OpenSimplex => OPEN_SIMPLEX_SKEW,
        _ => SIMPLEX_SKEW,
    };
    // One cell back, because the crate rounds a coordinate of exactly zero down to -1.
    let origin = [(x + (x + z) * skew).floor() - 1.0, (z + (x + z) * skew).floor() - 1.0];
    let unskew = (origin[0] + origin[1]) * (skew / (1.0 + 2.0 * skew));
    let point = Vector2::new(x - (origin[0] - unskew), z - (origin[1] - unskew));
    let hasher = Hasher { seed, origin: [origin[0] as i64 as u32, origin[1] as i64 as u32] };
    // The gains bring each one's peaks to just under 1.
    let value = match noise {
        Noise::Worley => worley_2d(&hasher, distance_functions::euclidean, ReturnType::Distance, point),
        Noise::OpenSimplex => (open_simplex_2d(point, &hasher) + open_simplex_fringe(point, &hasher)) * 1.8,
        Noise::SuperSimplex => super_simplex_2d(point, &hasher),
        _ => simplex_2d(point, &hasher).0,
    };
    value.clamp(-1.0, 1.0)
}

/// The noise at a position in metres. Skewed lattices cannot wrap, so a period's last cell fades into its first.
fn sample_tiled(noise: Noise, lattice: &Lattice, period: f64, x: f64, z: f64) -> f64 {
    let at = |x: f64, z: f64| {
        sample(
            noise,
            lattice.seeds[0],
            x * lattice.frequency + lattice.shift[0],
            z * lattice.frequency + lattice.shift[1],
        )
    };
    if period == 0.0 {
        return at(x, z);
    }
    let across_seam = |coordinate: f64, sample: &dyn Fn(f64) -> f64| {
        let coordinate = wrap(coordinate, period);
        let (t, here) = (1.0 - (period - coordinate) * lattice.frequency, sample(coordinate));
        if t > 0.0 { here + (sample(coordinate - period) - here) * t * t * (3.0 - 2.0 * t) } else { here }
    };
    across_seam(z, &|z| across_seam(x, &|x| at(x, z)))
}

/// Adds one octave, times `weight`, to `sum`.
#[inline(never)]
pub fn add_octave(
    batch: &Batch,
    lattice: &Lattice,
    moved: Displacement,
    (noise, period): (Noise, f64),
    weight: f32,
    sum: &mut Signal,
) {
    let step = f64::from(SLOPE_STEP) / lattice.frequency;
    batch.for_each_sample(&mut |index, x, z| {
        let (vector, lane) = (index / LANES, index % LANES);
        let shift = |axis: usize| moved.map_or(0.0, |moved| f64::from(moved[axis][vector].as_array()[lane]));
        let (x, z) = (x + shift(0), z + shift(1));
        let here = sample_tiled(noise, lattice, period, x, z);
        sum.value[vector].as_mut_array()[lane] += here as f32 * weight;
        if let Some(slope) = sum.slope.get_mut(vector) {
            for (slope, (x, z)) in slope.iter_mut().zip([(x + step, z), (x, z + step)]) {
                slope.as_mut_array()[lane] +=
                    ((sample_tiled(noise, lattice, period, x, z) - here) / step) as f32 * weight;
            }
        }
    });
}
