//! Rounds the crests of dunes. A knife edge that is sampled on a lattice comes out as a saw, and so does its shadow.

use crate::terrain::{Noise, World};

/// Whether a world needs that. One with rivers does not get it, since their levels would be rounded too.
pub fn are_sharp(world: &World) -> bool {
    world.settings().layers.iter().any(|layer| layer.noise == Noise::Dunes) && world.settings().rivers.cell().is_none()
}

/// Blurs a grid by the weights 1, 2, 1 each way. Its edges are blurred only along themselves, so neighbours still agree.
pub fn round(heights: &mut [f32], columns: usize) {
    let rows = heights.len() / columns;
    for (step, count) in [(1, columns), (columns, rows)] {
        let sharp = heights.to_vec();
        for (at, height) in
            heights.iter_mut().enumerate().filter(|(at, _)| (1..count - 1).contains(&(at / step % count)))
        {
            *height = (sharp[at - step] + sharp[at + step]) * 0.25 + *height * 0.5;
        }
    }
}
