//! Bakes what shows only from close by: the detail of each material, wet shores, and what grows.

use super::bake::bytes;
use super::layout::{self, FIRST_COLOR, LIGHT};
use crate::assets::GroundDetails;
use crate::terrain::{Detail, Material, Patch, Traits, World};

/// The shares of all details but the last come first, and then the density of each `Growth`.
const GROWTH: usize = GroundDetails::LAYERS.len() - 1;
/// Metres above the water that the shore is wet.
const SPLASH: f32 = 0.3;

pub fn traits(material: &Material) -> Traits {
    let detail = material.close_detail();
    let [grass, ferns, stones] = match detail {
        Detail::Turf => [1.0, 0.0, 0.008],
        Detail::Litter => [0.2, 1.0, 0.012],
        Detail::Gravel => [0.015, 0.0, 1.0],
        Detail::Rock => [0.0, 0.0, 0.2],
        Detail::Earth => [0.07, 0.0, 0.2],
        Detail::Auto | Detail::Sand | Detail::Snow => [0.0; 3],
    };
    let (grass, ferns) = (grass * material.plants, ferns * material.plants);
    let growth = [grass, grass * grass * material.flowers, ferns, stones];
    std::array::from_fn(
        |at| if at < GROWTH { f32::from(GroundDetails::LAYERS[at] == detail) } else { growth[at - GROWTH] },
    )
}

/// Writes the close pictures at the end of `texels`, whose second picture must not have the props' shadows yet.
pub fn write(world: &World, patch: &Patch, traits: &[Traits], texels: &mut [[u8; 4]]) {
    let sea = world.sea_level().unwrap_or(f32::MIN);
    // Metres above the nearest water, in which a step away from it counts for a little.
    let mut dryness: Vec<f32> = patch.heights.iter().map(|height| (height - sea) * 0.5).collect();
    for &(at, sample) in &patch.water {
        dryness[at] = dryness[at].min((patch.heights[at] - sample.level).max(0.0) * 0.5 + sample.edge * 0.12);
    }
    let first = texels.len() - layout::CLOSE_PICTURES * LIGHT;
    for (at, (&[turf, litter, gravel, rock, sand, snow, grass, flowers, ferns, stones], dryness)) in
        traits.iter().zip(dryness).enumerate()
    {
        let footing = (patch.normal(at)[1] * 7.0 - 3.5).clamp(0.0, 1.0);
        let soil = footing * (dryness / SPLASH - 0.3).clamp(0.0, 1.0);
        texels[first + at] = bytes([turf, litter, gravel, rock]);
        texels[first + LIGHT + at] =
            bytes([sand, snow, f32::from(texels[LIGHT + at][2]) / 255.0, 1.0 - dryness / SPLASH]);
        let stones = if dryness > 0.0 { stones * footing } else { 0.0 };
        texels[first + LIGHT * 2 + at] = bytes([grass * soil, flowers * soil, ferns * soil, stones]);
    }
    for (layer, &detail) in GroundDetails::LAYERS.iter().enumerate() {
        let (mut sum, mut count) = ([0.0; 3], 1e-6);
        for material in world.settings().materials.iter().filter(|material| material.close_detail() == detail) {
            let (color, accent, share) = (material.color.linear(), material.accent.linear(), material.variation / 2.0);
            sum = [0, 1, 2].map(|at| sum[at] + color[at] + (accent[at] - color[at]) * share);
            count += 1.0;
        }
        let [red, green, blue] = sum.map(|sum| (sum / count).sqrt());
        texels[layout::record(FIRST_COLOR + layer)] = bytes([red, green, blue, 0.0]);
    }
}
