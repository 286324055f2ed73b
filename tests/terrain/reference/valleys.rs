//! The network of valleys. Like the kernel, it remembers the links near a cell and does not find them for each sample.

use std::cell::RefCell;
use std::rc::Rc;

use endless_terrain::terrain::Layer;

use super::dual::Dual;
use super::lattice::{Lattice, chance, corner, fold, line};

const REACH: f64 = 0.95;

/// A start and a span, in cells of its level.
type Link = ([f64; 2], [f64; 2]);
type Remembered = Option<([i64; 2], Rc<[Link]>)>;

pub struct Valleys {
    lattice: Lattice,
    /// Cells to a trunk cell, and the share that is carved.
    levels: Vec<(f64, f64)>,
    rounding: f64,
    memory: RefCell<Vec<Remembered>>,
}

impl Valleys {
    pub fn new(layer: &Layer, seed: u32) -> Self {
        let cells = |level: i32| (2.0 * layer.lacunarity.powi(level)).round();
        let mut levels = vec![(cells(1), layer.persistence), (cells(2), layer.damping.into())];
        levels.truncate(layer.octaves as usize - 1);
        let lattice = Lattice::new(layer.scale, seed, layer.offset);
        Self { lattice, levels, rounding: layer.rounding.into(), memory: vec![None; 512].into() }
    }

    pub fn sample<const N: usize>(&self, point: [Dual<N>; 2]) -> Dual<N> {
        self.height(self.lattice.cells(point), self.levels.len()) * 2.0 + -1.0
    }

    /// The height from 0 to 1. Levels from `shown` on stand at their mean.
    fn height<const N: usize>(&self, at: [Dual<N>; 2], shown: usize) -> Dual<N> {
        let upland = self.lattice.perlin(at).rounded_abs(self.rounding * 0.1 + 1e-4);
        let Some(&(_, depth)) = self.levels.first() else { return upland };
        let lowland = (upland * -3.0 + 1.0).clamp(0.0, 1.0);
        let (mut relief, mut clear) = ((lowland * lowland * -1.0 + 1.0) * depth, 1.0);
        for (level, &(cells, carved)) in self.levels.iter().enumerate() {
            let carved = if level == 0 { 1.0 } else { carved };
            let (distance, agreement) = if level < shown {
                self.distance(level, [at[0] * cells, at[1] * cells])
            } else {
                (Dual::constant(0.27), 1.0)
            };
            let t = distance * (1.0 / REACH);
            relief = relief * ((t * (t * -0.4 + 1.4) + -1.0) * carved + 1.0);
            clear *= 1.0 + (agreement - 1.0) * carved;
        }
        let height = upland * (1.0 - depth) + relief;
        height.through(height.value, clear)
    }

    fn distance<const N: usize>(&self, level: usize, at: [Dual<N>; 2]) -> (Dual<N>, f64) {
        let point = [at[0].value, at[1].value];
        let (mut least, mut total, mut away) = (REACH * REACH, 1e-9, [0.0; 2]);
        for link in self.links(level, [point[0].floor() as i64, point[1].floor() as i64]).iter() {
            let [x, z] = offset_from(link, point);
            let squared = x * x + z * z;
            let weight = ((REACH * REACH - squared).max(0.0) / (squared + 0.01)).powi(3);
            (least, total, away) = (least.min(squared), total + weight, [away[0] + x * weight, away[1] + z * weight]);
        }
        let radius = self.rounding * 0.25 + 1e-3;
        let distance = (least + radius * radius).sqrt();
        let gradient = [away[0] / (total * distance), away[1] / (total * distance)];
        let agreement = (gradient[0] * gradient[0] + gradient[1] * gradient[1]).min(1.0);
        (Dual::of_point(at, distance - radius, gradient), agreement)
    }

    fn links(&self, level: usize, cell: [i64; 2]) -> Rc<[Link]> {
        let slot = level * 256 + (cell[1] & 15) as usize * 16 + (cell[0] & 15) as usize;
        if let Some((known, links)) = &self.memory.borrow()[slot]
            && *known == cell
        {
            return links.clone();
        }
        let middle = cell.map(|axis| axis as f64 + 0.5);
        let links: Rc<[Link]> = (0..25)
            .map(|node| self.link(level, [cell[0] + node % 5 - 2, cell[1] + node / 5 - 2]))
            .filter(|link| offset_from(link, middle).iter().map(|axis| axis * axis).sum::<f64>().sqrt() < REACH + 0.71)
            .collect();
        self.memory.borrow_mut()[slot] = Some((cell, links.clone()));
        links
    }

    fn link(&self, level: usize, cell: [i64; 2]) -> Link {
        let (start, hash) = self.node(level, cell);
        let at = [0, 1].map(|axis| Dual::<2>::coordinate(start[axis] / self.levels[level].0, axis));
        let [x, z] = self.height(at, level).slope;
        let downhill = -1.2 / (x * x + z * z + 1e-12).sqrt();
        let step = |slope: f64, bits: u32| (slope * downhill + chance(bits) * 0.35).clamp(-1.0, 1.0).round() as i64;
        let (end, _) = self.node(level, [cell[0] + step(x, hash << 16), cell[1] + step(z, hash << 24)]);
        (start, [end[0] - start[0], end[1] - start[1]])
    }

    fn node(&self, level: usize, cell: [i64; 2]) -> ([f64; 2], u32) {
        let cells = self.levels[level].0 as i64;
        let [column, row] = [0, 1].map(|axis| {
            let within = cell[axis].rem_euclid(cells) as u32 + level as u32 * 256 + 1;
            let trunk = line(cell[axis].div_euclid(cells), axis, self.lattice.seeds[axis]);
            fold(corner(trunk, within.wrapping_mul(0x27d4_eb2f)))
        });
        let hash = fold(corner(column, row));
        ([cell[0] as f64 + 0.5 + chance(hash) * 0.4, cell[1] as f64 + 0.5 + chance(hash << 8) * 0.4], hash)
    }
}

/// From the nearest point of a link to `point`.
#[inline(always)]
fn offset_from((start, span): &Link, point: [f64; 2]) -> [f64; 2] {
    let (x, z) = (point[0] - start[0], point[1] - start[1]);
    let along = ((x * span[0] + z * span[1]) / (span[0] * span[0] + span[1] * span[1] + 1e-12)).clamp(0.0, 1.0);
    [x - along * span[0], z - along * span[1]]
}
