//! What the page remembers of a chunk's shape: enough to cull it, and to guess at chunks inside it.

use serde::{Deserialize, Serialize};

use super::{CELLS, ChunkKey, Mirror};

/// The page knows a chunk by this many blocks along a side.
pub const BLOCKS: usize = 8;

/// A chunk's heights and its water, roughly.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relief {
    /// The lowest and highest vertex in each block of the mesh.
    blocks: Vec<[f32; 2]>,
    /// Whether it has a river or a lake.
    pub has_inland_water: bool,
    /// The water that reflects the most.
    pub mirror: Mirror,
}

impl Relief {
    /// `height(column, row)` gives the mesh's vertices.
    pub fn new(height: impl Fn(usize, usize) -> f32) -> Self {
        const SIDE: usize = CELLS / BLOCKS;
        let mut blocks = vec![[f32::INFINITY, f32::NEG_INFINITY]; BLOCKS * BLOCKS];
        for (index, [low, high]) in blocks.iter_mut().enumerate() {
            for row in 0..=SIDE {
                for column in 0..=SIDE {
                    let y = height(index % BLOCKS * SIDE + column, index / BLOCKS * SIDE + row);
                    (*low, *high) = (low.min(y), high.max(y));
                }
            }
        }
        Self { blocks, has_inland_water: false, mirror: Mirror::default() }
    }

    /// The lowest vertex, and how far the highest lies above it. The chunk's heights are quantised over this.
    pub fn span(&self) -> [f32; 2] {
        let [low, high] =
            self.blocks.iter().fold([f32::MAX, f32::MIN], |all, block| [all[0].min(block[0]), all[1].max(block[1])]);
        [low, high - low]
    }

    /// The lowest and highest vertex of a block. They count by rows from the north.
    pub fn block(&self, index: usize) -> [f32; 2] {
        self.blocks[index]
    }

    /// The lowest and highest that the mesh of chunk `own` gets within `part`, which is `own` or lies inside it.
    pub fn range(&self, own: ChunkKey, part: ChunkKey) -> [f64; 2] {
        let depth = own.level - part.level;
        let first = |own: i32, part: i32| ((part - (own << depth)) as usize * BLOCKS) >> depth;
        let (column, row, count) = (first(own.x, part.x), first(own.z, part.z), (BLOCKS >> depth).max(1));
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for row in row..row + count {
            for &[low, high] in &self.blocks[row * BLOCKS + column..][..count] {
                range = [range[0].min(f64::from(low)), range[1].max(f64::from(high))];
            }
        }
        range
    }
}
