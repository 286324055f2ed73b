//! TIFF files: elevation models in metres, and plain pictures.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::picture::{Picture, Pixels};
use super::{Heights, MAX_IMAGE_BYTES, check_pixels, raw};
use crate::formats::{Error, require};
use crate::terrain::{ImageEncoding, RasterUnit};

/// Tags that only geographic software writes. With one of them, the numbers are metres and not shades.
const GEOGRAPHIC: [Tag; 4] =
    [Tag::GeoKeyDirectoryTag, Tag::ModelPixelScaleTag, Tag::ModelTransformationTag, Tag::GdalNodata];

pub(super) fn read(bytes: &[u8], encoding: ImageEncoding) -> Result<Heights, Error> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_IMAGE_BYTES + (1 << 20);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    let (cols, rows) = decoder.dimensions().map(|(cols, rows)| (cols as usize, rows as usize))?;
    check_pixels(cols, rows)?;

    let geographic = GEOGRAPHIC.iter().any(|&tag| decoder.image_ifd().find_entry(tag).is_some());
    let no_data = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let color = decoder.colortype()?;
    let in_colour = matches!(color, ColorType::RGB(_) | ColorType::RGBA(_));
    require!(
        (in_colour || matches!(color, ColorType::Gray(_) | ColorType::GrayA(_) | ColorType::Multiband { .. }))
            && color.bit_depth().is_multiple_of(8),
        "the TIFF holds {color:?} pixels; save it as grey or RGB of at least 8 bits"
    );

    let mut decoded = decoder.read_image()?;
    // Where each channel has a plane of its own, only the first is read.
    let channels = decoded.as_buffer(0).byte_len() / usize::from(color.bit_depth() / 8) / (cols * rows);
    require!(channels >= if in_colour { 3 } else { 1 }, "the TIFF keeps its colours apart; save it interleaved");
    let tile = matches!(encoding, ImageEncoding::Terrarium | ImageEncoding::TerrainRgb);
    let shades = (in_colour || tile || !geographic || encoding == ImageEncoding::Grey) && channels <= 4;
    let picture = |bits, pixels| Picture { cols, rows, channels, bits, pixels }.into_heights(encoding);

    macro_rules! first_channel {
        ($samples:expr, $to_f32:expr) => {
            $samples.iter().step_by(channels).take(cols * rows).copied().map($to_f32).collect::<Vec<f32>>()
        };
    }
    let mut values = match decoded {
        DecodingResult::U8(samples) if shades => return picture(8, Pixels::Eight(samples)),
        DecodingResult::U16(samples) if shades => return picture(16, Pixels::Sixteen(samples)),
        DecodingResult::F32(samples) if channels == 1 => samples,
        DecodingResult::U8(samples) => first_channel!(samples, f32::from),
        DecodingResult::U16(samples) => first_channel!(samples, f32::from),
        DecodingResult::U32(samples) => first_channel!(samples, |sample| sample as f32),
        DecodingResult::U64(samples) => first_channel!(samples, |sample| sample as f32),
        DecodingResult::I8(samples) => first_channel!(samples, f32::from),
        DecodingResult::I16(samples) => first_channel!(samples, f32::from),
        DecodingResult::I32(samples) => first_channel!(samples, |sample| sample as f32),
        DecodingResult::I64(samples) => first_channel!(samples, |sample| sample as f32),
        DecodingResult::F16(samples) => first_channel!(samples, f32::from),
        DecodingResult::F32(samples) => first_channel!(samples, f32::from),
        DecodingResult::F64(samples) => first_channel!(samples, |sample| sample as f32),
    };
    if let Some(no_data) = no_data {
        values.iter_mut().for_each(|value| *value = if *value == no_data as f32 { f32::NAN } else { *value });
    }
    let unit = raw::clean_numbers(&mut values);
    Ok(Heights { cols, rows, values, unit: if geographic { RasterUnit::Metres } else { unit } })
}
