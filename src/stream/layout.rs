//! A baked chunk is one RGBA texture, so that it travels as one buffer and is uploaded with one call.
//!
//! | Rows | Hold |
//! |---|---|
//! | 0 to 128 | the square root of the colour, and a number from -1 for a river or a lake, through 0 for soil, to 1 for rock |
//! | 129 to 257 | the normal's x and z or on water its flow, the share of the sun seen, and the share of the sky |
//! | the next | records, [`RECORDS_IN_ROW`] to a row: 65 × 65 vertex heights, the colour of each detail, then three for each prop |
//! | the last 387 | only with close detail, the [`CLOSE_PICTURES`] |
//!
//! A height is 24 bits across the chunk's own [span](super::Relief::span).
//! A prop is its x and z in the chunk (16 bits each); the square root of its height over [`TALLEST_PROP`], its model,
//! heading and share of the sun; and the square root of its colour, with its share of the sky.
//! `render/terrain/chunk.glsl` reads all this.

use super::CELLS;

/// Texels along a side of each picture: twice as fine as the mesh, with both edges included.
pub const TEXELS: usize = CELLS * 2 + 1;
/// Vertices along a side of the mesh.
pub const VERTICES: usize = CELLS + 1;
/// Props are listed in chunks below this level.
pub const PROP_LEVELS: u8 = 4;
/// In metres.
pub const TALLEST_PROP: f32 = 100.0;

/// The share of the sky that is baked for level, open ground. A crest has more.
pub const OPEN_SKY: f32 = 0.86;

/// Where the second picture starts, in texels.
pub const LIGHT: usize = TEXELS * TEXELS;

/// The row at which the records start.
pub const RECORD_ROW: usize = TEXELS * 2;
/// A power of two, so that a shader finds a record cheaply.
pub const RECORDS_IN_ROW: usize = TEXELS - 1;
/// The record at which the colours of the details start, as square roots.
pub const FIRST_COLOR: usize = VERTICES * VERTICES;
/// The record at which the props start.
pub const FIRST_PROP: usize = FIRST_COLOR + crate::assets::GroundDetails::LAYERS.len();
/// The shares of turf, litter, gravel and rock; those of sand and snow, the sun without the props' shadows, and
/// wetness; and the density of each [`Growth`](super::Growth).
pub const CLOSE_PICTURES: usize = 3;
/// The records of one prop.
pub const PROP_RECORDS: usize = 3;
/// The height record of a chunk's highest vertex.
pub const HEIGHT_STEPS: usize = 0xff_ffff;

/// The texel that holds a vertex's height.
pub fn height_texel(column: usize, row: usize) -> usize {
    record(row * VERTICES + column)
}

/// The texels of a prop.
pub fn prop_texels(prop: usize) -> [usize; PROP_RECORDS] {
    std::array::from_fn(|part| record(FIRST_PROP + prop * PROP_RECORDS + part))
}

/// Texels up to the end of this many props. They fill whole rows.
pub fn texel_count(props: usize) -> usize {
    (prop_texels(props)[0] / TEXELS + 1) * TEXELS
}

/// The texel of a record.
pub fn record(index: usize) -> usize {
    (RECORD_ROW + index / RECORDS_IN_ROW) * TEXELS + index % RECORDS_IN_ROW
}
