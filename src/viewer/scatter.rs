//! Picks the tiles of ground that get grass, flowers, ferns and stones.
//!
//! A tile's things lie in a fixed order that covers it evenly however few are taken. Beyond a distance their number falls
//! with its square, so each size in the picture costs about the same.

use glam::DVec3;

use crate::stream::{BLOCKS, CELLS, Draw, Frustum, Growth};

/// How one kind of growth is scattered. Lengths are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Scatter {
    /// Which.
    pub growth: Growth,
    /// The side of a tile.
    pub tile: u8,
    /// The things in one instance.
    pub batch: u8,
    /// The most things in a square metre.
    pub density: f32,
    /// They are all there within this distance.
    pub full: f32,
    /// None is beyond this one.
    pub range: f32,
}

/// The tiles of one chunk that have one kind of growth.
pub struct TileBatch {
    /// The chunk's place among the draws.
    pub draw: usize,
    /// With the distances of this frame.
    pub scatter: Scatter,
    /// For each instance: its tile's corner in the chunk, and the number of its first thing.
    pub tiles: Vec<[f32; 4]>,
}

impl Scatter {
    /// In the order of [`Growth`].
    pub const ALL: [Self; 4] = [
        Self { growth: Growth::Grass, tile: 2, batch: 64, density: 640.0, full: 5.0, range: 46.0 },
        Self { growth: Growth::Flowers, tile: 4, batch: 16, density: 24.0, full: 12.0, range: 40.0 },
        Self { growth: Growth::Ferns, tile: 8, batch: 32, density: 12.0, full: 22.0, range: 72.0 },
        Self { growth: Growth::Stones, tile: 4, batch: 8, density: 12.0, full: 6.0, range: 60.0 },
    ];
}

/// `scale` multiplies the distances.
pub fn batches<T>(draws: &[Draw<T>], frustum: &Frustum, scale: f32) -> Vec<TileBatch> {
    let mut batches = Vec::new();
    for (index, draw) in draws.iter().enumerate().filter(|(_, draw)| draw.chunk.contents.has_close_detail()) {
        for scatter in Scatter::ALL {
            let scatter = Scatter { full: scatter.full * scale, range: scatter.range * scale, ..scatter };
            let tiles = tiles(draw, frustum, &scatter);
            batches.extend((!tiles.is_empty()).then_some(TileBatch { draw: index, scatter, tiles }));
        }
    }
    batches
}

fn tiles<T>(draw: &Draw<T>, frustum: &Frustum, scatter: &Scatter) -> Vec<[f32; 4]> {
    const BLOCK: usize = CELLS / BLOCKS;
    let ([west, north], side, mut tiles) = (draw.chunk.key.origin(), usize::from(scatter.tile), Vec::new());
    for (block, growth) in draw.chunk.contents.growth.iter().enumerate() {
        let (most, [low, high]) = (f32::from(growth[scatter.growth as usize]) / 255.0, draw.chunk.relief.block(block));
        // The distance to a square, if it is in range and in view. Plants lean out of theirs.
        let distance = |[x, z]: [usize; 2], side: usize| {
            let corner = DVec3::new(west + x as f64, low.into(), north + z as f64);
            let end = corner + DVec3::new(side as f64, (high - low).into(), side as f64);
            let distance = frustum.position.clamp(corner, end).distance(frustum.position) as f32;
            (most > 0.0 && distance < scatter.range && frustum.sees(corner - 0.6, end + 0.9)).then_some(distance)
        };
        let ([x, z], across) = ([block % BLOCKS * BLOCK, block / BLOCKS * BLOCK], BLOCK / side);
        for tile in 0..distance([x, z], BLOCK).map_or(0, |_| across * across) {
            let [x, z] = [x + tile % across * side, z + tile / across * side];
            let kept = distance([x, z], side).map_or(0.0, |distance| (scatter.full / distance).min(1.0).powi(2));
            let count = (kept * most * scatter.density * (side * side) as f32).ceil() as usize;
            tiles.extend((0..count).step_by(scatter.batch.into()).map(|first| [x as f32, z as f32, first as f32, 0.0]));
        }
    }
    tiles
}
