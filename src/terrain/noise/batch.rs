//! The samples that are evaluated together: a tile of a grid, or scattered points.
//!
//! Values are stored strip by strip. A strip is [`LANES`] neighbouring columns, and holds one vector for each row.
//! Scattered points are strips of one row whose lanes differ in z as well as x.

use std::cell::Cell;

use super::lanes::{Floats, LANES};
use super::lattice::{Lattice, Position, Positions, wrap};
use super::vector::{Doubles, repeat};

/// How far each sample is moved along x and z, in metres.
pub type Displacement<'a> = Option<[&'a [Floats]; 2]>;

#[derive(Default)]
pub struct Batch {
    /// Coordinates, padded to whole vectors.
    xs: Vec<f64>,
    zs: Vec<f64>,
    pub rows: usize,
    pub is_grid: bool,
    /// Its point, if it is a list of one.
    pub lone: Option<[f64; 2]>,
    /// The positions in the lattice that was last located: a vector for each strip, and for each `LANES` of `zs`.
    pub along_x: Positions,
    pub along_z: Positions,
    pub row_table: super::gradient::RowTable,
    pub links: super::valleys::LinkCache,
}

thread_local!(static SPARE: Cell<Option<Box<Batch>>> = const { Cell::new(None) });

impl Batch {
    /// Lends this thread's batch, so that a small request finds its memory allocated and its valleys known.
    pub fn lend(work: &mut dyn FnMut(&mut Self)) {
        let mut batch = SPARE.take().unwrap_or_default();
        work(&mut batch);
        SPARE.set(Some(batch));
    }

    /// Makes this a grid, or a list of `cols` points, whose coordinates `coordinate(axis, index)` gives.
    #[inline(always)]
    pub fn set(&mut self, cols: usize, rows: Option<usize>, period: f64, coordinate: impl Fn(usize, usize) -> f64) {
        (self.is_grid, self.rows) = (rows.is_some(), rows.unwrap_or(1));
        for axis in 0..2 {
            let (list, len) = if axis == 0 { (&mut self.xs, cols) } else { (&mut self.zs, rows.unwrap_or(cols)) };
            list.resize(len.next_multiple_of(LANES), 0.0);
            for (at, slot) in list.iter_mut().enumerate() {
                *slot = wrap(coordinate(axis, at.min(len - 1)), period);
            }
        }
        self.lone = (cols == 1 && rows.is_none()).then(|| [self.xs[0], self.zs[0]]);
    }

    /// The number of vectors.
    pub fn len(&self) -> usize {
        self.xs.len() / LANES * self.rows
    }

    /// Calls `visit` with the index of each vector and its samples' coordinates, along x and along z.
    #[inline(always)]
    pub fn for_each_vector(&self, mut visit: impl FnMut(usize, [Doubles; 2])) {
        for (strip, &x) in self.xs.as_chunks().0.iter().enumerate() {
            for row in 0..self.rows {
                let z = if self.is_grid { repeat(self.zs[row]) } else { self.zs.as_chunks().0[strip] };
                visit(strip * self.rows + row, [Doubles::from_array(x), Doubles::from_array(z)]);
            }
        }
    }

    /// Calls `visit` with the index and the coordinates of each sample, in the order of storage.
    pub fn for_each_sample(&self, visit: &mut dyn FnMut(usize, f64, f64)) {
        self.for_each_vector(|index, [x, z]| {
            (0..LANES).for_each(|lane| visit(index * LANES + lane, x.as_array()[lane], z.as_array()[lane]));
        });
    }

    pub fn locate(&mut self, lattice: &Lattice) {
        lattice.locate(0, &self.xs, &mut self.along_x);
        lattice.locate(1, &self.zs, &mut self.along_z);
    }

    /// Calls `visit` with the index of each vector and where its displaced samples lie along x and z.
    #[inline(always)]
    pub fn for_each_position(
        &mut self,
        lattice: &Lattice,
        moved: Displacement,
        mut visit: impl FnMut(usize, Position, Position),
    ) {
        self.locate(lattice);
        let lattice = lattice.clone();
        for strip in 0..self.xs.len() / LANES {
            let x = self.along_x.vector(strip);
            for row in 0..self.rows {
                let index = strip * self.rows + row;
                let z = if self.is_grid { self.along_z.repeated(row) } else { self.along_z.vector(strip) };
                let (x, z) = match moved {
                    Some([dx, dz]) => (lattice.displace(x, dx[index]), lattice.displace(z, dz[index])),
                    None => (x, z),
                };
                visit(index, x, z);
            }
        }
    }

    /// Copies the first `cols` columns of `values` to rows of `out` that begin `stride` apart.
    pub fn store(&self, values: &[Floats], cols: usize, out: &mut [f32], stride: usize) {
        let rows = self.rows;
        for row in 0..rows {
            let (whole, rest) = out[row * stride..][..cols].as_chunks_mut::<LANES>();
            // Adding zero turns -0, whose sign processors disagree on after a minimum, into 0.
            let finish = |index: usize| *(values[index] + 0.0).as_array();
            let mut index = row;
            for chunk in whole {
                *chunk = finish(index);
                index += rows;
            }
            if !rest.is_empty() {
                rest.iter_mut().zip(finish(index)).for_each(|(slot, value)| *slot = value);
            }
        }
    }

    /// The reverse of [`store`](Self::store). `source` must be readable up to the end of the last strip.
    pub fn load(&self, source: &[f32], stride: usize) -> Vec<Floats> {
        let mut values = Vec::with_capacity(self.len());
        for strip in (0..self.xs.len()).step_by(LANES) {
            let vector = |row: usize| source[row * stride + strip..].first_chunk().copied().unwrap_or([0.0; LANES]);
            values.extend((0..self.rows).map(|row| Floats::from_array(vector(row))));
        }
        values
    }
}
