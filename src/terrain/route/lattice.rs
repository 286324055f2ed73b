//! A square lattice of ground samples, filled in tiles as a search reaches them.

use super::{CLIFF_GRADE, MAX_GRADE, WIDEST_FORD};
use crate::terrain::{Grid, WaterSample, World};

/// Nodes along a tile's side. With one more at each end, they fill whole SIMD vectors.
const TILE: usize = 14;
/// Metres that ground must stand above the sea to count as dry.
const FREEBOARD: f32 = 0.25;

/// Column and row, from the north-west corner.
pub(super) type Spot = [i32; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Gentle,
    /// Too steep to climb straight.
    Hillside,
    Cliff,
    /// A river, or other water with land beside it.
    Shallows,
    OpenWater,
}

impl Ground {
    /// What the effort of a step onto this ground is multiplied by, if it can be walked on.
    pub fn toll(self) -> Option<f32> {
        match self {
            Self::Gentle => Some(1.0),
            Self::Hillside => Some(1.5),
            _ => None,
        }
    }
}

/// A sample, with what a search has found out about it.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub height: f32,
    pub ground: Ground,
    /// Of the cheapest known way here; infinite until there is one.
    pub cost: f32,
    /// The last step of that way.
    pub step: [i8; 2],
    pub closed: bool,
}

pub(super) struct Lattice<'w> {
    world: &'w World,
    corner: [f64; 2],
    pub spacing: f64,
    cutoff: f64,
    tiles_across: usize,
    /// For each tile, one more than its place in `cells`, or 0 while it has not been sampled.
    slots: Vec<u32>,
    cells: Vec<Cell>,
}

impl<'w> Lattice<'w> {
    /// Covers `reach` metres each way from `centre`, with a node exactly at `anchor`.
    pub fn new(world: &'w World, centre: [f64; 2], reach: f64, anchor: [f64; 2], spacing: f64, cutoff: f64) -> Self {
        let corner =
            [0, 1].map(|axis| anchor[axis] - ((anchor[axis] - centre[axis] + reach) / spacing).ceil() * spacing);
        let tiles_across = (2.0 * reach / spacing) as usize / TILE + 1;
        Self { world, corner, spacing, cutoff, tiles_across, slots: vec![0; tiles_across.pow(2)], cells: Vec::new() }
    }

    pub fn position(&self, spot: Spot) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] + f64::from(spot[axis]) * self.spacing)
    }

    /// A position in units of the spacing, from the north-west corner.
    pub fn coordinates(&self, position: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (position[axis] - self.corner[axis]) / self.spacing)
    }

    pub fn nearest(&self, position: [f64; 2]) -> Spot {
        self.coordinates(position).map(|coordinate| (coordinate + 0.5) as i32)
    }

    /// The cell at `spot`, or `None` outside the lattice.
    #[inline]
    pub fn cell(&mut self, spot: Spot) -> Option<&mut Cell> {
        let (tile, within) = self.locate(spot)?;
        if self.slots[tile] == 0 {
            self.sample(tile);
        }
        self.cells.get_mut(self.slots[tile] as usize - 1 + within)
    }

    /// The cell at `spot`, if its tile has been sampled.
    #[inline]
    pub fn known(&self, spot: Spot) -> Option<&Cell> {
        let (tile, within) = self.locate(spot)?;
        self.cells.get((self.slots[tile] as usize).checked_sub(1)? + within)
    }

    #[inline]
    fn locate(&self, spot: Spot) -> Option<(usize, usize)> {
        let (col, row) = (spot[0] as u32 as usize, spot[1] as u32 as usize);
        let inside = col / TILE < self.tiles_across && row / TILE < self.tiles_across;
        inside.then(|| (row / TILE * self.tiles_across + col / TILE, row % TILE * TILE + col % TILE))
    }

    fn sample(&mut self, tile: usize) {
        // One more sample on each side gives the slopes at the tile's edge.
        const SIDE: usize = TILE + 2;
        let [x, z] = self.position([tile % self.tiles_across, tile / self.tiles_across].map(|i| (i * TILE) as i32 - 1));
        let mut heights = [0.0; SIDE * SIDE];
        let grid = Grid { x, z, cols: SIDE, rows: SIDE, spacing: self.spacing };
        let water = self.world.heights_and_water(&grid, [0, 0], self.cutoff, &mut heights);
        let mut is_wet = heights.map(|height| height < shoreline(self.world));
        let mut is_barred = [false; SIDE * SIDE];
        for (at, sample) in water.into_iter().filter(|(_, sample)| bars_the_way(sample)) {
            // No step may cross a river between two samples.
            is_barred[at] =
                sample.edge < 0.0 || sample.cover >= 0.5 * (2.0 * sample.half_width / self.spacing as f32).min(1.0);
            is_wet[at] |= sample.is_lake && sample.edge < 0.0;
        }

        let [gentle, cliff] = [MAX_GRADE, CLIFF_GRADE].map(|grade| (grade * self.spacing as f32).powi(2));
        self.slots[tile] = self.cells.len() as u32 + 1;
        self.cells.extend((0..TILE * TILE).map(|index| {
            let at = (index / TILE + 1) * SIDE + index % TILE + 1;
            let (height, around) =
                (heights[at], [heights[at - 1], heights[at + 1], heights[at - SIDE], heights[at + SIDE]]);
            let rise = |a: f32, b: f32| (a - height).abs().max((b - height).abs());
            let (east, south) = (rise(around[0], around[1]), rise(around[2], around[3]));
            let ground = match is_wet[at] || is_barred[at] {
                true if [at, at - 1, at + 1, at - SIDE, at + SIDE].iter().all(|&other| is_wet[other]) => {
                    Ground::OpenWater
                }
                true => Ground::Shallows,
                false if east * east + south * south > cliff => Ground::Cliff,
                false if east * east + south * south > gentle => Ground::Hillside,
                false => Ground::Gentle,
            };
            Cell { height, ground, cost: f32::INFINITY, step: [0, 0], closed: false }
        }));
    }
}

/// Whether the water near a sample cannot be forded.
pub(super) fn bars_the_way(sample: &WaterSample) -> bool {
    sample.is_lake || sample.half_width > WIDEST_FORD / 2.0
}

/// The lowest height that is dry.
pub(super) fn shoreline(world: &World) -> f32 {
    world.sea_level().map_or(f32::NEG_INFINITY, |sea| sea + FREEBOARD)
}
