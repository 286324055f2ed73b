//! Takes the lattice's zigzags out of a way, wherever a straight line is walkable and no harder.

use super::lattice::{Ground, Lattice, Spot};
use super::search::effort;

/// The most steps that one straight line replaces.
const LONGEST_CUT: usize = 32;

/// The corners that remain of `way`, whose cells hold the cost of reaching them.
pub(super) fn straighten(lattice: &Lattice, way: &[Spot]) -> Vec<Spot> {
    let cost = |index: usize| lattice.known(way[index]).map_or(0.0, |cell| cell.cost);
    let (mut corners, mut from) = (vec![way[0]], 0);
    while from + 1 < way.len() {
        let mut steps = LONGEST_CUT.min(way.len() - 1 - from);
        // The allowance covers rounding, so that a line that is already straight is kept whole.
        let no_harder =
            |to| line_cost(lattice, way[from], way[to]).is_some_and(|line| line <= 1.02 * (cost(to) - cost(from)));
        while steps > 1 && !no_harder(from + steps) {
            steps = steps * 2 / 3;
        }
        from += steps;
        corners.push(way[from]);
    }
    corners
}

/// `None` unless every node around the line is walkable.
fn line_cost(lattice: &Lattice, from: Spot, to: Spot) -> Option<f32> {
    let delta = [to[0] - from[0], to[1] - from[1]];
    let samples = 2 * delta[0].abs().max(delta[1].abs());
    let run = ((delta[0].pow(2) + delta[1].pow(2)) as f32).sqrt() * lattice.spacing as f32 / samples as f32;
    let (mut cost, mut last) = (0.0, lattice.known(from)?.height);
    for sample in 1..=samples {
        // Whole numbers keep a line along the lattice from straying into the next row.
        let scaled = [0, 1].map(|axis| from[axis] * samples + delta[axis] * sample);
        let mut height = 0.0;
        for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let share =
                |axis: usize| (scaled[axis] % samples - samples * (1 - corner[axis])).abs() as f32 / samples as f32;
            let weight = share(0) * share(1);
            if weight > 0.0 {
                let cell = lattice.known([0, 1].map(|axis| scaled[axis] / samples + corner[axis]))?;
                (cell.ground == Ground::Walkable).then_some(())?;
                height += weight * cell.height;
            }
        }
        cost += effort(run, height - last);
        last = height;
    }
    Some(cost)
}
