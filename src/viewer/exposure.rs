//! How far the eye has adapted to the shade or the glare that it is in.
//!
//! It goes by the baked light on the ground around, and not by the picture. So it needs no read from the GPU, is the same
//! at every grade, and changes smoothly with the camera's place alone.

use crate::stream::layout::OPEN_SKY;
use crate::stream::{BLOCKS, Cache, ChunkKey, Contents, LodView};

/// The share of a sunny day's light that comes from the sky.
const FROM_SKY: f32 = 0.3;
/// Ground that reflects more than this, such as snow, dazzles.
const PALE: f32 = 0.22;
/// Metres above the ground at which the eye starts to leave the shade of trees, and has left it.
const TREES: [f64; 2] = [8.0, 45.0];
/// The same for the shade of mountains.
const MOUNTAINS: [f64; 2] = [100.0, 400.0];

/// What the picture's brightness is multiplied by. With an `adaptation` of 1, shade looks as bright as sunlight.
pub fn gain<T>(cache: &Cache<T>, view: &LodView, adaptation: f32) -> f32 {
    let block_size = ChunkKey::containing(Contents::LIGHT_LEVEL, 0.0, 0.0).size() / BLOCKS as f64;
    let [low, deep] = [TREES, MOUNTAINS].map(|[from, to]| ((to - view.clearance) / (to - from)).clamp(0.0, 1.0) as f32);
    let light_at = |[x, z]: [f64; 2]| {
        let key = ChunkKey::containing(Contents::LIGHT_LEVEL, x, z);
        let ([west, north], chunk) = (key.origin(), cache.get(key)?.chunk.as_ref()?);
        let block = ((z - north) / block_size) as usize * BLOCKS + ((x - west) / block_size) as usize;
        let [green, sun, sky] = chunk.contents.light.get(block)?.map(|byte| f32::from(byte) / 255.0);
        // A low sun does less for level ground.
        let direct = (1.0 - FROM_SKY) * (view.sun[1] * 2.5 + 0.25).clamp(0.0, 1.0);
        let light = |sun: f32, sky: f32| (sun * direct + sky * FROM_SKY) / (direct + FROM_SKY);
        // Under the crowns the eye sees more of their shade than of the gaps. Only a mountain leaves no gaps at all.
        let (below, above) =
            (light(sun * sun, sky / OPEN_SKY) * (green * green / PALE).max(1.0), light((sun * 10.0).min(1.0), 1.0));
        Some(above + (below - above) * low)
    };
    let place = [view.frustum.position.x, view.frustum.position.z].map(|at| at / block_size - 0.5);
    let corner = |corner: u8| {
        let block = [place[0].floor() + f64::from(corner % 2), place[1].floor() + f64::from(corner / 2)];
        let weight = (1.0 - (block[0] - place[0]).abs()) * (1.0 - (block[1] - place[1]).abs());
        weight as f32 * light_at(block.map(|index| (index + 0.5) * block_size)).unwrap_or(1.0)
    };
    (0..4).map(corner).sum::<f32>().clamp(0.25, 2.2).powf(-adaptation * deep)
}
