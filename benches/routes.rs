//! Routes natively, beside an exact search by the `pathfinding` crate under the same rules.

mod support;

use std::cell::RefCell;
use std::collections::HashMap;

use endless_terrain::terrain::route::{self, CLIFF_GRADE, MAX_GRADE, SPACING};
use endless_terrain::terrain::{Grid, PRESETS, Settings, World};
use support::{heading, median_seconds, percentile, seconds};

const PAIRS: usize = 12;
const TILE: i32 = 32;

type Spot = (i32, i32);
/// A node's height, and what a step onto it is multiplied by, if it can be walked on.
type Node = Option<(f32, f32)>;

/// The lattice of a route from `origin`, sampled as a search reaches it.
struct Ground<'a> {
    world: &'a World,
    origin: [f64; 2],
    tiles: RefCell<HashMap<Spot, Vec<Node>>>,
}

impl Ground<'_> {
    fn node(&self, (col, row): Spot) -> Node {
        let tile = (col.div_euclid(TILE), row.div_euclid(TILE));
        let within = (row.rem_euclid(TILE) * TILE + col.rem_euclid(TILE)) as usize;
        self.tiles.borrow_mut().entry(tile).or_insert_with(|| self.sample(tile))[within]
    }

    fn sample(&self, tile: Spot) -> Vec<Node> {
        let side = TILE as usize + 2;
        let (grid, mut heights) = (Grid::square(self.origin[0], self.origin[1], side, SPACING), vec![0.0; side * side]);
        self.world.heights_window(&grid, (tile.0 * TILE - 1).into(), (tile.1 * TILE - 1).into(), 0.0, &mut heights);
        let node = |at: usize| {
            let rise = |by: usize| (heights[at - by] - heights[at]).abs().max((heights[at + by] - heights[at]).abs());
            let grade = rise(1).hypot(rise(side)) / SPACING as f32;
            let is_dry = self.world.sea_level().is_none_or(|sea| heights[at] >= sea + 0.25);
            (is_dry && grade <= CLIFF_GRADE).then_some((heights[at], if grade > MAX_GRADE { 1.5 } else { 1.0 }))
        };
        (1..side - 1).flat_map(|row| (1..side - 1).map(move |col| row * side + col)).map(node).collect()
    }

    /// The neighbours that can be stepped to, with the cost in centimetres.
    fn steps(&self, (col, row): Spot) -> impl Iterator<Item = (Spot, u32)> {
        let here = self.node((col, row));
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)].into_iter().filter_map(
            move |(east, south)| {
                let (height, toll) = self.node((col + east, row + south))?;
                if east * south != 0 {
                    self.node((col + east, row)).and(self.node((col, row + south)))?;
                }
                let (run, rise) = (SPACING as f32 * (east as f32).hypot(south as f32), height - here?.0);
                let cost = toll * (run + 12.0 * rise * rise / run);
                (rise.abs() <= MAX_GRADE * run).then_some(((col + east, row + south), (100.0 * cost) as u32))
            },
        )
    }
}

/// Whether there is any route within the square that `route::find` searches.
fn exact(world: &World, [from, to]: [[f64; 2]; 2]) -> bool {
    let ground = Ground { world, origin: from, tiles: RefCell::default() };
    let [east, south] = [0, 1].map(|axis| (to[axis] - from[axis]) / SPACING);
    let half = east.hypot(south) / 2.0;
    let reach = half + half.max(1000.0 / SPACING);
    let is_inside =
        move |(col, row): Spot| (f64::from(col) - east / 2.0).abs().max((f64::from(row) - south / 2.0).abs()) <= reach;
    let left = |&(col, row): &Spot| (f64::from(col) - east).hypot(f64::from(row) - south);
    let steps = |&spot: &Spot| ground.steps(spot).filter(move |step| is_inside(step.0));
    pathfinding::prelude::astar(&(0, 0), steps, |spot| (left(spot) * SPACING * 99.0) as u32, |spot| left(spot) < 1.0)
        .is_some()
}

/// Pairs of places `metres` apart, each with a footing.
fn pairs(world: &World, metres: f64) -> impl Iterator<Item = [[f64; 2]; 2]> {
    let pair = move |index: u32| {
        let from = [f64::from(index % 37) * 1700.0, f64::from(index % 41) * 1300.0];
        let (east, south) = f64::from(index).sin_cos();
        [from, [from[0] + east * metres, from[1] + south * metres]]
    };
    let has_footing = |&origin: &[f64; 2]| Ground { world, origin, tiles: RefCell::default() }.node((0, 0)).is_some();
    (0..1500).map(pair).filter(move |ends| ends.iter().all(has_footing)).take(PAIRS)
}

fn main() {
    let columns = ["World", "km", "Found", "Median ms", "Worst ms", "Refused: worst ms", "Floor: a 32 m strip, ms"];
    let title = format!("Routes between {PAIRS} pairs of places with a footing, native");
    heading(&title, &[&columns[..], &["Exact A*: found", "Its median ms", "Speed-up"]].concat());
    let shown = |ms: f64| if ms.is_nan() { String::new() } else { format!("{ms:.1}") };
    for preset in PRESETS {
        let world = World::new(Settings::from_preset(preset, 2027).unwrap()).unwrap();
        for kilometres in [1.0, 20.0] {
            let (mut found, mut refused, mut peer) = (Vec::new(), Vec::new(), Vec::new());
            for ends in pairs(&world, kilometres * 1000.0) {
                let mut is_found = false;
                let ms = 1e3 * seconds(|| is_found = route::find(&world, ends[0], ends[1], &mut |_| true).is_ok());
                if is_found { &mut found } else { &mut refused }.push(ms);
                // The exact search of 20 km takes minutes.
                if kilometres < 20.0 {
                    let ms = 1e3 * seconds(|| is_found = exact(&world, ends));
                    peer.extend(is_found.then_some(ms));
                }
            }
            let strip = Grid { x: 0.0, z: 0.0, cols: (kilometres * 250.0) as usize, rows: 8, spacing: SPACING };
            let floor = median_seconds(|| world.heights(&strip, 0.0, &mut vec![0.0; strip.len()])) * 1e3;
            let (count, exactly) =
                (found.len(), if kilometres < 20.0 { peer.len().to_string() } else { String::new() });
            let (median, theirs) = (percentile(found.clone(), 0.5), percentile(peer, 0.5));
            let [speed_up, median, worst, refusal, theirs] =
                [theirs / median, median, percentile(found, 1.0), percentile(refused, 1.0), theirs].map(shown);
            print!("| {preset} | {kilometres} | {count} | {median} | {worst} | {refusal} | {floor:.2} ");
            println!("| {exactly} | {theirs} | {speed_up} |");
        }
    }
    println!();
}
