//! The integer hashes behind every random choice. They are part of the stored format: a change moves every world.

use super::lanes::Words;

/// Odd multipliers for the x index, the z index and the pair.
const AXIS_MULTIPLIERS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
const CORNER_MULTIPLIER: u32 = 0x2c1b_3c6d;

/// A new seed from `seed` and `salt`, every bit of which depends on every bit of both.
pub fn derive(seed: u32, salt: u32) -> u32 {
    let mut hash = seed;
    for addend in [0x632b_e5ab, salt, 0x7f4a_7c15] {
        hash = hash.wrapping_add(addend);
        hash = (hash ^ (hash >> 16)).wrapping_mul(0x21f0_aaad);
        hash ^= hash >> 15;
    }
    hash
}

/// The top 24 bits of `hash` as a number from 0 up to 1.
pub fn unit(hash: u32) -> f32 {
    (hash >> 8) as f32 / 16_777_216.0
}

/// Spreads lattice indices along one axis over all 32 bits. [`fold`] finishes the job.
#[inline(always)]
pub fn spread(index: Words, axis: usize, seed: u32) -> Words {
    index * AXIS_MULTIPLIERS[axis] + Words::splat(seed)
}

/// What [`spread`] gives for the next index, without its multiplication.
#[inline(always)]
pub fn spread_next(spread: Words, axis: usize) -> Words {
    spread + AXIS_MULTIPLIERS[axis]
}

/// Makes a spread index non-linear. Without this the plane would repeat along some oblique step.
#[inline(always)]
pub fn fold(spread: Words) -> Words {
    spread ^ (spread >> 15)
}

/// The hash of a lattice point from those of its column and row. Its high bits are the good ones.
#[inline(always)]
pub fn corner(column: Words, row: Words) -> Words {
    (column ^ row) * CORNER_MULTIPLIER
}
