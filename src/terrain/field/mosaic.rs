//! Sets images into the terrain. Those that lie side by side form one mosaic, with one margin around them all. An image
//! that covers another lies in a later mosaic, and blends into what is beneath.

use std::sync::Arc;

use super::image::Inset;
use crate::terrain::noise::batch::Batch;
use crate::terrain::{Area, Raster, Settings};

/// A gap of up to this many cells is closed. Tiles whose pixels are areas leave one between their outermost samples.
const WIDEST_GAP: f64 = 2.0;
/// Tiles often overlap by a few cells. Only beyond this share of the smaller does one cover the other.
const MOST_OVERLAP: f64 = 0.1;

pub struct Mosaics {
    /// In the order of the settings.
    pub insets: Vec<Inset>,
    /// From the lowest up.
    mosaics: Vec<Vec<Tile>>,
}

struct Tile {
    inset: usize,
    /// For each axis, the gaps to its neighbours before and after, which count as covered.
    gaps: [[f64; 2]; 2],
}

/// Metres between the facing edges of two images along each axis. They are negative where the two overlap.
fn separation(a: &Inset, b: &Inset) -> [f64; 2] {
    [0, 1].map(|axis| a.offset(b.center)[axis].abs() - a.half_size[axis] - b.half_size[axis])
}

fn covers(a: &Inset, b: &Inset) -> bool {
    let tolerance = |axis: usize| 2.0 * MOST_OVERLAP * a.half_size[axis].min(b.half_size[axis]);
    !a.joins || !b.joins || (0..2).all(|axis| separation(a, b)[axis] < -tolerance(axis))
}

fn gaps<'a>(inset: &Inset, neighbours: impl Iterator<Item = &'a Inset>) -> [[f64; 2]; 2] {
    let mut gaps = [[0.0_f64; 2]; 2];
    for other in neighbours {
        let apart = separation(inset, other);
        if (0..2).all(|axis| apart[axis] <= WIDEST_GAP * inset.cell[axis].max(other.cell[axis])) {
            for axis in 0..2 {
                let gap = &mut gaps[axis][usize::from(inset.offset(other.center)[axis] > 0.0)];
                *gap = gap.max(apart[axis]);
            }
        }
    }
    gaps
}

impl Mosaics {
    pub fn new(settings: &Settings, rasters: &[Arc<Raster>]) -> Self {
        let place = |(image, raster): (_, &Arc<Raster>)| Inset::new(image, raster.clone(), settings.period);
        let insets: Vec<Inset> = settings.images.iter().zip(rasters).map(place).collect();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, inset) in insets.iter().enumerate() {
            let beneath = groups.iter().rposition(|group| group.iter().any(|&other| covers(inset, &insets[other])));
            match groups.get_mut(beneath.map_or(0, |beneath| beneath + 1)) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let tiles = |group: &Vec<usize>| {
            let tile = |&inset: &usize| Tile { inset, gaps: gaps(&insets[inset], group.iter().map(|&at| &insets[at])) };
            group.iter().map(tile).collect()
        };
        Self { mosaics: groups.iter().map(tiles).collect(), insets }
    }

    /// Everywhere that an image changes a height, unless the world repeats, and which mosaic it lies in.
    pub fn area(&self, index: usize) -> Option<(Area, usize)> {
        let (tile, mosaic) = (self.mosaics.iter().zip(0..))
            .find_map(|(tiles, mosaic)| Some((tiles.iter().find(|tile| tile.inset == index)?, mosaic)))?;
        let inset = &self.insets[index];
        // A metre more covers the allowance for rounding.
        let reach = |axis: usize, side: usize| inset.half_size[axis] + tile.gaps[axis][side] + inset.blend + 1.0;
        let min = [0, 1].map(|axis| inset.center[axis] - reach(axis, 0));
        Some((Area { min, max: [0, 1].map(|axis| inset.center[axis] + reach(axis, 1)) }, mosaic))
    }

    /// Sets the images into `heights`, and scales `uncovered` by the share of the terrain that they leave.
    pub fn apply(&self, batch: &Batch, cutoff: f64, heights: &mut [f32], uncovered: &mut [f32]) {
        for mosaic in &self.mosaics {
            let with_level = |tile: &Tile| (&self.insets[tile.inset], self.insets[tile.inset].level(cutoff), tile.gaps);
            let tiles: Vec<_> = mosaic.iter().rev().map(with_level).collect();
            batch.for_each_sample(&mut |index, x, z| {
                let terrain = f64::from(heights[index]);
                let (mut height, mut weights, mut share) = (0.0, 0.0, 0.0_f64);
                for (inset, level, gaps) in &tiles {
                    let offset = inset.offset([x, z]);
                    // The allowance keeps the outermost samples inside, however their coordinates were rounded.
                    let beyond = [0, 1].map(|axis| (offset[axis].abs() - inset.half_size[axis] - 1e-6).max(0.0));
                    let gap = |axis: usize| gaps[axis][usize::from(offset[axis] > 0.0)];
                    let [east, south] = [0, 1].map(|axis| (beyond[axis] - gap(axis)).max(0.0));
                    if east.max(south) > inset.blend {
                        continue;
                    }
                    let position = inset.position(offset);
                    let void = inset.distance_to_data(position);
                    if beyond[0] + beyond[1] + void == 0.0 {
                        (height, share) = (inset.height(level, position, terrain), 1.0);
                        break;
                    }
                    let distance = |[east, south]: [f64; 2]| (east * east + south * south).sqrt() + void;
                    let (uncovered, away) = (distance([east, south]), distance(beyond));
                    let t = if uncovered > 0.0 { 1.0 - uncovered / inset.blend } else { 1.0 };
                    if t > 0.0 {
                        // A running mean by inverse distance, so that it meets each image at its edge. Across a gap that
                        // is a straight line, in which images further off have next to no say.
                        let (own_share, cells) = (t * t * (3.0 - 2.0 * t), uncovered / inset.cell[0]);
                        let weight = own_share / (away * (1.0 + cells * cells));
                        weights += weight;
                        height += (inset.height(level, position, terrain) - height) * (weight / weights);
                        share = share.max(own_share);
                    }
                }
                if share > 0.0 {
                    heights[index] = (height * share + terrain * (1.0 - share)) as f32;
                    uncovered[index] *= 1.0 - share as f32;
                }
            });
        }
    }
}
