//! What each setting does to the shape of the land.

use endless_terrain::terrain::{Grid, Settings, Value, World};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{BASES, bits, coarse_heights, heights, largest, largest_difference, layer, presets, world};

const AREA: Grid = Grid { x: -900.0, z: 400.0, cols: 48, rows: 48, spacing: 31.0 };

fn changed(world: &World, changes: &str) -> World {
    World::new(world.settings().updated(&Value::from_json(changes).unwrap()).unwrap()).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn layers_without_a_preset_are_the_whole_height() {
    assert!(heights(&world(r#"{ "layers": [] }"#), &AREA).iter().all(|&height| height == 0.0));
    let doubled: Vec<f32> = heights(&layer(""), &AREA).iter().map(|height| height * 2.0).collect();
    assert_eq!(heights(&layer(r#""amplitude": 200"#), &AREA), doubled);
    assert_eq!(heights(&changed(&layer(""), r#"{ "multiplier": 2 }"#), &AREA), doubled);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_offset_slides_the_layer() {
    let slid = heights(&layer(r#""offset": [300, -70], "warp": { "strength": 50 }"#), &AREA);
    let moved = heights(&layer(r#""warp": { "strength": 50 }"#), &Grid { x: AREA.x + 300.0, z: AREA.z - 70.0, ..AREA });
    assert!(largest_difference(&slid, &moved) < 1e-3);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_curve_passes_through_its_points_without_overshoot() {
    let plain = heights(&layer(""), &AREA);
    let curved = heights(&changed(&layer(""), r#"{ "curve": [[-100, -5], [0, -5], [10, 40], [100, 50]] }"#), &AREA);
    for (before, after) in plain.into_iter().zip(curved) {
        let allowed = if before <= 0.0 {
            -5.0..=-5.0
        } else if before < 10.0 {
            -5.0..=40.0
        } else {
            40.0..=50.0
        };
        assert!(allowed.contains(&after), "{before} became {after}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn terraces_put_most_ground_on_benches() {
    let terraced = heights(&layer(r#""terraces": { "step": 10, "sharpness": 0.8, "strength": 1 }"#), &AREA);
    let on_bench = terraced.iter().filter(|&&height| (height - (height / 10.0).round() * 10.0).abs() < 1e-3).count();
    assert!((0.75..0.86).contains(&(on_bench as f64 / AREA.len() as f64)), "{on_bench}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mask_confines_a_layer() {
    let json = r#"{ "seed": 7, "layers": [{}, { "mask": { "by": "layer", "from": 0, "to": 0.1 } }] }"#;
    let (masked, whole) =
        (heights(&world(json), &AREA), heights(&changed(&world(json), r#"{ "layers.1.mask.by": "none" }"#), &AREA));
    let mut counts = [0, 0];
    for (index, base) in heights(&layer(""), &AREA).into_iter().enumerate() {
        if !(-0.01..10.01).contains(&base) {
            counts[usize::from(base > 0.0)] += 1;
            assert!((masked[index] - if base < 0.0 { base } else { whole[index] }).abs() < 1e-3);
        }
    }
    assert!(counts[0] > 100 && counts[1] > 100);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_falloff_leaves_one_island() {
    let island = changed(&layer(""), r#"{ "falloff": { "radius": 5000, "center": [1e6, 0], "floor": -300 } }"#);
    assert_eq!(island.height_range().0, -300.0);
    assert!((island.height_at(1e6 + 100.0, 0.0) - layer("").height_at(1e6 + 100.0, 0.0)).abs() < 1e-4);
    for [x, z] in [[1e6 + 5000.0, 0.0], [1e6 - 3600.0, 3600.0], [0.0, 0.0], [-1e9, 1e9]] {
        assert_eq!(island.height_at(x, z), -300.0);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_period_tiles_every_base_and_preset_without_a_seam() {
    let bases = BASES.map(|noise| {
        (noise, layer(&format!(r#""noise": "{noise}", "scale": 700, "octaves": 3, "warp": {{ "strength": 90 }}"#)))
    });
    for (name, world) in bases.into_iter().chain(presets(2)) {
        let world = changed(&world, r#"{ "period": 25000 }"#);
        let tile = |x: f64, z: f64| world.patch(&Grid::square(x - 40.0, z - 40.0, 9, 10.0), 0.0);
        assert_eq!(tile(0.0, 0.0), tile(25000.0, -75000.0), "{name}");
        for along in [0.0, 777.0, 13000.0] {
            let seams = [[-1e-3, along, 1e-3, along], [along, -1e-3, along, 1e-3]];
            let step = largest(seams.map(|[x, z, x2, z2]| (world.height_at(x, z) - world.height_at(x2, z2)).abs()));
            assert!(step < 0.05, "{name} has a seam of {step} m");
        }
    }
}

fn eroded_hills() -> World {
    world(
        r#"{ "layers": [{ "scale": 6000, "octaves": 1, "amplitude": 2000 }], "erosion": { "strength": 0.3, "scale": 300 } }"#,
    )
}

#[wasm_bindgen_test(unsupported = test)]
fn gullies_run_down_the_slope_and_fade_on_flats() {
    let (grid, eroded) = (Grid::square(0.0, 0.0, 200, 30.0), changed(&eroded_hills(), r#"{ "erosion.octaves": 1 }"#));
    let (before, after) =
        (changed(&eroded, r#"{ "erosion.strength": 0 }"#).patch(&grid, 0.0), eroded.patch(&grid, 0.0));
    let (mut along, mut across, mut flats) = (0.0, 0.0, Vec::new());
    for (index, &[x, z]) in before.slopes.iter().enumerate() {
        let (added, cut) =
            ([after.slopes[index][0] - x, after.slopes[index][1] - z], after.heights[index] - before.heights[index]);
        along += (added[0] * x + added[1] * z).powi(2);
        across += (added[0] * z - added[1] * x).powi(2);
        assert!(cut.abs() < 1.0 || (cut < 0.0) == (after.drainage[index] > 0.5), "drainage marks the beds");
        flats.extend((x.hypot(z) < 0.01).then_some(cut.abs()));
    }
    assert!(across > 3.0 * along, "the ground varies by {across} across the slope and {along} along it");
    assert!(!flats.is_empty() && largest(flats) < 3.0);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_cutoff_drops_fine_gullies_and_moves_no_coarse_ones() {
    // A cutoff of 50 m keeps the gullies that are 300 and 150 m apart, and no others.
    let coarse = coarse_heights(&eroded_hills(), &AREA, 50.0);
    assert_eq!(bits(&coarse), bits(&heights(&changed(&eroded_hills(), r#"{ "erosion.octaves": 2 }"#), &AREA)));

    // Fine layers do not steer, so the same is cut out of them at every cutoff.
    let rough = changed(&eroded_hills(), r#"{ "layers.1": { "scale": 40, "amplitude": 30 }, "erosion.octaves": 2 }"#);
    let uneroded = changed(&rough, r#"{ "erosion.strength": 0 }"#);
    let cut = |cutoff: f64| -> Vec<f32> {
        coarse_heights(&rough, &AREA, cutoff)
            .iter()
            .zip(coarse_heights(&uneroded, &AREA, cutoff))
            .map(|(a, b)| a - b)
            .collect()
    };
    assert!(largest_difference(&cut(0.0), &cut(50.0)) < 1e-3);
}

#[wasm_bindgen_test(unsupported = test)]
fn coarse_levels_stay_close_to_the_full_ground() {
    let grid = Grid::square(-9000.0, -9000.0, 60, 301.0);
    for (name, world) in presets(6) {
        for cutoff in [2.0, 16.0, 128.0] {
            let error = largest_difference(&coarse_heights(&world, &grid, cutoff), &heights(&world, &grid));
            assert!(f64::from(error) < 2.0 * cutoff, "{name} moves by {error} m at a cutoff of {cutoff}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_flight_over_the_default_world_meets_sea_plains_and_ranges() {
    let world = World::new(Settings::default()).unwrap();
    let heights = coarse_heights(&world, &Grid::square(-150e3, -150e3, 150, 2000.0), 200.0);
    let share = |low: f32, high: f32| {
        heights.iter().filter(|height| (low..high).contains(height)).count() * 100 / heights.len()
    };
    let shares = [share(-1e4, -20.0), share(0.0, 200.0), share(200.0, 1000.0), share(1500.0, 1e4)];
    assert!(shares.iter().all(|&percent| percent >= 3), "{shares:?}");
}
