//! The quadtree, chunk baking and streaming, with no GL.
#![cfg(all(feature = "runtime", feature = "terrain", not(target_arch = "wasm32")))]

mod baking;
mod quality;
mod selection;
mod streaming;

use endless_terrain::stream::{Eye, Lens};
use endless_terrain::terrain::{Settings, World};

fn world(json: &str) -> World {
    World::new(Settings::from_json(json).unwrap()).unwrap()
}

/// A 16:9 view from `height` metres above the ground or the sea.
fn lens(world: &World, [x, z]: [f64; 2], height: f64, heading: f64, pitch: f64, range: f64) -> Lens {
    let floor = world.height_at(x, z).max(world.sea_level().unwrap_or(f32::MIN));
    Lens::new(world, Eye::new([x, f64::from(floor) + height, z], heading, pitch, 50.0, 16.0 / 9.0), range)
}
