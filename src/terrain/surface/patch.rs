//! The ground on a grid: heights, slopes and materials.

use super::paint::Conditions;
use crate::terrain::WaterSample;
use crate::terrain::grid::{Grid, Tile, Window};
use crate::terrain::noise::batch::Batch;
use crate::terrain::noise::lanes::{Floats, LANES, ONE, ZERO, clamp, zeros};
use crate::terrain::world::World;

/// The spacing, in metres, of the differences behind [`World::normal_at`] and [`World::material_at`].
const POINT_SPACING: f64 = 1.0;

/// The ground at each sample of a grid, row by row from the north.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// In metres.
    pub heights: Vec<f32>,
    /// Rise per metre along x and z, between each sample's neighbours.
    pub slopes: Vec<[f32; 2]>,
    /// Unlit linear RGB.
    pub albedo: Vec<[f32; 3]>,
    /// From 0 for soil or snow to 1 for bare rock.
    pub rockiness: Vec<f32>,
    /// From 0 on crests to 1 in the beds of gullies.
    pub drainage: Vec<f32>,
    /// From 0 in a desert to 1.
    pub moisture: Vec<f32>,
    /// The samples in or near a river or a lake, by index.
    pub water: Vec<(usize, WaterSample)>,
}

/// Numbers that each material has, and that are mixed as its colour is.
pub type Traits = [f32; 10];

/// What the ground is like at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// In metres.
    pub height: f32,
    /// In degrees.
    pub slope: f32,
    /// From 0 in a desert to 1.
    pub moisture: f32,
    /// In °C.
    pub temperature: f32,
    /// From 0 on crests to 1 in the beds of gullies.
    pub drainage: f32,
    /// The position in the settings of the last biome whose ranges hold the point.
    pub biome: Option<usize>,
    /// That of the material that shows most.
    pub material: usize,
}

impl Patch {
    /// The unit normal at sample `index`.
    pub fn normal(&self, index: usize) -> [f32; 3] {
        normal(self.slopes[index])
    }
}

fn normal([x, z]: [f32; 2]) -> [f32; 3] {
    let length = (x * x + 1.0 + z * z).sqrt();
    [-x / length, 1.0 / length, -z / length]
}

/// Receives a tile's heights, slopes along x and z, drainage and riverside, and the conditions that follow from them.
type Visitor<'a> = &'a mut dyn FnMut(&Tile, &[Vec<Floats>; 5], &Conditions);

impl World {
    /// The ground on `grid`, without what is finer than `cutoff` metres.
    ///
    /// Slopes reach one sample past the grid, so patches of one spacing and cutoff agree on their shared edges.
    pub fn patch(&self, grid: &Grid, cutoff: f64) -> Patch {
        self.patch_window(grid, 0, 0, cutoff)
    }

    /// [`patch`](Self::patch) for the samples of `grid` counted from `first_col` and `first_row`.
    pub fn patch_window(&self, grid: &Grid, first_col: i64, first_row: i64, cutoff: f64) -> Patch {
        self.patch_from(grid, first_col, first_row, cutoff, None)
    }

    /// [`patch_window`](Self::patch_window) with `heights`, one for each sample, in place of the world's own.
    pub fn patch_from(
        &self,
        grid: &Grid,
        first_col: i64,
        first_row: i64,
        cutoff: f64,
        heights: Option<&[f32]>,
    ) -> Patch {
        self.paint_patch(Window::new(grid, first_col, first_row), cutoff, heights, None).0
    }

    /// [`patch`](Self::patch) for a texture: a border at some height is at least a sample wide, and so is not jagged.
    /// It also mixes `traits` at each sample, if there are any. There is one entry for each material.
    pub fn drawn_patch(&self, grid: &Grid, cutoff: f64, traits: &[Traits]) -> (Patch, Vec<Traits>) {
        self.paint_patch(Window::new(grid, 0, 0), cutoff, None, Some(traits))
    }

