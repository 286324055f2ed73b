//! Sun shadows and ambient occlusion, from a pyramid of ever coarser heights around a chunk.
//!
//! Every level of the pyramid lies on a lattice that is fixed in the world, and looks only a few of its own cells
//! away, so a mountain 10 km off costs as little as a bank 10 m off. A lattice point's value depends on its position
//! alone, so neighbouring chunks agree to the bit along their edge.

use std::sync::LazyLock;

use super::crests;
use crate::runtime::Recycler;
use crate::terrain::{Grid, World};

/// The coarsest lattice, in metres. Shadows reach `LAST_STEP` times as far.
const TOP_SPACING: f64 = 1024.0;
/// Cells towards the sun that a level looks. It leaves the nearer half to the level below.
const LAST_STEP: i32 = 12;
/// The finest level has none below, so it starts here. Anything nearer is shaded by the surface's own normal.
const FIRST_STEP: i32 = 2;
/// Cells to either side over which a level measures hollows.
const HOLLOW_REACH: usize = 2;

/// A chunk has up to ten levels, each of which needs its heights only for a moment.
static HEIGHTS: LazyLock<Recycler<f32>> = LazyLock::new(|| Recycler::new(8));

/// A square of lattice points: `side` of them a side, from index `first` on.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub spacing: f64,
    pub first: [i64; 2],
    pub side: usize,
}

impl Lattice {
    /// This level, and each of those above it.
    pub fn pyramid(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&Self { spacing, first, side }| {
            let coarser =
                Self { spacing: spacing * 2.0, first: first.map(|index| index >> 1), side: side / 2 + 1 + side % 2 };
            (spacing < TOP_SPACING).then_some(coarser)
        })
    }

    /// The heights that this level reads, and how many columns and rows of them come before its own points.
    pub fn samples(self, world: &World, sun: [f32; 3]) -> (Grid, [usize; 2]) {
        let (Self { spacing, first, side }, (toward, _)) = (self, bearing(sun));
        let apron = usize::from(crests::are_sharp(world));
        let margin = |toward: f32| (((toward * LAST_STEP as f32).max(0.0) as usize) + 1).max(HOLLOW_REACH) + apron;
        let before = toward.map(|toward| margin(-toward));
        let [cols, rows] = [0, 1].map(|axis| before[axis] + side + margin(toward[axis]));
        let [x, z] = [0, 1].map(|axis| (first[axis] - before[axis] as i64) as f64 * spacing);
        (Grid { x, z, cols, rows, spacing }, before)
    }
}

/// The unit vector towards the light on the map, and the light's rise over run.
fn bearing(sun: [f32; 3]) -> ([f32; 2], f32) {
    let flat = (sun[0] * sun[0] + sun[2] * sun[2]).sqrt().max(1e-3);
    ([sun[0] / flat, sun[2] / flat], sun[1] / flat)
}

/// What surrounds one point of the ground.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// Anything under this height is in shadow.
    pub shadow_top: f32,
    /// Positive in a hollow and negative on a crest, summed over all scales.
    pub hollow: f32,
}

/// [`Surroundings`] on a square of lattice points.
pub struct Horizon {
    first: [i64; 2],
    side: usize,
    points: Vec<Surroundings>,
}

impl Horizon {
    /// `sun` points at the light.
    pub fn new(world: &World, sun: [f32; 3], lattice: Lattice) -> Self {
        Self::level(world, sun, lattice, FIRST_STEP)
    }

    fn level(world: &World, sun: [f32; 3], lattice: Lattice, first_step: i32) -> Self {
        let coarser = lattice.pyramid().nth(1).map(|above| Self::level(world, sun, above, LAST_STEP / 2 + 1));
        let (Lattice { spacing, first, side }, (grid, before), (toward, rise)) =
            (lattice, lattice.samples(world, sun), bearing(sun));
        let (cols, drop, mut heights) = (grid.cols, rise * spacing as f32, HEIGHTS.take_stale(grid.len()));
        world.heights(&grid, spacing, &mut heights);
        if crests::are_sharp(world) {
            crests::round(&mut heights, cols);
        }
        if let Some(sea) = world.sea_level() {
            heights.iter_mut().for_each(|height| *height = if *height < sea { sea } else { *height });
        }

        let mut points = Vec::with_capacity(side * side);
        for row in 0..side {
            for column in 0..side {
                let mut point =
                    coarser.as_ref().map_or(Surroundings { shadow_top: f32::MIN / 8.0, hollow: 0.0 }, |above| {
                        above.at(first[0] + column as i64, first[1] + row as i64, 1)
                    });
                let centre = (row + before[1]) * cols + column + before[0];
                let across = |step: usize| heights[centre - step] + heights[centre + step];
                let ring = across(HOLLOW_REACH) + across(HOLLOW_REACH * cols) + across(cols + 1) + across(cols - 1);
                point.hollow += (ring / 8.0 - heights[centre]) / spacing as f32;
                points.push(point);
            }
        }
        for step in first_step..=LAST_STEP {
            let [east, south] = toward.map(|toward| toward * step as f32);
            let (u, v) = (east - east.floor(), south - south.floor());
            let column = (before[0] as f32 + east.floor()) as usize;
            let row = (before[1] as f32 + south.floor()) as usize;
            for (line, points) in points.chunks_exact_mut(side).enumerate() {
                let north = &heights[(row + line) * cols + column..][..=side];
                let south = &heights[(row + line + 1) * cols + column..][..=side];
                for (index, point) in points.iter_mut().enumerate() {
                    let along = |line: &[f32]| lerp(line[index], line[index + 1], u);
                    let top = lerp(along(north), along(south), v) - drop * step as f32;
                    point.shadow_top = if top > point.shadow_top { top } else { point.shadow_top };
                }
            }
        }
        Self { first, side, points }
    }

    /// Interpolates at an index of the lattice that is `halvings` times finer than this one.
    #[inline(always)]
    pub fn at(&self, x: i64, z: i64, halvings: u32) -> Surroundings {
        let split = |index: i64, first: i64| {
            let part = (index & ((1 << halvings) - 1)) as i32;
            (((index >> halvings) - first) as usize, usize::from(part > 0), part as f32 / (1 << halvings) as f32)
        };
        let ((column, east, u), (row, south, v)) = (split(x, self.first[0]), split(z, self.first[1]));
        let mix = |a: Surroundings, b: Surroundings, share| Surroundings {
            shadow_top: lerp(a.shadow_top, b.shadow_top, share),
            hollow: lerp(a.hollow, b.hollow, share),
        };
        let along =
            |row: usize| mix(self.points[row * self.side + column], self.points[row * self.side + column + east], u);
        mix(along(row), along(row + south), v)
    }
}

/// The value that lies `share` of the way between two others.
#[inline(always)]
fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
