//! A shaded relief map with its water, for people.

use super::Region;
use crate::terrain::World;

/// Towards a light in the north-west, where maps have it.
const LIGHT: [f32; 3] = [-0.5, std::f32::consts::FRAC_1_SQRT_2, -0.5];
/// The depth at which the sea has half of its deep colour, in metres.
const SHELF: f32 = 15.0;
/// Rivers and lakes are blue on any map, whatever their colour on the ground.
const INLAND: [f32; 3] = [62.0, 128.0, 190.0];

/// Writes an opaque sRGB pixel for each sample. It leaves out what is finer than they are, but widens the rivers.
pub(super) fn draw(world: &World, region: &Region, pixels: &mut [[u8; 4]]) {
    let patch = world.patch_window(&region.grid(), region.first[0], region.first[1], region.spacing());
    let (look, sea) = (&world.settings().water, world.sea_level().unwrap_or(f32::MIN));
    let blend = |from: [f32; 3], to: [f32; 3], share: f32| [0, 1, 2].map(|at| from[at] + (to[at] - from[at]) * share);
    let pixel = |[red, green, blue]: [f32; 3]| [red as u8, green as u8, blue as u8, 255];
    let land = |at: usize| {
        let [x, y, z] = patch.normal(at);
        // As on a printed map, the shading darkens the colours that are displayed, which keeps some relief on snow.
        let facing = (LIGHT[0] * x + LIGHT[1] * y + LIGHT[2] * z).max(0.0);
        patch.albedo[at].map(|linear| (linear.sqrt() * 235.0 + 20.0) * (0.55 + 0.85 * facing * facing))
    };
    for (at, (to, height)) in pixels.iter_mut().zip(&patch.heights).enumerate() {
        let (depth, [shallow, deep]) = (sea - height, [look.shallow, look.deep].map(|color| color.0.map(f32::from)));
        *to = pixel(if depth > 0.0 { blend(shallow, deep, depth / (depth + SHELF)) } else { land(at) });
    }
    for &(at, sample) in patch.water.iter().filter(|(at, _)| patch.heights[*at] >= sea) {
        pixels[at] = pixel(blend(land(at), INLAND, (sample.cover * 2.0).min(1.0)));
    }
}
