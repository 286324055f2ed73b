//! Plain fBm written straight into a grid, with the widest instructions that an x86 processor turns out to have.
//!
//! A portable build may use only four lanes. Here the grid kernel's own arithmetic runs on single numbers, in loops of
//! a fixed width that the compiler turns into AVX2 or AVX-512. Every sum keeps its order, so the bits are the same.

use super::gradient::{Column, Corners, coefficients, evaluate, row_factors};
use super::hash::{corner, line};
use super::lattice::Lattice;

/// Rows whose sums stay in the first-level cache together.
const BAND: usize = 128;

/// An octave: its lattice, and the factor of its values.
pub type Term<'a> = (&'a Lattice, f32);

/// The samples at `origin + (first + index) * spacing` along x and z.
pub struct Target<'a> {
    pub origin: [f64; 2],
    pub first: [i64; 2],
    pub spacing: f64,
    pub cols: usize,
    pub out: &'a mut [f32],
}

/// Fills `target` with the sum of `terms`, unless the processor has nothing wider than the portable kernel uses.
pub fn fill(corners: Corners, terms: &[Term], target: Target) -> bool {
    #[target_feature(enable = "avx512f,avx512dq,avx512vl")]
    fn with_avx512(corners: Corners, terms: &[Term], target: Target) {
        fill_strips::<32>(corners, terms, target);
    }

    #[target_feature(enable = "avx2")]
    fn with_avx2(corners: Corners, terms: &[Term], target: Target) {
        fill_strips::<16>(corners, terms, target);
    }

    if is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl") {
        // SAFETY: the processor has these features, and they imply AVX-512F.
        unsafe { with_avx512(corners, terms, target) };
    } else if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has this feature.
        unsafe { with_avx2(corners, terms, target) };
    } else {
        return false;
    }
    true
}

/// Where `N` neighbouring columns or rows lie in a lattice.
#[repr(align(64))]
struct Stretch<const N: usize> {
    /// The hashes of the lattice lines before and after each.
    lines: [[u32; N]; 2],
    fractions: [f32; N],
}

impl<const N: usize> Stretch<N> {
    #[inline(always)]
    fn new(lattice: &Lattice, axis: usize, coordinates: &[f64; N]) -> Self {
        let mut stretch = Self { lines: [[0; N]; 2], fractions: [0.0; N] };
        for (at, &coordinate) in coordinates.iter().enumerate() {
            let (cell, fraction) = lattice.split(axis, coordinate);
            stretch.lines[0][at] = line(cell, axis, lattice.seeds[axis]);
            stretch.lines[1][at] = line(cell.wrapping_add(1), axis, lattice.seeds[axis]);
            stretch.fractions[at] = fraction;
        }
        stretch
    }
}

/// A number for each column of a strip.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Strip<const N: usize>([f32; N]);

/// The rows of a band in one octave.
struct Rows {
    /// The first three [`row_factors`].
    factors: [[f32; BAND]; 3],
    lines: [[u32; BAND]; 2],
    /// A bit for each row that lies in another cell than the one before it.
    starts: u128,
}

impl Rows {
    #[inline(always)]
    fn tabulate<const N: usize>(&mut self, lattice: &Lattice, target: &Target, top: usize, len: usize) {
        self.starts = 0;
        for start in (0..len.min(BAND)).step_by(N) {
            let stretch = Stretch::<N>::new(lattice, 1, &coordinates(target, 1, top + start));
            let mut factors = [[0.0; N]; 3];
            for (at, &fraction) in stretch.fractions.iter().enumerate() {
                [factors[0][at], factors[1][at], factors[2][at], _, _] = row_factors(fraction);
            }
            (0..3).for_each(|list| self.factors[list][start..start + N].copy_from_slice(&factors[list]));
            (0..2).for_each(|list| self.lines[list][start..start + N].copy_from_slice(&stretch.lines[list]));
            let north = &stretch.lines[0];
            let first = u32::from(start == 0 || self.lines[0][start - 1] != north[0]);
            let starts = (1..N).fold(first, |starts, at| starts | u32::from(north[at] != north[at - 1]) << at);
            self.starts |= u128::from(starts) << start;
        }
    }
}

#[inline(always)]
fn coordinates<const N: usize>(target: &Target, axis: usize, start: usize) -> [f64; N] {
    let (mut coordinates, first) = ([0.0; N], (target.first[axis] + start as i64) as f64);
    for (at, coordinate) in coordinates.iter_mut().enumerate() {
        *coordinate = target.origin[axis] + (first + at as f64) * target.spacing;
    }
    coordinates
}

