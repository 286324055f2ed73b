//! The stored promise: the same settings give the same bits on every platform and in every release.
//!
//! A line of a `fixtures/version-*.jsonl` is never edited. Retuning a preset changes only its entry in `PRESET_HASHES`.

use endless_terrain::terrain::{Grid, World};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{coarse_heights, presets, world};

/// Each line holds the hashes of the heights and of the surface, then fully expanded settings.
const STORED: [&str; 2] = [include_str!("fixtures/version-1.jsonl"), include_str!("fixtures/version-2.jsonl")];

/// Of the heights with seed 7. `tests/browser/heights.spec.js` holds the built package to the same ones.
const PRESET_HASHES: &str = include_str!("fixtures/preset-hashes.json");

const GRIDS: [Grid; 3] = [
    Grid { x: -16.0, z: -16.0, cols: 33, rows: 33, spacing: 1.0 },
    Grid { x: -30_000.5, z: -20_000.0, cols: 65, rows: 65, spacing: 777.7 },
    Grid { x: 999_000_000.0, z: -1e9, cols: 33, rows: 33, spacing: 301.0 },
];

/// FNV-1a over whole words.
fn hash(values: impl IntoIterator<Item = f32>) -> u32 {
    values.into_iter().fold(0x811c_9dc5, |hash, value| (hash ^ value.to_bits()).wrapping_mul(0x0100_0193))
}

fn height_hash(world: &World) -> u32 {
    hash(GRIDS.iter().flat_map(|grid| coarse_heights(world, grid, 0.0)))
}

fn surface_hash(world: &World) -> u32 {
    let albedo = GRIDS.iter().flat_map(|grid| world.patch(grid, 0.0).albedo).flatten();
    let props = (0..16).flat_map(|square| world.props(f64::from(square) * 3e3, 0.0, 64.0));
    hash(
        albedo.chain(
            props.flat_map(|prop| [prop.x as f32, prop.y, prop.z as f32, prop.scale, prop.heading, prop.tint[0]]),
        ),
    )
}

#[wasm_bindgen_test(unsupported = test)]
fn presets_give_their_frozen_heights() {
    let hashes: Vec<_> = presets(7).map(|(name, world)| format!(r#""{name}": {}"#, height_hash(&world))).collect();
    assert_eq!(format!("{{ {} }}", hashes.join(", ")), PRESET_HASHES.trim());
}

#[wasm_bindgen_test(unsupported = test)]
fn stored_files_give_the_ground_that_they_always_did() {
    assert!(STORED[0].lines().count() >= 7 && STORED[1].lines().count() >= 3);
    for (index, line) in STORED.into_iter().flat_map(str::lines).enumerate() {
        let start = line.find('{').unwrap();
        let world = world(&line[start..line.len() - 1]);
        assert_eq!(format!("[{},{},", height_hash(&world), surface_hash(&world)), line[..start], "line {}", index + 1);
    }
}
