//! The drainage network: rivers that always run downhill, as a pure function of position.
//!
//! The layers give a smooth *guide*, the land as it would stand without rivers. Nodes lie on a jittered lattice, which
//! is cut into square provinces and seen through a warp that hides both.
//!
//! 1. `graph` decides from a few probes of the guide where each province drains, and at what level and with what
//!    catchment its river leaves. No province needs another's interior, so every look-up is bounded.
//! 2. `tree` joins a province's nodes by least cost, sums catchment downstream, and climbs levels upstream.
//! 3. `courses` makes a [`Link`] of each node: a curved valley with a floor, a meandering channel and falls, or a lake.
//! 4. `valleys` builds the ground from the links near each sample, and `channels` sets the water into it.

mod cache;
mod channels;
mod courses;
mod graph;
mod link;
mod province;
mod reaches;
mod tree;
mod valleys;
mod warp;

pub use channels::{Channel, WaterSample};
use link::Link;
pub use reaches::{Reach, RiverPoint};
use warp::LatticeWarp;

use super::field::Curve;
use super::noise::batch::Batch;
use super::noise::fractal::{FractalNoise, Spectrum};
use super::noise::hash::{derive, unit};
use super::noise::lanes::Floats;
use super::noise::lattice::Lattice;
use super::salt::Salt;
use super::settings::{Rivers, Settings};

/// Nodes along a province's side. A new place needs up to four provinces, so this bounds the first query's time.
const PROVINCE_SIDE: f64 = 18.0;
/// A world that repeats within fewer has no room for rivers.
const LEAST_SIDE: f64 = 3.0;
/// How far a node lies from the middle of its cell at most, in cells. With more, links could cross.
const JITTER: f32 = 0.3;
/// Cubic metres a second from each square kilometre.
const RUNOFF: f32 = 0.025;

/// A node's or a province's column and row.
type Cell = [i32; 2];

/// The height of the land without its valleys, at each sample of a batch.
pub type Guide<'a> = &'a dyn Fn(&mut Batch) -> Vec<Floats>;

pub struct Network {
    /// Equal for equal networks, so that a change of light or of materials finds the provinces known.
    id: u64,
    settings: Rivers,
    seed: u32,
    period: f64,
    lattice: Lattice,
    /// Metres along a cell's side.
    cell: f32,
    /// Nodes along a province's side.
    side: i32,
    /// Provinces in one period, or 0.
    provinces: i32,
    /// Far below everything if there is no sea.
    sea: f32,
    /// The level from which rivers climb, and the one that they never pass.
    levels: [f32; 2],
    /// The most that a valley's side rises.
    relief: f32,
    warp: LatticeWarp,
    /// Frays shores and the feet of hills.
    shores: FractalNoise,
    profile: Option<Curve>,
}

impl Network {
    /// The network of a world whose guide stays within `range`, if it has rivers.
    pub fn new(world: &Settings, range: [f32; 2]) -> Option<Box<Self>> {
        let (settings, period, seed) = (world.rivers.clone(), world.period, Salt::Rivers.of(world.seed));
        let spacing = settings.cell()?;
        let cells = period / spacing;
        if period > 0.0 && cells < LEAST_SIDE {
            return None;
        }
        let provinces = if period > 0.0 { (cells / PROVINCE_SIDE).ceil() } else { 0.0 };
        let side = if period > 0.0 { (cells / provinces + 0.5).floor() } else { PROVINCE_SIDE };
        let cell = if period > 0.0 { period / (provinces * side) } else { spacing };
        let sea = if world.water.enabled { world.sea_level } else { f32::MIN };
        let base = (sea - settings.drowning).max(range[0] - settings.drowning);
        Some(Box::new(Self {
            id: cache::fingerprint(world),
            seed,
            period,
            lattice: Lattice::new(cell, seed, [0.0; 2], period),
            cell: cell as f32,
            side: side as i32,
            provinces: provinces as i32,
            sea,
            levels: [base, range[1].max(base)],
            relief: settings.steepness * world.multiplier * settings.side * cell as f32,
            warp: LatticeWarp::new(cell, seed, period),
            shores: FractalNoise::mottle(Spectrum::halving(cell * 0.4, 7, 0.55), derive(seed, 7), period),
            profile: Curve::new(&settings.profile),
            settings,
        }))
    }

    /// Bounds on the valleys and their beds, from those of the guide.
    pub fn range(&self, [low, high]: [f32; 2]) -> [f32; 2] {
        let margin = link::depth_of_lake(self.cell * courses::WIDEST_FLOOR) + courses::HIGHEST_FALL + 20.0;
        [low.min(self.levels[0]) - margin, high.max(self.levels[1]).max(self.sea) + self.least_relief() + 20.0]
    }

    /// Metres between neighbouring valleys.
    pub fn spacing(&self) -> f64 {
        self.cell.into()
    }

    /// Even a plain rises by this much between its rivers, so that it drains.
    fn least_relief(&self) -> f32 {
        self.cell * 0.008
    }

    /// The province that stands for `province` in a world that repeats.
    fn wrapped(&self, province: Cell) -> Cell {
        if self.provinces > 0 { province.map(|index| index.rem_euclid(self.provinces)) } else { province }
    }

    fn hash(&self, node: Cell) -> u32 {
        let nodes = self.provinces * self.side;
        let [col, row] = if nodes > 0 { node.map(|index| index.rem_euclid(nodes)) } else { node };
        derive(derive(self.seed, col as u32), row as u32)
    }

    /// Where the node with this hash lies in its cell, from 0 to 1 each way.
    fn jitter(hash: u32) -> [f32; 2] {
        [hash, hash << 16].map(|bits| 0.5 + (unit(bits) * 2.0 - 1.0) * JITTER)
    }

    /// Metres from the corner of a node's cell, on the lattice, as a place in the world before the warp.
    fn place(&self, node: Cell, offset: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            (f64::from(node[axis]) - self.lattice.shift[axis]) / self.lattice.frequency + f64::from(offset[axis])
        })
    }
}
