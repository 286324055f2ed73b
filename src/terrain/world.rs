//! A world: settings made ready for sampling.

use std::sync::{Arc, OnceLock};

use super::drainage::{Channel, WaterSample};
use super::field::{HeightField, Placement};
use super::grid::{Grid, Window};
use super::noise::batch::Batch;
use super::noise::lanes::{Floats, LANES};
use super::raster::Raster;
use super::scenic::Viewpoint;
use super::settings::{Settings, SettingsError};
use super::surface::Painter;

/// Scattered points in one batch.
const POINTS_IN_BATCH: usize = 2048;
/// Fewer points seldom share a cell.
const POINTS_WORTH_SORTING: usize = 256;
/// The most that are sorted together, which bounds the memory.
const POINTS_SORTED: usize = 1 << 17;

/// An endless terrain. Everything about it is a pure function of position, with the same bits on every platform.
///
/// ```
/// use endless_terrain::terrain::{Grid, Settings, World};
///
/// let world = World::new(Settings::from_preset("alpine", 7)?)?;
/// let grid = Grid::square(1000.0, -500.0, 65, 4.0);
/// let mut heights = vec![0.0; grid.len()];
/// world.heights(&grid, 0.0, &mut heights);
/// assert_eq!(heights[2 * 65 + 3], world.height_at(1012.0, -492.0));
/// # Ok::<(), endless_terrain::terrain::SettingsError>(())
/// ```
pub struct World {
    settings: Settings,
    rasters: Vec<Arc<Raster>>,
    pub(super) field: HeightField,
    pub(super) painter: Painter,
    pub(super) scenic_view: OnceLock<Viewpoint>,
    range: [f32; 2],
}

