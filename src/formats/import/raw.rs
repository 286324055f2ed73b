//! Bare samples with no header: 16-bit integers or 32-bit floats.

use super::{Heights, check_pixels};
use crate::formats::{Error, require};
use crate::terrain::{ByteOrder, Image, ImageEncoding, RasterUnit};

/// Numbers beyond this are marks for missing cells, such as -3.4e38, whether or not the file says so.
const LARGEST_HEIGHT: f32 = 1e10;

/// The same, in elevation models of 16-bit integers.
const SHORT_VOID: f32 = -32768.0;

pub(super) fn integers(bytes: &[u8], image: &Image) -> Result<Heights, Error> {
    let (cols, rows, values) = read(bytes, image, |sample| f32::from(u16::from_le_bytes(sample)) / 65535.0)?;
    Ok(Heights { cols, rows, values, unit: RasterUnit::Fraction })
}

pub(super) fn floats(bytes: &[u8], image: &Image) -> Result<Heights, Error> {
    let (cols, rows, mut values) = read(bytes, image, f32::from_le_bytes)?;
    let unit = clean_numbers(&mut values);
    Ok(Heights { cols, rows, values, unit })
}

/// Turns the usual marks for missing cells into NaN. Terrain tools save floats from 0 to 1; all others are metres.
pub(super) fn clean_numbers(values: &mut [f32]) -> RasterUnit {
    let mut metres = false;
    for value in values {
        *value = if value.abs() > LARGEST_HEIGHT || *value == SHORT_VOID { f32::NAN } else { *value };
        metres |= (*value - 0.5).abs() > 0.5;
    }
    if metres { RasterUnit::Metres } else { RasterUnit::Fraction }
}

/// Columns, rows and values. `value` reads one little-endian sample.
fn read<const N: usize>(
    bytes: &[u8],
    image: &Image,
    value: impl Fn([u8; N]) -> f32,
) -> Result<(usize, usize, Vec<f32>), Error> {
    require!(
        !matches!(image.encoding, ImageEncoding::Terrarium | ImageEncoding::TerrainRgb),
        "Terrarium and Terrain-RGB tiles are pictures, but this is not PNG or TIFF"
    );
    let (samples, rest) = bytes.as_chunks::<N>();
    let (length, bits) = (bytes.len(), N * 8);
    require!(
        rest.is_empty(),
        "this is not PNG or TIFF, and its {length} bytes are no whole number of {bits}-bit samples"
    );
    let (cols, rows) = shape(samples.len(), image.columns as usize, image.rows as usize)?;
    check_pixels(cols, rows)?;

    let swapped = |mut sample: [u8; N]| {
        sample.reverse();
        value(sample)
    };
    let big = match image.byte_order {
        ByteOrder::Auto => roughness(samples, &swapped) * 2.0 < roughness(samples, &value),
        order => order == ByteOrder::Big,
    };
    let samples = samples.iter().copied();
    Ok((cols, rows, if big { samples.map(swapped).collect() } else { samples.map(value).collect() }))
}

/// How sharply the samples bend, against how far they spread, over an even selection from the
/// file. In the wrong byte order the fastest-changing byte leads, and ground becomes noise.
fn roughness<const N: usize>(samples: &[[u8; N]], value: &dyn Fn([u8; N]) -> f32) -> f64 {
    let spread =
        || samples.windows(3).step_by((samples.len() >> 14) | 1).map(|three| [0, 1, 2].map(|at| value(three[at])));
    let size = |number: f32| if number.is_nan() { 0.0 } else { f64::from(number.abs().min(LARGEST_HEIGHT)) };
    let bends: f64 = spread().map(|[before, here, after]| size(before - 2.0 * here + after)).sum();
    let first = samples.first().map_or(0.0, |&sample| value(sample));
    let relief: f64 = spread().map(|[here, ..]| size(here - first)).sum();
    bends / relief.max(f64::MIN_POSITIVE)
}

fn shape(count: usize, cols: usize, rows: usize) -> Result<(usize, usize), Error> {
    let shape = match (cols, rows) {
        (0, 0) => {
            let side = count.isqrt();
            require!(
                side * side == count,
                "a RAW file does not store its size, and {count} samples make no square; set columns or rows"
            );
            (side, side)
        }
        (0, rows) => (count / rows, rows),
        (cols, 0) => (cols, count / cols),
        given => given,
    };
    let given = [("columns", cols), ("rows", rows)].into_iter().filter(|(_, value)| *value > 0);
    let given = given.map(|(name, value)| format!("{value} {name}")).collect::<Vec<_>>().join(" and ");
    require!(shape.0.checked_mul(shape.1) == Some(count), "the file's {count} samples do not fit {given}");
    Ok(shape)
}
