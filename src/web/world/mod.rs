//! The wasm side of `World`. Its promises, signals and callbacks are in `www/world.ts`.

mod builder;
mod requests;
mod stream;

use std::sync::Arc;

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use crate::runtime::{Pool, Shared};
use crate::terrain::products::RequestError;
use crate::terrain::{Placement, Raster, Surface, WaterAt, World};
use crate::web::page;

/// A world, and the pool that computes its requests.
#[wasm_bindgen]
pub struct WorldCore {
    shared: Shared<World>,
    pool: Pool,
}

impl From<RequestError> for JsValue {
    fn from(error: RequestError) -> Self {
        js_sys::RangeError::new(&error.to_string()).into()
    }
}

fn check_point(x: f64, z: f64) -> Result<(), RequestError> {
    check_pairs(&[x, z])
}

fn check_pairs(pairs: &[f64]) -> Result<(), RequestError> {
    let faulty = pairs.iter().position(|&coordinate| !RequestError::is_coordinate(coordinate));
    faulty.map_or(Ok(()), |at| RequestError::unless_coordinate(["x", "z"][at % 2], pairs[at]))
}

impl WorldCore {
    /// The world.
    pub fn world(&self) -> &Arc<World> {
        self.shared.value()
    }

    /// The world as the pool's jobs know it.
    pub fn shared(&self) -> Shared<World> {
        self.shared.clone()
    }
}

#[wasm_bindgen]
impl WorldCore {
    /// The expanded settings.
    pub fn settings(&self) -> JsValue {
        self.world().settings().value().to_js()
    }

    /// The settings that make the ground. Two worlds have the same if these are equal.
    pub fn ground(&self) -> JsValue {
        self.world().settings().value().ground().to_js()
    }

    /// Where each image lies, and what was found in its file.
    pub fn images(&self) -> js_sys::Array {
        let describe = |(Placement { corner, size, range }, raster): (_, &Arc<Raster>)| {
            page::object(&[
                ("x", corner[0].into()),
                ("z", corner[1].into()),
                ("extent", size[0].into()),
                ("depth", size[1].into()),
                ("min", range[0].into()),
                ("max", range[1].into()),
                ("columns", raster.cols().into()),
                ("rows", raster.rows().into()),
                ("description", raster.description().into()),
            ])
        };
        self.world().placements().zip(self.world().rasters()).map(describe).collect()
    }

    /// The height of the sea, if there is one.
    #[wasm_bindgen(js_name = seaLevel)]
    pub fn sea_level(&self) -> Option<f32> {
        self.world().sea_level()
    }

    /// Heights that the ground never leaves, lowest first.
    #[wasm_bindgen(js_name = heightRange)]
    pub fn height_range(&self) -> Vec<f64> {
        let (low, high) = self.world().height_range();
        vec![low.into(), high.into()]
    }

    /// The height of the ground.
    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, x: f64, z: f64) -> Result<f32, RequestError> {
        check_point(x, z)?;
        Ok(self.world().height_at(x, z))
    }

    /// The height at each pair of `x` and `z`.
    #[wasm_bindgen(js_name = heightsAt)]
    pub fn heights_at(&self, pairs: &[f64]) -> Result<Vec<f32>, RequestError> {
        let (points, odd) = pairs.as_chunks();
        RequestError::unless(odd.is_empty(), "the number of coordinates", pairs.len() as f64, "even")?;
        check_pairs(pairs)?;
        let mut heights = vec![0.0; points.len()];
        self.world().heights_at(points, &mut heights);
        Ok(heights)
    }

    /// The ground's normal: x, y, z.
    #[wasm_bindgen(js_name = normalAt)]
    pub fn normal_at(&self, x: f64, z: f64) -> Result<Vec<f32>, RequestError> {
        check_point(x, z)?;
        Ok(self.world().normal_at(x, z).to_vec())
    }

    /// The height of the ground or the water on it.
    #[wasm_bindgen(js_name = floorAt)]
    pub fn floor_at(&self, x: f64, z: f64) -> f32 {
        self.world().floor_at(x, z)
    }

    /// The water over a point: its kind's number, level, depth, and flow east and south.
    #[wasm_bindgen(js_name = waterAt)]
    pub fn water_at(&self, x: f64, z: f64) -> Result<Option<Vec<f32>>, RequestError> {
        check_point(x, z)?;
        let numbers =
            |WaterAt { kind, level, depth, flow }| vec![f32::from(kind as u8), level, depth, flow[0], flow[1]];
        Ok(self.world().water_at(x, z).map(numbers))
    }

    /// The fields of a `Surface` in order, with -1 for no biome.
    #[wasm_bindgen(js_name = surfaceAt)]
    pub fn surface_at(&self, x: f64, z: f64) -> Result<Vec<f32>, RequestError> {
        check_point(x, z)?;
        let Surface { height, slope, moisture, temperature, drainage, biome, material } = self.world().surface_at(x, z);
        Ok(vec![
            height,
            slope,
            moisture,
            temperature,
            drainage,
            biome.map_or(-1.0, |index| index as f32),
            material as f32,
        ])
    }

    /// The index of the strongest material.
    #[wasm_bindgen(js_name = materialAt)]
    pub fn material_at(&self, x: f64, z: f64) -> Result<usize, RequestError> {
        check_point(x, z)?;
        Ok(self.world().material_at(x, z))
    }

    /// A good view: x, y, z, height, heading, pitch.
    #[wasm_bindgen(js_name = scenicView)]
    pub fn scenic_view(&self) -> Vec<f64> {
        let view = self.world().scenic_view();
        let [x, y, z] = view.position;
        vec![x, y, z, y - f64::from(self.world().floor_at(x, z)), view.heading, view.pitch]
    }

    /// Where a ray, given as origin and direction, meets the ground: x, y, z.
    pub fn raycast(&self, ray: &[f64], max_distance: f64) -> Result<Option<Float64Array>, RequestError> {
        let &[x, y, z, dx, dy, dz] = ray else { unreachable!() };
        check_point(x, z)?;
        RequestError::unless_coordinate("y", y)?;
        let length = (dx * dx + dy * dy + dz * dz).sqrt();
        RequestError::unless(length > 0.0 && length.is_finite(), "the direction's length", length, "above 0")?;
        RequestError::unless(max_distance >= 0.0, "maxDistance", max_distance, "0 or more")?;
        Ok(self.world().raycast([x, y, z], [dx, dy, dz], max_distance).map(|hit| hit[..].into()))
    }
}
