//! What the page remembers of the things on a chunk, and of their light.

use serde::{Deserialize, Serialize};

use super::BLOCKS;
use super::layout::TEXELS;

/// What is scattered over the ground near the eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Blades.
    Grass,
    /// Stalks in bloom.
    Flowers,
    /// Undergrowth.
    Ferns,
    /// Loose ones.
    Stones,
}

/// A prop as `render/props/model.vert` reads it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PlacedProp {
    /// Its foot, and its height. In a chunk, x and z count from the corner.
    pub place: [f32; 4],
    /// Its heading in radians, its shares of the sun and the sky, and its [model](crate::terrain::Prop::model).
    pub look: [f32; 4],
    /// Its colour, and how far its chunk has yet to fade in.
    pub tint: [f32; 4],
}

/// The lists of blocks run by rows from the north, and are empty where they do not apply.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    /// The direction of the light that the chunk was baked in.
    pub sun: [f32; 3],
    /// The props of a chunk of the finest level.
    pub props: Vec<PlacedProp>,
    /// With close detail, the greatest density of each [`Growth`] in each block.
    pub growth: Vec<[u8; 4]>,
    /// At [`LIGHT_LEVEL`](Self::LIGHT_LEVEL), the means of each block: the root of its green, its sun and its sky.
    pub light: Vec<[u8; 3]>,
}

impl Contents {
    /// The level whose light the eye adapts to.
    pub const LIGHT_LEVEL: u8 = 2;

    /// Whether the chunk's texture ends in the [close pictures](super::layout::CLOSE_PICTURES).
    pub fn has_close_detail(&self) -> bool {
        !self.growth.is_empty()
    }
}

/// The mean or else the greatest of each channel, in each block of a picture.
pub(super) fn blocks_of(picture: &[[u8; 4]], is_mean: bool) -> Vec<[u8; 4]> {
    const SIDE: usize = (TEXELS - 1) / BLOCKS;
    let block = |block: usize| {
        let corner = (block / BLOCKS * TEXELS + block % BLOCKS) * SIDE;
        let texels = (0..SIDE * SIDE).map(|at| picture[corner + at / SIDE * TEXELS + at % SIDE]);
        let add = |sum: usize, value: u8| if is_mean { sum + usize::from(value) } else { sum.max(value.into()) };
        let sums = texels.fold([0; 4], |sums, texel| [0, 1, 2, 3].map(|channel| add(sums[channel], texel[channel])));
        sums.map(|sum| if is_mean { sum / (SIDE * SIDE) } else { sum } as u8)
    };
    (0..BLOCKS * BLOCKS).map(block).collect()
}
