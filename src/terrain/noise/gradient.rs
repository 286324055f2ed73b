//! Perlin's improved gradient noise, and value noise, as a grid kernel and a point kernel.
//!
//! Along a lattice row, blend the two corners of each cell by x. What is left is a line in z, an [`Edge`]. Between two
//! edges the noise is `p + q·z + r·v + s·z·v`, where `v` is the faded `z` and the rest depend only on the column. The
//! grid kernel keeps those four in registers and runs down the rows of a cell: three multiplies and four adds a
//! sample. The point kernel does the same arithmetic in the same order for a single row, so both give the same bits.

use super::batch::{Batch, Displacement};
use super::hash::corner;
use super::lanes::{Floats, ONE, Signal, Words, ZERO, splat};
use super::lattice::{Cell, Lattice};

/// The length of [`Perlin`]'s gradients along the axes, and the bound on [`Heights`].
const WORD_RANGE: f32 = 2_147_483_648.0;

/// What a lattice point contributes.
pub trait Corners {
    /// Scales the noise to lie within ±1.
    const GAIN: f32;

    /// The contribution at an offset `x` along the point's row, and its derivatives along x and z.
    fn at(hash: Words, x: Floats) -> [Floats; 3];
}

/// Gradients spread evenly round a diamond, taken straight from the hash so that no lane needs a table.
pub struct Perlin;

impl Corners for Perlin {
    /// With such gradients the noise peaks at 0.5353, so it never needs clamping.
    const GAIN: f32 = 1.86 / WORD_RANGE;

    #[inline(always)]
    fn at(hash: Words, x: Floats) -> [Floats; 3] {
        let along_x = (hash + hash).signed();
        let along_z = (splat(WORD_RANGE) - along_x.abs()) ^ Floats::from_bits(hash & (1 << 31));
        [along_x * x, along_x, along_z]
    }
}

/// Random heights with no gradient: value noise.
pub struct Heights;

impl Corners for Heights {
    const GAIN: f32 = 0.9999 / WORD_RANGE;

    #[inline(always)]
    fn at(hash: Words, _: Floats) -> [Floats; 3] {
        [hash.signed(), ZERO, ZERO]
    }
}

/// Perlin's quintic fade, and its derivative.
#[inline(always)]
fn fade(t: Floats) -> (Floats, Floats) {
    let bell = t * (ONE - t);
    (t * t * t * (t * (t * 6.0 - 15.0) + 10.0), bell * bell * 30.0)
}

/// What the samples of one strip share, whatever their row.
struct Column {
    lines: [Words; 2],
    x: Floats,
    /// Of the west and east corners, with the octave's gain.
    weights: [Floats; 2],
    weight_slope: Floats,
}

/// The noise along a lattice row as `[value, derivative along z]`, and the derivative of both along x.
type Edge = [[Floats; 2]; 2];

impl Column {
    #[inline(always)]
    fn new(lines: [Words; 2], x: Floats, gain: Floats) -> Self {
        let (faded, slope) = fade(x);
        let east = faded * gain;
        Self { lines, x, weights: [gain - east, east], weight_slope: slope * gain }
    }

    #[inline(always)]
    fn edge<C: Corners>(&self, row: Words) -> Edge {
        let west = C::at(corner(self.lines[0], row), self.x);
        let east = C::at(corner(self.lines[1], row), self.x - ONE);
        let [to_west, to_east] = self.weights;
        [
            [west[0] * to_west + east[0] * to_east, west[2] * to_west + east[2] * to_east],
            [
                west[1] * to_west + east[1] * to_east + (east[0] - west[0]) * self.weight_slope,
                (east[2] - west[2]) * self.weight_slope,
            ],
        ]
    }
}

/// `[p, q, r, s]` between two edges.
#[inline(always)]
fn coefficients(north: [Floats; 2], south: [Floats; 2]) -> [Floats; 4] {
    [north[0], north[1], south[0] - south[1] - north[0], south[1] - north[1]]
}

/// The factors of q, r and s in the value, then those of r and s in its derivative along z.
#[inline(always)]
fn row_factors(z: Floats) -> [Floats; 5] {
    let (faded, slope) = fade(z);
    [z, faded, z * faded, slope, faded + z * slope]
}

#[inline(always)]
fn evaluate([p, q, r, s]: [Floats; 4], z: Floats, faded: Floats, both: Floats) -> Floats {
    (p + q * z) + (r * faded + s * both)
}

#[inline(always)]
fn add_slope(sum: &mut [Floats; 2], terms: [[Floats; 4]; 2], row: [Floats; 5], frequency: Floats) {
    let [_, q, r, s] = terms[0];
    sum[0] += evaluate(terms[1], row[0], row[1], row[2]) * frequency;
    sum[1] += (q + r * row[3] + s * row[4]) * frequency;
}

/// One octave of Perlin noise in `cell`, and its derivatives per cell.
#[inline(always)]
pub fn perlin(cell: &Cell) -> (Floats, [Floats; 2]) {
    let (terms, row) = in_cell::<Perlin>(cell, splat(Perlin::GAIN));
    let mut slope = [ZERO; 2];
    add_slope(&mut slope, terms, row, ONE);
    (evaluate(terms[0], row[0], row[1], row[2]), slope)
}