#[inline(always)]
fn fill_strips<const N: usize>(corners: Corners, terms: &[Term], target: Target) {
    let (cols, height) = (target.cols, target.out.len() / target.cols.max(1));
    let mut sums = [Strip([0.0; N]); BAND];
    let mut rows = Vec::new();
    rows.resize_with(terms.len(), || Rows { factors: [[0.0; BAND]; 3], lines: [[0; BAND]; 2], starts: 0 });
    for top in (0..height).step_by(BAND) {
        let sums = &mut sums[..BAND.min(height - top)];
        for ((lattice, _), rows) in terms.iter().zip(&mut rows) {
            rows.tabulate::<N>(lattice, &target, top, sums.len());
        }
        for left in (0..cols).step_by(N) {
            let xs = coordinates::<N>(&target, 0, left);
            for (&(lattice, gain), rows) in terms.iter().zip(&rows) {
                let columns = Stretch::new(lattice, 0, &xs);
                // With the choice made outside the loops, they have no branches to hinder the compiler.
                match corners {
                    Corners::Heights => add_octave(Corners::Heights, gain, &columns, rows, sums),
                    _ => add_octave(Corners::Perlin, gain, &columns, rows, sums),
                }
            }
            for (out, Strip(sums)) in target.out[top * cols..].chunks_exact_mut(cols).zip(&mut *sums) {
                match out[left..].first_chunk_mut() {
                    Some(whole) => *whole = *sums,
                    None => out[left..].copy_from_slice(&sums[..cols - left]),
                }
                *sums = [0.0; N];
            }
        }
    }
}

#[inline(always)]
fn add_octave<const N: usize>(corners: Corners, gain: f32, columns: &Stretch<N>, rows: &Rows, sums: &mut [Strip<N>]) {
    let (mut start, mut later, mut north) = (0, rows.starts, [Strip([0.0; N]); 2]);
    while start < sums.len().min(BAND) {
        later &= later - 1;
        let end = (later.trailing_zeros() as usize).min(sums.len());
        if start == 0 || rows.lines[1][start - 1] != rows.lines[0][start] {
            north = edge(corners, gain, columns, rows.lines[0][start]);
        }
        let (south, mut terms) = (edge(corners, gain, columns, rows.lines[1][start]), [Strip([0.0; N]); 4]);
        for at in 0..N {
            [terms[0].0[at], terms[1].0[at], terms[2].0[at], terms[3].0[at]] =
                coefficients([north[0].0[at], north[1].0[at]], [south[0].0[at], south[1].0[at]]);
        }
        for (row, sums) in (start..end).zip(&mut sums[start..end]) {
            let (mut local, [z, faded, both]) = (*sums, &rows.factors);
            for (at, sum) in local.0.iter_mut().enumerate() {
                let terms = [terms[0].0[at], terms[1].0[at], terms[2].0[at], terms[3].0[at]];
                *sum += evaluate(terms, z[row], faded[row], both[row]);
            }
            *sums = local;
        }
        (start, north) = (end, south);
    }
}

#[inline(always)]
fn edge<const N: usize>(corners: Corners, gain: f32, columns: &Stretch<N>, row: u32) -> [Strip<N>; 2] {
    let mut edge = [Strip([0.0; N]); 2];
    for at in 0..N {
        let (west, east) = (corner(columns.lines[0][at], row), corner(columns.lines[1][at], row));
        let column = Column::new(corners, columns.fractions[at], gain);
        [edge[0].0[at], edge[1].0[at]] = column.edge(corners.at(west), corners.at(east))[0];
    }
    edge
}

#[cfg(test)]
#[test]
fn the_narrower_strips_give_the_same_bits() {
    let lattices = [90.0, 7.0, 0.4].map(|size| Lattice::new(size, 3, [0.0; 2], 0.0));
    let terms = lattices.each_ref().map(|lattice| (lattice, 1e-8));
    let (mut wide, mut narrow) = (vec![0.0; 37 * 150], vec![1.0; 37 * 150]);
    let target = |out| Target { origin: [1e9, -3.0], first: [-5, 9], spacing: 0.7, cols: 37, out };
    fill_strips::<32>(Corners::Perlin, &terms, target(&mut wide));
    fill_strips::<16>(Corners::Perlin, &terms, target(&mut narrow));
    assert_eq!(wide, narrow);
}
