//! Finding a good first view: a coarse survey of the land, and a score for what each spot and heading would show.

#[cfg(feature = "runtime")]
mod job;

#[cfg(feature = "runtime")]
pub use job::{find, register};
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::sin_cos_degrees;
use super::world::World;

/// Samples along a side of the survey.
const SIZE: usize = 112;
/// How far a view is judged, in samples. Candidates keep this far from the survey's edge.
const REACH: usize = 24;
/// Samples between candidates.
const STRIDE: usize = 4;
const HEADINGS: usize = 12;
/// Sideways steps for each step forward of the rays that stand for a picture.
const FAN: [f32; 3] = [-0.5, 0.0, 0.5];

/// Where a camera stands and looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The eye: x, y and z in metres.
    pub position: [f64; 3],
    /// Degrees clockwise from north.
    pub heading: f64,
    /// Degrees above the horizon.
    pub pitch: f64,
}

struct Survey {
    grid: Grid,
    heights: Vec<f32>,
    /// How much each sample counts as water that is worth seeing, up to 1.
    wetness: Vec<f32>,
    /// Nothing lower can be seen.
    sea: f32,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    score: f32,
    at: [usize; 2],
    heading: f64,
    eye: f32,
    /// Rise over run from the eye to the skyline.
    skyline: f32,
}

impl World {
    /// A view that stands clear of the ground and faces relief, lit from the side. The first call searches, which
    /// takes as long as 14,000 heights.
    pub fn scenic_view(&self) -> Viewpoint {
        *self.scenic_view.get_or_init(|| self.search_scenic_view())
    }

    /// The scenic view, if it has been found.
    pub fn known_scenic_view(&self) -> Option<Viewpoint> {
        self.scenic_view.get().copied()
    }

    fn search_scenic_view(&self) -> Viewpoint {
        let survey = self.survey_land();
        let sun = self.settings().light.sun_direction();
        let mut best = Candidate { score: f32::MIN, ..Candidate::default() };
        for turn in 0..HEADINGS {
            let heading = (turn * 360 / HEADINGS) as f64;
            let (east, north) = sin_cos_degrees(heading);
            let forward = [east as f32, -north as f32];
            // Light from the side and a little behind models the relief. Light from ahead leaves it all in shade.
            let towards_sun =
                (forward[0] * sun[0] + forward[1] * sun[2]) / (sun[0] * sun[0] + sun[2] * sun[2] + 1e-6).sqrt();
            let lighting = 1.0 - (towards_sun + 0.2).abs();
            for row in (REACH..SIZE - REACH).step_by(STRIDE).filter(|_| lighting > 0.45) {
                for col in (REACH..SIZE - REACH).step_by(STRIDE) {
                    let candidate = survey.judge([col, row], forward);
                    if candidate.score * (1.0 + lighting) > best.score {
                        best = Candidate { score: candidate.score * (1.0 + lighting), heading, ..candidate };
                    }
                }
            }
        }
        let Grid { x, z, spacing, .. } = survey.grid;
        let (x, z) = (x + best.at[0] as f64 * spacing, z + best.at[1] as f64 * spacing);
        // The survey left out fine relief, which must not end up in front of the lens.
        let mut near = [0.0; 81];
        self.heights(&Grid::square(x - spacing / 2.0, z - spacing / 2.0, 9, spacing / 8.0), 0.0, &mut near);
        let clear = near.into_iter().fold(survey.sea, f32::max) + (spacing as f32 * 0.15).max(2.0);
        // The skyline lies about a third of the way down the picture.
        let pitch = (f64::from(best.skyline).to_degrees() - 11.0).clamp(-16.0, 0.0).round();
        Viewpoint { position: [x, best.eye.max(clear).ceil().into(), z], heading: best.heading, pitch }
    }

    /// Heights around the world's subject, spaced to suit the size of its landforms.
    fn survey_land(&self) -> Survey {
        let settings = self.settings();
        // The layer that dominates a picture is both tall and steep.
        let (mut landform, mut most) = (256.0, 0.0);
        for layer in &settings.layers {
            let prominence = f64::from(layer.amplitude * layer.amplitude) / layer.scale;
            if prominence > most {
                (landform, most) = (layer.scale, prominence);
            }
        }
        let landform = settings.rivers.cell().map_or(landform, |cell| cell * 1.6);
        let (center, spacing) = match self.field.images.insets.first() {
            Some(inset) => (inset.center, inset.half_size[0].max(inset.half_size[1]) / 32.0),
            None if settings.falloff.radius > 0.0 => (settings.falloff.center, settings.falloff.radius / 28.0),
            None => (self.high_country((landform / 4.0).min(3000.0).max(settings.rivers.spacing)), landform / 12.0),
        };
        let spacing = spacing.clamp(1.0, 450.0).round();
        let corner = |center: f64| (center - spacing * (SIZE / 2) as f64).round();
        let grid = Grid::square(corner(center[0]), corner(center[1]), SIZE, spacing);
        let mut heights = vec![0.0; grid.len()];
        let (water, sea) =
            (self.heights_and_water(&grid, [0, 0], spacing / 2.0, &mut heights), self.sea_level().unwrap_or(f32::MIN));
        // A coast shows little of the rivers, unless the sea fills their valleys.
        let of_sea = if settings.rivers.cell().is_some() && settings.rivers.drowning == 0.0 { -0.3 } else { 1.0 };
        let mut wetness: Vec<f32> = heights.iter().map(|&height| f32::from(height <= sea) * of_sea).collect();
        for (at, sample) in water {
            // A brook is lost in a wide view.
            let shown = (sample.cover * 8.0 - 2.0).clamp(0.0, 1.0);
            wetness[at] += (1.0 - wetness[at]) * shown * f32::from(sample.level > sea || of_sea > 0.0);
        }
        Survey { grid, heights, wetness, sea }
    }

