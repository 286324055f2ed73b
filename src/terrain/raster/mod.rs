//! Decoded heightmaps.

#[cfg(feature = "formats")]
mod builder;
mod distance;
#[cfg(feature = "formats")]
mod distance_transform;
#[cfg(feature = "formats")]
mod fill;
mod reduce;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[cfg(feature = "formats")]
pub(crate) use builder::{RasterBuilder, VoidFill};
pub(crate) use reduce::Reducer;

use super::field::{CEILING, bounds};
use super::noise::lanes::{Floats, LANES, splat};
use super::settings::SettingsError;

/// The most samples in all of a world's images together: one of 8193², or four of 4097².
pub const MAX_RASTER_PIXELS: usize = 8194 * 8194;

/// The first overview is this much coarser than the raster, so that all of them add only a twelfth to its memory.
const FIRST_OVERVIEW: usize = 4;

/// What a raster's samples mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RasterUnit {
    /// From 0 to 1 across the image's `range`.
    Fraction,
    /// Heights.
    Metres,
}

/// Where a file says that its samples lie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    /// Metres from one column to the next, and from one row to the next.
    pub cell: [f64; 2],
    /// The north-west sample, for a file that was exported from a world.
    pub corner: Option<[f64; 2]>,
}

/// All of a raster that is small.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    cols: usize,
    unit: RasterUnit,
    /// The lowest and highest sample.
    range: [f32; 2],
    georeference: Option<Georeference>,
    description: String,
}

/// A decoded heightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    pub(crate) header: Header,
    /// The samples, their overviews one after another, and the distances to data or nothing. They are kept as words,
    /// in which form a pool sends them.
    pub(crate) arrays: [Arc<Vec<u32>>; 3],
}

/// A raster, or one of its overviews.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub samples: &'a [f32],
    pub size: [usize; 2],
    /// How many of the raster's samples, each way, one of these is the mean of.
    pub factor: usize,
}

impl Raster {
    /// A raster whose rows run from north to south. Samples that are not finite hold no data, and stay so.
    pub fn new(cols: usize, rows: usize, mut samples: Vec<f32>, unit: RasterUnit) -> Result<Self, SettingsError> {
        if cols.checked_mul(rows) != Some(samples.len()) || !(1..=MAX_RASTER_PIXELS).contains(&samples.len()) {
            let len = samples.len();
            let side = MAX_RASTER_PIXELS.isqrt();
            let message = format!("expected 1 to {side}² samples that fill {cols} columns and {rows} rows, got {len}");
            return Err(SettingsError::new("images", message));
        }
        let range = blank_and_measure(&mut samples).unwrap_or_default();
        let header = Header { cols, unit, range, georeference: None, description: String::new() };
        Ok(Self::with_overviews(header, samples, Vec::new()))
    }

    fn with_overviews(header: Header, samples: Vec<f32>, distances: Vec<u32>) -> Self {
        let [overviews, samples] = [overviews(&samples, header.cols), samples].map(bytemuck::allocation::cast_vec);
        Self { header, arrays: [samples, overviews, distances].map(Arc::new) }
    }

    /// Samples in a row.
    pub fn cols(&self) -> usize {
        self.header.cols
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.samples().len() / self.cols()
    }

    /// The samples, row by row. NaN marks those without data that were not filled.
    pub fn samples(&self) -> &[f32] {
        bytemuck::cast_slice(&self.arrays[0])
    }

    /// What the samples mean.
    pub fn unit(&self) -> RasterUnit {
        self.header.unit
    }

    /// The lowest and highest sample.
    pub fn range(&self) -> [f32; 2] {
        self.header.range
    }

    /// Where the file says that the samples lie, if it does.
    pub fn georeference(&self) -> Option<Georeference> {
        self.header.georeference
    }

    /// What was found in the file, for people.
    pub fn description(&self) -> &str {
        &self.header.description
    }

    /// The coarsest level whose samples lie at most `spacing` of the raster's own apart.
    pub(super) fn level(&self, spacing: f64) -> Level<'_> {
        let full = [self.cols(), self.rows()];
        let mut level = Level { samples: self.samples(), size: full, factor: 1 };
        let (mut rest, mut factor): (&[f32], _) = (bytemuck::cast_slice(&self.arrays[1]), FIRST_OVERVIEW);
        while factor as f64 <= spacing {
            let size = full.map(|count| count.div_ceil(factor));
            let Some(samples) = rest.split_off(..size[0] * size[1]) else { break };
            (level, factor) = (Level { samples, size, factor }, 2 * factor);
        }
        level
    }

    /// How many columns' widths a place lies outside the data, given its column and row.
    pub(super) fn distance_to_data(&self, position: [f64; 2]) -> f64 {
        if self.arrays[2].is_empty() {
            return 0.0;
        }
        distance::at(&self.arrays[2], [self.cols(), self.rows()], position)
    }
}

/// Ever coarser copies, down to a few samples each way.
fn overviews(samples: &[f32], mut cols: usize) -> Vec<f32> {
    let (mut all, mut start, mut factor) = (Vec::new(), None, FIRST_OVERVIEW);
    loop {
        let finer = start.map_or(samples, |start| &all[start..]);
        if cols.min(finer.len() / cols) < 8 * factor {
            return all;
        }
        let coarser = Reducer::reduce(finer, cols, factor);
        (start, cols, factor) = (Some(all.len()), cols.div_ceil(factor), 2);
        all.extend(coarser);
    }
}

/// Turns samples that no terrain could have into NaN, and returns the lowest and highest of the rest.
fn blank_and_measure(samples: &mut [f32]) -> Option<[f32; 2]> {
    let (mut low, mut high) = (splat(f32::MAX), splat(f32::MIN));
    let (whole, rest) = samples.as_chunks_mut::<LANES>();
    let mut last = [[f32::NAN; LANES]];
    last[0][..rest.len()].copy_from_slice(rest);
    for chunks in [whole, &mut last] {
        for chunk in chunks {
            let values = Floats::from_array(*chunk);
            let valid = values.abs().below(splat(CEILING));
            *chunk = *valid.select(values, splat(f32::NAN)).as_array();
            (low, high) = (low.min(valid.select(values, low)), high.max(valid.select(values, high)));
        }
    }
    rest.copy_from_slice(&last[0][..rest.len()]);
    Some([bounds(low.as_array().iter().copied())[0], bounds(high.as_array().iter().copied())[1]])
        .filter(|[low, high]| low <= high)
}
