//! Walking routes that ford brooks, avoid other water and cliffs, and prefer gentle grades.
//!
//! A coarse search spreads from the goal and learns roughly what remains from anywhere. That estimate steers a fine
//! A* from the start, which therefore samples little more than a corridor, yet can leave it to get round an obstacle.

mod approach;
#[cfg(feature = "runtime")]
mod job;
mod lattice;
mod search;
mod straighten;

pub use approach::{approach, first_footing};
#[cfg(feature = "runtime")]
pub use job::{Route, RouteJob, register};

use super::{Grid, World};
use lattice::{Lattice, Spot, bars_the_way, shoreline};
use search::Search;
use serde::{Deserialize, Serialize};

/// The furthest that a goal may lie from the start, in metres.
pub const MAX_DISTANCE: f64 = 40_000.0;
/// The steepest that a route climbs or falls, as rise over run. It takes steeper hillsides at a slant.
pub const MAX_GRADE: f32 = 1.0;
/// Rise over run beyond which ground is a cliff, which a route does not touch.
pub const CLIFF_GRADE: f32 = 2.0;
/// A route wades through a stream of up to this many metres across, which is about a metre deep.
pub const WIDEST_FORD: f32 = 12.0;
/// Metres between the samples that a route is checked on.
pub const SPACING: f64 = 4.0;

/// Metres that the search area extends beyond start and goal, at the least.
const MIN_MARGIN: f64 = 1000.0;
/// The fine search gives up after this many samples, which cover 9.6 km².
const MAX_EXPANSIONS: u32 = 600_000;
/// How many samples across the coarse search has, at the most.
const COARSE_SIDE: f64 = 160.0;
/// A coarse sample on a cliff or shore may hide a way through, so it is dear but not forbidden.
const COARSE_OBSTACLE_COST: f32 = 4.0;
/// Coarse samples miss the roughness of the ground, so their estimate is scaled up.
const GREED: f32 = 2.0;
const MAX_GREED: f32 = 100.0;
/// Metres within which an end that lies on a cliff is moved to walkable ground.
const FOOTHOLD: i32 = 12;

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoRoute {
    /// The goal is further than [`MAX_DISTANCE`].
    TooFar,
    /// The start is in water or on a cliff.
    Start,
    /// The goal is in water.
    Water,
    /// The goal is on a cliff.
    Cliff,
    /// Water or cliffs bar every way within the search's bounds.
    Barred,
    /// The search reached its limit, or was told to stop. There may be a way.
    GaveUp,
}

impl NoRoute {
    /// A stable name for the reason.
    pub fn name(self) -> &'static str {
        ["too-far", "start", "water", "cliff", "barred", "gave-up"][self as usize]
    }

    /// The reason in words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::TooFar => "the goal is more than 40 km away",
            Self::Start => "the start is in water or on a cliff",
            Self::Water => "the goal is in water",
            Self::Cliff => "the goal is on a cliff",
            Self::Barred => "water or cliffs bar every way nearby",
            Self::GaveUp => "the search gave up, though there may be a way",
        }
    }
}

impl std::fmt::Display for NoRoute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.reason())
    }
}

impl std::error::Error for NoRoute {}

/// Finds the corners `[x, y, z]` of a walk between two points `[x, z]`, both ends included.
///
/// `proceed` is asked now and then with the progress from 0 to 1; if it says no, the search ends as `GaveUp`.
pub fn find(
    world: &World,
    from: [f64; 2],
    to: [f64; 2],
    proceed: &mut dyn FnMut(f32) -> bool,
) -> Result<Vec<[f64; 3]>, NoRoute> {
    let span = distance(from, to);
    if span.is_nan() || span > MAX_DISTANCE {
        return Err(NoRoute::TooFar);
    }
    let centre = [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0);
    let reach = span / 2.0 + MIN_MARGIN.max(span / 2.0);
    let fine_lattice = || Lattice::new(world, centre, reach, from, SPACING, 0.0);
    let mut fine = fine_lattice();
    let goal = foothold(world, &mut fine, to)?;
    let start = foothold(world, &mut fine, from).map_err(|_| NoRoute::Start)?;

    let spacing = (2.0 * reach / COARSE_SIDE).max(4.0 * SPACING);
    let guide = Heuristic::new(Lattice::new(world, centre, reach, to, spacing, spacing), from, to)?;
    let corner = fine.position([0, 0]);
    let remaining = |spot: Spot| guide.remaining([0, 1].map(|axis| corner[axis] + f64::from(spot[axis]) * SPACING));
    let whole = remaining(start).max(1.0);

    let mut search = Search::new(fine, start, f32::INFINITY);
    let mut escape: Option<Search> = None;
    let patience = 2000 + (2.0 * span / SPACING) as u32;
    let mut greed = GREED;
    for count in 0..MAX_EXPANSIONS {
        // Where the ground is much harder than the guide thinks, the search spreads sideways until it is made greedier.
        if count > 0 && count % patience == 0 && greed < MAX_GREED {
            greed *= 1.5;
            search.rerank(&|spot| greed * remaining(spot));
        }
        let (spot, _) = search.expand(&|spot| greed * remaining(spot)).ok_or(NoRoute::Barred)?;
        if spot == goal {
            return Ok(corners(world, &mut search, goal, [from, to]));
        }
        // When the search is slow, the goal may be shut in, and a search from there runs dry far sooner.
        if count % 2 == 0 && (patience..MAX_EXPANSIONS / 4).contains(&count) {
            let escape = escape.get_or_insert_with(|| Search::new(fine_lattice(), goal, f32::INFINITY));
            let away = |spot: Spot| 100.0 * ((spot[0] - start[0]).abs() + (spot[1] - start[1]).abs()) as f32;
            escape.expand(&away).ok_or(NoRoute::Barred)?;
        }
        if count % 4096 == 0 && !proceed((1.0 - remaining(spot) / whole).max(0.0)) {
            break;
        }
    }
    Err(NoRoute::GaveUp)
}

