use endless_terrain::stream::{CELLS, Cache, Chunk, ChunkKey, Draw, LodView, ROOT_LEVEL, Relief, Selection};
use endless_terrain::terrain::{Grid, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{view_of, world};

const HILLS: &str = r#"{"seed": 3, "layers": [{"scale": 4000, "octaves": 5, "amplitude": 900}]}"#;

fn add(cache: &mut Cache<()>, world: &World, key: ChunkKey) {
    let ([x, z], side) = (key.origin(), CELLS + 1);
    let mut heights = vec![0.0; side * side];
    world.heights(&Grid::square(x, z, side, key.spacing()), key.spacing() / 2.0, &mut heights);
    let relief = Relief::new(|column, row| heights[row * side + column]);
    cache.insert(
        key,
        Some(Chunk { key, relief, prop_ends: [0; 4], contents: Default::default(), bytes: 1, texture: () }),
    );
}

/// Delivers the wanted chunks that `arrives` lets through, until no more come.
fn load(cache: &mut Cache<()>, world: &World, view: &LodView, arrives: impl Fn(ChunkKey) -> bool) {
    loop {
        let wants = Selection::new(cache, view).wants;
        let Some(level) = wants.iter().filter(|want| arrives(want.key)).map(|want| want.key.level).max() else {
            return;
        };
        wants
            .iter()
            .filter(|want| want.key.level == level && arrives(want.key))
            .for_each(|want| add(cache, world, want.key));
    }
}

fn draws_at(selection: &Selection<()>, x: f64, z: f64) -> Vec<&Draw<()>> {
    let holds = |draw: &&Draw<()>| {
        let ([west, north], half) = (draw.chunk.key.origin(), draw.chunk.key.size() / 2.0);
        let quadrant = u8::from(x >= west + half) + u8::from(z >= north + half) * 2;
        ChunkKey::containing(draw.chunk.key.level, x, z) == draw.chunk.key && draw.quadrants >> quadrant & 1 == 1
    };
    selection.draws.iter().filter(holds).collect()
}

/// Points of the ground that are in the picture, from underfoot to the horizon.
fn ground_in_view(world: &World, view: &LodView) -> Vec<[f64; 2]> {
    let spiral = (0..4000).map(|step| {
        let (radius, angle) = (view.view_distance() * 0.9975_f64.powi(step + 1), f64::from(step) * 2.4);
        [view.frustum.position[0] + radius * angle.cos(), view.frustum.position[2] + radius * angle.sin()]
    });
    let in_view = |&[x, z]: &[f64; 2]| {
        view.frustum
            .project([x, world.height_at(x, z).into(), z].into())
            .is_some_and(|at| at[0].abs() <= 1.0 && at[1].abs() <= 1.0)
    };
    spiral.filter(in_view).collect()
}

fn any_view() -> impl Strategy<Value = ([f64; 2], f64, f64, f64, f64)> {
    let coordinate = || prop_oneof![-1e5..1e5, -1e9..1e9];
    ([coordinate(), coordinate()], prop_oneof![2.0..50.0, 50.0..5000.0], 0.0..360.0, -90.0..0.0, 2.0..4.4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_coarse_chunks_alone_make_a_view_recognisable((at, height, heading, pitch, range) in any_view()) {
        let world = world(HILLS);
        let (view, mut cache) = (view_of(&world, at, height, heading, pitch, range), Cache::default());
        prop_assert!(!Selection::new(&cache, &view).is_recognisable());
        while let Some(want) = Selection::new(&cache, &view).coarse.first() {
            add(&mut cache, &world, want.key);
        }
        let selection = Selection::new(&cache, &view);
        prop_assert!(selection.is_recognisable() && selection.is_covered() && !selection.is_complete());
        for [x, z] in ground_in_view(&world, &view) {
            prop_assert_eq!(draws_at(&selection, x, z).len(), 1, "at {} {}", x, z);
        }
    }

    #[test]
    fn ground_is_drawn_exactly_once_whatever_has_arrived((at, height, heading, pitch, range) in any_view(), luck in 2..9) {
        let world = world(HILLS);
        let view = view_of(&world, at, height, heading, pitch, range);
        let mut cache = Cache::default();
        prop_assert!(!Selection::new(&cache, &view).is_covered());
        let is_lost = |key: ChunkKey| (key.x.wrapping_mul(7) ^ key.z.wrapping_mul(13) ^ i32::from(key.level)) % luck == 0;
        load(&mut cache, &world, &view, |key| key.level == ROOT_LEVEL || !is_lost(key));

        let selection = Selection::new(&cache, &view);
        prop_assert!(selection.is_covered());
        for [x, z] in ground_in_view(&world, &view) {
            prop_assert_eq!(draws_at(&selection, x, z).len(), 1, "at {} {}", x, z);
        }
        for draw in selection.draws.iter().filter(|draw| draw.chunk.key.level < ROOT_LEVEL) {
            prop_assert_eq!(draw.parent.key, draw.chunk.key.parent());
        }
    }

    /// This is what keeps levels from cracking or popping: wherever one gives way, it has its parent's shape.
    #[test]
    fn levels_meet_fully_morphed((at, height, heading, pitch, range) in any_view()) {
        let world = world(HILLS);
        let view = view_of(&world, at, height, heading, pitch, range);
        let mut cache = Cache::default();
        load(&mut cache, &world, &view, |_| true);
        let selection = Selection::new(&cache, &view);
        prop_assert!(selection.is_complete());

        for fine in selection.draws.iter().filter(|draw| draw.chunk.key.level < ROOT_LEVEL) {
            let ([west, north], size) = (fine.chunk.key.origin(), fine.chunk.key.size());
            for [east, south] in [[0.3, -1e-4], [1.0001, 0.3], [0.7, 1.0001], [-1e-4, 0.7]] {
                let (x, z) = (west + east * size, north + south * size);
                let distance = (x - at[0]).hypot(z - at[1]).hypot(view.clearance);
                for coarse in draws_at(&selection, x, z).iter().filter(|draw| draw.chunk.key.level > fine.chunk.key.level) {
                    prop_assert_eq!(coarse.chunk.key.level, fine.chunk.key.level + 1);
                    prop_assert!(distance >= range * size * 0.999);
                    prop_assert!(distance <= range * size * 2.0 * view.morph_start());
                }
            }
        }
    }
}

#[test]
fn spans_from_a_metre_underfoot_to_past_thirty_kilometres() {
    let world = world(HILLS);
    let view = view_of(&world, [10.0, 10.0], 1.8, 0.0, -10.0, 2.0);
    let mut cache = Cache::default();
    load(&mut cache, &world, &view, |_| true);
    let selection = Selection::new(&cache, &view);
    assert_eq!(draws_at(&selection, 10.0, 5.0)[0].chunk.key.spacing(), 1.0);
    assert_eq!(draws_at(&selection, 10.0, -40_000.0).len(), 1);
    assert!(draws_at(&selection, 10.0, 5000.0).is_empty(), "what is behind the camera is culled");
}

#[test]
fn parents_and_near_chunks_are_wanted_first() {
    let world = world(HILLS);
    let view = view_of(&world, [500.0, -900.0], 100.0, 40.0, -10.0, 3.0);
    let wants = Selection::<()>::new(&Cache::default(), &view).wants;
    let distance = |key: ChunkKey| key.distance(500.0, -900.0);
    assert!(wants.len() > 100);
    for a in &wants {
        for b in &wants {
            if a.key == b.key.parent() || a.key.level == b.key.level && distance(a.key) + 1.0 < distance(b.key) {
                assert!(a.urgency < b.urgency, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn eviction_meets_the_budget_and_spares_the_view() {
    let world = world(HILLS);
    let mut cache = Cache::default();
    for leg in 0..12 {
        let view = view_of(&world, [f64::from(leg) * 9000.0, 0.0], 50.0, 90.0, -10.0, 2.0);
        load(&mut cache, &world, &view, |_| true);
        let budget = if leg < 11 { 250 } else { 0 };
        let needed = Selection::new(&cache, &view).needed;
        cache.evict(&needed, budget);
        assert!(cache.bytes() <= budget.max(needed.len()));
        assert!(Selection::new(&cache, &view).wants.is_empty());
    }
}

#[test]
fn the_parent_stands_in_for_a_chunk_that_failed() {
    let world = world(HILLS);
    let view = view_of(&world, [10.0, 10.0], 20.0, 0.0, -30.0, 3.0);
    let (mut cache, failed) = (Cache::default(), ChunkKey::containing(2, 10.0, -20.0));
    cache.insert(failed, None);
    load(&mut cache, &world, &view, |_| true);
    let selection = Selection::new(&cache, &view);
    assert!(selection.is_complete() && selection.wants.is_empty());
    assert_eq!(draws_at(&selection, 10.0, -20.0)[0].chunk.key, failed.parent());
    assert!(ground_in_view(&world, &view).iter().all(|&[x, z]| draws_at(&selection, x, z).len() == 1));
}

#[test]
fn a_chunk_is_drawn_when_only_the_crown_of_a_tall_prop_is_in_view() {
    let world = world(
        r#"{"layers": [{"amplitude": 0}], "seaLevel": -50, "materials": [{"name": "wood"}],
            "props": [{"material": "wood", "kind": "broadleaf", "size": [100, 100]}]}"#,
    );
    // Over the ground's horizon, and to either side of the picture.
    for (height, heading, pitch) in [(80.0, 0.0, 25.0), (60.0, 33.0, 10.0), (2.0, 170.0, 50.0)] {
        let (view, mut cache) = (view_of(&world, [10.0, 10.0], height, heading, pitch, 4.0), Cache::default());
        load(&mut cache, &world, &view, |_| true);
        let selection = Selection::new(&cache, &view);
        let mut seen = 0;
        for prop in world.props(-300.0, -300.0, 600.0) {
            let crown =
                [[0.0, 100.0, 0.0], [42.0, 60.0, 0.0], [-42.0, 60.0, 0.0], [0.0, 60.0, 42.0], [0.0, 60.0, -42.0]];
            let shows = |[x, y, z]: [f64; 3]| view.frustum.project([prop.x + x, y, prop.z + z].into());
            if crown.into_iter().filter_map(shows).any(|place| place.abs().max_element() <= 1.0) {
                assert_eq!(draws_at(&selection, prop.x, prop.z).len(), 1, "{prop:?}");
                seen += 1;
            }
        }
        assert!(seen > 10);
    }
}

#[test]
fn a_rolled_and_shifted_frustum_sees_what_its_rays_hit() {
    use glam::{DMat3, DVec2, DVec3};
    let level = endless_terrain::stream::Frustum::new(DVec3::new(5.0, 90.0, -3.0), 40.0, -20.0, 30.0, 2.0);
    let frustum = endless_terrain::stream::Frustum {
        axes: level.axes * DMat3::from_rotation_z(0.7),
        shift: DVec2::new(0.9, -0.4),
        ..level
    };
    for place in (-6..=6).flat_map(|x| (-6..=6).map(move |y| DVec2::new(x.into(), y.into()) * 0.23)) {
        let point = frustum.position + frustum.ray(place) * 700.0;
        assert!(frustum.project(point).unwrap().distance(place) < 1e-9);
        assert_eq!(frustum.sees(point, point), place.abs().max_element() < 1.0);
        let mirrored = frustum.reflected(10.0).project(point.with_y(20.0 - point.y)).unwrap();
        assert!(mirrored.distance(place.with_y(-place.y)) < 1e-9);
    }
}
