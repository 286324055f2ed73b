//! The arrays that describe a region, and the one routine that fills a band of their rows.

use std::ops::{BitOr, Range};

use serde::{Deserialize, Serialize};

use super::{Region, map};
use crate::terrain::World;

/// A set of arrays. Wherever they are listed, it is in the order of these constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Channels(pub(crate) u16);

pub(super) const ARRAYS: usize = 9;

/// One slice of 4-byte values for each of [`Channels::ARRAYS`]; an empty one is not wanted.
pub(super) type Outputs<'a> = [&'a mut [f32]; ARRAYS];

impl Channels {
    pub(crate) const HEIGHTS: Self = Self(1);
    pub(crate) const POSITIONS: Self = Self(2);
    pub(crate) const NORMALS: Self = Self(4);
    pub(crate) const COLORS: Self = Self(8);
    pub(crate) const WEIGHTS: Self = Self(16);
    pub(crate) const INDICES: Self = Self(32);
    /// Depth, and flow east and south. It needs the heights beside it.
    pub(crate) const WATER: Self = Self(64);
    pub(crate) const MOISTURE: Self = Self(128);
    /// RGBA bytes.
    pub(crate) const MAP: Self = Self(256);
    pub(crate) const MESH: Self = Self(Self::POSITIONS.0 | Self::NORMALS.0 | Self::COLORS.0 | Self::INDICES.0);

    pub(crate) const ARRAYS: [Self; ARRAYS] = [
        Self::HEIGHTS,
        Self::POSITIONS,
        Self::NORMALS,
        Self::COLORS,
        Self::WEIGHTS,
        Self::INDICES,
        Self::WATER,
        Self::MOISTURE,
        Self::MAP,
    ];

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// How many values each of [`ARRAYS`](Self::ARRAYS) holds for `rows` of `region`.
    pub(crate) fn lengths(self, region: &Region, rows: &Range<usize>, materials: usize) -> [usize; ARRAYS] {
        let samples = region.cols() * rows.len();
        // A row owns the cells to its south.
        let cells = (region.cols() - 1) * (rows.end.min(region.rows() - 1).saturating_sub(rows.start));
        let mut lengths = [
            samples,
            3 * samples,
            3 * samples,
            3 * samples,
            materials * samples,
            6 * cells,
            3 * samples,
            samples,
            samples,
        ];
        for (length, channel) in lengths.iter_mut().zip(Self::ARRAYS) {
            *length *= usize::from(self.has(channel));
        }
        lengths
    }
}

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The two triangles of the cell whose north-west vertex is `corner`, counter-clockwise seen from above. They meet on
/// the diagonal from north-east to south-west.
pub(crate) fn cell_triangles(corner: usize, cols: usize) -> [u32; 6] {
    let (north_west, south_west) = (corner as u32, (corner + cols) as u32);
    [north_west, south_west, north_west + 1, north_west + 1, south_west, south_west + 1]
}

/// The triangles of a mesh with an odd `size`, which skip every second vertex on the edges that meet a mesh of twice
/// the spacing. Bits 0 to 3 of `seams` mark those edges: north, east, south and west.
#[cfg(feature = "runtime")]
pub(crate) fn stitched_indices(size: usize, seams: u8) -> Vec<u32> {
    let (width, last) = (size as u32, size as u32 - 1);
    // Moving towards the north-west or south-east corner turns no triangle over.
    let welded = |vertex: u32| match (vertex % width, vertex / width) {
        (col, 0) if seams & 1 != 0 && col % 2 == 1 => vertex - 1,
        (col, row) if col == last && seams & 2 != 0 && row % 2 == 1 => vertex + width,
        (col, row) if row == last && seams & 4 != 0 && col % 2 == 1 => vertex + 1,
        (0, row) if seams & 8 != 0 && row % 2 == 1 => vertex - width,
        _ => vertex,
    };
    let mut indices = Vec::new();
    for corner in (0..size * (size - 1)).filter(|corner| corner % size != size - 1) {
        for triangle in cell_triangles(corner, size).as_chunks::<3>().0 {
            let [a, b, c] = [welded(triangle[0]), welded(triangle[1]), welded(triangle[2])];
            if a != b && b != c && c != a {
                indices.extend_from_slice(&[a, b, c]);
            }
        }
    }
    indices
}

/// The rows of given heights that a band needs for its normals.
pub(super) fn with_neighbours(region: &Region, rows: &Range<usize>) -> Range<usize> {
    rows.start.saturating_sub(1)..region.rows().min(rows.end + 1)
}

/// Fills `rows` of `region`. `given`, unless empty, replaces the heights, and covers [`with_neighbours`].
pub(super) fn fill(world: &World, region: &Region, rows: &Range<usize>, given: &[f32], outputs: Outputs<'_>) {
    let [heights, positions, normals, colors, weights, indices, water, moisture, map] = outputs;
    let (band, cols) = (region.band(rows), region.cols());
    let (grid, [first_col, first_row]) = (band.grid(), band.first);

    if !map.is_empty() {
        map::draw(world, &band, bytemuck::cast_slice_mut(map));
    }
    if !water.is_empty() {
        world.fill_water(&band, heights, water.as_chunks_mut().0);
    }
    if !weights.is_empty() {
        weights.copy_from_slice(&world.weights_and_heights(&grid, first_col, first_row, 0.0, heights));
    }
    let cell_rows = bytemuck::cast_slice_mut::<f32, [u32; 6]>(indices).chunks_exact_mut((cols - 1).max(1));
    for (row, cells) in rows.clone().zip(cell_rows) {
        cells.iter_mut().enumerate().for_each(|(col, cell)| *cell = cell_triangles(row * cols + col, cols));
    }
    if positions.is_empty() && normals.is_empty() && colors.is_empty() && moisture.is_empty() {
        if weights.is_empty() && water.is_empty() && !heights.is_empty() {
            world.heights_window(&grid, first_col, first_row, 0.0, heights);
        }
        return;
    }

    // Given heights bring the rows to the north and south along, which only serve the slopes.
    let surveyed = if given.is_empty() { rows.clone() } else { with_neighbours(region, rows) };
    let (wider, skipped) = (region.band(&surveyed), (rows.start - surveyed.start) * cols);
    let patch = world.patch_from(&wider.grid(), first_col, wider.first[1], 0.0, (!given.is_empty()).then_some(given));
    heights.copy_from_slice(&patch.heights[skipped..][..heights.len()]);
    moisture.copy_from_slice(&patch.moisture[skipped..][..moisture.len()]);
    colors.copy_from_slice(&patch.albedo[skipped..].as_flattened()[..colors.len()]);
    normals.as_chunks_mut().0.iter_mut().zip(skipped..).for_each(|(normal, index)| *normal = patch.normal(index));
    let vertex_rows =
        positions.as_chunks_mut().0.chunks_exact_mut(cols).zip(patch.heights[skipped..].chunks_exact(cols));
    for (row, (vertices, heights)) in rows.clone().zip(vertex_rows) {
        let offset = |index: usize| (f64::from(index as i32) * grid.spacing) as f32;
        for (col, (vertex, &height)) in vertices.iter_mut().zip(heights).enumerate() {
            *vertex = [offset(col), height, offset(row)];
        }
    }
}
