//! Normals, materials, biomes, props and the first view.

use endless_terrain::terrain::{Color, Grid, Prop, Settings, Value, World};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{heights, largest, largest_difference, presets, world};

#[wasm_bindgen_test(unsupported = test)]
fn neighbouring_patches_agree_on_their_shared_edge() {
    for (name, world) in presets(8) {
        let patch = |x: f64| world.patch(&Grid { x, z: 2048.0, cols: 141, rows: 3, spacing: 16.0 }, 16.0);
        let (west, east) = (patch(-2240.0), patch(0.0));
        for (left, right) in (0..3).map(|row| (row * 141 + 140, row * 141)) {
            assert_eq!(west.heights[left], east.heights[right], "{name}");
            assert_eq!((west.slopes[left], west.albedo[left]), (east.slopes[right], east.albedo[right]), "{name}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_patch_has_the_heights_and_normals_of_its_points() {
    let (world, grid) = (world("{}"), Grid::square(700.0, 900.0, 9, 1.0));
    let patch = world.patch(&grid, 0.0);
    assert_eq!(patch.heights, heights(&world, &grid));
    assert_eq!(patch.normal(2 * 9 + 5), world.normal_at(705.0, 902.0));

    let ramp: Vec<f32> = (0..81).map(|at| (at % 9) as f32 * 2.0).collect();
    let given = world.patch_from(&grid, 0, 0, 0.0, Some(&ramp));
    assert_eq!((given.heights, given.slopes[40]), (ramp, [2.0, 0.0]));
}

#[wasm_bindgen_test(unsupported = test)]
fn weights_sum_to_one_and_mix_the_albedo() {
    let json = r##"{ "layers": [{}], "materials": [{ "color": "#f00" }, { "color": "#0f0", "height": [0, 100000], "heightBlend": 30, "fray": 1 },
        { "color": "#00f", "slope": [25, 90], "opacity": 0.7, "coverage": 0.6 }] }"##;
    let (world, grid) = (world(json), Grid::square(0.0, 0.0, 30, 9.0));
    let weights = world.material_weights(&grid, 0, 0, 0.0);
    assert!(weights.chunks(3).all(|shares| (shares.iter().sum::<f32>() - 1.0).abs() < 1e-5));
    assert!(largest_difference(&weights, world.patch(&grid, 0.0).albedo.as_flattened()) < 1e-5);
}

#[wasm_bindgen_test(unsupported = test)]
fn every_material_of_every_preset_shows_somewhere() {
    for (name, world) in presets(9) {
        let materials = &world.settings().materials;
        let mut most = vec![0.0; materials.len()];
        for row in -8..8 {
            let line = Grid { x: -4e4, z: f64::from(row) * 6e3, cols: 8000, rows: 1, spacing: 10.0 };
            for (index, weight) in world.material_weights(&line, 0, 0, 10.0).into_iter().enumerate() {
                most[index % materials.len()] = weight.max(most[index % materials.len()]);
            }
        }
        materials.iter().zip(most).for_each(|(material, most)| assert!(most > 0.3, "{} of {name}", material.name));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn temperature_and_moisture_choose_biomes() {
    let json = r#"{ "layers": [], "materials": [{}, { "biome": "Cold" }, { "biome": "wet" }],
        "biomes": [{ "name": "cold", "temperature": [-100, 5] }, { "name": "wet", "moisture": [0.8, 1] }],
        "climate": { "temperatureVariation": 0, "moistureVariation": 0 } }"#;
    for (changes, expected) in [
        ("{}", 0),
        (r#"{ "climate.temperature": 2 }"#, 1),
        (r#"{ "seaLevel": -2000 }"#, 1),
        (r#"{ "climate.moisture": 0.9 }"#, 2),
    ] {
        let settings = Settings::from_json(json).unwrap().updated(&Value::from_json(changes).unwrap()).unwrap();
        assert_eq!(World::new(settings).unwrap().material_at(10.0, 20.0), expected, "{changes}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn classic_has_eight_flat_regions_and_level_water() {
    let world = world(r#"{ "preset": "classic" }"#);
    let patch = world.patch(&Grid::square(0.0, 0.0, 100, 60.0), 0.0);
    let colors: Vec<_> = world.settings().materials.iter().map(|material| material.color.linear()).collect();
    let mut seen = [false; 8];
    for (&height, albedo) in patch.heights.iter().zip(&patch.albedo) {
        let region = colors.iter().position(|&color| color == world.region_color(height)).unwrap();
        seen[region] = true;
        assert!(largest_difference(albedo, &colors[region]) < 1e-5 || (height - height.round()).abs() < 1e-3);
        assert!(region > 1 || height > -3.0, "water at {height}");
    }
    assert_eq!(seen, [true; 8]);
    assert_eq!(Color([255, 0, 188]).linear().map(|channel| (channel * 100.0).round()), [100.0, 0.0, 50.0]);
}

fn sorted(mut props: Vec<Prop>) -> Vec<Prop> {
    props.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
    props
}

#[wasm_bindgen_test(unsupported = test)]
fn props_stand_on_their_material_however_the_area_is_cut() {
    let json = r#"{ "layers": [{ "octaves": 2 }], "materials": [{}, { "name": "wood", "height": [-100000, 20] }],
        "props": [{ "material": "wood", "density": 0.5, "size": [5, 9] }] }"#;
    let (world, x, z) = (world(json), 1e9 - 2000.5, -77.0);
    let whole = sorted(world.props(x, z, 1100.0));
    let quarters =
        (0..4).flat_map(|at| world.props(x + f64::from(at % 2) * 550.0, z + f64::from(at / 2) * 550.0, 550.0));
    assert_eq!(whole, sorted(quarters.collect()));
    assert!(whole.len() > 1000);
    for prop in whole.iter().step_by(7) {
        assert_eq!(prop.y, world.height_at(prop.x, prop.z));
        assert!(prop.y > 0.0 && prop.y < 26.0 && (5.0..=9.0).contains(&prop.scale), "{prop:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_seed_opens_above_ground_and_facing_relief_with_the_sun_aside() {
    for (name, world) in (20..24).flat_map(presets) {
        let view = world.scenic_view();
        let ([x, y, z], (east, north)) = (view.position, view.heading.to_radians().sin_cos());
        let surface = |x: f64, z: f64| world.height_at(x, z).max(world.sea_level().unwrap_or(f32::MIN));
        let lift = y - f64::from(surface(x, z));
        assert!(lift >= 2.0, "{name} opens {lift} m above the ground");

        let ahead: Vec<f32> = (1..60)
            .map(|step| f64::from(step) * lift / 2.0)
            .map(|far| surface(x + east * far, z - north * far))
            .collect();
        assert!(f64::from(ahead[0]) < y, "{name} opens on a wall");
        let relief = largest(ahead.iter().copied()) + largest(ahead.iter().map(|height| -height));
        assert!(f64::from(relief) > 0.4 * lift, "{name} faces {relief} m of relief from {lift} m");

        let sun = world.settings().light.sun_direction().map(f64::from);
        assert!(sun[1] > 0.15 && (sun[0] * east - sun[2] * north) / sun[0].hypot(sun[2]) < 0.5, "{name} faces the sun");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn light_and_the_look_of_water_leave_the_ground_alone() {
    let before = world("{}");
    assert!(before.same_ground(&world(r#"{ "light": { "time": 7 }, "water": { "waves": 1 } }"#)));
    for other in [r#"{ "seed": 2 }"#, r#"{ "seaLevel": 1 }"#, r#"{ "water": { "enabled": false } }"#] {
        assert!(!before.same_ground(&world(other)), "{other}");
    }
    let sun = |light: &str| world(&format!(r#"{{ "light": {{ {light} }} }}"#)).settings().light.sun_direction();
    assert!(largest_difference(&sun(r#""time": 6"#), &[1.0, 0.0, 0.0]) < 1e-6);
    assert!(largest_difference(&sun(r#""time": 6, "azimuth": 90"#), &[0.0, 0.0, 1.0]) < 1e-6);
    assert!(sun(r#""time": 12"#)[2] > 0.0 && sun(r#""time": 0"#)[1] < 0.0);
}
