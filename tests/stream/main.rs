//! The quadtree, chunk baking and streaming, with no GL.
#![cfg(all(feature = "runtime", feature = "terrain", not(target_arch = "wasm32")))]

mod baking;
mod occlusion;
mod selection;
mod streaming;

use endless_terrain::stream::{Frustum, LodView};
use endless_terrain::terrain::{Settings, World};

fn world(json: &str) -> World {
    World::new(Settings::from_json(json).unwrap()).unwrap()
}

/// A 16:9 view from `height` metres above the ground or the sea.
fn view_of(world: &World, [x, z]: [f64; 2], height: f64, heading: f64, pitch: f64, range: f64) -> LodView {
    let floor = world.height_at(x, z).max(world.sea_level().unwrap_or(f32::MIN));
    LodView::new(world, Frustum::new([x, f64::from(floor) + height, z].into(), heading, pitch, 50.0, 16.0 / 9.0), range)
}