    /// The highest ground around the origin, which may itself lie far out at sea or on a plain. Lakes and fjords
    /// lie at the foot of high ground, so where there are rivers it counts by how far it stands above the land nearby.
    fn high_country(&self, spacing: f64) -> [f64; 2] {
        const SIZE: usize = 32;
        let (corner, mut heights) = (-spacing * (SIZE / 2) as f64, [0.0; SIZE * SIZE]);
        self.heights(&Grid::square(corner, corner, SIZE, spacing), spacing, &mut heights);
        if self.settings().rivers.cell().is_some() {
            let (land, sea) = (heights, self.sea_level().unwrap_or(f32::MIN));
            let around = |index: usize| index.saturating_sub(2)..(index + 3).min(SIZE);
            for (at, height) in heights.iter_mut().enumerate() {
                let nearby = around(at / SIZE).flat_map(|row| around(at % SIZE).map(move |col| row * SIZE + col));
                *height -= nearby.fold(*height, |lowest, other| lowest.min(land[other])).max(sea);
            }
        }
        let top = (0..heights.len()).fold(0, |top, at| if heights[at] > heights[top] { at } else { top });
        [corner + (top % SIZE) as f64 * spacing, corner + (top / SIZE) as f64 * spacing]
    }
}

impl Survey {
    fn judge(&self, at: [usize; 2], forward: [f32; 2]) -> Candidate {
        let spacing = self.grid.spacing as f32;
        let mut rays = [[0.0; REACH]; FAN.len()];
        let (mut wetness, mut summit) = (rays, self.sea);
        for ((ray, wetness), sideways) in rays.iter_mut().zip(&mut wetness).zip(FAN) {
            let direction = [(forward[0] - forward[1] * sideways) * 0.89, (forward[1] + forward[0] * sideways) * 0.89];
            for (step, height) in ray.iter_mut().enumerate() {
                let along = |axis: usize| (at[axis] as f32 + direction[axis] * step as f32 + 0.5) as usize;
                let index = along(1) * SIZE + along(0);
                (*height, wetness[step]) = (self.heights[index].max(self.sea), self.wetness[index]);
                summit = summit.max(*height);
            }
        }
        let ground = rays[0][0];
        // Low relief, such as dunes, shows its pattern only from above its crests.
        let least_lift = (spacing * 0.6).max((spacing * 2.4).min(140.0));
        let eye = ground + ((summit - ground) * 0.5).max(least_lift);
        let (mut relief, mut depth, mut water, mut skyline) = (0.0, 0.0, 0.0, 0.0);
        for (ray, wetness) in rays.iter().zip(&wetness) {
            let mut horizon = f32::MIN;
            for step in 1..REACH {
                let elevation = (ray[step] - eye) / (step as f32 * spacing);
                if elevation > horizon {
                    horizon = elevation;
                    // Slopes that face the eye count most in the middle distance.
                    relief += (ray[step] - ray[step - 1]).max(0.0) / spacing * (step as f32 / 10.0).min(1.0);
                    depth += 1.0;
                    // What lies under the eye is outside the picture.
                    water += if elevation > -0.55 { wetness[step] } else { 0.0 };
                }
            }
            skyline += horizon / FAN.len() as f32;
        }
        // A hillside close to the lens hides the view, and one beside it would stand at the picture's edge.
        let nearby = (0..25).map(|index| self.heights[(at[1] + index / 5 - 2) * SIZE + at[0] + index % 5 - 2]);
        let openness = ((eye - nearby.fold(ground, f32::max)) / (eye - ground) * 2.5).clamp(0.2, 1.0);
        // Some water is a gain, and mostly water a loss.
        let wet = water / depth;
        let score = (relief + 0.01)
            * openness
            * depth.sqrt()
            * (1.0 + (wet * 10.0).clamp(-0.5, 1.5))
            * (1.0 - wet * wet)
            * (summit - ground + 1.0).sqrt();
        // Peaks look best from below. A plateau is only a wall from there, so rise until its top shows.
        let near_summit =
            rays.as_flattened().iter().filter(|&&height| height > summit - (summit - ground) * 0.1).count();
        let rise = (near_summit as f32 / (REACH * FAN.len()) as f32 * 6.0 - 0.7).clamp(0.0, 1.0) * (summit - ground);
        Candidate { score, at, heading: 0.0, eye: eye + rise, skyline: skyline - rise / (REACH as f32 * spacing) }
    }
}