    fn paint_patch(
        &self,
        window: Window,
        cutoff: f64,
        heights: Option<&[f32]>,
        drawing: Option<&[Traits]>,
    ) -> (Patch, Vec<Traits>) {
        let (grid, traits) = (window.grid, drawing.unwrap_or_default());
        let len = grid.len();
        let mut mixed: Vec<Traits> = bytemuck::zeroed_vec(if traits.is_empty() { 0 } else { len });
        let mut patch = Patch {
            heights: vec![0.0; len],
            slopes: bytemuck::zeroed_vec(len),
            albedo: bytemuck::zeroed_vec(len),
            rockiness: vec![0.0; len],
            drainage: vec![0.0; len],
            moisture: vec![0.0; len],
            water: Vec::new(),
        };
        patch.water = self.survey(window, cutoff, heights, &mut |tile, ground, conditions| {
            let (mut cover, mut surface) = (zeros(ground[0].len()), vec![[ZERO; 4]; ground[0].len()]);
            let rise = |(&x, &z): (&Floats, &Floats)| (x * x + z * z).sqrt() * (grid.spacing as f32 * 1.7);
            let least_blends: Vec<_> =
                drawing.iter().flat_map(|_| ground[1].iter().zip(&ground[2])).map(rise).collect();
            for material in 0..self.settings().materials.len() {
                if !self.painter.cover(material, conditions, &least_blends, &mut cover) {
                    continue;
                }
                self.painter.paint(material, conditions, &cover, &mut surface);
                let Some(own) = traits.get(material) else { continue };
                tile.for_each_vector(grid.cols, |vector, first, lanes| {
                    for (mixed, &cover) in mixed[first..].iter_mut().zip(cover[vector].as_array()).take(lanes) {
                        mixed.iter_mut().zip(own).for_each(|(mixed, own)| *mixed += (own - *mixed) * cover);
                    }
                });
            }
            tile.for_each_vector(grid.cols, |vector, first, lanes| {
                let (heights, drainage) = (ground[0][vector].as_array(), ground[3][vector].as_array());
                let (x, z) = (ground[1][vector].as_array(), ground[2][vector].as_array());
                let [red, green, blue, rockiness] = &surface[vector];
                for lane in 0..lanes.min(LANES) {
                    let at = first + lane;
                    (patch.heights[at], patch.slopes[at]) = (heights[lane], [x[lane], z[lane]]);
                    patch.albedo[at] = [red.as_array()[lane], green.as_array()[lane], blue.as_array()[lane]];
                    (patch.rockiness[at], patch.drainage[at]) = (rockiness.as_array()[lane], drainage[lane]);
                    patch.moisture[at] = conditions.moisture(vector).as_array()[lane];
                }
            });
        });
        (patch, mixed)
    }

    /// For each sample in turn, the share of each material of the settings. A sample's shares sum to 1.
    pub fn material_weights(&self, grid: &Grid, first_col: i64, first_row: i64, cutoff: f64) -> Vec<f32> {
        self.weights_and_heights(grid, first_col, first_row, cutoff, &mut [])
    }

    /// [`material_weights`](Self::material_weights), which also writes as many of the heights as fit in `heights`.
    pub fn weights_and_heights(
        &self,
        grid: &Grid,
        first_col: i64,
        first_row: i64,
        cutoff: f64,
        heights: &mut [f32],
    ) -> Vec<f32> {
        let count = self.settings().materials.len();
        let mut weights = vec![0.0; grid.len() * count];
        self.survey(Window::new(grid, first_col, first_row), cutoff, None, &mut |tile, ground, conditions| {
            tile.for_each_vector(grid.cols, |vector, first, lanes| {
                heights
                    .iter_mut()
                    .skip(first)
                    .take(lanes)
                    .zip(ground[0][vector].as_array())
                    .for_each(|(to, from)| *to = *from);
            });
            let (mut cover, mut uncovered) = (zeros(ground[0].len()), vec![ONE; ground[0].len()]);
            for material in (0..count).rev() {
                if !self.painter.cover(material, conditions, &[], &mut cover) {
                    continue;
                }
                tile.for_each_vector(grid.cols, |vector, first, lanes| {
                    let share = cover[vector] * uncovered[vector];
                    uncovered[vector] -= share;
                    for lane in 0..lanes.min(LANES) {
                        weights[(first + lane) * count + material] = share.as_array()[lane];
                    }
                });
            }
        });
        weights
    }

