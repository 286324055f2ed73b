//! The bases that the `noise` crate supplies, one sample at a time.

use std::f64::consts::FRAC_1_SQRT_2;

use noise::Vector2;
use noise::core::worley::{ReturnType, worley_2d};
use noise::core::{open_simplex::open_simplex_2d, simplex::simplex_2d, super_simplex::super_simplex_2d};
use noise::permutationtable::NoiseHasher;

use super::batch::{Batch, Displacement};
use super::hash::derive_each;
use super::lanes::{Floats, LANES, Signal, Words};
use super::lattice::{Lattice, wrap};
use super::vector::{Doubles, each_lane};
use super::waves::SLOPE_STEP;
use crate::terrain::settings::Noise;

/// The factors that take the plane to each square lattice of indices.
const SIMPLEX_SKEW: f64 = 0.366_025_403_784_438_6;
const OPEN_SIMPLEX_SKEW: f64 = -0.211_324_865_405_187;

impl Noise {
    /// Whether this module supplies it.
    #[cfg(all(feature = "view", target_arch = "wasm32"))]
    pub(crate) fn is_from_library(self) -> bool {
        matches!(self, Self::Simplex | Self::OpenSimplex | Self::SuperSimplex | Self::Worley)
    }
}

/// Lattice points along each side of the square that a sample's cell and its neighbours touch.
const SIDE: usize = 4;

/// The hashes around one cell, by indices that count from a lattice point beside it. The crate's own indices would
/// overflow on wasm.
struct Hasher {
    seed: u32,
    origin: [f64; 2],
    hashes: [Words; SIDE * SIDE / LANES],
}

impl Hasher {
    #[inline(never)]
    fn move_to(&mut self, origin: [f64; 2]) {
        const COLS: [u32; SIDE * SIDE] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
        const ROWS: [u32; SIDE * SIDE] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        let [cols, rows]: [[Words; SIDE * SIDE / LANES]; 2] = bytemuck::cast([COLS, ROWS]);
        for at in 0..cols.len() {
            let (col, row) = (cols[at] + origin[0] as i64 as u32, rows[at] + origin[1] as i64 as u32);
            let hash = derive_each((col * 0x9e37_79b1) ^ self.seed, row);
            // The low three bits pick a direction. Worley moves its point by the next five, and looks only at the four
            // nearest points: that is exact, and free of steps, up to 19.
            self.hashes[at] = hash & 7 | ((((hash >> 16) * 12) >> 16) + 8) << 3;
        }
        self.origin = origin;
    }
}

impl NoiseHasher for Hasher {
    #[inline(always)]
    fn hash(&self, index: &[isize]) -> usize {
        let hashes: &[u32; SIDE * SIDE] = bytemuck::cast_ref(&self.hashes);
        hashes[(index[1] as usize * SIDE + index[0] as usize) % hashes.len()] as usize
    }
}

/// What the crate's OpenSimplex leaves out: the three lattice points beyond the edges of a sample's triangle. Their
/// reach extends into it, so without them the ground would have a small step along every edge.
#[inline(always)]
fn open_simplex_fringe(point: Vector2<f64>, hasher: &Hasher) -> f64 {
    let (x, z) = (point.x + point.sum() * OPEN_SIMPLEX_SKEW, point.y + point.sum() * OPEN_SIMPLEX_SKEW);
    let is_upper = (x - x.floor()) + (z - z.floor()) > 1.0;
    let mut sum = 0.0;
    for [east, south] in if is_upper { &[[0, 0], [2, 0], [0, 2]] } else { &[[1, 1], [1, -1], [-1, 1]] } {
        let index = [x.floor() as isize + east, z.floor() as isize + south];
        let unskew = (index[0] + index[1]) as f64 * SIMPLEX_SKEW;
        let (x, z) = (point.x - unskew - index[0] as f64, point.y - unskew - index[1] as f64);
        let falloff = 2.0 - x * x - z * z;
        if falloff > 0.0 {
            // The crate's eight gradients, in its order.
            let (up, down) = ((x + z) * FRAC_1_SQRT_2, (x - z) * FRAC_1_SQRT_2);
            sum +=
                falloff * falloff * falloff * falloff * [x, -x, z, -z, up, -down, down, -up][hasher.hash(&index) % 8];
        }
    }
    sum / 14.0
}

