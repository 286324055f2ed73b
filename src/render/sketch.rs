//! A page's very first picture: a few thousand rays, marched on the main thread.
//!
//! It needs no worker and no shader, each of which takes longer to start than this takes to finish.

use super::frame::HAZE;
use super::sky::Daylight;
use crate::stream::{Lens, lerp, light_direction};
use crate::terrain::{Grid, World};

/// Samples along a side of the grid that each stretch of the rays is marched through.
const SIDE: usize = 33;
/// Steps in each stretch. A stretch is as long as all those before it.
const STEPS: usize = 8;

/// RGBA pixels, bottom row first.
pub fn sketch(world: &World, lens: &Lens, width: usize, height: usize) -> Vec<[u8; 4]> {
    let (light, eye, sun) = (&world.settings().light, &lens.eye, light_direction(world));
    let day = Daylight::new(light.sun_direction()[1], light.exposure);
    let (sea, water) = (world.sea_level().unwrap_or(f32::MIN), world.settings().water.deep.linear());
    // A pixel's alpha stays 0 until its ray has ended.
    let mut pixels = vec![[0; 4]; width * height];
    let (mut start, mut end) = (0.0, lens.clearance.max(30.0) * 1.5);
    while start < lens.view_distance() {
        let spacing = end / 16.0;
        let corner = |axis: usize| eye.forward[axis] * end * 0.6 - end;
        let grid = Grid::square(eye.position[0] + corner(0), eye.position[2] + corner(2), SIDE, spacing);
        let patch = world.patch(&grid, spacing);
        // Each sample's lit colour, then its height.
        let mut samples = [[0.0; 4]; SIDE * SIDE];
        for (index, sample) in samples.iter_mut().enumerate() {
            let ([east, up, south], height) = (patch.normal(index), patch.heights[index]);
            let lit = if height > sea { east * sun[0] + up * sun[1] + south * sun[2] } else { 1.0 };
            let albedo = if height > sea { &patch.albedo[index] } else { &water };
            *sample = [if height > sea { height } else { sea }; 4];
            for part in 0..3 {
                sample[part] = albedo[part] * (day.sunlight[part] * lit.max(0.0) + day.horizon[part] * 0.5);
            }
        }
        for (index, pixel) in pixels.iter_mut().enumerate().filter(|(_, pixel)| pixel[3] == 0) {
            let across = |at: usize, count: usize| (at * 2 + 1) as f64 / count as f64 - 1.0;
            let ray = eye.ray(across(index % width, width), across(index / width, height));
            let reach_at = |step: usize| start + (end - start) * step as f64 / STEPS as f64;
            let read = |reach: f64, part: usize| {
                let place = |axis: usize| ((ray[axis] * reach - corner(axis)) / spacing) as f32;
                interpolate(&samples, place(0), place(2), part)
            };
            let hit = (1..=STEPS).map(reach_at).find(|&reach| eye.position[1] + ray[1] * reach < read(reach, 3).into());
            if hit.is_none() && end < lens.view_distance() {
                continue;
            }
            let clear = hit.map_or(0.0, |reach| 1.0 / (1.0 + reach as f32 * light.haze * HAZE));
            *pixel = [255; 4];
            for (part, byte) in pixel[..3].iter_mut().enumerate() {
                let sky = lerp(day.horizon[part], day.zenith[part], (ray[1] as f32 * 3.0).clamp(0.0, 0.9));
                let color = lerp(sky, read(hit.unwrap_or(0.0), part), clear);
                *byte = ((color / (color * 0.6 + 0.75)).sqrt() * 255.0) as u8;
            }
        }
        (start, end) = (end, end * 2.0);
    }
    pixels
}

#[inline(never)]
fn interpolate(samples: &[[f32; 4]; SIDE * SIDE], column: f32, row: f32, part: usize) -> f32 {
    const LAST: f32 = SIDE as f32 - 1.01;
    let (column, row) = (column.clamp(0.0, LAST), row.clamp(0.0, LAST));
    let along = |at: usize| lerp(samples[at][part], samples[at + 1][part], column.fract());
    let first = row as usize * SIDE + column as usize;
    lerp(along(first), along(first + SIDE), row.fract())
}