/// The corners of the way that `search` has found to `last`, between the exact ends.
fn corners(world: &World, search: &mut Search, last: Spot, [from, to]: [[f64; 2]; 2]) -> Vec<[f64; 3]> {
    let way = search.trace(last);
    let corners = straighten::straighten(&mut search.lattice, &way);
    let between = corners.into_iter().map(|spot| search.lattice.position(spot));
    let between = between.filter(|&point| distance(point, from).min(distance(point, to)) > 0.01);
    [from].into_iter().chain(between).chain([to]).map(|[x, z]| [x, f64::from(world.height_at(x, z)), z]).collect()
}

/// Cuts the legs between `corners` into pieces of at most [`SPACING`] metres that lie on the ground.
pub fn drape(world: &World, corners: &[[f64; 3]]) -> Vec<[f64; 3]> {
    let mut points: Vec<[f64; 2]> = corners.first().map(|first| [first[0], first[2]]).into_iter().collect();
    for leg in corners.windows(2) {
        let (from, to) = ([leg[0][0], leg[0][2]], [leg[1][0], leg[1][2]]);
        let pieces = (distance(from, to) / SPACING).ceil() as u32;
        for left in (0..pieces).rev() {
            points.push([0, 1].map(|axis| to[axis] + (from[axis] - to[axis]) * f64::from(left) / f64::from(pieces)));
        }
    }
    let mut heights = vec![0.0; points.len()];
    world.heights_in_order(&points, &mut heights);
    points.into_iter().zip(heights).map(|([x, z], y)| [x, f64::from(y), z]).collect()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// The walkable node nearest to `position`, or why that cannot be a goal.
fn foothold(world: &World, lattice: &mut Lattice, position: [f64; 2]) -> Result<Spot, NoRoute> {
    let mut height = [0.0];
    let water = world.heights_and_water(&Grid::square(position[0], position[1], 1, 1.0), [0, 0], 0.0, &mut height);
    if height[0] < shoreline(world) || water.iter().any(|(_, sample)| sample.edge < 0.0 && bars_the_way(sample)) {
        return Err(NoRoute::Water);
    }
    let ([col, row], reach) = (lattice.nearest(position), FOOTHOLD / SPACING as i32);
    let mut best = (f64::from(FOOTHOLD), None);
    for spot in (-reach..=reach).flat_map(|south| (-reach..=reach).map(move |east| [col + east, row + south])) {
        let away = distance(lattice.position(spot), position);
        if away <= best.0 && lattice.cell(spot).is_some_and(|cell| cell.ground.toll().is_some()) {
            best = (away, Some(spot));
        }
    }
    best.1.ok_or(NoRoute::Cliff)
}

/// The coarse search's estimate of the cost from anywhere to the goal.
struct Heuristic<'w> {
    lattice: Lattice<'w>,
    goal: [f64; 2],
    /// Whatever the search did not reach costs at least this.
    horizon: f32,
}

impl<'w> Heuristic<'w> {
    fn new(lattice: Lattice<'w>, start: [f64; 2], goal: [f64; 2]) -> Result<Self, NoRoute> {
        let (source, target) = (lattice.nearest(goal), lattice.nearest(start));
        let mut search = Search::new(lattice, source, COARSE_OBSTACLE_COST);
        let (mut horizon, mut enough) = (0.0, f32::INFINITY);
        while horizon < enough
            && let Some((spot, cost)) = search.expand(&|_| 0.0)
        {
            horizon = cost;
            if (spot[0] - target[0]).abs().max((spot[1] - target[1]).abs()) <= 1 {
                // Going a little further leaves the fine search room for detours.
                enough = enough.min(1.2 * cost + 8.0 * search.lattice.spacing as f32);
            }
        }
        if enough.is_infinite() {
            return Err(NoRoute::Barred);
        }
        Ok(Self { lattice: search.lattice, goal, horizon })
    }

    fn remaining(&self, position: [f64; 2]) -> f32 {
        let at = self.lattice.coordinates(position);
        let (mut sum, mut weights) = (0.0, 0.0);
        for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let spot = [at[0] as i32 + corner[0], at[1] as i32 + corner[1]];
            if let Some(cell) = self.lattice.known(spot).filter(|cell| cell.cost.is_finite()) {
                let weight =
                    ((1.0 - (at[0] - f64::from(spot[0])).abs()) * (1.0 - (at[1] - f64::from(spot[1])).abs())) as f32;
                sum += weight * cell.cost;
                weights += weight;
            }
        }
        if weights > 0.0 { sum / weights } else { self.horizon + distance(position, self.goal) as f32 }
    }
}