/// The noise at a position in cells, within ±1.
#[inline(always)]
fn sample(noise: Noise, hasher: &mut Hasher, x: f64, z: f64) -> f64 {
    let skew = match noise {
        Noise::Worley => 0.0,
        Noise::OpenSimplex => OPEN_SIMPLEX_SKEW,
        _ => SIMPLEX_SKEW,
    };
    // One cell back, because the crate rounds a coordinate of exactly zero down to -1.
    let origin = [(x + (x + z) * skew).floor() - 1.0, (z + (x + z) * skew).floor() - 1.0];
    if origin[0] != hasher.origin[0] || origin[1] != hasher.origin[1] {
        hasher.move_to(origin);
    }
    // From the hasher's copy, so that the rest need not wait for the floor.
    let origin = hasher.origin;
    let unskew = (origin[0] + origin[1]) * (skew / (1.0 + 2.0 * skew));
    let point = Vector2::new(x - (origin[0] - unskew), z - (origin[1] - unskew));
    let distance = |a: &[f64], b: &[f64]| ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt();
    // The gains bring each one's peaks to just under 1.
    let value = match noise {
        Noise::Worley => worley_2d(hasher, distance, ReturnType::Distance, point),
        Noise::OpenSimplex => (open_simplex_2d(point, hasher) + open_simplex_fringe(point, hasher)) * 1.8,
        Noise::SuperSimplex => super_simplex_2d(point, hasher),
        _ => simplex_2d(point, hasher).0,
    };
    value.clamp(-1.0, 1.0)
}

/// A coordinate in metres for each lane, along x and along z.
type Points = [[f64; LANES]; 2];

struct Sampler<'a> {
    noise: Noise,
    lattice: &'a Lattice,
    period: f64,
    hasher: Hasher,
}

impl Sampler<'_> {
    #[inline(never)]
    fn endless(&mut self, points: &Points) -> [f64; LANES] {
        // With the choice made outside the loop, each base's constants fold.
        match self.noise {
            Noise::Worley => self.each(Noise::Worley, points),
            Noise::OpenSimplex => self.each(Noise::OpenSimplex, points),
            Noise::SuperSimplex => self.each(Noise::SuperSimplex, points),
            _ => self.each(Noise::Simplex, points),
        }
    }

    #[inline(always)]
    fn each(&mut self, noise: Noise, [xs, zs]: &Points) -> [f64; LANES] {
        let (&Lattice { frequency, shift, .. }, mut values) = (self.lattice, [0.0; LANES]);
        for lane in 0..LANES {
            values[lane] =
                sample(noise, &mut self.hasher, xs[lane] * frequency + shift[0], zs[lane] * frequency + shift[1]);
        }
        values
    }

    /// Skewed lattices cannot wrap, so along each of the first `axes` a period's last cell fades into its first.
    fn tiled(&mut self, mut points: Points, axes: usize) -> [f64; LANES] {
        let (Some(axis), period) = (axes.checked_sub(1), self.period) else { return self.endless(&points) };
        points[axis] = points[axis].map(|coordinate| wrap(coordinate, period));
        let fades = points[axis].map(|coordinate| 1.0 - (period - coordinate) * self.lattice.frequency);
        let mut values = self.tiled(points, axis);
        if fades.iter().any(|&t| t > 0.0) {
            points[axis] = points[axis].map(|coordinate| coordinate - period);
            for ((here, there), t) in values.iter_mut().zip(self.tiled(points, axis)).zip(fades) {
                if t > 0.0 {
                    *here += (there - *here) * t * t * (3.0 - 2.0 * t);
                }
            }
        }
        values
    }

    #[inline(always)]
    fn at(&mut self, points: &Points) -> [f64; LANES] {
        if self.period == 0.0 { self.endless(points) } else { self.tiled(*points, 2) }
    }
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
    let hasher = Hasher { seed: lattice.seeds[0], origin: [f64::NAN; 2], hashes: bytemuck::Zeroable::zeroed() };
    let mut sampler = Sampler { noise, lattice, period, hasher };
    for index in 0..batch.len() {
        let mut points = batch.coordinates(index);
        for (coordinates, moved) in points.iter_mut().zip(moved.into_iter().flatten()) {
            coordinates.iter_mut().zip(moved[index].as_array()).for_each(|(at, &metres)| *at += f64::from(metres));
        }
        let here = sampler.at(&points);
        sum.value[index] += Doubles::from_array(here).narrowed() * weight;
        for (axis, slope) in sum.slope.get_mut(index).into_iter().flatten().enumerate() {
            let mut beside = points;
            beside[axis].iter_mut().for_each(|coordinate| *coordinate += step);
            let there = sampler.at(&beside);
            *slope += Floats::from_array(each_lane(|lane| ((there[lane] - here[lane]) / step) as f32)) * weight;
        }
    }
}
