//! The graph of provinces: which drains into which, and what their rivers agree on at the border.
//!
//! A province that has sea drains to that. Any other drains through one gate into its lowest neighbour, if that is
//! lower, and else to a lake. A gate's level rises with the province's lowest ground, so it falls along every chain.

use super::Cell;
use super::cache::Surveyor;
use crate::terrain::noise::hash::unit;

/// East, south, west and north.
pub const DIRECTIONS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// Probes along a province's side.
const PROBES: i32 = 4;
/// No river counts more provinces than this in its catchment, which bounds the search for them.
const MOST_PROVINCES: u32 = 12;

/// A province's lowest probe.
#[derive(Clone, Copy)]
pub struct Lowest {
    pub height: f32,
    /// From the province's corner.
    pub node: Cell,
}

/// Where a river leaves a province.
pub struct Gate {
    /// The last node, from the province's corner.
    pub node: Cell,
    pub direction: Cell,
    pub level: f32,
    /// In nodes.
    pub catchment: f32,
}

pub fn step([col, row]: Cell, [east, south]: Cell) -> Cell {
    [col + east, row + south]
}

impl Surveyor<'_> {
    pub fn lowest(&mut self, province: Cell) -> Lowest {
        let (network, province) = (self.network, self.network.wrapped(province));
        self.cache.lowest.get(network.id, province).unwrap_or_else(|| {
            let probe =
                |index: i32| [index % PROBES, index / PROBES].map(|at| 1 + at * (network.side - 3) / (PROBES - 1));
            let heights = self.guide_at(province, &mut (0..PROBES * PROBES).map(probe));
            let at = (0..heights.len()).fold(0, |low, at| if heights[at] < heights[low] { at } else { low });
            // Chance gives a level plain some way to drain.
            let height = heights[at] + 0.1 * unit(network.hash(province.map(|index| index * network.side)));
            self.cache.lowest.put(network.id, province, Lowest { height, node: probe(at as i32) })
        })
    }

    /// The level of a province's gate, or of the lake that it ends in.
    pub fn outlet_level(&mut self, province: Cell) -> f32 {
        let base = self.network.levels[0];
        base + (self.lowest(province).height - base).max(0.0) * (1.0 - self.network.settings.incision)
    }

    /// The direction of the neighbour that a province drains into.
    fn outflow(&mut self, province: Cell) -> Option<Cell> {
        let own = self.lowest(province).height;
        if own < self.network.sea {
            return None;
        }
        let lower = |(least, found), direction| match self.lowest(step(province, direction)).height {
            height if height < least => (height, Some(direction)),
            _ => (least, found),
        };
        DIRECTIONS.into_iter().fold((own, None), lower).1
    }

    /// Whether the neighbour in `direction` drains into a province.
    pub fn receives_from(&mut self, province: Cell, direction: Cell) -> bool {
        let neighbour = step(province, direction);
        self.lowest(neighbour).height > self.lowest(province).height
            && self.outflow(neighbour) == Some(direction.map(|part| -part))
    }

    /// A province and those that drain through it, counted up to `most`.
    fn basin(&mut self, province: Cell, most: u32) -> u32 {
        DIRECTIONS.into_iter().fold(1, |count, direction| {
            if count < most && self.receives_from(province, direction) {
                count + self.basin(step(province, direction), most - count)
            } else {
                count
            }
        })
    }

    /// It lies where the border is lowest. If that is in a bay that the probes have missed, there is none.
    pub fn gate(&mut self, province: Cell) -> Option<Gate> {
        let (direction, side) = (self.outflow(province)?, self.network.side);
        let node = |along: i32| direction.map(|part| if part == 0 { along } else { part.max(0) * (side - 1) });
        // Away from the corners, so that the links of two gates never meet.
        let first = 1 + side / 10;
        let heights = self.guide_at(province, &mut (first..side - first).map(node));
        let at = (0..heights.len()).fold(0, |low, at| if heights[at] < heights[low] { at } else { low });
        (heights[at] >= self.network.sea).then(|| Gate {
            node: node(first + at as i32),
            direction,
            level: self.outlet_level(province),
            catchment: (self.basin(province, MOST_PROVINCES) * (side * side) as u32) as f32,
        })
    }
}
