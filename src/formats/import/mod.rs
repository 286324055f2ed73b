//! Reading heightmaps: PNG, TIFF, Terrarium and Terrain-RGB tiles, and bare 16-bit or float samples.
//!
//! ```
//! use std::sync::Arc;
//! use endless_terrain::formats::import::decode;
//! use endless_terrain::terrain::{Settings, World};
//!
//! let json = r#"{ "images": [{ "src": "hill.r16", "extent": 200, "range": [10, 60] }] }"#;
//! let settings = Settings::from_json(json)?;
//! let file = [0, 0, 0, 0, u16::MAX, 0, 0, 0, 0].map(u16::to_le_bytes);
//! let raster = decode(file.as_flattened(), &settings.images[0])?;
//! let world = World::with_rasters(settings, vec![Arc::new(raster)])?;
//!
//! assert_eq!(world.height_at(100.0, 100.0), 60.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contours;
#[cfg(not(target_arch = "wasm32"))]
mod files;
mod picture;
mod png;
mod raw;
mod terraces;
mod tiff;

#[cfg(not(target_arch = "wasm32"))]
pub use files::{load_world, read_settings};

use super::{Error, require};
use crate::terrain::{Image, ImageEncoding, MAX_RASTER_PIXELS, Raster, RasterUnit};

/// The largest heightmap file.
pub const MAX_IMAGE_BYTES: usize = 512 << 20;

/// The extensions of files whose content tells their format.
pub const PICTURE_EXTENSIONS: &[&str] = &["png", "tif", "tiff"];
/// The extensions that mean bare 16-bit integers.
pub const INTEGER_EXTENSIONS: &[&str] = &["r16", "raw"];
/// The extensions that mean bare floats.
pub const FLOAT_EXTENSIONS: &[&str] = &["f32", "r32"];

/// Files that people take for heightmaps, by how they begin.
const OTHER_FILES: [(&[u8], &str); 8] = [
    (b"\xff\xd8\xff", "a JPEG"),
    (b"RIFF", "a WebP"),
    (b"GIF8", "a GIF"),
    (b"\x76\x2f\x31\x01", "an OpenEXR"),
    (b"PK\x03\x04", "a ZIP"),
    (b"<!doctype", "an HTML"),
    (b"<html", "an HTML"),
    (b"version https://git-lfs", "a Git LFS pointer"),
];

/// A decoded file, north row first. NaN means no data.
pub(crate) struct Heights {
    pub(crate) cols: usize,
    pub(crate) rows: usize,
    pub(crate) values: Vec<f32>,
    pub(crate) unit: RasterUnit,
}

/// Decodes the file that `image` names. The content tells PNG from TIFF; anything else is taken for bare samples.
pub fn decode(bytes: &[u8], image: &Image) -> Result<Raster, Error> {
    let Heights { cols, rows, values, unit } = decode_heights(bytes, image)?;
    Ok(Raster::new(cols, rows, values, unit)?)
}

pub(crate) fn decode_heights(bytes: &[u8], image: &Image) -> Result<Heights, Error> {
    require!(!bytes.is_empty(), "the file is empty");
    check_file_size(bytes.len() as u64)?;
    let begins = |magic: &[u8]| bytes.get(..magic.len()).is_some_and(|start| start.eq_ignore_ascii_case(magic));
    let extension = extension(&image.src);
    let named = |extensions: &[&str]| extensions.iter().any(|known| known.eq_ignore_ascii_case(extension));

    let heights = if begins(b"\x89PNG\r\n\x1a\n") {
        png::read(bytes)?.into_heights(image.encoding)?
    } else if named(FLOAT_EXTENSIONS) || image.encoding == ImageEncoding::F32 {
        raw::floats(bytes, image)?
    } else if named(INTEGER_EXTENSIONS) {
        raw::integers(bytes, image)?
    } else if [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"].iter().any(|magic| bytes.starts_with(*magic)) {
        tiff::read(bytes, image.encoding)?
    } else if let Some((_, kind)) = OTHER_FILES.iter().find(|(magic, _)| begins(magic)) {
        return Err(Error::Invalid(format!("this is {kind} file; a heightmap must be PNG, TIFF or RAW")));
    } else {
        require!(!named(PICTURE_EXTENSIONS), "the name ends in .{extension}, but the content is not PNG or TIFF");
        raw::integers(bytes, image)?
    };
    require!(heights.values.iter().any(|value| !value.is_nan()), "every pixel is transparent or marked as no data");
    Ok(heights)
}

pub(crate) fn check_file_size(bytes: u64) -> Result<(), Error> {
    require!(bytes <= MAX_IMAGE_BYTES as u64, "the file is larger than the limit of {} MiB", MAX_IMAGE_BYTES >> 20);
    Ok(())
}

/// Called on a header's word, before anything is allocated.
fn check_pixels(cols: usize, rows: usize) -> Result<(), Error> {
    let side = MAX_RASTER_PIXELS.isqrt();
    require!(
        cols.checked_mul(rows).is_some_and(|pixels| (1..=MAX_RASTER_PIXELS).contains(&pixels)),
        "the image has {cols} x {rows} pixels, but must have from 1 to as many as {side} x {side}"
    );
    Ok(())
}

/// The extension of the file that a path or URL names.
fn extension(src: &str) -> &str {
    let path = if src.starts_with("data:") { "" } else { src.split(['?', '#']).next().unwrap_or_default() };
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Says which of the settings' images `error` is about.
#[cfg(not(target_arch = "wasm32"))]
fn about_image(index: usize, src: &str, error: impl std::fmt::Display) -> Error {
    let name = if src.starts_with("data:") { "embedded" } else { &src[..src.floor_char_boundary(200)] };
    Error::Invalid(format!("images.{index}.src ({name}): {error}"))
}
