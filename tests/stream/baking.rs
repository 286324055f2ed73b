use endless_terrain::assets::light_direction;
use endless_terrain::stream::layout::{self, LIGHT, TEXELS, VERTICES};
use endless_terrain::stream::{Bake, ChunkKey};
use endless_terrain::terrain::World;

use crate::world;

fn bake(world: &World, key: ChunkKey) -> Vec<[u8; 4]> {
    let bake = Bake::new(world, key, true);
    let mut texels = vec![[0; 4]; bake.texel_count()];
    bake.write(&mut texels);
    texels
}

/// A vertex's height, as a shader reads it.
fn heights(world: &World, key: ChunkKey) -> impl Fn(usize, usize) -> f64 {
    let (texels, [lowest, range]) = (bake(world, key), Bake::new(world, key, true).relief().span().map(f64::from));
    move |column, row| {
        let steps = u32::from_be_bytes(texels[layout::height_texel(column, row)]) >> 8;
        lowest + range * f64::from(steps) / layout::HEIGHT_STEPS as f64
    }
}

#[test]
fn neighbours_agree_on_height_colour_and_light_along_their_edge() {
    let world = world(r#"{"seed": 11, "light": {"time": 17}}"#);
    let [x, _, z] = world.scenic_view().position;
    for (level, x, z) in [(0, x, z), (2, x, z), (3, -1.0, -1.0), (5, x, z), (9, x, z), (0, 1e9 - 200.0, -1e9)] {
        let key = ChunkKey::containing(level, x, z);
        let own = bake(&world, key);
        let (east, south) =
            (bake(&world, ChunkKey { x: key.x + 1, ..key }), bake(&world, ChunkKey { z: key.z + 1, ..key }));
        let [here, eastern, southern] =
            [(0, 0), (1, 0), (0, 1)].map(|(x, z)| heights(&world, ChunkKey { x: key.x + x, z: key.z + z, ..key }));
        // Each chunk rounds to steps of its own.
        let step = key.size() / 1e7;
        for along in 0..VERTICES {
            assert!((here(VERTICES - 1, along) - eastern(0, along)).abs() < step * 2.0);
            assert!((here(along, VERTICES - 1) - southern(along, 0)).abs() < step * 2.0);
        }
        for (picture, along) in
            [0, LIGHT].into_iter().flat_map(|picture| (0..TEXELS).map(move |along| (picture, along)))
        {
            let pairs = [
                (own[picture + along * TEXELS + TEXELS - 1], east[picture + along * TEXELS]),
                (own[picture + (TEXELS - 1) * TEXELS + along], south[picture + along]),
            ];
            // A prop's shadow is measured from each chunk's own corner, which may round one step apart.
            for (a, b) in pairs {
                assert!(a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1), "{key:?} at {along}: {a:?} and {b:?}");
            }
        }
    }
}

#[test]
fn the_finest_level_holds_the_worlds_own_heights_however_wide_the_worlds_range() {
    let towering = r#"{"layers": [{"scale": 50, "amplitude": 3}], "falloff": {"radius": 100000, "floor": -100000}}"#;
    for world in [r#"{"seed": 5}"#, towering].map(world) {
        let key = ChunkKey::containing(0, 1234.0, -5678.0);
        let (height, [x, z]) = (heights(&world, key), key.origin());
        for (column, row) in [(0, 0), (17, 40), (64, 64)] {
            assert!((height(column, row) - f64::from(world.height_at(x + column as f64, z + row as f64))).abs() < 2e-5);
        }
    }
}

#[test]
fn shadows_fall_where_a_ray_to_the_sun_meets_the_ground() {
    let world = world(
        r#"{"layers": [{"scale": 3000, "octaves": 4, "amplitude": 1500}], "water": {"enabled": false}, "light": {"time": 17}}"#,
    );
    let sun = light_direction(&world.settings().light).map(f64::from);
    let (mut agreed, mut cast_from_outside, mut total) = (0, 0, 0);
    for index in 0..25 {
        let key = ChunkKey { level: 4, x: index % 5, z: index / 5 };
        let (texels, [west, north]) = (bake(&world, key), key.origin());
        for texel in (0..LIGHT).step_by(397) {
            let (x, z) = (west + (texel % TEXELS) as f64 * 8.0, north + (texel / TEXELS) as f64 * 8.0);
            let hit = world.raycast([x, f64::from(world.height_at(x, z)) + 2.0, z], sun, 12_000.0);
            let is_dark = texels[LIGHT + texel][2] < 128;
            total += 1;
            agreed += i32::from(is_dark == hit.is_some());
            cast_from_outside += i32::from(is_dark && hit.is_some_and(|[x, _, z]| key.distance(x, z) > 0.0));
        }
    }
    assert!(agreed * 10 > total * 9, "{agreed} of {total}");
    assert!(cast_from_outside * 20 > total, "{cast_from_outside} of {total}");
}

#[test]
fn each_material_has_the_growth_of_its_detail_and_none_is_under_water() {
    let growth = |material: &str, sea: f32| {
        let world =
            world(&format!(r#"{{"layers": [{{"amplitude": 0}}], "seaLevel": {sea}, "materials": [{material}]}}"#));
        let bake = Bake::new(&world, ChunkKey { level: 0, x: 0, z: 0 }, true);
        bake.write(&mut vec![[0; 4]; bake.texel_count()]).growth[9].map(|density| density > 100)
    };
    assert_eq!(growth(r##"{"color": "#495a34", "flowers": 1}"##, -9.0), [true, true, false, false]);
    assert_eq!(growth(r##"{"color": "#495a34", "plants": 0}"##, -9.0), [false; 4]);
    assert_eq!(growth(r##"{"color": "#1d2b1f"}"##, -9.0), [false, false, true, false]);
    assert_eq!(growth(r##"{"color": "#495a34", "detail": "gravel"}"##, -9.0), [false, false, false, true]);
    assert_eq!(growth(r##"{"color": "#495a34"}"##, 1.0), [false; 4]);
}

#[test]
fn a_border_at_one_height_is_drawn_over_more_than_a_texel_and_stays_sharp_in_queries() {
    let world = world(r#"{"preset": "classic", "seed": 3}"#);
    let grid = endless_terrain::terrain::Grid::square(0.0, 0.0, 129, 4.0);
    let colours = |albedo: Vec<[f32; 3]>| {
        albedo.iter().map(|colour| colour.map(f32::to_bits)).collect::<std::collections::HashSet<_>>().len()
    };
    assert!(colours(world.patch(&grid, 4.0).albedo) < 40 && colours(world.drawn_patch(&grid, 4.0, &[]).0.albedo) > 400);
}
