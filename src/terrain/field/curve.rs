//! A smooth curve through points that never overshoots them: monotone cubic Hermite interpolation, after Fritsch and
//! Butland (1984). Beyond its ends it goes on in a straight line.

use crate::terrain::noise::lanes::{ONE, Signal, ZERO, clamp, splat};

pub struct Curve {
    points: Vec<[f32; 2]>,
    /// For each span: its start, the inverse of its width, and the coefficients of t, t² and t³.
    spans: Vec<[f32; 5]>,
    end_slopes: [f32; 2],
}

impl Curve {
    /// `None` for no points, which leave a value as it is.
    pub fn new(points: &[[f32; 2]]) -> Option<Self> {
        let last = points.len().checked_sub(2)?;
        let secant = |span: usize| (points[span + 1][1] - points[span][1]) / (points[span + 1][0] - points[span][0]);
        let tangent = |at: usize| {
            let (before, after) = (secant(at.saturating_sub(1)), secant(at.min(last)));
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        };
        let spans = (0..=last).map(|at| {
            let (width, rise) = (points[at + 1][0] - points[at][0], points[at + 1][1] - points[at][1]);
            let (start, end) = (tangent(at) * width, tangent(at + 1) * width);
            [points[at][0], 1.0 / width, start, 3.0 * rise - 2.0 * start - end, start + end - 2.0 * rise]
        });
        Some(Self { spans: spans.collect(), points: points.to_vec(), end_slopes: [secant(0), secant(last)] })
    }

    pub fn apply(&self, signal: &mut Signal) {
        let (first, last) = (self.points[0], self.points[self.spans.len()]);
        let sloped = signal.has_slopes();
        signal.map(|input| {
            let (below, above) = ((input - first[0]).min(ZERO), (input - last[0]).max(ZERO));
            let mut output = below * self.end_slopes[0] + above * self.end_slopes[1] + first[1];
            let mut slope = splat(self.end_slopes[0]);
            // Every span adds the part of its rise that lies below the input, so no lane has to search.
            for &[start, per_width, a, b, c] in &self.spans {
                let along = (input - start) * per_width;
                let reached = along.above(ZERO);
                if reached.lanes_set() == 0 {
                    break;
                }
                let t = clamp(along, 0.0, 1.0);
                output += t * (t * (t * c + b) + a);
                if sloped {
                    slope = reached.select((t * (t * (3.0 * c) + 2.0 * b) + a) * per_width, slope);
                }
            }
            (output, slope)
        });
    }

    /// The lowest and highest output for inputs within `range`.
    pub fn range(&self, range: [f32; 2]) -> [f32; 2] {
        let mut ends = Signal { value: vec![ONE * range[0], ONE * range[1]], slope: Vec::new() };
        self.apply(&mut ends);
        let within = self.points.iter().filter(|point| range[0] < point[0] && point[0] < range[1]);
        super::bounds(ends.value.iter().map(|end| end.as_array()[0]).chain(within.map(|point| point[1])))
    }
}
