//! Takes the lattice's zigzags out of a way, wherever a straight line is walkable and no harder.

use super::MAX_GRADE;
use super::lattice::{Lattice, Spot};
use super::search::effort;

/// The steps that one straight line is first tried for, and the most that it replaces.
const USUAL_CUT: usize = 24;
const LONGEST_CUT: usize = 1024;

/// The corners that remain of `way`, whose cells hold the cost of reaching them.
pub(super) fn straighten(lattice: &mut Lattice, way: &[Spot]) -> Vec<Spot> {
    let costs: Vec<f32> = way.iter().map(|&spot| lattice.known(spot).map_or(0.0, |cell| cell.cost)).collect();
    let (mut corners, mut from) = (vec![way[0]], 0);
    while from + 1 < way.len() {
        let most = LONGEST_CUT.min(way.len() - 1 - from);
        // The allowance covers rounding, so that a line that is already straight is kept whole.
        let mut can_cut = |steps: usize| {
            walk_line(lattice, way[from], way[from + steps], 1.01 * (costs[from + steps] - costs[from])).is_some()
        };
        let mut steps = USUAL_CUT.min(most);
        while steps > 1 && !can_cut(steps) {
            steps = steps * 2 / 3;
        }
        while (USUAL_CUT..most).contains(&steps) && can_cut(most.min(2 * steps)) {
            steps = most.min(2 * steps);
        }
        from += steps;
        corners.push(way[from]);
    }
    corners
}

/// `None` unless every node around the line is walkable and it costs no more than `budget`.
fn walk_line(lattice: &mut Lattice, from: Spot, to: Spot, mut budget: f32) -> Option<()> {
    let delta = [to[0] - from[0], to[1] - from[1]];
    let samples = 2 * delta[0].abs().max(delta[1].abs());
    let run = ((delta[0].pow(2) + delta[1].pow(2)) as f32).sqrt() * lattice.spacing as f32 / samples as f32;
    let mut last = lattice.known(from)?.height;
    for sample in 1..=samples {
        // Whole numbers keep a line along the lattice from straying into the next row.
        let scaled = [0, 1].map(|axis| from[axis] * samples + delta[axis] * sample);
        let (mut height, mut toll) = (0.0, 0.0);
        for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let share =
                |axis: usize| (scaled[axis] % samples - samples * (1 - corner[axis])).abs() as f32 / samples as f32;
            let weight = share(0) * share(1);
            if weight > 0.0 {
                let cell = lattice.cell([0, 1].map(|axis| scaled[axis] / samples + corner[axis]))?;
                toll += weight * cell.ground.toll()?;
                height += weight * cell.height;
            }
        }
        budget -= toll * effort(run, height - last);
        (budget >= 0.0 && (height - last).abs() <= MAX_GRADE * run).then_some(())?;
        last = height;
    }
    Some(())
}