impl World {
    /// The world of settings that name no images.
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        Self::with_rasters(settings, Vec::new())
    }

    /// The world of `settings`, given each of its images decoded, in order.
    pub fn with_rasters(settings: Settings, rasters: Vec<Arc<Raster>>) -> Result<Self, SettingsError> {
        if rasters.len() != settings.images.len() {
            return Err(SettingsError::new("images", "expected one decoded raster for each image"));
        }
        let field = HeightField::new(&settings, &rasters);
        Ok(Self {
            painter: Painter::new(&settings),
            range: field.range(),
            scenic_view: OnceLock::new(),
            field,
            settings,
            rasters,
        })
    }

    /// The expanded settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The decoded images, in the order of the settings.
    pub fn rasters(&self) -> &[Arc<Raster>] {
        &self.rasters
    }

    /// Where each image lies, in the order of the settings.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.field.images.insets.iter().map(|inset| inset.placement)
    }

    /// The height at a point, in full detail. For more than a few, [`heights_at`](Self::heights_at) is much faster.
    pub fn height_at(&self, x: f64, z: f64) -> f32 {
        if let Some(height) = self.field.plain_noise().and_then(|noise| noise.at_point([x, z])) {
            return height;
        }
        let mut height = [0.0];
        self.heights_in_order(&[[x, z]], &mut height);
        height[0]
    }

    /// The height of the ground or of the water on it, whichever is higher.
    pub fn floor_at(&self, x: f64, z: f64) -> f32 {
        let mut floor = [0.0];
        self.floors_at(&[[x, z]], &mut floor);
        floor[0]
    }

    /// [`floor_at`](Self::floor_at) each `[x, z]`, for points that lie near those before them.
    pub fn floors_at(&self, points: &[[f64; 2]], out: &mut [f32]) {
        self.sample_in_order(points, out, Channel::surface);
        out.iter_mut().for_each(|height| *height = height.max(self.sea_level().unwrap_or(f32::MIN)));
    }

    /// The height at each `[x, z]`, in full detail.
    ///
    /// # Panics
    /// If `out` is shorter than `points`.
    pub fn heights_at(&self, points: &[[f64; 2]], out: &mut [f32]) {
        match self.field.shared_cell().filter(|_| points.len() >= POINTS_WORTH_SORTING) {
            Some(cell) => self.heights_by_cell(points, cell, out),
            None => self.heights_in_order(points, out),
        }
    }

    /// Visits the points along a Z-order curve of cells `cell` metres wide, so that neighbours follow each other.
    fn heights_by_cell(&self, points: &[[f64; 2]], cell: f64, out: &mut [f32]) {
        let spread = |coordinate: f64| {
            let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
            steps.iter().fold((coordinate / cell) as i64 as u64 & 0xffff, |bits, (by, mask)| (bits | bits << by) & mask)
        };
        for (points, out) in points.chunks(POINTS_SORTED).zip(out[..points.len()].chunks_mut(POINTS_SORTED)) {
            let mut order: Vec<u64> =
                points.iter().zip(0..).map(|(&[x, z], index)| spread(x) << 32 | spread(z) << 33 | index).collect();
            order.sort_unstable();
            let sorted: Vec<_> = order.iter().map(|&key| points[key as u32 as usize]).collect();
            let mut heights = vec![0.0; sorted.len()];
            self.heights_in_order(&sorted, &mut heights);
            order.iter().zip(heights).for_each(|(&key, height)| out[key as u32 as usize] = height);
        }
    }

    /// [`heights_at`](Self::heights_at) for points that lie near those before them.
    pub(super) fn heights_in_order(&self, points: &[[f64; 2]], out: &mut [f32]) {
        self.sample_in_order(points, out, |_, ground| ground);
    }

    /// The same, with `beside_water` of each height that lies near a river or a lake.
    pub(super) fn sample_in_order(
        &self,
        points: &[[f64; 2]],
        out: &mut [f32],
        beside_water: fn(&Channel, Floats) -> Floats,
    ) {
        Batch::lend(&mut |batch| {
            for (points, out) in points.chunks(POINTS_IN_BATCH).zip(out[..points.len()].chunks_mut(POINTS_IN_BATCH)) {
                batch.set(points.len(), None, self.settings.period, |axis, at| points[at][axis]);
                let mut ground = self.field.sample(batch, 0.0, false);
                for channel in &ground.channels {
                    ground.heights[channel.index] = beside_water(channel, ground.heights[channel.index]);
                }
                batch.store(&ground.heights, points.len(), out, 0);
            }
        });
    }

    /// The heights on `grid`, without what is finer than `cutoff` metres. A cutoff of 0 gives full detail, and then
    /// each height equals [`height_at`](Self::height_at) exactly.
    ///
    /// # Panics
    /// If `out` is shorter than the grid.
    pub fn heights(&self, grid: &Grid, cutoff: f64, out: &mut [f32]) {
        self.heights_window(grid, 0, 0, cutoff, out);
    }

    /// [`heights`](Self::heights) at `x + (first_col + col) * spacing` and `z + (first_row + row) * spacing`, so that
    /// the parts of a large grid round as the whole does.
    pub fn heights_window(&self, grid: &Grid, first_col: i64, first_row: i64, cutoff: f64, out: &mut [f32]) {
        self.ground(Window::new(grid, first_col, first_row), cutoff, out, None, None);
    }

    /// `drainage` is left as it is where nothing is eroded. `water` gets the samples near a river or a lake, by index.
    pub(super) fn ground(
        &self,
        window: Window,
        cutoff: f64,
        heights: &mut [f32],
        mut drainage: Option<&mut [f32]>,
        mut water: Option<&mut Vec<(usize, WaterSample)>>,
    ) {
        let stride = window.grid.cols;
        #[cfg(target_arch = "x86_64")]
        if let Some(noise) = self.field.plain_noise() {
            let (Grid { x, z, cols, spacing, .. }, out) = (window.grid, &mut heights[..window.grid.len()]);
            let target = super::noise::direct::Target { origin: [x, z], first: window.first, spacing, cols, out };
            if noise.fill_directly(cutoff, target) {
                return;
            }
        }
        window.for_each_tile(self.settings.period, &mut |batch, tile| {
            let (ground, first) = (self.field.sample(batch, cutoff, water.is_some()), tile.row * stride + tile.col);
            batch.store(&ground.heights, tile.cols, &mut heights[first..], stride);
            if let Some(drainage) = drainage.as_mut().filter(|_| !ground.drainage.is_empty()) {
                batch.store(&ground.drainage, tile.cols, &mut drainage[first..], stride);
            }
            let Some(water) = &mut water else { return };
            for channel in &ground.channels {
                let (col, row) = (channel.index / tile.rows * LANES, channel.index % tile.rows);
                let samples = (0..LANES.min(tile.cols - col))
                    .map(|lane| (first + row * stride + col + lane, channel.sample(lane)));
                water.extend(samples.filter(|(_, sample)| sample.riverside > 0.0 || sample.cover > 0.0));
            }
        });
    }

    /// Bounds on every height. They follow from the settings alone, so the terrain seldom comes near them.
    pub fn height_range(&self) -> (f32, f32) {
        self.range.into()
    }

    /// The height of the sea, if there is one.
    pub fn sea_level(&self) -> Option<f32> {
        self.settings.water.enabled.then_some(self.settings.sea_level)
    }

    /// One unlit linear RGB colour for all ground at `height`, as a map would give it.
    pub fn region_color(&self, height: f32) -> [f32; 3] {
        self.painter.region_color(height)
    }
}
