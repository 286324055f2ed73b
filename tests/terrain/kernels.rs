//! What every height obeys: one value however it is asked for, at any distance, within its bounds.

use endless_terrain::terrain::{Grid, Settings, World};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::reference::Reference;
use crate::{
    BASES, FRACTALS, assert_no_step, bits, heights, largest, largest_difference, layer, points, presets, world,
};

/// Each base with each fractal, warped and not.
fn recipes() -> Vec<(String, World)> {
    let mut recipes = Vec::new();
    for (noise, fractal) in BASES.iter().flat_map(|noise| FRACTALS.map(|fractal| (noise, fractal))) {
        for warp in [0, 90] {
            let fields = format!(
                r#""noise": "{noise}", "fractal": "{fractal}", "octaves": 3, "warp": {{ "strength": {warp} }}"#
            );
            recipes.push((fields.clone(), layer(&fields)));
        }
    }
    recipes
}

fn every_world() -> impl Iterator<Item = (String, World)> {
    recipes().into_iter().chain(presets(3).map(|(name, world)| (name.to_owned(), world)))
}

#[wasm_bindgen_test(unsupported = test)]
fn grids_lists_and_lone_points_give_the_same_bits() {
    for (name, world) in every_world() {
        for (x, z, spacing) in [(-40.5, -33.0, 7.3), (1e9 - 50.0, -1e9, 0.1), (5000.0, 7000.0, 811.0)] {
            let grid = Grid { x, z, cols: 13, rows: 11, spacing };
            let (on_grid, points, mut listed) = (heights(&world, &grid), points(&grid), vec![0.0; grid.len()]);
            world.heights_at(&points, &mut listed);
            assert_eq!(bits(&on_grid), bits(&listed), "{name} at {x}");
            assert_eq!(on_grid[77].to_bits(), world.height_at(points[77][0], points[77][1]).to_bits(), "{name} at {x}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_window_of_a_grid_rounds_as_the_whole_does_at_any_cutoff() {
    for (name, world) in presets(4) {
        for cutoff in [0.0, 23.0, 700.0] {
            let (whole, part) = (Grid { x: 1e9 - 9e3, z: 0.3, cols: 290, rows: 5, spacing: 22.1 }, 5 * 150);
            let (all, mut window) = (crate::coarse_heights(&world, &whole, cutoff), vec![0.0; part]);
            world.heights_window(&Grid { cols: 150, rows: 2, ..whole }, 139, 3, cutoff, &mut window);
            assert_eq!(bits(&window[150..300]), bits(&all[4 * 290 + 139..][..150]), "{name} at a cutoff of {cutoff}");
        }
    }
}

/// On x86 such a world has a kernel of its own, and a second layer takes it off that path.
#[wasm_bindgen_test(unsupported = test)]
fn a_lone_layer_gives_the_bits_that_it_gives_in_a_stack() {
    for noise in ["perlin", "value"] {
        let first = format!(r#"{{ "noise": "{noise}", "octaves": 9, "offset": [3, 1e5] }}"#);
        let [lone, stacked] =
            ["", r#", { "amplitude": 0 }"#].map(|rest| world(&format!(r#"{{ "layers": [{first}{rest}] }}"#)));
        for (spacing, cutoff) in [(0.3, 0.0), (3.0, 3.0), (900.0, 900.0)] {
            let grid = Grid { x: 1e9 - 7e4, z: -20.1, cols: 71, rows: 263, spacing };
            let [lone, stacked] = [&lone, &stacked].map(|world| world.patch_window(&grid, -9, 4, cutoff).heights);
            assert_eq!(bits(&lone), bits(&stacked), "{noise} at {spacing}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn empty_requests_do_nothing() {
    let world = world("{}");
    world.heights_at(&[], &mut []);
    for (cols, rows) in [(0, 0), (0, 3), (3, 0)] {
        assert!(world.patch(&Grid { x: 0.0, z: 0.0, cols, rows, spacing: 1.0 }, 0.0).heights.is_empty());
    }
}

fn assert_matches_reference(name: &str, world: &World, spacing: f64, tolerance: f32) {
    let reference = Reference::new(world.settings());
    for origin in [-3000.0, 9e8] {
        let grid = Grid::square(origin, -origin, 24, spacing);
        let expected: Vec<f32> = points(&grid).iter().map(|&[x, z]| reference.height(x, z) as f32).collect();
        let error = largest_difference(&heights(world, &grid), &expected);
        assert!(error < tolerance, "{name} is {error} m from the reference at {origin}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn presets_without_their_rivers_match_the_scalar_reference() {
    for (name, _) in presets(5) {
        let world = world(&format!(r#"{{ "preset": "{name}", "seed": 5, "rivers": {{ "spacing": 0 }} }}"#));
        assert_matches_reference(name, &world, 613.0, 0.05);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn fractals_blends_and_their_slopes_match_the_scalar_reference() {
    for (fractal, blend) in FRACTALS.into_iter().zip(["add", "min", "max", "multiply"]) {
        for noise in ["perlin", "value"] {
            let amplitude = if blend == "multiply" { 2 } else { 100 };
            // Erosion follows the layers' slopes, so wrong derivatives would show as moved gullies.
            let json = format!(
                r#"{{ "layers": [
                  {{ "scale": 900, "curve": [[-0.5, -1], [0, 0], [0.3, 0.9]], "terraces": {{ "step": 60, "irregularity": 1 }} }},
                  {{ "noise": "{noise}", "fractal": "{fractal}", "scale": 700, "rounding": 0.3, "amplitude": {amplitude},
                     "blend": "{blend}", "offset": [1e6, -3], "warp": {{ "strength": 150, "octaves": 4 }},
                     "mask": {{ "by": "layer", "from": 0.4, "to": -0.3 }} }}],
                  "erosion": {{ "strength": 0.4, "octaves": 4 }}, "multiplier": 1.5 }}"#
            );
            assert_matches_reference(&format!("{noise} {fractal}"), &world(&json), 97.0, 0.02);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn layers_fill_their_amplitude_and_never_leave_it() {
    for noise in BASES {
        let single =
            heights(&layer(&format!(r#""noise": "{noise}", "octaves": 1"#)), &Grid::square(0.0, 0.0, 150, 97.0));
        let (top, bottom) = (largest(single.iter().copied()), -largest(single.iter().map(|height| -height)));
        assert!(top <= 100.0 && bottom >= -100.0 && top - bottom > 140.0, "{noise} spans {bottom} to {top}");
        let clamped = single.iter().filter(|height| height.abs() == 100.0).count();
        assert!(clamped < 3, "{noise} has {clamped} flat summits");
    }
    for (name, world) in every_world() {
        let ((low, high), heights) = (world.height_range(), heights(&world, &Grid::square(0.0, 0.0, 40, 913.0)));
        assert!(heights.iter().all(|height| (low..=high).contains(height)), "{name} leaves {low} to {high}");
        assert!(!name.contains("noise") || (low, high) == (-100.0, 100.0), "{name}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_ground_is_as_smooth_at_a_billion_metres_as_at_the_origin() {
    for noise in BASES {
        let world =
            layer(&format!(r#""noise": "{noise}", "octaves": 3, "rounding": 0.5, "warp": {{ "strength": 60 }}"#));
        for origin in [0.0, 1e9 - 100.0, -1e9] {
            // Centimetre steps: rounded coordinates would show as stairs, and so as a large second difference.
            let line = heights(&world, &Grid { x: origin, z: origin, cols: 400, rows: 1, spacing: 0.01 });
            let rough = line.windows(3).filter(|at| (at[0] - 2.0 * at[1] + at[2]).abs() > 5e-4).count();
            let level = line.windows(2).filter(|pair| pair[0] == pair[1]).count();
            assert!(rough <= 4 && level < 20, "{noise} at {origin}: {rough} rough and {level} level steps");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn no_base_or_preset_has_a_step_in_it() {
    for (name, world) in every_world().filter(|(name, _)| !name.contains("noise") || name.contains("fbm")) {
        assert_no_step(&name, &world, 1234.0, if name.contains("noise") { 0.5 } else { 6.0 });
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_world_never_repeats() {
    for noise in ["perlin", "value", "simplex", "worley"] {
        let world = layer(&format!(r#""noise": "{noise}", "scale": 1, "octaves": 1"#));
        let centred = |x: f64, z: f64| {
            let heights = heights(&world, &Grid::square(x, z, 32, 1.37));
            let mean = heights.iter().sum::<f32>() / heights.len() as f32;
            heights.iter().map(|height| height - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let here = centred(0.0, 0.0);
        for shift in (2..30).map(|power| f64::from(1 << power)).chain([3.0, 289.0, 1e3, 1e6]) {
            for (x, z) in [(shift, 0.0), (0.0, shift), (shift, shift), (shift, -shift)] {
                let correlation = dot(&here, &centred(x, z)) / dot(&here, &here);
                // Worley's points stay near their lattice, which whole cells' shifts bring into line.
                assert!(
                    correlation.abs() < if noise == "worley" { 0.4 } else { 0.2 },
                    "{noise} correlates by {correlation} at {x}, {z}"
                );
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn each_seed_gives_another_world() {
    let seeds = ["0", "1", "2", "4294967294", "4294967295", r#""a""#, r#""b""#, r#""""#];
    let mut heights =
        seeds.map(|seed| world(&format!(r#"{{ "seed": {seed}, "layers": [{{}}] }}"#)).height_at(0.0, 0.0));
    heights.sort_by(f32::total_cmp);
    assert!(heights.windows(2).all(|pair| pair[0] < pair[1]), "{heights:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn scattered_heights_depend_neither_on_their_order_nor_on_other_worlds() {
    let worlds = [1, 2, 3].map(|seed| World::new(Settings::from_preset("canyon", seed).unwrap()).unwrap());
    let points: Vec<_> =
        (0..700).map(|at| [f64::from(at) * 7919.3 % 2e4 - 1e4, f64::from(at) * -409.7 % 2e4]).collect();
    let together = worlds.each_ref().map(|world| {
        let mut heights = vec![f32::NAN; points.len()];
        world.heights_at(&points, &mut heights);
        heights
    });
    for (at, &[x, z]) in points.iter().enumerate() {
        assert_eq!(worlds.each_ref().map(|world| world.height_at(x, z)), together.each_ref().map(|all| all[at]));
    }
    assert!(together[0] != together[1] && together[0] != together[2]);
}
