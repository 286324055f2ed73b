//! The map from the world to the network's lattice, which hides the lattice's directions and its provinces' borders.
//!
//! It must never fold, or a river would show twice. So noise moves each point only gently, and the large moves are two
//! shears, x by a function of z and then z by a function of x, which can be undone exactly however steep they are.

use crate::terrain::Warp;
use crate::terrain::field::Displacer;
use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::hash::{corner, derive};
use crate::terrain::noise::lanes::{Floats, LANES, ONE, Signal, Words, ZERO, mix, smoothstep, splat, zeros};
use crate::terrain::noise::lattice::Lattice;

/// The noise's first octave in cells, and each octave's amplitude over its size.
const NOISE_SIZE: f64 = 1.0;
const NOISE_STEEPNESS: f64 = 0.08;
/// The size and the amplitude of each octave of a shear, in cells.
const SHEARS: [[f64; 2]; 2] = [[7.0, 1.5], [2.7, 0.4]];
/// The furthest that the map moves a point along an axis, in cells.
pub const LARGEST_MOVE: f64 = 2.0 * NOISE_STEEPNESS * NOISE_SIZE + SHEARS[0][1] + SHEARS[1][1];

pub struct LatticeWarp {
    noise: Displacer,
    /// With their amplitudes in metres.
    shears: [(Lattice, f32); 2],
    period: f64,
}

/// The warp at the samples of a batch.
pub struct Warped {
    /// Metres along x and z. The slopes are those of the noise alone.
    pub moves: [Signal; 2],
    /// The derivative of the shear of x by z, and of that of z by x.
    shears: [Vec<Floats>; 2],
}

impl LatticeWarp {
    pub fn new(cell: f64, seed: u32, period: f64) -> Self {
        // In a small period nothing is larger than that, and the amplitudes shrink to match.
        let fitted = |cells: f64| if period > 0.0 { period.min(cell * cells) } else { cell * cells };
        let scale = fitted(NOISE_SIZE);
        let noise = Warp { strength: (scale * NOISE_STEEPNESS * 2.0) as f32, scale, octaves: 4 };
        let shears = [0, 1].map(|octave| {
            let [size, amplitude] = SHEARS[octave];
            (
                Lattice::new(fitted(size), derive(seed, 20 + octave as u32), [0.0; 2], period),
                (fitted(size) * amplitude / size) as f32,
            )
        });
        Self { noise: Displacer::new(&noise, seed, [0.0; 2], period), shears, period }
    }

    fn noise(&self, batch: &mut Batch, slope_cutoff: Option<f64>) -> [Signal; 2] {
        self.noise.sample(batch, slope_cutoff).expect("its strength is above 0")
    }

    /// Adds `sign` times the shear of `axis` to the moves along it, and gives its derivative.
    fn shear(&self, batch: &mut Batch, axis: usize, sign: f32, moves: &mut [Signal; 2]) -> Vec<Floats> {
        let (mut offsets, mut slopes) = (zeros(batch.len()), zeros(batch.len()));
        for (lattice, amplitude) in &self.shears {
            let (gain, mut known) = (amplitude / 2_147_483_648.0, None::<(Words, [Floats; 2])>);
            batch.for_each_position(lattice, Some([&moves[0].value, &moves[1].value]), |index, x, z| {
                let across = if axis == 0 { z } else { x };
                known.take_if(|(cell, _)| (*cell ^ across.cell).any());
                let heights =
                    || lattice.lines(1 - axis, across.cell).map(|line| corner(line, Words::splat(0)).signed() * gain);
                let (&mut (_, [from, to]), (share, rate)) =
                    (known.get_or_insert_with(|| (across.cell, heights())), smoothstep(across.fraction));
                // Between two like offsets a province's border would run straight, so there it bulges instead.
                let bulge = (splat(amplitude * 0.8) - (to - from).abs()).max(ZERO) * 4.0;
                let bulge = (from + to).above(ZERO).select(-bulge, bulge);
                offsets[index] += mix(from, to, share) + bulge * share * (ONE - share);
                slopes[index] += (to - from + bulge * (ONE - share * 2.0)) * rate * lattice.frequency as f32;
            });
        }
        moves[axis].value.iter_mut().zip(offsets).for_each(|(moved, offset)| *moved += offset * sign);
        slopes
    }

    pub fn sample(&self, batch: &mut Batch, slope_cutoff: Option<f64>) -> Warped {
        let mut moves = self.noise(batch, slope_cutoff);
        Warped { shears: [0, 1].map(|axis| self.shear(batch, axis, 1.0, &mut moves)), moves }
    }

    /// Where places on the lattice lie in the world. The noise is undone by so many `rounds` of Newton's method.
    pub fn undo(&self, batch: &mut Batch, places: &[[f64; 2]], rounds: usize) -> Vec<[f64; 2]> {
        let moved = |moves: &[Signal; 2]| -> Vec<[f64; 2]> {
            let by = |axis: usize, at: usize| f64::from(moves[axis].value[at / LANES].as_array()[at % LANES]);
            places.iter().enumerate().map(|(at, [x, z])| [x + by(0, at), z + by(1, at)]).collect()
        };
        batch.set(places.len(), None, self.period, |axis, at| places[at][axis]);
        let mut moves = [(); 2].map(|()| Signal::zero(batch.len(), false));
        for axis in [1, 0] {
            self.shear(batch, axis, -1.0, &mut moves);
        }
        let unsheared = moves.clone();
        for _ in 0..rounds {
            let found = moved(&moves);
            batch.set(found.len(), None, self.period, |axis, at| found[at][axis]);
            let noise = self.noise(batch, Some(0.0));
            for index in 0..batch.len() {
                let error = [0, 1]
                    .map(|axis| moves[axis].value[index] - unsheared[axis].value[index] + noise[axis].value[index]);
                let [x, z] = unstretched(&noise, index, error);
                moves[0].value[index] -= x;
                moves[1].value[index] -= z;
            }
        }
        moved(&moves)
    }
}

/// The step in the world that the noise makes this one of.
fn unstretched(noise: &[Signal; 2], index: usize, [x, z]: [Floats; 2]) -> [Floats; 2] {
    let ([xx, xz], [zx, zz]) = (noise[0].slope_at(index), noise[1].slope_at(index));
    let area = ((xx + 1.0) * (zz + 1.0) - xz * zx).max(splat(0.3));
    [((zz + 1.0) * x - xz * z) / area, ((xx + 1.0) * z - zx * x) / area]
}

impl Warped {
    /// A slope on the lattice, as one in the world. The noise turns it too little to matter.
    #[inline(always)]
    pub fn slope(&self, index: usize, [x, z]: [Floats; 2]) -> [Floats; 2] {
        let x = x + self.shears[1][index] * z;
        [x, z + self.shears[0][index] * x]
    }

    /// A velocity on the lattice, as one of the same speed in the world.
    pub fn velocity(&self, index: usize, [east, south]: [Floats; 2]) -> [Floats; 2] {
        let z = south - self.shears[1][index] * east;
        let x = east - self.shears[0][index] * z;
        let [x, z] = unstretched(&self.moves, index, [x, z]);
        let scale = ((east * east + south * south) / (x * x + z * z + 1e-12)).sqrt();
        [x * scale, z * scale]
    }
}
