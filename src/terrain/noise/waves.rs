//! Parallel waves that fork and merge: the pattern behind gullies and dunes.
//!
//! Each lattice point sends out a plane wave with a random phase, and a sample blends the four around it as complex
//! numbers. The angle of the blend is a phase that advances along the wave vector. Where neighbours disagree it slips
//! by a whole turn, and there a crest forks.

use super::batch::{Batch, Displacement};
use super::hash::corner;
use super::lanes::{Floats, ONE, Signal, ZERO, mix, quadrant_angle, round, smoothstep, splat};
use super::lattice::{Cell, Lattice};

/// The sine of `turns` from -½ to ½ as two parabolas, times 1/16.
#[inline(always)]
fn arcs(turns: Floats) -> Floats {
    turns * (splat(0.5) - turns.abs())
}

/// The blended wave as `[cosine, sine]`, for a wave vector in turns per cell.
#[inline(always)]
pub fn phasor(cell: &Cell, wave: [Floats; 2]) -> [Floats; 2] {
    let (east, south) = (smoothstep(cell.x).0, smoothstep(cell.z).0);
    let from_corner = |column: usize, row: usize, travelled: Floats| {
        let turns = travelled + corner(cell.columns[column], cell.rows[row]).signed() * (1.0 / 4_294_967_296.0);
        let turns = turns - round(turns);
        [arcs(splat(0.25) - turns.abs()), arcs(turns)]
    };
    let travelled = wave[0] * cell.x + wave[1] * cell.z;
    let (north_west, north_east) = (from_corner(0, 0, travelled), from_corner(1, 0, travelled - wave[0]));
    let north = [mix(north_west[0], north_east[0], east), mix(north_west[1], north_east[1], east)];
    let travelled = travelled - wave[1];
    let (south_west, south_east) = (from_corner(0, 1, travelled), from_corner(1, 1, travelled - wave[0]));
    [
        mix(north[0], mix(south_west[0], south_east[0], east), south) * 16.0,
        mix(north[1], mix(south_west[1], south_east[1], east), south) * 16.0,
    ]
}

/// Dunes in one lattice cell.
pub const DUNES_PER_CELL: f64 = 1.6;
/// The share of a dune's length that faces the wind.
const WINDWARD: f32 = 0.72;
/// The step of the differences that give slopes, in cells.
pub const SLOPE_STEP: f32 = 1.0 / 256.0;

/// Adds one octave of dunes, times `weight`, to `sum`. `wind` is a unit vector.
pub fn add_dunes(
    batch: &mut Batch,
    lattice: &Lattice,
    moved: Displacement,
    (wind, rounding): ([f32; 2], f32),
    weight: f32,
    sum: &mut Signal,
) {
    let wave = [splat(wind[0] * DUNES_PER_CELL as f32), splat(wind[1] * DUNES_PER_CELL as f32)];
    let per_metre = lattice.frequency as f32 / SLOPE_STEP;
    batch.for_each_cell(lattice, moved, |index, cell| {
        let height = |x: f32, z: f32| dune(&Cell { x: cell.x + x, z: cell.z + z, ..*cell }, wave, rounding) * weight;
        let here = height(0.0, 0.0);
        sum.value[index] += here;
        if let Some([x, z]) = sum.slope.get_mut(index) {
            *x += (height(SLOPE_STEP, 0.0) - here) * per_metre;
            *z += (height(0.0, SLOPE_STEP) - here) * per_metre;
        }
    });
}

#[inline(never)]
fn dune(cell: &Cell, wave: [Floats; 2], rounding: f32) -> Floats {
    let [cos, sin] = phasor(cell, wave);
    let quarters = quadrant_angle(cos.abs(), sin.abs());
    let quarters = cos.below(ZERO).select(splat(2.0) - quarters, quarters);
    // 0 at the upwind foot and 1 at the foot of the slip face.
    let along = sin.below(ZERO).select(-quarters, quarters) * 0.25 + 0.5;
    let (rise, fall) = (along * (1.0 / WINDWARD), (ONE - along) * (1.0 / (1.0 - WINDWARD)));
    // The windward side is an S that is still climbing at the brink; the slip face is straight but for its foot.
    let (windward, lee) = (rise * rise * (splat(2.4) - rise * 1.4), fall * fall * 1.15 / (fall + 0.15));
    let sharp = along.below(splat(WINDWARD)).select(windward, lee);
    let profile = mix(sharp, smoothstep(rise.min(fall)).0, splat(rounding));
    // Crests sink towards each fork, where the phase has no value.
    let power = cos * cos + sin * sin;
    (profile * 2.0 - ONE) * (power * 1.2 / (power + 0.25))
}
