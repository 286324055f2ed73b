//! What a world says about its sea, its lakes and its rivers.

use super::grid::{Grid, Window};
use super::products::RequestError;
use super::{Reach, WaterSample, World};

/// The widest square whose rivers are listed, in units of the rivers' spacing. That can give ten million points.
pub const MAX_RIVER_CELLS: f64 = 200.0;

/// What kind of water lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaterKind {
    /// Whatever lies under sea level.
    Sea,
    /// Level water above that.
    Lake,
    /// Flowing water.
    River,
}

/// The water over one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterAt {
    /// Sea, lake or river.
    pub kind: WaterKind,
    /// The height of its surface.
    pub level: f32,
    /// Metres from there to the ground.
    pub depth: f32,
    /// Metres a second, east and south.
    pub flow: [f32; 2],
}

impl World {
    /// The water over a point, if there is any.
    pub fn water_at(&self, x: f64, z: f64) -> Option<WaterAt> {
        let mut height = [0.0];
        let near = self.heights_and_water(&Grid::square(x, z, 1, 1.0), [0, 0], 0.0, &mut height);
        self.water_over(height[0], near.first().map(|(_, sample)| sample))
    }

    /// [`heights_window`](Self::heights_window), which also gives the samples in or near a river or a lake, by index.
    pub fn heights_and_water(
        &self,
        grid: &Grid,
        first: [i64; 2],
        cutoff: f64,
        heights: &mut [f32],
    ) -> Vec<(usize, WaterSample)> {
        let mut water = Vec::new();
        self.ground(Window::new(grid, first[0], first[1]), cutoff, heights, None, Some(&mut water));
        water
    }

    /// The water over ground of this height, given the river or lake that is near it.
    pub fn water_over(&self, height: f32, near: Option<&WaterSample>) -> Option<WaterAt> {
        let sea = self.sea_level().unwrap_or(f32::MIN);
        let water =
            |kind, level: f32, flow| (height < level).then_some(WaterAt { kind, level, depth: level - height, flow });
        match near.filter(|sample| sample.edge < 0.0 && sample.level > sea) {
            Some(sample) => {
                water(if sample.is_lake { WaterKind::Lake } else { WaterKind::River }, sample.level, sample.flow)
            }
            None => water(WaterKind::Sea, sea, [0.0; 2]),
        }
    }

    /// The whole reaches that touch a square, from its north-west corner. Images do not change them.
    ///
    /// ```
    /// use endless_terrain::terrain::{Settings, World};
    ///
    /// let world = World::new(Settings::from_preset("canyon", 7)?)?;
    /// let reaches = world.rivers(0.0, 0.0, 20_000.0)?;
    /// let source = reaches[0].points[0];
    /// assert!(world.water_at(source.x, source.z).is_some_and(|water| (water.level - source.y).abs() < 0.01));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rivers(&self, x: f64, z: f64, extent: f64) -> Result<Vec<Reach>, RequestError> {
        self.settings().check_rivers(x, z, extent)?;
        Ok(self.field.reaches([x, z], extent))
    }
}

impl super::Fields {
    /// Passes if the rivers of a square can be listed.
    pub(crate) fn check_rivers(&self, x: f64, z: f64, extent: f64) -> Result<(), RequestError> {
        let most = self.rivers.cell().map_or(f64::MAX, |cell| MAX_RIVER_CELLS * cell);
        let allowed = format!("from 0 to {} m, which is 200 times the rivers' spacing", super::number_text(most));
        RequestError::unless((0.0..=most).contains(&extent), "extent", extent, &allowed)?;
        super::products::check_span("x", x, extent)?;
        super::products::check_span("z", z, extent)
    }
}
