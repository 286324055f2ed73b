//! Rivers as lines.

use super::graph::step;
use super::link::{Kind, between};
use super::warp::LARGEST_MOVE;
use super::{Cell, Guide, Link, Network};
use crate::terrain::noise::lanes::{Floats, LANES, splat};
use crate::terrain::noise::vector::each_lane;

/// Enough to undo the warp to a millimetre.
const UNWARP_ROUNDS: usize = 7;
/// Points to each wave of a meander, and the most metres between two.
const POINTS_IN_WAVE: f32 = 10.0;
const LONGEST_STEP: f32 = 40.0;

/// A river from one junction or bend of its valley to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// The same in every call, and below 2⁵³.
    pub id: u64,
    /// The reach that it flows into, or `None` at the sea or in a lake with no outlet.
    pub next: Option<u64>,
    /// Downstream. A reach runs on through a lake, at its level.
    pub points: Vec<RiverPoint>,
}

/// A place in the middle of a river.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RiverPoint {
    /// Metres east.
    pub x: f64,
    /// The height of the water.
    pub y: f32,
    /// Metres south.
    pub z: f64,
    /// The river's mean width there, in metres.
    pub width: f32,
    /// Cubic metres a second.
    pub discharge: f32,
}

impl Reach {
    /// For each: its id, the next one's or NaN, how many points it has, and their x, y, z, width and discharge.
    pub fn to_numbers(reaches: &[Self]) -> Vec<f64> {
        let mut numbers = Vec::new();
        for Self { id, next, points } in reaches {
            numbers.extend([*id as f64, next.map_or(f64::NAN, |next| next as f64), points.len() as f64]);
            numbers.extend(
                points
                    .iter()
                    .flat_map(|point| [point.x, point.y.into(), point.z, point.width.into(), point.discharge.into()]),
            );
        }
        numbers
    }

    /// Reads what [`to_numbers`](Self::to_numbers) wrote.
    pub fn from_numbers(mut numbers: &[f64]) -> Vec<Self> {
        let mut reaches = Vec::new();
        while let Some((&[id, next, count], rest)) = numbers.split_first_chunk() {
            let (own, rest) = rest.split_at(5 * count as usize);
            let point = |&[x, y, z, width, discharge]: &[f64; 5]| RiverPoint {
                x,
                y: y as f32,
                z,
                width: width as f32,
                discharge: discharge as f32,
            };
            let points = own.as_chunks().0.iter().map(point).collect();
            reaches.push(Self { id: id as u64, next: (!next.is_nan()).then_some(next as u64), points });
            numbers = rest;
        }
        reaches
    }
}

/// 26 bits of each index reach past 1e9 m at the least spacing.
fn id_of([col, row]: Cell) -> u64 {
    ((i64::from(col) + (1 << 25)) << 26 | (i64::from(row) + (1 << 25))) as u64
}

impl Network {
    /// The reaches that have a point in a square, or pass through it between two, in the order of their cells.
    pub fn reaches(&self, corner: [f64; 2], extent: f64, guide: Guide) -> Vec<Reach> {
        let cells = |axis: usize| {
            let margin = LARGEST_MOVE + 2.0;
            let index = |at: f64, by: f64| (at * self.lattice.frequency + self.lattice.shift[axis] + by).floor() as i32;
            index(corner[axis], -margin)..=index(corner[axis] + extent, margin)
        };
        // Whether a box may touch the square.
        let touches = |ends: [[f64; 2]; 2], margin: f64| {
            let [a, b] = ends;
            (0..2).all(|axis| {
                a[axis].max(b[axis]) + margin >= corner[axis] && a[axis].min(b[axis]) - margin <= corner[axis] + extent
            })
        };
        self.survey(guide, |surveyor| {
            let mut reaches = Vec::new();
            for cell in cells(1).flat_map(|row| cells(0).map(move |col| [col, row])) {
                for link in surveyor.links_of(cell, <[Link]>::to_vec) {
                    if link.kind != Kind::River || link.levels[0] <= self.sea {
                        continue;
                    }
                    let batch = &mut surveyor.cache.batch;
                    let middle =
                        self.place(cell, [0, 1].map(|axis| link.start[axis] + link.along[axis] * link.length / 2.0));
                    if !touches([self.warp.undo(batch, &[middle], 0)[0]; 2], f64::from(link.length) * 1.5) {
                        continue;
                    }
                    let mut points = self.trace(&link, cell);
                    let places: Vec<_> = points.iter().map(|point| [point.x, point.z]).collect();
                    let places = self.warp.undo(batch, &places, UNWARP_ROUNDS);
                    points.iter_mut().zip(&places).for_each(|(point, &place)| [point.x, point.z] = place);
                    if places.windows(2).any(|leg| touches([leg[0], leg[1]], 0.0)) {
                        let [id, next] = link.ends.map(|end| id_of(step(cell, end.map(i32::from))));
                        reaches.push(Reach {
                            id,
                            next: (link.continues && link.levels[1] > self.sea).then_some(next),
                            points,
                        });
                    }
                }
            }
            reaches
        })
    }

    /// The middle of a link's channel on the lattice, as far as the sea.
    fn trace(&self, link: &Link, cell: Cell) -> Vec<RiverPoint> {
        let steps = (link.length * (link.meander.frequency * POINTS_IN_WAVE).max(1.0 / LONGEST_STEP)).ceil() as usize;
        let mut points: Vec<RiverPoint> = Vec::with_capacity(steps + LANES);
        for first in (0..=steps).step_by(LANES) {
            let share = Floats::from_array(each_lane(|lane| (first + lane).min(steps) as f32 / steps as f32));
            let along = share * link.length;
            let offset = link.point(along, link.meander(along));
            let level = link.water_level(along).max(splat(link.levels[1].max(self.sea)));
            let [half_width, discharge] =
                [link.half_widths, link.discharges].map(|ends| between(ends, share).min(splat(ends[1])));
            for lane in 0..LANES.min(steps + 1 - first) {
                let of = |values: Floats| values.as_array()[lane];
                // Rounding must not lift it where a gorge is almost level.
                let (y, [x, z]) =
                    (points.last().map_or(of(level), |last| last.y.min(of(level))), self.place(cell, offset.map(of)));
                points.push(RiverPoint { x, y, z, width: 2.0 * of(half_width), discharge: of(discharge) });
            }
        }
        points.truncate(points.iter().position(|point| point.y <= self.sea).map_or(usize::MAX, |mouth| mouth + 1));
        points
    }
}
