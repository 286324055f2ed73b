//! The pilot, tours, routes and travellers.
#![cfg(all(feature = "travellers", not(target_arch = "wasm32")))]

mod camera;
mod harness;
mod journeys;
mod obstacles;
mod routes;
mod sessions;
mod travellers;

use endless_terrain::terrain::{Raster, RasterUnit, Settings, World};
use std::sync::Arc;

/// Rough, dry hills.
fn hills() -> World {
    let settings = r#"{ "seed": 7, "seaLevel": -900, "layers": [{ "scale": 900, "octaves": 6, "amplitude": 260 }] }"#;
    World::new(Settings::from_json(settings).unwrap()).unwrap()
}

/// Land of a given shape within 1 km of the origin, in an endless sea.
fn island(height: impl Fn(f64, f64) -> f64) -> World {
    const SIDE: usize = 501;
    let settings = r#"{ "layers": [{ "amplitude": 0 }], "seaLevel": 5,
        "images": [{ "src": "island", "x": -1000, "z": -1000, "extent": 2000, "blend": 0 }] }"#;
    let place = |index: usize| index as f64 * 4.0 - 1000.0;
    let samples = (0..SIDE * SIDE).map(|index| height(place(index % SIDE), place(index / SIDE)) as f32).collect();
    let raster = Raster::new(SIDE as _, SIDE as _, samples, RasterUnit::Metres).unwrap();
    World::with_rasters(Settings::from_json(settings).unwrap(), vec![Arc::new(raster)]).unwrap()
}

/// Level ground at a height of 15 m.
fn plain() -> World {
    island(|_, _| 15.0)
}
