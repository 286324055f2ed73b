use endless_terrain::terrain::{PRESETS, Settings, World};

use crate::preset;

const REACH: f64 = 4000.0;

/// How far under the ground the ray is at each metre of its way.
fn depths(world: &World, origin: [f64; 3], direction: [f64; 3], length: f64) -> Vec<f64> {
    let at = |metre: usize, axis: usize| origin[axis] + direction[axis] * metre as f64;
    let points: Vec<_> = (0..length as usize).map(|metre| [at(metre, 0), at(metre, 2)]).collect();
    let mut heights = vec![0.0; points.len()];
    world.heights_at(&points, &mut heights);
    heights.iter().enumerate().map(|(metre, &height)| f64::from(height) - at(metre, 1)).collect()
}

#[test]
fn hit_is_on_the_ground_and_nothing_lies_before_it() {
    for name in PRESETS {
        let (world, mut hits) = (preset(name), 0);
        for ray in 0..60 {
            let (heading, pitch) = (f64::from(ray) * 2.4, -0.01 - f64::from(ray % 12).powi(2) * 0.008);
            let (x, z) = (f64::from(ray) * 731.0, 9e8 - f64::from(ray) * 377.0);
            let origin = [x, f64::from(world.height_at(x, z)) + [2.0, 40.0, 600.0][ray as usize % 3], z];
            let direction = [heading.sin() * pitch.cos(), pitch.sin(), heading.cos() * pitch.cos()];

            let length = world.raycast(origin, direction, REACH).map_or(REACH, |[x, y, z]| {
                hits += 1;
                assert!((y - f64::from(world.height_at(x, z))).abs() < 0.05, "{name}, ray {ray}");
                (y - origin[1]) / direction[1]
            });
            let deepest = depths(&world, origin, direction, length).into_iter().fold(0.0, f64::max);
            assert!(deepest < 0.5, "{name}, ray {ray} passed {deepest} m under the ground");
        }
        assert!(hits > 30, "{name} was hit {hits} times");
    }
}

#[test]
fn vertical_rays_give_the_height_from_either_side() {
    let world = preset("alpine");
    let ground = f64::from(world.height_at(3.0, 4.0));
    for (y, towards) in [(1e6, -2.0), (ground - 10.0, 1.0)] {
        let [x, y, z] = world.raycast([3.0, y, 4.0], [0.0, towards, 0.0], f64::INFINITY).unwrap();
        assert!((x, z) == (3.0, 4.0) && (y - ground).abs() < 1e-6);
    }
    assert_eq!(world.raycast([3.0, ground + 10.0, 4.0], [0.0, -1.0, 0.0], 9.0), None);
    assert_eq!(world.raycast([3.0, ground + 10.0, 4.0], [0.0, 1.0, 0.0], f64::INFINITY), None);
}

#[test]
fn rays_that_never_land_end() {
    let world = preset("alpine");
    let flat = World::new(Settings::from_json(r#"{ "layers": [] }"#).unwrap()).unwrap();
    assert_eq!(flat.raycast([0.0, 0.001, 0.0], [1.0, 0.0, 0.0], f64::INFINITY), None);
    assert_eq!(world.raycast([0.0, f64::from(world.height_range().1), 0.0], [1.0, 0.0, 1.0], f64::INFINITY), None);
    assert_eq!(world.raycast([0.0; 3], [0.0; 3], 1.0), None);
    assert_eq!(world.raycast([f64::NAN; 3], [1.0; 3], 1.0), None);
}