/// The coefficients of the value and of its derivative along x, and the factors of the row.
#[inline(always)]
fn in_cell<C: Corners>(cell: &Cell, gain: Floats) -> ([[Floats; 4]; 2], [Floats; 5]) {
    let column = Column::new(cell.columns, cell.x, gain);
    let (north, south) = (column.edge::<C>(cell.rows[0]), column.edge::<C>(cell.rows[1]));
    ([coefficients(north[0], south[0]), coefficients(north[1], south[1])], row_factors(cell.z))
}

/// What the samples of each row of a grid share. It is kept only for its memory.
#[derive(Default)]
pub struct RowTable {
    /// The [`row_factors`] but the first, one list after another.
    factors: Vec<Floats>,
    /// For each run of rows within one cell: the row after its last, and the hashes of the lattice rows around it.
    runs: Vec<(usize, [u32; 2])>,
}

fn tabulate_rows(batch: &mut Batch, lattice: &Lattice) {
    let (RowTable { factors, runs }, len) = (&mut batch.row_table, batch.along_z.cells.len());
    factors.resize(4 * len, ZERO);
    for (index, &fraction) in batch.along_z.fractions.iter().enumerate() {
        [_, factors[index], factors[len + index], factors[2 * len + index], factors[3 * len + index]] =
            row_factors(fraction);
    }
    runs.clear();
    let (cells, mut end): (&[u32], _) = (bytemuck::cast_slice(&batch.along_z.cells), 0);
    for run in cells[..batch.rows].chunk_by(u32::eq) {
        let [north, south] = lattice.lines(1, Words::splat(run[0]));
        end += run.len();
        runs.push((end, [north.as_array()[0], south.as_array()[0]]));
    }
}

/// Adds one octave, times `weight`, to `sum`.
pub fn add_octave<C: Corners>(
    batch: &mut Batch,
    lattice: &Lattice,
    moved: Displacement,
    weight: f32,
    sum: &mut Signal,
) {
    let gain = weight * C::GAIN;
    match (batch.is_grid && moved.is_none(), sum.has_slopes()) {
        (true, false) => add_on_grid::<C, false>(batch, lattice, gain, sum),
        (true, true) => add_on_grid::<C, true>(batch, lattice, gain, sum),
        (false, false) => add_at_points::<C, false>(batch, lattice, moved, gain, sum),
        (false, true) => add_at_points::<C, true>(batch, lattice, moved, gain, sum),
    }
}

#[inline(never)]
fn add_on_grid<C: Corners, const SLOPES: bool>(batch: &mut Batch, lattice: &Lattice, gain: f32, sum: &mut Signal) {
    batch.locate(lattice);
    tabulate_rows(batch, lattice);
    let RowTable { factors, runs } = &batch.row_table;
    let frequency = splat(lattice.frequency as f32);
    let (z, factors): (&[f32], &[f32]) =
        (bytemuck::cast_slice(&batch.along_z.fractions), bytemuck::cast_slice(factors));
    let list = |index: usize| &factors[index * z.len()..][..z.len()];
    let (faded, both, faded_slope, both_slope) = (list(0), list(1), list(2), list(3));
    for strip in 0..batch.along_x.cells.len() {
        let position = batch.along_x.vector(strip);
        let column = Column::new(lattice.lines(0, position.cell), position.fraction, splat(gain));
        let first = strip * batch.rows;
        let values = &mut sum.value[first..];
        let (mut start, mut last_line, mut south) = (0, None, [[ZERO; 2]; 2]);
        for &(end, lines) in runs {
            let north = if last_line == Some(lines[0]) { south } else { column.edge::<C>(Words::splat(lines[0])) };
            south = column.edge::<C>(Words::splat(lines[1]));
            let terms = [coefficients(north[0], south[0]), coefficients(north[1], south[1])];
            for row in start..end.min(z.len()).min(values.len()) {
                let (z, faded, both) = (splat(z[row]), splat(faded[row]), splat(both[row]));
                values[row] += evaluate(terms[0], z, faded, both);
                if SLOPES {
                    let factors = [z, faded, both, splat(faded_slope[row]), splat(both_slope[row])];
                    add_slope(&mut sum.slope[first + row], terms, factors, frequency);
                }
            }
            (start, last_line) = (end, Some(lines[1]));
        }
    }
}

#[inline(never)]
fn add_at_points<C: Corners, const SLOPES: bool>(
    batch: &mut Batch,
    lattice: &Lattice,
    moved: Displacement,
    gain: f32,
    sum: &mut Signal,
) {
    let (gain, frequency) = (splat(gain), splat(lattice.frequency as f32));
    let (values, slopes) = (&mut sum.value[..], &mut sum.slope[..]);
    batch.for_each_cell(lattice, moved, |index, cell| {
        let (terms, row) = in_cell::<C>(cell, gain);
        values[index] += evaluate(terms[0], row[0], row[1], row[2]);
        if SLOPES {
            add_slope(&mut slopes[index], terms, row, frequency);
        }
    });
}
