//! The sky, the flora and the textures, with no GL.
#![cfg(all(feature = "runtime", feature = "terrain", not(target_arch = "wasm32")))]

use endless_terrain::assets::flora::*;
use endless_terrain::assets::{self, CloudNoise, Daylight, GroundDetails};
use endless_terrain::runtime::{Dispatcher, Job, ManualClock, Pool};
use endless_terrain::terrain::{Form, Settings};

fn run<J: Job>(job: J) -> J::Output {
    let pool = Pool::builder().jobs(assets::register).workers(0).build(&Dispatcher::manual(ManualClock::new()));
    let mut handle = pool.run(job);
    loop {
        pool.dispatcher().drain();
        if let Some(outcome) = handle.try_take() {
            return outcome.unwrap();
        }
    }
}

fn grow(seed: u32, style: &str) -> Grown {
    let props = ["conifer", "broadleaf", "palm", "shrub", "rock"]
        .map(|kind| format!(r#"{{"kind": "{kind}", "material": "turf"}}"#));
    let json = format!(r#"{{"preset": "alpine", "seed": {seed}, "style": "{style}", "props": [{}]}}"#, props.join(","));
    run(Flora::of(&Settings::from_json(&json).unwrap()))
}

#[test]
fn the_sky_is_blue_by_day_and_red_towards_a_low_sun_and_dims_smoothly_into_night() {
    let (noon, sunset) = (Daylight::new(0.8, 1.0), Daylight::new(0.01, 1.0));
    let zenith = noon.table.last().unwrap();
    assert!(zenith.z > zenith.y * 1.5 && zenith.y > zenith.x * 1.5, "{zenith}");
    assert!(sunset.sunlight.x > sunset.sunlight.z * 4.0 && sunset.glow.x > sunset.glow.z * 2.0);
    assert!(Daylight::new(0.3, 6.0).sunlight.y < Daylight::new(0.3, 0.0).sunlight.y);

    for haze in [0.0, 1.0, 10.0] {
        let hours: Vec<_> = (-82..=82).map(|step| Daylight::new(step as f32 / 100.0, haze)).collect();
        assert!(hours.iter().flat_map(|hour| &hour.table).all(|color| color.is_finite() && color.min_element() >= 0.0));
        for pair in hours.windows(2) {
            let ratio = pair[1].skylight.y / pair[0].skylight.y;
            assert!((0.7..1.5).contains(&ratio), "the sky's light jumps {ratio} times");
        }
        assert!(hours[0].night == 1.0 && hours[0].skylight.y < noon.skylight.y / 4.0 && hours[0].sunlight.z > 0.05);
    }
}

#[test]
fn every_model_keeps_to_its_form_and_fills_its_impostors() {
    for (seed, style) in [(1, "natural"), (90_210, "natural"), (3, "low-poly")] {
        let Grown { atlas, models } = grow(seed, style);
        let atlas = atlas.to_vec::<[u8; 4]>();
        for (index, (model, form)) in models.iter().zip(Form::ALL).enumerate() {
            let (vertices, indices) = (model.vertices.to_vec::<Vertex>(), model.indices.to_vec::<u16>());
            assert!(
                vertices.len() < 0xffff && indices.len() as u32 == model.ends[RANKS - 1] * 3 && indices.len() < 24_000
            );
            let points = vertices.iter().map(|vertex| [0, 1, 2].map(|axis| vertex.anchor[axis] + vertex.offset[axis]));
            let [width, top, foot] = points.fold([0.0_f32; 3], |[width, top, foot], [x, y, z]| {
                assert!((x + y + z).is_finite());
                [width.max(x.hypot(z)), top.max(y), foot.min(y)]
            });
            // What is culled, shaded and flown round goes by the form.
            assert!((0.6..1.3).contains(&(width / form.crown_radius)), "model {index} is {width} wide");
            assert!((0.7..1.2).contains(&top) && foot < -0.03, "model {index} runs from {foot} to {top}");
            for view in 0..ELEVATIONS {
                let rows = atlas.chunks(ATLAS_WIDTH).skip(view * IMPOSTOR_HEIGHT).take(IMPOSTOR_HEIGHT);
                let covered =
                    rows.flat_map(|row| &row[index * IMPOSTOR_WIDTH..][..IMPOSTOR_WIDTH]).filter(|texel| texel[3] > 0);
                let share = covered.count() as f32 / (IMPOSTOR_WIDTH * IMPOSTOR_HEIGHT) as f32;
                assert!((0.06..0.85).contains(&share), "model {index} covers {share} of view {view}");
            }
        }
    }
}

#[test]
fn the_seed_decides_the_flora_and_only_a_worlds_own_kinds_are_grown() {
    let shapes = |grown: Grown| grown.models.iter().map(|model| model.vertices.to_vec::<u8>()).collect::<Vec<_>>();
    let [first, again, other] = [5, 5, 6].map(|seed| shapes(grow(seed, "natural")));
    assert!(first == again && first.iter().zip(&other).all(|(first, other)| first != other));
    assert!(first.windows(2).all(|variants| variants[0] != variants[1]));
    let of_dunes = shapes(run(Flora::of(&Settings::from_preset("dunes", 1).unwrap())));
    assert_eq!(of_dunes.iter().filter(|vertices| !vertices.is_empty()).count(), 2 * Form::VARIANTS);
}

/// Asserts that opposite edges of a square differ no more than lines in its middle do.
fn assert_tiles(name: &str, side: usize, value: impl Fn(usize, usize) -> u8) {
    let step = |a: usize, b: usize| -> u32 {
        (0..side)
            .map(|at| u32::from(value(a, at).abs_diff(value(b, at))) + u32::from(value(at, a).abs_diff(value(at, b))))
            .sum()
    };
    let within = (0..side - 1).map(|line| step(line, line + 1)).max().unwrap();
    assert!(within > 0 && step(side - 1, 0) <= within * 11 / 10, "{name} has a seam");
}

#[test]
fn the_ground_and_the_clouds_tile_without_seams() {
    let (pixels, side) = (run(GroundDetails).to_vec::<[u8; 4]>(), GroundDetails::SIDE);
    for (layer, detail) in pixels.chunks(side * side).zip(GroundDetails::LAYERS) {
        assert_tiles(detail.name(), side, |x, y| layer[y * side + x][3]);
    }
    let (voxels, side) = (run(CloudNoise).to_vec::<u8>(), CloudNoise::SIDE);
    assert_tiles("a level slice", side, |x, y| voxels[y * side + x]);
    assert_tiles("an upright slice", side, |x, z| voxels[z * side * side + x]);
}
