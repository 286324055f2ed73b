//! The samples that a request is for.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::terrain::{Grid, MAX_COORDINATE, number_text};

/// The most samples along a side of a heightmap, which then takes a gigabyte.
pub const MAX_SIZE: usize = 16385;
/// The most samples along a side of a mesh, which then takes a gigabyte.
pub const MAX_MESH_SIZE: usize = 4097;
/// The most metres along a side of a request for props, which can then give four million.
pub const MAX_PROPS_EXTENT: f64 = 16384.0;

/// A region or a stream at the world's limit reaches past it, and its samples can be asked for too.
const REACH: f64 = 1.01 * MAX_COORDINATE;

/// A refused request. It names the option, its value and what is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError(String);

impl RequestError {
    /// Passes if `holds`.
    pub(crate) fn unless(holds: bool, option: &str, value: f64, allowed: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self(format!("{option} is {}, but must be {allowed}", number_text(value)))) }
    }

    #[inline(always)]
    pub(crate) fn is_coordinate(value: f64) -> bool {
        value.abs() <= REACH
    }

    /// Passes if `value` lies within the world.
    pub(crate) fn unless_coordinate(option: &str, value: f64) -> Result<(), Self> {
        Self::unless(Self::is_coordinate(value), option, value, "a number from -1e9 to 1e9")
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RequestError {}

/// Checks where a region begins on one axis, and its length there.
pub(crate) fn check_span(axis: &str, start: f64, length: f64) -> Result<(), RequestError> {
    RequestError::unless_coordinate(axis, start)?;
    RequestError::unless(start + length <= REACH, "the extent", length, "small enough to end by 1e9")
}

/// A rectangle of samples on a regular grid, with rows from north to south.
///
/// A part of a region keeps the whole's origin and counts from it, so a sample's position is rounded the same way
/// however a request is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    origin: [f64; 2],
    spacing: f64,
    /// The first column and row, counted from `origin`.
    pub(super) first: [i64; 2],
    cols: usize,
    rows: usize,
}

impl Region {
    /// A square of `size` samples a side, `spacing` metres apart, whose north-west sample is at `x`, `z`.
    pub fn new(x: f64, z: f64, size: usize, spacing: f64) -> Result<Self, RequestError> {
        Self::from_numbers(x, z, size as f64, spacing)
    }

    /// The same by its `extent`, the metres from the first sample to the last.
    pub fn spanning(x: f64, z: f64, size: usize, extent: f64) -> Result<Self, RequestError> {
        RequestError::unless(extent > 0.0 && extent.is_finite(), "extent", extent, "a number above 0")?;
        Self::new(x, z, size, extent / (size.max(2) - 1) as f64)
    }

    /// [`new`](Self::new) for a size that may not be whole.
    pub(crate) fn from_numbers(x: f64, z: f64, size: f64, spacing: f64) -> Result<Self, RequestError> {
        let whole = size.fract() == 0.0 && (1.0..=MAX_SIZE as f64).contains(&size);
        RequestError::unless(whole, "size", size, "a whole number from 1 to 16385")?;
        RequestError::unless(spacing > 0.0 && spacing.is_finite(), "spacing", spacing, "a number above 0")?;
        check_span("x", x, (size - 1.0) * spacing)?;
        check_span("z", z, (size - 1.0) * spacing)?;
        Ok(Self::unchecked(x, z, size as usize, spacing))
    }

    pub(crate) fn unchecked(x: f64, z: f64, size: usize, spacing: f64) -> Self {
        Self { origin: [x, z], spacing, first: [0, 0], cols: size, rows: size }
    }

    /// The region of the same shape that lies `cols` samples to the east and `rows` to the south. Shifting by
    /// `size - 1` gives a neighbour whose edge is the same to the last bit.
    #[must_use]
    pub fn shifted(self, cols: i64, rows: i64) -> Self {
        Self { first: [self.first[0] + cols, self.first[1] + rows], ..self }
    }

    /// Samples in a row.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Metres between samples.
    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The north-west sample, as `[x, z]`.
    pub fn corner(&self) -> [f64; 2] {
        self.position(0, 0)
    }

    pub(super) fn position(&self, col: usize, row: usize) -> [f64; 2] {
        let along =
            |axis: usize, index: usize| self.origin[axis] + (self.first[axis] + index as i64) as f64 * self.spacing;
        [along(0, col), along(1, row)]
    }

    pub(super) fn grid(&self) -> Grid {
        Grid { x: self.origin[0], z: self.origin[1], cols: self.cols, rows: self.rows, spacing: self.spacing }
    }

    /// Some of the rows.
    pub(crate) fn band(self, rows: &Range<usize>) -> Self {
        Self { rows: rows.len(), ..self.shifted(0, rows.start as i64) }
    }

    /// Cuts the rows into even runs, of at most about `samples` but at least a row each.
    pub(crate) fn runs(&self, samples: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, count) = (self.rows, self.rows.div_ceil(samples.div_ceil(self.cols)));
        (0..count).map(move |run| rows * run / count..rows * (run + 1) / count)
    }

    pub(crate) fn check_for_mesh(&self) -> Result<(), RequestError> {
        let holds = (2..=MAX_MESH_SIZE).contains(&self.cols);
        RequestError::unless(holds, "size", self.cols as f64, "from 2 to 4097 for a mesh")
    }

    pub(crate) fn check_heights(&self, count: usize) -> Result<(), RequestError> {
        RequestError::unless(count == self.cols * self.rows, "the number of heights", count as f64, "size × size")
    }

    pub(crate) fn check_for_props(&self) -> Result<(), RequestError> {
        let extent = (self.cols - 1) as f64 * self.spacing;
        RequestError::unless(extent <= MAX_PROPS_EXTENT, "the extent", extent, "at most 16384 m for props")
    }

    /// Its north-west corner and its width.
    #[cfg(feature = "formats")]
    pub(crate) fn square(&self) -> [f64; 3] {
        let [x, z] = self.corner();
        [x, z, (self.cols - 1) as f64 * self.spacing]
    }

    /// The form in which a region crosses JavaScript.
    #[cfg(all(any(feature = "view", feature = "codecs"), target_arch = "wasm32"))]
    pub(crate) fn to_numbers(self) -> Vec<f64> {
        let ([x, z], [col, row]) = (self.origin, self.first);
        vec![x, z, self.spacing, col as f64, row as f64, self.cols as f64, self.rows as f64]
    }

    /// Reads what [`to_numbers`](Self::to_numbers) wrote.
    #[cfg(all(feature = "view", target_arch = "wasm32"))]
    pub(crate) fn from_js(numbers: &[f64]) -> Self {
        let &[x, z, spacing, col, row, cols, rows] = numbers else { unreachable!() };
        Self { origin: [x, z], spacing, first: [col as i64, row as i64], cols: cols as usize, rows: rows as usize }
    }
}
