//! Pictures of the surface: normals, colours, splat maps, water and the rest, in one pass where they have one size.
//!
//! Their first row is north for every engine. Unity loads a picture's last row at `v = 0`, its terrain's south.

use std::io::Write;

use png::{BitDepth, ColorType, StreamWriter};

use super::control_map;
use super::run::Run;
use super::spool::Spool;
use super::srgb::Srgb;
use super::{Engine, Format, Plan};
use crate::formats::Error;
use crate::terrain::products::Channels;

/// The formats that this module writes.
pub(super) const FORMATS: [Format; 8] = {
    use Format::*;
    [Normal, Color, Splat, Map, Water, Flow, Slope, Moisture]
};

/// The flow that a full channel stands for, in metres a second.
const FASTEST_FLOW: f32 = 8.0;

/// A square PNG that takes rows as they come, and ends when dropped.
pub(super) fn png_writer(
    file: Spool,
    size: usize,
    color: ColorType,
    depth: BitDepth,
) -> Result<StreamWriter<'static, Spool>, Error> {
    let mut encoder = png::Encoder::new(file, size as u32, size as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    // Ground is smooth in both directions, so trying the other filters on every row would seldom pay.
    encoder.set_filter(png::Filter::Paeth);
    Ok(encoder.write_header()?.into_stream_writer_with_size(1 << 18)?)
}

/// The sizes of a plan's pictures, each with the formats that have it.
pub(super) fn passes(plan: &Plan) -> impl Iterator<Item = (usize, Vec<Format>)> {
    let size_of = |format| if format == Format::Splat { plan.splat_size() } else { plan.size };
    let pass =
        move |size| (size, FORMATS.into_iter().filter(|&format| plan.has(format) && size_of(format) == size).collect());
    [plan.size, plan.size - 1].into_iter().map(pass).filter(|(_, formats): &(_, Vec<_>)| !formats.is_empty())
}

pub(super) async fn write(run: &mut Run<'_>, size: usize, formats: &[Format]) -> Result<(), Error> {
    let (plan, materials) = (run.plan, run.settings.materials.len());
    let per_file = plan.splat_channels();
    let mut channels = Channels::HEIGHTS;
    let as_control = plan.engine == Some(Engine::Godot) && formats.contains(&Format::Splat);
    let mut control = as_control.then(|| {
        channels = channels | Channels::WEIGHTS;
        let name = plan.names(run.settings, run.tile, Format::Splat).swap_remove(0);
        control_map::begin(run.create(&name), size)
    });
    let mut pictures = Vec::new();
    for &format in formats.iter().filter(|&&format| !(as_control && format == Format::Splat)) {
        let (needs, color) = match format {
            Format::Splat => (Channels::WEIGHTS, if per_file == 1 { ColorType::Grayscale } else { ColorType::Rgba }),
            Format::Normal => (Channels::NORMALS, ColorType::Rgb),
            Format::Color => (Channels::COLORS, ColorType::Rgb),
            Format::Map => (Channels::MAP, ColorType::Rgb),
            Format::Flow => (Channels::WATER, ColorType::Rgb),
            Format::Water => (Channels::WATER, ColorType::Grayscale),
            Format::Slope => (Channels::NORMALS, ColorType::Grayscale),
            _ => (Channels::MOISTURE, ColorType::Grayscale),
        };
        channels = channels | needs;
        let depth = if format == Format::Water { BitDepth::Sixteen } else { BitDepth::Eight };
        let names = plan.names(run.settings, run.tile, format);
        let files = names.iter().map(|name| png_writer(run.create(name), size, color, depth));
        pictures.push((format, files.collect::<Result<Vec<_>, _>>()?));
    }

    // Unreal follows DirectX, where green points down the picture.
    let green = if plan.engine == Some(Engine::Unreal) { 1.0 } else { -1.0 };
    let srgb = Srgb::new();
    let mut pixels = Vec::new();
    let mut bands = run.bands_of(plan.resampled(run.tile, size), channels, false);
    while let Some(band) = run.next(&mut bands).await? {
        if let Some(control) = &mut control {
            control.write(&band.weights, materials);
        }
        let (normals, water) = (band.normals.as_chunks::<3>().0.iter(), band.water.as_chunks::<3>().0.iter());
        let signed = |part: f32| (part * 127.5 + 128.0) as u8;
        for (format, files) in &mut pictures {
            pixels.clear();
            match format {
                Format::Splat => split_weights(&band.weights, materials, per_file, &mut pixels),
                Format::Normal => pixels.extend(normals.clone().flat_map(|&[x, y, z]| [x, z * green, y]).map(signed)),
                Format::Color => pixels.extend(band.colors.iter().map(|&linear| srgb.encode(linear))),
                Format::Map => {
                    pixels.extend(bytemuck::cast_slice::<_, [u8; 4]>(&band.map).iter().flat_map(|pixel| &pixel[..3]))
                }
                Format::Flow => pixels.extend(water.clone().flat_map(|&[depth, east, south]| {
                    [signed(east / FASTEST_FLOW), signed(south * green / FASTEST_FLOW), 255 * u8::from(depth > 0.0)]
                })),
                // Rounded up, so that 0 is dry.
                Format::Water => {
                    pixels.extend(water.clone().flat_map(|[depth, ..]| ((depth * 100.0).ceil() as u16).to_be_bytes()))
                }
                Format::Slope => pixels.extend(
                    normals
                        .clone()
                        .map(|&[_, up, _]| (libm::acosf(up.min(1.0)).to_degrees() * (255.0 / 90.0) + 0.5) as u8),
                ),
                _ => pixels.extend(band.moisture.iter().map(|moisture| (moisture * 255.0 + 0.5) as u8)),
            }
            let plane = pixels.len() / files.len();
            files.iter_mut().zip(pixels.chunks_exact(plane)).try_for_each(|(file, plane)| file.write_all(plane))?;
        }
    }
    Ok(())
}

/// Writes one plane of pixels for each file.
fn split_weights(weights: &[f32], materials: usize, per_file: usize, pixels: &mut Vec<u8>) {
    let plane = weights.len() / materials * per_file;
    pixels.resize(plane * materials.div_ceil(per_file), 0);
    let places: Vec<usize> = (0..materials).map(|material| material / per_file * plane + material % per_file).collect();
    for (sample, weights) in weights.chunks_exact(materials).enumerate() {
        places.iter().zip(shares(weights)).for_each(|(place, share)| pixels[place + sample * per_file] = share);
    }
}

/// Whole shares of 255. Rounding the running total, not each weight, makes them sum to exactly that.
fn shares(weights: &[f32]) -> impl Iterator<Item = u8> {
    let scale = 255.0 / weights.iter().sum::<f32>();
    weights.iter().scan((0.0, 0u8), move |(total, given), weight| {
        *total += weight;
        let rounded = (*total * scale + 0.5) as u8;
        Some(rounded.saturating_sub(std::mem::replace(given, rounded)))
    })
}
