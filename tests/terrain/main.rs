//! Settings, noise, landforms and surfaces. The same bodies run natively and in both wasm builds.
#![cfg(feature = "terrain")]

#[cfg(not(target_arch = "wasm32"))]
mod broken_settings;
#[cfg(not(target_arch = "wasm32"))]
mod documents;
mod frozen;
mod images;
mod kernels;
mod landforms;
mod reference;
mod rivers;
mod settings;
mod surface;

use endless_terrain::terrain::{Grid, PRESETS, Settings, World};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const BASES: [&str; 8] = ["perlin", "value", "simplex", "open-simplex", "super-simplex", "worley", "dunes", "valleys"];
const FRACTALS: [&str; 4] = ["fbm", "ridged", "billow", "slope-damped"];

fn world(json: &str) -> World {
    World::new(Settings::from_json(json).unwrap_or_else(|error| panic!("{error} in {json}"))).unwrap()
}

/// A world of one layer with these fields.
fn layer(fields: &str) -> World {
    world(&format!(r#"{{ "seed": 7, "layers": [{{ {fields} }}] }}"#))
}

fn presets(seed: u32) -> impl Iterator<Item = (&'static str, World)> {
    PRESETS.into_iter().map(move |name| (name, World::new(Settings::from_preset(name, seed).unwrap()).unwrap()))
}

/// Searches 6,000 samples eastward. A slope shrinks with the spacing and a step does not, so it closes in on the sharpest bend.
fn assert_no_step(name: &str, world: &World, z: f64, mut spacing: f64) {
    let (mut x, mut rise) = (0.0, 0.0);
    for cols in [6000, 33, 33, 33] {
        let line = heights(world, &Grid { x, z, cols, rows: 1, spacing });
        let bend = |at: &usize| (line[at - 1] - 2.0 * line[*at] + line[at + 1]).abs();
        let at = (1..cols - 1).max_by(|a, b| bend(a).total_cmp(&bend(b))).unwrap();
        (x, spacing, rise) = (x + (at - 1) as f64 * spacing, spacing / 16.0, bend(&at));
    }
    assert!(rise < 0.05, "{name} steps by {rise} m at {x}, {z}");
}

fn heights(world: &World, grid: &Grid) -> Vec<f32> {
    coarse_heights(world, grid, 0.0)
}

fn coarse_heights(world: &World, grid: &Grid, cutoff: f64) -> Vec<f32> {
    let mut heights = vec![f32::NAN; grid.len()];
    world.heights(grid, cutoff, &mut heights);
    heights
}

fn points(grid: &Grid) -> Vec<[f64; 2]> {
    let along = |start: f64, index: usize| start + index as f64 * grid.spacing;
    (0..grid.len()).map(|at| [along(grid.x, at % grid.cols), along(grid.z, at / grid.cols)]).collect()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).fold(f32::MIN, f32::max)
}

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    largest(a.iter().zip(b).map(|(a, b)| (a - b).abs()))
}
