//! Regular grids of samples, and the tiles that they are evaluated in.

use serde::{Deserialize, Serialize};

use super::noise::batch::Batch;
use super::noise::lanes::LANES;

/// The largest tile. Its values stay in a core's cache, and a chunk of 129 with its apron is one tile wide.
const TILE_COLS: usize = 136;
const TILE_ROWS: usize = 136;

/// Samples at `x + col * spacing` and `z + row * spacing`, stored row by row from the north.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Of the north-west sample, in metres.
    pub x: f64,
    /// Of the north-west sample, in metres.
    pub z: f64,
    /// Samples in a row.
    pub cols: usize,
    /// The number of rows.
    pub rows: usize,
    /// Metres between neighbouring samples.
    pub spacing: f64,
}

impl Grid {
    /// A grid with `size` samples a side.
    pub fn square(x: f64, z: f64, size: usize, spacing: f64) -> Self {
        Self { x, z, cols: size, rows: size, spacing }
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.cols * self.rows
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// A grid whose columns and rows are counted from some other number than zero.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub grid: Grid,
    pub first: [i64; 2],
}

/// A part of a window, placed by its first column and row within it.
pub(super) struct Tile {
    pub col: usize,
    pub row: usize,
    pub cols: usize,
    pub rows: usize,
}

impl Window {
    pub fn new(grid: &Grid, first_col: i64, first_row: i64) -> Self {
        Self { grid: *grid, first: [first_col, first_row] }
    }

    /// This window with one more sample all round.
    pub fn with_apron(self) -> Self {
        let grid = Grid { cols: self.grid.cols + 2, rows: self.grid.rows + 2, ..self.grid };
        Self::new(&grid, self.first[0] - 1, self.first[1] - 1)
    }

    /// Calls `visit` with each tile and the batch of its samples.
    pub fn for_each_tile(&self, period: f64, visit: &mut dyn FnMut(&mut Batch, &Tile)) {
        let Grid { x, z, cols, rows, spacing } = self.grid;
        // Even tiles, so that none is a sliver.
        let even = |len: usize, most: usize| len.div_ceil(len.div_ceil(most).max(1)).max(1);
        let (tile_cols, tile_rows) = (even(cols, TILE_COLS).next_multiple_of(LANES), even(rows, TILE_ROWS));
        Batch::lend(&mut |batch| {
            for row in (0..rows).step_by(tile_rows) {
                for col in (0..cols).step_by(tile_cols) {
                    let tile = Tile { col, row, cols: tile_cols.min(cols - col), rows: tile_rows.min(rows - row) };
                    let first = [self.first[0] + col as i64, self.first[1] + row as i64];
                    let coordinate = |axis: usize, at: usize| [x, z][axis] + (first[axis] + at as i64) as f64 * spacing;
                    batch.set(tile.cols, Some(tile.rows), period, coordinate);
                    visit(batch, &tile);
                }
            }
        });
    }
}

impl Tile {
    /// Calls `visit` with each vector's index in the batch, that of its first sample in a window `stride` wide, and
    /// how many columns of the tile are left from there.
    #[inline(always)]
    pub fn for_each_vector(&self, stride: usize, mut visit: impl FnMut(usize, usize, usize)) {
        for row in 0..self.rows {
            for strip in 0..self.cols.div_ceil(LANES) {
                let col = strip * LANES;
                visit(strip * self.rows + row, (self.row + row) * stride + self.col + col, self.cols - col);
            }
        }
    }
}
