//! Finding flat, dry places: a coarse survey ranks the candidates, and each is then checked in full detail.

use serde::{Deserialize, Serialize};

use super::RequestError;
use crate::terrain::queue::CostQueue;
use crate::terrain::{Grid, World, sin_cos_degrees};

/// Samples along a side of the survey, at most.
const SURVEY: usize = 257;
/// Candidates that are checked for each place that is asked for, besides a thousand in any case.
const TRIES_FOR_EACH: usize = 20;

/// What [`World::find`] looks for. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SiteSearch {
    /// The middle of the search, `[x, z]`.
    pub near: [f64; 2],
    /// How far from there a place may lie.
    pub within: f64,
    /// How far around it the ground is dry and flat.
    pub radius: f64,
    /// In degrees.
    pub max_slope: f64,
    /// The lowest and highest that it may lie.
    pub height: [f64; 2],
    /// The furthest that it may be from the sea, a lake or a river.
    pub near_water: f64,
    /// How many places are wanted. They do not overlap.
    pub count: usize,
}

impl Default for SiteSearch {
    fn default() -> Self {
        let height = [f64::NEG_INFINITY, f64::INFINITY];
        Self {
            near: [0.0; 2],
            within: 5000.0,
            radius: 10.0,
            max_slope: 10.0,
            height,
            near_water: f64::INFINITY,
            count: 1,
        }
    }
}

impl SiteSearch {
    pub(crate) fn check(&self) -> Result<(), RequestError> {
        let Self { near: [x, z], within, radius, max_slope, height: [low, high], near_water, count } = *self;
        RequestError::unless_coordinate("near.x", x)?;
        RequestError::unless_coordinate("near.z", z)?;
        RequestError::unless((0.0..=100_000.0).contains(&within), "within", within, "from 0 to 100000")?;
        RequestError::unless(radius > 0.0 && radius <= 1000.0, "radius", radius, "above 0 and at most 1000")?;
        RequestError::unless((0.0..90.0).contains(&max_slope), "maxSlope", max_slope, "from 0 to below 90")?;
        RequestError::unless(low <= high, "the lowest height", low, "a number up to the highest")?;
        RequestError::unless(near_water > radius, "nearWater", near_water, "more than the radius, which is dry")?;
        RequestError::unless((1..=1000).contains(&count), "count", count as f64, "a whole number from 1 to 1000")
    }
}

/// A square of samples about a point.
struct Survey {
    grid: Grid,
    heights: Vec<f32>,
    /// Whether water lies at or between the samples.
    wet: Vec<bool>,
}

impl Survey {
    /// With `is_coarse` it leaves out what is finer than its samples.
    fn new(world: &World, [x, z]: [f64; 2], reach: f64, half: usize, is_coarse: bool) -> Self {
        let grid = Grid::square(x - reach, z - reach, 2 * half + 1, reach / half as f64);
        let mut heights = vec![0.0; grid.len()];
        let water = world.heights_and_water(&grid, [0, 0], if is_coarse { grid.spacing } else { 0.0 }, &mut heights);
        let mut wet: Vec<bool> = heights.iter().map(|&height| world.water_over(height, None).is_some()).collect();
        for (at, sample) in water {
            wet[at] |= if is_coarse { sample.cover > 0.0 } else { sample.edge < 1.0 };
        }
        Self { grid, heights, wet }
    }

    /// From the middle.
    fn offset(&self, at: usize) -> [f64; 2] {
        [at % self.grid.cols, at / self.grid.cols]
            .map(|index| (index as f64 - (self.grid.cols / 2) as f64) * self.grid.spacing)
    }

    /// The samples within `reach` of the middle that have all four neighbours.
    fn within(&self, reach: f64) -> impl Iterator<Item = usize> {
        let is_inner = |index: usize| (1..self.grid.cols - 1).contains(&index);
        (0..self.grid.len()).filter(move |&at| {
            is_inner(at % self.grid.cols) && is_inner(at / self.grid.cols) && length(self.offset(at)) <= reach
        })
    }

    /// Rise over run.
    fn grade(&self, at: usize) -> f64 {
        length([1, self.grid.cols].map(|step| f64::from(self.heights[at + step] - self.heights[at - step])))
            / (2.0 * self.grid.spacing)
    }

    /// For each sample, how many steps along or across lead to water.
    fn steps_to_water(&self) -> Vec<u32> {
        let (cols, len) = (self.grid.cols, self.grid.len());
        let mut steps: Vec<u32> = self.wet.iter().map(|&wet| if wet { 0 } else { u32::MAX / 2 }).collect();
        for _ in 0..2 {
            for at in cols + 1..len {
                steps[at] =
                    [1, cols - 1, cols, cols + 1].iter().fold(steps[at], |least, back| least.min(steps[at - back] + 1));
            }
            steps.reverse();
        }
        steps
    }
}

fn length([x, z]: [f64; 2]) -> f64 {
    (x * x + z * z).sqrt()
}

impl World {
    /// Dry places `[x, y, z]` that are flat over a radius, the flattest and nearest first. A wide search is coarse, and
    /// may pass over small ones.
    pub fn find(&self, search: &SiteSearch) -> Result<Vec<[f64; 3]>, RequestError> {
        search.check()?;
        let &SiteSearch { near, within, radius, height: [low, high], near_water, count, .. } = search;
        let (rise, run) = sin_cos_degrees(search.max_slope);
        let (steepest, half) = (rise / run, ((within / radius) as usize + 2).min(SURVEY / 2));
        let survey = Survey::new(self, near, (within + radius) * (1.0 + 1.0 / half as f64), half, true);
        let (steps, spacing) = (survey.steps_to_water(), survey.grid.spacing);

        let promises = |&at: &usize| {
            let is_watered = near_water.is_infinite() || f64::from(steps[at]) * spacing <= near_water + spacing;
            is_watered
                && !survey.wet[at]
                && survey.grade(at) <= steepest
                && (low..=high).contains(&survey.heights[at].into())
        };
        let rank = |at: usize| {
            let cost = survey.grade(at) / (steepest + 1e-9) + length(survey.offset(at)) / (within + 1.0);
            (cost as f32, at as u32)
        };
        let mut candidates: CostQueue = survey.within(within).filter(promises).map(rank).collect();

        let (mut found, mut tries) = (Vec::<[f64; 3]>::new(), 1000 + TRIES_FOR_EACH * count);
        while let Some((_, at)) = candidates.pop().filter(|_| found.len() < count && tries > 0) {
            let [east, south] = survey.offset(at as usize);
            let [x, z] = [near[0] + east, near[1] + south];
            if found.iter().any(|other| length([other[0] - x, other[2] - z]) < 2.0 * radius) {
                continue;
            }
            tries -= 1;
            let half = ((radius / 3.0) as usize).clamp(2, 32);
            let site = Survey::new(self, [x, z], radius * (1.0 + 1.0 / half as f64), half + 1, false);
            let y = f64::from(self.height_at(x, z));
            let has_water = || {
                let around = Survey::new(self, [x, z], near_water, 24, false);
                around.within(near_water).any(|at| around.wet[at])
            };
            let is_flat = site.within(radius * 1.01).all(|at| !site.wet[at] && site.grade(at) <= steepest);
            if is_flat && (low..=high).contains(&y) && (near_water.is_infinite() || has_water()) {
                found.push([x, y, z]);
            }
        }
        Ok(found)
    }
}