    /// The position in the settings of the material that shows most at a point.
    pub fn material_at(&self, x: f64, z: f64) -> usize {
        let weights = self.material_weights(&Grid::square(x, z, 1, POINT_SPACING), 0, 0, 0.0);
        (0..weights.len()).fold(0, |most, index| if weights[index] > weights[most] { index } else { most })
    }

    /// What the ground is like at a point.
    pub fn surface_at(&self, x: f64, z: f64) -> Surface {
        let (mut height, mut quantities) = (0.0, [0.0; 4]);
        self.survey(
            Window::new(&Grid::square(x, z, 1, POINT_SPACING), 0, 0),
            0.0,
            None,
            &mut |_, ground, conditions| {
                (height, quantities) = (ground[0][0].as_array()[0], conditions.of_first());
            },
        );
        let [slope, drainage, temperature, moisture] = quantities;
        let holds = |[low, high]: [f32; 2], value: f32| (low..=high).contains(&value);
        let mut biomes = self.settings().biomes.iter();
        let biome = biomes.rposition(|biome| holds(biome.temperature, temperature) && holds(biome.moisture, moisture));
        Surface { height, slope, moisture, temperature, drainage, biome, material: self.material_at(x, z) }
    }

    /// The unit normal at a point, from the heights a metre to each side.
    pub fn normal_at(&self, x: f64, z: f64) -> [f32; 3] {
        let (step, mut heights) = (POINT_SPACING, [0.0; 4]);
        self.heights_at(&[[x - step, z], [x + step, z], [x, z - step], [x, z + step]], &mut heights);
        let per_metre = (0.5 / step) as f32;
        normal([(heights[1] - heights[0]) * per_metre, (heights[3] - heights[2]) * per_metre])
    }

    /// Returns the samples in or near a river or a lake.
    fn survey(&self, window: Window, cutoff: f64, given: Option<&[f32]>, visit: Visitor) -> Vec<(usize, WaterSample)> {
        let Grid { cols, rows, spacing, .. } = window.grid;
        let (apron, stride) = (window.with_apron(), cols + 2);
        // The last strip reads past the last column.
        let mut heights = vec![0.0; apron.grid.len() + LANES];
        let (mut drainage, mut riverside, mut water) = (heights.clone(), heights.clone(), Vec::new());
        self.ground(apron, cutoff, &mut heights, Some(&mut drainage), Some(&mut water));
        water.retain_mut(|(index, sample)| {
            riverside[*index] = sample.riverside;
            let (col, row) = ((*index % stride).wrapping_sub(1), (*index / stride).wrapping_sub(1));
            *index = row.wrapping_mul(cols).wrapping_add(col);
            col < cols && row < rows
        });
        for row in 0..if given.is_some() { rows } else { 0 } {
            let given = &given.unwrap_or_default()[row * cols..][..cols];
            heights[(row + 1) * stride + 1..][..cols].copy_from_slice(given);
        }
        let per_metre = (0.5 / spacing) as f32;
        window.for_each_tile(self.settings().period, &mut |batch: &mut Batch, tile| {
            let center = (tile.row + 1) * stride + tile.col + 1;
            let slope = |step: usize| {
                let (mut after, before) =
                    (batch.load(&heights[center + step..], stride), batch.load(&heights[center - step..], stride));
                after.iter_mut().zip(before).for_each(|(after, before)| *after = (*after - before) * per_metre);
                after
            };
            let mut wetness = batch.load(&drainage[center..], stride);
            wetness.iter_mut().for_each(|wetness| *wetness = clamp(*wetness + 0.5, 0.0, 1.0));
            let ground = [
                batch.load(&heights[center..], stride),
                slope(1),
                slope(stride),
                wetness,
                batch.load(&riverside[center..], stride),
            ];
            visit(tile, &ground, &self.painter.conditions(batch, cutoff, ground.clone()));
        });
        water
    }
}
