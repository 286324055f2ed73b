//! Heightmaps, meshes, props, raycasts and streamed meshes, through the Rust API.
#![cfg(all(feature = "terrain", feature = "runtime", not(target_arch = "wasm32")))]

mod raycast;
mod regions;
mod stream;

use endless_terrain::terrain::{Settings, World};

fn preset(name: &str) -> World {
    World::new(Settings::from_preset(name, 7).unwrap()).unwrap()
}
