//! Benches and cliffs: each step of height does most of its climbing within a short part of itself.

use crate::terrain::noise::fractal::visibility;
use crate::terrain::noise::hash::{corner, line};
use crate::terrain::noise::lanes::{ONE, Signal, Words, clamp, mix, smoothstep, split};
use crate::terrain::settings::Terraces;

/// Thinner steps, in metres, would be lost in the rounding of heights.
const THINNEST: f32 = 0.01;

/// Moves each height by less than one step.
pub fn apply(terraces: &Terraces, seed: u32, cutoff: f64, heights: &mut Signal) {
    let &Terraces { step, sharpness, irregularity, .. } = terraces;
    // On a slope of one in four, a bench and its cliff are four steps wide.
    let strength = terraces.strength * visibility(f64::from(step) * 4.0, cutoff);
    if step < THINNEST || strength == 0.0 {
        return;
    }
    let (per_step, cliff) = (1.0 / step, 1.0 - sharpness);
    heights.map(|height| {
        let (index, along) = split(clamp(height * per_step, -4e6, 4e6));
        let hash = corner(line(index, 0, seed), Words::splat(seed));
        let chance = |bits: Words| bits.signed() * (irregularity / 4_294_967_296.0);
        let foot = (chance(hash) + 0.5) * sharpness;
        let strength = (ONE - chance(hash << 8).abs() * 2.0) * strength;
        let (climbed, slope) = smoothstep((along - foot) * (1.0 / cliff));
        (height + (climbed - along) * strength * step, mix(ONE, slope * (1.0 / cliff), strength))
    });
}
