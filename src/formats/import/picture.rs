//! From the pixels of a picture to heights.

use super::contours::NO_DATA;
use super::{Heights, terraces};
use crate::formats::{Error, require};
use crate::terrain::{ImageEncoding, RasterUnit};

/// Channels that differ by more than this share of white are a colour, not a tint that an editor left in a grey.
const MOST_TINT: f32 = 1.0 / 16.0;

pub(super) enum Pixels {
    Eight(Vec<u8>),
    Sixteen(Vec<u16>),
}

/// Interleaved pixels: grey, grey and alpha, RGB or RGBA.
pub(super) struct Picture {
    pub(super) cols: usize,
    pub(super) rows: usize,
    pub(super) channels: usize,
    /// The bits that a channel had in the file. Fewer than 8 were repeated to fill a byte.
    pub(super) bits: u32,
    pub(super) pixels: Pixels,
}

impl Picture {
    pub(super) fn into_heights(self, encoding: ImageEncoding) -> Result<Heights, Error> {
        let Self { cols, rows, channels, bits, pixels } = self;
        if matches!(encoding, ImageEncoding::Terrarium | ImageEncoding::TerrainRgb) {
            let (Pixels::Eight(samples), 3..) = (pixels, channels) else { return Err(not_a_tile()) };
            let (step, lowest) =
                if encoding == ImageEncoding::Terrarium { (1.0 / 256.0, -32768.0) } else { (0.1, -1e4) };
            let values = each_pixel(&samples, channels, f32::NAN, |[r, g, b]| {
                (f64::from(i32::from_be_bytes([0, r, g, b])) * step + lowest) as f32
            });
            return Ok(Heights { cols, rows, values, unit: RasterUnit::Metres });
        }

        let top = (1 << bits) - 1;
        let values = match pixels {
            Pixels::Eight(samples) if channels == 1 && bits == 8 => terraces::smooth(&samples, cols, top as f32),
            Pixels::Eight(samples) => {
                let mut levels = brightness(&samples, channels, u8::MAX, encoding, NO_DATA, |luma| luma as i16)?;
                drop(samples);
                if bits < 8 {
                    levels.iter_mut().filter(|level| **level != NO_DATA).for_each(|level| *level >>= 8 - bits);
                }
                terraces::smooth(&levels, cols, top as f32)
            }
            Pixels::Sixteen(samples) => {
                brightness(&samples, channels, u16::MAX, encoding, f32::NAN, |luma| f32::from(luma) / 65535.0)?
            }
        };
        Ok(Heights { cols, rows, values, unit: RasterUnit::Fraction })
    }
}

fn not_a_tile() -> Error {
    Error::Invalid(
        "Terrarium and Terrain-RGB tiles are 8-bit RGB, but this is not; set encoding to \"auto\"".to_owned(),
    )
}

/// Maps each pixel's luma in whole levels. A picture in colour is refused unless `encoding` asks for its brightness.
fn brightness<T: Copy + Default + PartialEq + Into<u16>, Value: Copy>(
    samples: &[T],
    channels: usize,
    white: T,
    encoding: ImageEncoding,
    no_data: Value,
    value: impl Fn(u16) -> Value,
) -> Result<Vec<Value>, Error> {
    let mut tint = 0;
    let values = each_pixel(samples, channels, no_data, |pixel| {
        let [r, g, b] = pixel.map(Into::<u16>::into);
        tint = tint.max(r.max(g).max(b) - r.min(g).min(b));
        value(((54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b) + 128) >> 8) as u16)
    });
    require!(
        f32::from(tint) <= f32::from(white.into()) * MOST_TINT || encoding == ImageEncoding::Grey,
        "the picture is in colour; set encoding to \"terrarium\" or \"terrain-rgb\" if it is such a tile, \
         or to \"grey\" to take its brightness"
    );
    Ok(values)
}

/// Maps each pixel's red, green and blue. A fully transparent pixel has no data.
fn each_pixel<T: Copy + Default + PartialEq, Value: Copy>(
    samples: &[T],
    channels: usize,
    no_data: Value,
    mut value: impl FnMut([T; 3]) -> Value,
) -> Vec<Value> {
    let mut unless_clear = |color, alpha| if alpha == T::default() { no_data } else { value(color) };
    // A loop for each layout, since only a fixed stride compiles to SIMD.
    match channels {
        1 => samples.iter().map(|&grey| value([grey; 3])).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| unless_clear([grey; 3], alpha)).collect(),
        3 => samples.as_chunks().0.iter().map(|&color| value(color)).collect(),
        _ => samples.as_chunks().0.iter().map(|&[r, g, b, alpha]| unless_clear([r, g, b], alpha)).collect(),
    }
}
