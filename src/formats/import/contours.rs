//! How far each pixel lies from the edges of its terrace: a two-pass chamfer distance transform (Borgefors, 1986) whose
//! paths keep to one level.
//!
//! Higher ground is the lower ground of the picture's negative. So a row holds two numbers for each pixel, its level
//! and the negative of it, and one branchless loop, which the compiler turns into SIMD, finds both distances.

use std::ops::Range;

/// Distances to a side and a corner neighbour. A contour lies half of one away from the pixels beside it.
const SIDE: i16 = 10;
const CORNER: i16 = 14;

/// Contours further than 128 pixels have no say, so lakes and plateaus stay level.
const FAR: i16 = 128 * SIDE;

/// The level of a pixel without data, and of all beyond the picture. It is neither lower nor higher ground.
pub(super) const NO_DATA: i16 = i16::MAX;

/// Numbers in a SIMD vector. Each row has as many of padding before it, and at least as many after.
const LANES: usize = 8;

/// Writes each pixel's distances to the nearest contour below and to the nearest above.
pub(super) fn measure<Level: Copy + Into<i16>>(levels: &[Level], cols: usize, distances: &mut [[i16; 2]]) {
    let mut sweep = Sweep::<true>::new(cols);
    for (levels, distances) in levels.chunks_exact(cols).zip(distances.chunks_exact_mut(cols)) {
        distances.fill([FAR; 2]);
        sweep.next(levels, distances.as_flattened_mut());
    }
    let mut sweep = Sweep::<false>::new(cols);
    for (levels, distances) in levels.chunks_exact(cols).zip(distances.chunks_exact_mut(cols)).rev() {
        sweep.next(levels, distances.as_flattened_mut());
    }
}

#[derive(Clone)]
struct Row {
    levels: Vec<i16>,
    distances: Vec<i16>,
}

/// One pass over the picture, from its first pixel or its last, in which each pixel learns from those before it.
struct Sweep<const FORWARD: bool> {
    row: Row,
    last: Row,
    /// What a stride along the row adds to a distance: at least `FAR` if it leaves the terrace.
    costs: Vec<i16>,
    spares: [Vec<i16>; 2],
}

impl<const FORWARD: bool> Sweep<FORWARD> {
    fn new(cols: usize) -> Self {
        let padded = |value| vec![value; (2 * cols).next_multiple_of(LANES) + 2 * LANES];
        let row = Row { levels: padded(NO_DATA), distances: padded(FAR) };
        Self { last: row.clone(), row, costs: padded(FAR), spares: [padded(FAR), padded(FAR)] }
    }

    /// Shortens the `distances` of the next row.
    #[inline(never)]
    fn next<Level: Copy + Into<i16>>(&mut self, levels: &[Level], distances: &mut [i16]) {
        let Self { row, last, costs, spares: [next_distances, next_costs] } = self;
        std::mem::swap(row, last);
        for (both, &level) in row.levels[LANES..].as_chunks_mut().0.iter_mut().zip(levels) {
            let level = level.into();
            *both = [level, if level == NO_DATA { NO_DATA } else { -level }];
        }
        row.distances[LANES..][..distances.len()].copy_from_slice(distances);
        Self::look_around(&row.levels, last, &mut row.distances, costs);

        // Along the row each pixel depends on the one before. After strides of 1 and 2 (Hillis and Steele's scan),
        // each vector depends only on the vector before.
        for stride in [1, 2] {
            Self::stride(stride, &row.distances, costs, next_distances, next_costs);
            std::mem::swap(&mut row.distances, next_distances);
            std::mem::swap(costs, next_costs);
        }
        Self::carry(row.distances.as_chunks_mut().0, costs.as_chunks().0);
        distances.copy_from_slice(&row.distances[LANES..][..distances.len()]);
    }

    /// A row without its padding, moved `pixels` against the sweep.
    fn back(length: usize, pixels: isize) -> Range<usize> {
        let start = LANES.wrapping_add_signed(if FORWARD { -2 * pixels } else { 2 * pixels });
        start..start + (length - 2 * LANES)
    }

    /// Learns from the three neighbours in the `last` row and from a contour just before, and sets the costs of a
    /// stride of 1.
    #[inline(never)]
    fn look_around(levels: &[i16], last: &Row, distances: &mut [i16], costs: &mut [i16]) {
        let back = |pixels| Self::back(levels.len(), pixels);
        let (before, levels) = (&levels[back(1)], &levels[back(0)]);
        let (distances, costs) = (&mut distances[back(0)], &mut costs[back(0)]);
        let neighbours = |pixels| (&last.levels[back(pixels)], &last.distances[back(pixels)]);
        let (behind, beside, ahead) = (neighbours(1), neighbours(0), neighbours(-1));
        for (at, &level) in levels.iter().enumerate() {
            let across = |other: i16, step: i16| if other < level { step / 2 } else { FAR };
            let through = |(levels, distances): (&[i16], &[i16]), step| {
                let onward = distances[at] + step;
                if levels[at] == level { onward } else { across(levels[at], step) }
            };
            let nearest = through(behind, CORNER).min(through(beside, SIDE)).min(through(ahead, CORNER));
            distances[at] = distances[at].min(nearest).min(across(before[at], SIDE));
            costs[at] = if before[at] == level { SIDE } else { FAR };
        }
    }

    /// Learns from the pixel that lies `pixels` before, and finds the costs of twice that stride.
    #[inline(never)]
    fn stride(pixels: isize, distances: &[i16], costs: &[i16], next_distances: &mut [i16], next_costs: &mut [i16]) {
        let back = |pixels| Self::back(distances.len(), pixels);
        let (earlier, earlier_costs) = (&distances[back(pixels)], &costs[back(pixels)]);
        let (distances, costs) = (&distances[back(0)], &costs[back(0)]);
        let (next_distances, next_costs) = (&mut next_distances[back(0)], &mut next_costs[back(0)]);
        for at in 0..distances.len() {
            next_distances[at] = distances[at].min(earlier[at] + costs[at]);
            next_costs[at] = costs[at] + earlier_costs[at];
        }
    }

    #[inline(never)]
    fn carry(distances: &mut [[i16; LANES]], costs: &[[i16; LANES]]) {
        let mut before = [FAR; LANES];
        let learn = |(own, costs): (&mut [i16; LANES], &[i16; LANES])| {
            before = std::array::from_fn(|lane| own[lane].min(before[lane] + costs[lane]));
            *own = before;
        };
        let vectors = distances.iter_mut().zip(costs);
        if FORWARD { vectors.for_each(learn) } else { vectors.rev().for_each(learn) }
    }
}
