//! A* over a lattice, one step at a time (Hart, Nilsson and Raphael, 1968).

use super::MAX_GRADE;
use super::lattice::{Ground, Lattice, Spot};
use crate::terrain::queue::CostQueue;

/// A grade of 30% costs about twice the level, and one of 100% thirteen times.
const GRADE_COST: f32 = 12.0;
/// Straight steps first; diagonal `4 + i` lies between straight steps `i` and `(i + 1) % 4`.
const STEPS: [[i8; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The cost of `run` metres that climb or fall by `rise`, in metres of level ground.
pub(super) fn effort(run: f32, rise: f32) -> f32 {
    run + GRADE_COST * rise * rise / run
}

pub(super) struct Search<'w> {
    pub lattice: Lattice<'w>,
    /// Spots by their estimate, each as a column over a row.
    open: CostQueue,
    /// What a step onto an obstacle other than open water is multiplied by; infinite where it cannot be taken.
    obstacle_cost: f32,
}

impl<'w> Search<'w> {
    pub fn new(lattice: Lattice<'w>, start: Spot, obstacle_cost: f32) -> Self {
        let mut search = Self { lattice, open: CostQueue::default(), obstacle_cost };
        if let Some(cell) = search.lattice.cell(start) {
            cell.cost = 0.0;
            search.enqueue(start, 0.0);
        }
        search
    }

    /// Closes the most promising spot and returns it with its cost, or `None` when nothing is left to try.
    pub fn expand(&mut self, remaining: &dyn Fn(Spot) -> f32) -> Option<(Spot, f32)> {
        let (spot, here) = loop {
            let spot = unpack(self.open.pop()?.1);
            let cell = self.lattice.cell(spot)?;
            if !std::mem::replace(&mut cell.closed, true) {
                break (spot, *cell);
            }
        };
        let spacing = self.lattice.spacing as f32;
        let mut passable = [false; 4];
        for (index, step) in STEPS.into_iter().enumerate() {
            let diagonal = index >= 4;
            if diagonal && !(passable[index - 4] && passable[(index + 1) % 4]) {
                continue;
            }
            let next = [spot[0] + i32::from(step[0]), spot[1] + i32::from(step[1])];
            let Some(cell) = self.lattice.cell(next) else { continue };
            if !diagonal {
                passable[index] = cell.ground.toll().is_some() || self.obstacle_cost.is_finite();
            }
            let run = if diagonal { spacing * std::f32::consts::SQRT_2 } else { spacing };
            let rise = cell.height - here.height;
            let obstacle = if cell.ground == Ground::OpenWater { f32::INFINITY } else { self.obstacle_cost };
            let toll = cell.ground.toll().filter(|_| rise.abs() <= MAX_GRADE * run).unwrap_or(obstacle);
            let cost = here.cost + toll * effort(run, rise);
            if !cell.closed && cost < cell.cost {
                (cell.cost, cell.step) = (cost, step);
                self.enqueue(next, cost + remaining(next));
            }
        }
        Some((spot, here.cost))
    }

    /// Orders the open spots by a new estimate.
    pub fn rerank(&mut self, remaining: &dyn Fn(Spot) -> f32) {
        for spot in std::mem::take(&mut self.open).into_items().map(unpack) {
            if let Some(cell) = self.lattice.known(spot).filter(|cell| !cell.closed) {
                self.enqueue(spot, cell.cost + remaining(spot));
            }
        }
    }

    /// The way to a closed spot, from the start.
    pub fn trace(&self, mut spot: Spot) -> Vec<Spot> {
        let mut way = vec![spot];
        while let Some(cell) = self.lattice.known(spot).filter(|cell| cell.step != [0, 0]) {
            spot = [spot[0] - i32::from(cell.step[0]), spot[1] - i32::from(cell.step[1])];
            way.push(spot);
        }
        way.reverse();
        way
    }

    fn enqueue(&mut self, [col, row]: Spot, estimate: f32) {
        self.open.push(estimate, (col as u32) << 16 | row as u32);
    }
}

fn unpack(entry: u32) -> Spot {
    [i32::from((entry >> 16) as u16), i32::from(entry as u16)]
}
