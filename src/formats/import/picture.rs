//! From the pixels of a picture to heights.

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
    /// The bits that a channel had in the file.
    pub(super) bits: u32,
    pub(super) pixels: Pixels,
}

impl Picture {
    pub(super) fn into_heights(self, encoding: ImageEncoding) -> Result<Heights, Error> {
        let Self { cols, rows, channels, bits, pixels } = self;
        if matches!(encoding, ImageEncoding::Terrarium | ImageEncoding::TerrainRgb) {
            let Pixels::Eight(samples) = pixels else { return Err(not_a_tile()) };
            let (step, lowest) =
                if encoding == ImageEncoding::Terrarium { (1.0 / 256.0, -32768.0) } else { (0.1, -1e4) };
            let values = each_pixel(&samples, channels, |[r, g, b]| {
                (f64::from(u32::from_be_bytes([0, r, g, b])) * step + lowest) as f32
            });
            require!(channels >= 3, "{}", not_a_tile());
            return Ok(Heights { cols, rows, values, unit: RasterUnit::Metres });
        }

        let (mut values, white, tint) = match pixels {
            Pixels::Eight(samples) => brightness(&samples, channels, u8::MAX),
            Pixels::Sixteen(samples) => brightness(&samples, channels, u16::MAX),
        };
        require!(
            tint <= white * MOST_TINT || encoding == ImageEncoding::Grey,
            "the picture is in colour; set encoding to \"terrarium\" or \"terrain-rgb\" if it is such a tile, \
             or to \"grey\" to take its brightness"
        );
        let top = ((1 << bits) - 1) as f32;
        if top != white {
            values.iter_mut().for_each(|value| *value /= white / top);
        }
        if bits <= 8 {
            terraces::smooth(&mut values, cols, top);
        }
        values.iter_mut().for_each(|value| *value /= top);
        Ok(Heights { cols, rows, values, unit: RasterUnit::Fraction })
    }
}

fn not_a_tile() -> Error {
    Error::Invalid(
        "Terrarium and Terrain-RGB tiles are 8-bit RGB, but this is not; set encoding to \"auto\"".to_owned(),
    )
}

/// Each pixel's luma in whole levels, the level of white, and the widest gap between the channels of any pixel.
fn brightness<T: Copy + Default + PartialEq + Into<u32>>(
    samples: &[T],
    channels: usize,
    white: T,
) -> (Vec<f32>, f32, f32) {
    if channels == 1 {
        return (samples.iter().map(|&level| level.into() as f32).collect(), white.into() as f32, 0.0);
    }
    let mut tint = 0;
    let values = each_pixel(samples, channels, |pixel| {
        let [r, g, b] = pixel.map(Into::<u32>::into);
        tint = tint.max(r.max(g).max(b) - r.min(g).min(b));
        ((54 * r + 183 * g + 19 * b + 128) >> 8) as f32
    });
    (values, white.into() as f32, tint as f32)
}

/// Maps each pixel's red, green and blue. A fully transparent pixel has no data.
fn each_pixel<T: Copy + Default + PartialEq>(
    samples: &[T],
    channels: usize,
    mut height: impl FnMut([T; 3]) -> f32,
) -> Vec<f32> {
    let value = |pixel: &[T]| match *pixel {
        [_, alpha] | [_, _, _, alpha] if alpha == T::default() => f32::NAN,
        [r, g, b, ..] => height([r, g, b]),
        _ => height([pixel[0]; 3]),
    };
    samples.chunks_exact(channels).map(value).collect()
}
