//! Strokes on a square that wraps round.

use glam::Vec2;

/// Pixels between the points of a stroke. With more than the root of a half, a slanted one would have holes.
const STEP: f32 = 0.7;

/// Visits the pixels of a rectangle that runs from `from` by `by`. `visit` gets each one's index, how far along it lies
/// from 0 to 1, and how far across from -1 to 1. `side` is a power of two.
pub fn stroke(side: usize, from: Vec2, by: Vec2, half_width: f32, visit: &mut dyn FnMut(usize, f32, f32)) {
    let (length, wrap) = (by.length().max(STEP), |at: f32| (at + side as f32) as usize & (side - 1));
    let (aside, columns) = (by.perp() * (half_width / length), (half_width / STEP) as i32);
    for row in 0..=(length / STEP) as i32 {
        let along = row as f32 * STEP / length;
        for column in -columns..=columns {
            let across = column as f32 * STEP / half_width;
            let at = from + by * along + aside * across;
            visit(wrap(at.y) * side + wrap(at.x), along, across);
        }
    }
}

/// The half width of a leaf, as a share of its widest, at a place along it.
pub fn leaf_outline(along: f32) -> f32 {
    along.sqrt() * (1.0 - along) * (1.0 + along * 0.4) * 2.25
}
