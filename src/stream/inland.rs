//! Bakes rivers and lakes into a chunk.
//!
//! They need no mesh and no picture of their own. The ground's vertices are lifted to the water, the colour is that of
//! the bed as it shows through, and where the ground would have a rockiness and a normal, the water has its cover and
//! its flow. So there is no second surface to fight with, and a slow renderer draws them at no cost.

use serde::{Deserialize, Serialize};

use crate::terrain::{Patch, World};

/// A river carries silt, so it hides its bed as a lake of this many times its depth would.
const TURBIDITY: f32 = 2.5;
/// The sky's light on riffles too small to draw, by which a thin river shows from the air.
const GLINT: [f32; 3] = [0.05, 0.11, 0.2];
/// Faster water, in metres a second, is too rough to reflect anything.
const CALM: f32 = 1.5;

/// The calm water of a chunk that reflects the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mirror {
    /// Its height.
    pub level: f32,
    /// The share of the chunk that it covers.
    pub share: f32,
}

/// The rivers and lakes of a patch, at each of its samples. Both lists are empty if it has none.
#[derive(Default)]
pub struct Inland {
    pub cover: Vec<f32>,
    /// In the direction of the flow, and a third as long as the square root of its speed.
    pub flow: Vec<[f32; 2]>,
    pub mirror: Mirror,
}

impl Inland {
    /// Also lifts the patch's heights to the water and tints its colours. `pitch` is the metres between its samples.
    pub fn flood(world: &World, patch: &mut Patch, pitch: f32) -> Self {
        let (look, sea, len) = (&world.settings().water, world.sea_level().unwrap_or(f32::MIN), patch.heights.len());
        let (shallow, deep, mut inland) = (look.shallow.linear(), look.deep.linear(), Self::default());
        // A majority vote among the levels, each of which counts for the texels that it covers.
        let (mut level, mut lead) = (sea, patch.heights.iter().filter(|&&height| height < sea).count() as f32);
        for &(at, sample) in
            patch.water.iter().filter(|(at, sample)| sample.cover > 0.0 && patch.heights[*at].max(sample.level) > sea)
        {
            inland.cover.resize(len, 0.0);
            inland.flow.resize(len, [0.0; 2]);
            let speed = (sample.flow[0] * sample.flow[0] + sample.flow[1] * sample.flow[1]).sqrt();
            (inland.cover[at], inland.flow[at]) =
                (sample.cover, sample.flow.map(|part| part / (3.0 * speed.sqrt() + 1e-6)));

            // A sample stands for all of a river that is narrower than itself, and so for its mean depth.
            let depth = if sample.edge < 0.0 { (sample.level - patch.heights[at]).max(0.0) } else { 0.0 };
            let depth = depth.max(((pitch - 0.5) * 0.25).min(2.0)) * if sample.is_lake { 1.0 } else { TURBIDITY };
            // As `underwater` in surface.glsl.
            let clear = look.clarity / (look.clarity + depth * (1.0 + depth / look.clarity));
            let thinness = (1.0 - sample.half_width / (pitch * 3.0)).max(0.0);
            for (channel, bed) in patch.albedo[at].iter_mut().enumerate() {
                let water = deep[channel] + (shallow[channel] - deep[channel]) * clear + GLINT[channel] * thinness;
                *bed += (water + (*bed * 0.7 - water) * clear * clear * clear * clear - *bed) * sample.cover;
            }
            if sample.edge < 0.0 && speed < CALM {
                lead += if (sample.level - level).abs() < 0.5 { 1.0 } else { -1.0 };
                (level, lead) = if lead < 0.0 { (sample.level, 1.0) } else { (level, lead) };
            }
        }
        for (at, sample) in patch.water.iter().filter(|(_, sample)| sample.edge < 0.0 && sample.level > sea) {
            patch.heights[*at] = patch.heights[*at].max(sample.level);
        }
        Self { mirror: Mirror { level, share: lead / len as f32 }, ..inland }
    }
}
