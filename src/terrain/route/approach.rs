//! Walks whose ends are only roughly where they were asked for.

use super::lattice::{Lattice, Spot};
use super::search::Search;
use super::{MIN_MARGIN, SPACING, corners, distance, find, foothold};
use crate::terrain::World;

/// The search ends after this many samples that came no nearer, which cover 1 km².
const PATIENCE: u32 = 60_000;
/// It heads for the goal at almost any effort, since only the place where it ends is kept.
const GREED: f32 = 30.0;

/// The first place on the line from `from` towards `to` where a route can start, or else `from`.
pub fn first_footing(world: &World, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
    const TRIES: u32 = 24;
    // The tries lie closest near the two ends.
    let along = |i: u32| {
        let share = f64::from(i * i * (3 * TRIES - 2 * i)) / f64::from(TRIES.pow(3));
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    };
    let has_footing =
        |&at: &[f64; 2]| foothold(world, &mut Lattice::new(world, at, 28.0, at, SPACING, 0.0), at).is_ok();
    (0..=TRIES).map(along).find(has_footing).unwrap_or(from)
}

/// The corners of a walk towards a goal that [`find`] does not reach, as near to it as one can get. `None` if that is
/// the start itself.
pub fn approach(
    world: &World,
    from: [f64; 2],
    to: [f64; 2],
    proceed: &mut dyn FnMut(f32) -> bool,
) -> Option<Vec<[f64; 3]>> {
    let mut lattice = Lattice::new(world, from, distance(from, to) + MIN_MARGIN, from, SPACING, 0.0);
    let (start, goal) = (foothold(world, &mut lattice, from).ok()?, lattice.coordinates(to));
    let remaining = |spot: Spot| (distance(spot.map(f64::from), goal) * SPACING) as f32;
    let mut search = Search::new(lattice, start, f32::INFINITY);
    let (mut nearest, mut fruitless) = (start, 0);
    while fruitless < PATIENCE
        && let Some((spot, _)) = search.expand(&|spot| GREED * remaining(spot))
    {
        (nearest, fruitless) = if remaining(spot) < remaining(nearest) { (spot, 0) } else { (nearest, fruitless + 1) };
    }
    let end = search.lattice.position(nearest);
    // The way that led there is walkable, but a search that weighs the effort finds a better one.
    (nearest != start)
        .then(|| find(world, from, end, proceed).unwrap_or_else(|_| corners(world, &mut search, nearest, [from, end])))
}
