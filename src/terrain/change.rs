//! Where the ground of two worlds differs, so that the rest need not be computed again.

use std::sync::Arc;

use super::{Grid, Raster, World};

/// A rectangle on the map, between two corners `[x, z]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The north-west corner.
    pub min: [f64; 2],
    /// The south-east corner.
    pub max: [f64; 2],
}

impl Area {
    /// Whether any sample of `grid` lies in it.
    pub fn has_sample_of(&self, grid: &Grid) -> bool {
        [(grid.x, grid.cols), (grid.z, grid.rows)].into_iter().enumerate().all(|(axis, (start, count))| {
            let index = |coordinate: f64| (coordinate - start) / grid.spacing;
            index(self.min[axis]).ceil().max(0.0) <= index(self.max[axis]).floor().min(count as f64 - 1.0)
        })
    }
}

impl World {
    /// Whether the two differ at most in their light and in the look of their water.
    pub fn same_ground(&self, other: &Self) -> bool {
        self.changed_areas(other).is_some_and(|areas| areas.is_empty())
    }

    /// The areas outside which the two have the same ground, or `None` if it may differ anywhere.
    pub fn changed_areas(&self, other: &Self) -> Option<Vec<Area>> {
        let [own, others] = [self, other].map(|world| world.settings().value());
        if own.ground_parts().zip(others.ground_parts()).any(|(own, other)| own.0 != "images" && own != other) {
            return None;
        }
        let [own, others] = [own, others].map(|settings| settings.items_of("images"));
        let mut areas = Vec::new();
        for index in 0..own.len().max(others.len()) {
            let [before, after] = [self, other].map(|world| world.field.images.area(index));
            let is_same = own.get(index) == others.get(index) && before == after;
            if !is_same || !same_raster(&self.rasters()[index], &other.rasters()[index]) {
                areas.extend(before.into_iter().chain(after).map(|(area, _)| area));
            }
        }
        (areas.is_empty() || self.settings().period == 0.0).then_some(areas)
    }
}

fn same_raster(a: &Arc<Raster>, b: &Arc<Raster>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
