//! A baked chunk is one RGBA texture, so that it travels as one buffer and is uploaded with one call.
//!
//! | Rows | Hold |
//! |---|---|
//! | 0 to 128 | the square root of the colour, and rockiness |
//! | 129 to 257 | the normal's x and z, the share of the sun seen, and the share of the sky |
//! | the rest | records, 128 to a row: 65 × 65 vertex heights, then three for each prop |
//!
//! A height is 24 bits across the world's range. A prop is its x and z in the chunk (16 bits each); the square root
//! of its height over [`TALLEST_PROP`], its kind, heading and share of the sun; and the square root of its colour.
//! `render/terrain/chunk.glsl` reads all this.

use super::CELLS;

/// Texels along a side of each picture: twice as fine as the mesh, with both edges included.
pub const TEXELS: usize = CELLS * 2 + 1;
/// Vertices along a side of the mesh.
pub const VERTICES: usize = CELLS + 1;
/// Props are listed in chunks below this level.
pub const PROP_LEVELS: u8 = 4;
/// In metres. `prop.vert` has the same number.
pub const TALLEST_PROP: f32 = 100.0;

/// Where the second picture starts, in texels.
pub const LIGHT: usize = TEXELS * TEXELS;

/// The texel that holds a vertex's height.
pub fn height_texel(column: usize, row: usize) -> usize {
    record(row * VERTICES + column)
}

/// The three texels of a prop.
pub fn prop_texels(prop: usize) -> [usize; 3] {
    [0, 1, 2].map(|part| record(VERTICES * VERTICES + prop * 3 + part))
}

/// Texels in a chunk with this many props. They fill whole rows.
pub fn texel_count(props: usize) -> usize {
    (prop_texels(props)[0] / TEXELS + 1) * TEXELS
}

fn record(index: usize) -> usize {
    LIGHT * 2 + index / 128 * TEXELS + index % 128
}
