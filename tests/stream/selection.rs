use endless_terrain::stream::{CELLS, Cache, ChunkKey, Draw, Lens, ROOT_LEVEL, Relief, Selection};
use endless_terrain::terrain::{Grid, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{lens, world};

const HILLS: &str = r#"{"seed": 3, "layers": [{"scale": 4000, "octaves": 5, "amplitude": 900}]}"#;

fn add(cache: &mut Cache<ChunkKey>, world: &World, key: ChunkKey) {
    let ([x, z], side) = (key.origin(), CELLS + 1);
    let mut heights = vec![0.0; side * side];
    world.heights(&Grid::square(x, z, side, key.spacing()), key.spacing() / 2.0, &mut heights);
    cache.insert(key, Relief::new(&|column, row| heights[row * side + column]), key, 1).fade = 0.0;
}

/// Delivers the wanted chunks that `arrives` lets through, until no more come.
fn load(cache: &mut Cache<ChunkKey>, world: &World, lens: &Lens, arrives: impl Fn(ChunkKey) -> bool) {
    loop {
        let wants = Selection::new(cache, lens).wants;
        let Some(level) = wants.iter().filter(|want| arrives(want.key)).map(|want| want.key.level).max() else {
            return;
        };
        wants
            .iter()
            .filter(|want| want.key.level == level && arrives(want.key))
            .for_each(|want| add(cache, world, want.key));
    }
}

fn draws_at(selection: &Selection<ChunkKey>, x: f64, z: f64) -> Vec<&Draw<ChunkKey>> {
    let holds = |draw: &&Draw<ChunkKey>| {
        let ([west, north], half) = (draw.key.origin(), draw.key.size() / 2.0);
        let quadrant = u8::from(x >= west + half) + u8::from(z >= north + half) * 2;
        ChunkKey::containing(draw.key.level, x, z) == draw.key && draw.quadrants >> quadrant & 1 == 1
    };
    selection.draws.iter().filter(holds).collect()
}

/// Points of the ground that are in the picture, from underfoot to the horizon.
fn ground_in_view(world: &World, lens: &Lens) -> Vec<[f64; 2]> {
    let spiral = (0..4000).map(|step| {
        let (radius, angle) = (lens.view_distance() * 0.9975_f64.powi(step + 1), f64::from(step) * 2.4);
        [lens.eye.position[0] + radius * angle.cos(), lens.eye.position[2] + radius * angle.sin()]
    });
    let in_view = |&[x, z]: &[f64; 2]| {
        lens.eye
            .project([x, world.height_at(x, z).into(), z])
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
        let (lens, mut cache) = (lens(&world, at, height, heading, pitch, range), Cache::default());
        prop_assert!(!Selection::new(&cache, &lens).is_recognisable());
        while let Some(want) = Selection::new(&cache, &lens).coarse.first() {
            add(&mut cache, &world, want.key);
        }
        let selection = Selection::new(&cache, &lens);
        prop_assert!(selection.is_recognisable() && selection.is_covered() && !selection.is_complete());
        for [x, z] in ground_in_view(&world, &lens) {
            prop_assert_eq!(draws_at(&selection, x, z).len(), 1, "at {} {}", x, z);
        }
    }

    #[test]
    fn ground_is_drawn_exactly_once_whatever_has_arrived((at, height, heading, pitch, range) in any_view(), luck in 2..9) {
        let world = world(HILLS);
        let lens = lens(&world, at, height, heading, pitch, range);
        let mut cache = Cache::default();
        prop_assert!(!Selection::new(&cache, &lens).is_covered());
        let is_lost = |key: ChunkKey| (key.x.wrapping_mul(7) ^ key.z.wrapping_mul(13) ^ i32::from(key.level)) % luck == 0;
        load(&mut cache, &world, &lens, |key| key.level == ROOT_LEVEL || !is_lost(key));

        let selection = Selection::new(&cache, &lens);
        prop_assert!(selection.is_covered());
        for [x, z] in ground_in_view(&world, &lens) {
            prop_assert_eq!(draws_at(&selection, x, z).len(), 1, "at {} {}", x, z);
        }
        for draw in selection.draws.iter().filter(|draw| draw.key.level < ROOT_LEVEL) {
            prop_assert_eq!(*draw.parent, draw.key.parent());
        }
    }

    /// This is what keeps levels from cracking or popping: wherever one gives way, it has its parent's shape.
    #[test]
    fn levels_meet_fully_morphed((at, height, heading, pitch, range) in any_view()) {
        let world = world(HILLS);
        let lens = lens(&world, at, height, heading, pitch, range);
        let mut cache = Cache::default();
        load(&mut cache, &world, &lens, |_| true);
        let selection = Selection::new(&cache, &lens);
        prop_assert!(selection.is_complete());

        for fine in selection.draws.iter().filter(|draw| draw.key.level < ROOT_LEVEL) {
            let ([west, north], size) = (fine.key.origin(), fine.key.size());
            for [east, south] in [[0.3, -1e-4], [1.0001, 0.3], [0.7, 1.0001], [-1e-4, 0.7]] {
                let (x, z) = (west + east * size, north + south * size);
                let distance = (x - at[0]).hypot(z - at[1]).hypot(lens.clearance);
                for coarse in draws_at(&selection, x, z).iter().filter(|draw| draw.key.level > fine.key.level) {
                    prop_assert_eq!(coarse.key.level, fine.key.level + 1);
                    prop_assert!(distance >= range * size * 0.999);
                    prop_assert!(distance <= range * size * 2.0 * lens.morph_start());
                }
            }
        }
    }
}

#[test]
fn spans_from_a_metre_underfoot_to_past_thirty_kilometres() {
    let world = world(HILLS);
    let lens = lens(&world, [10.0, 10.0], 1.8, 0.0, -10.0, 2.0);
    let mut cache = Cache::default();
    load(&mut cache, &world, &lens, |_| true);
    let selection = Selection::new(&cache, &lens);
    assert_eq!(draws_at(&selection, 10.0, 5.0)[0].key.spacing(), 1.0);
    assert_eq!(draws_at(&selection, 10.0, -40_000.0).len(), 1);
    assert!(draws_at(&selection, 10.0, 5000.0).is_empty(), "what is behind the camera is culled");
}

#[test]
fn parents_and_near_chunks_are_wanted_first() {
    let world = world(HILLS);
    let lens = lens(&world, [500.0, -900.0], 100.0, 40.0, -10.0, 3.0);
    let wants = Selection::<ChunkKey>::new(&Cache::default(), &lens).wants;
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
        let lens = lens(&world, [f64::from(leg) * 9000.0, 0.0], 50.0, 90.0, -10.0, 2.0);
        load(&mut cache, &world, &lens, |_| true);
        let budget = if leg < 11 { 250 } else { 0 };
        cache.evict(usize::MAX);
        let needed = Selection::new(&cache, &lens).needed;
        cache.evict(budget);
        assert!(cache.bytes() <= budget.max(needed));
        assert!(Selection::new(&cache, &lens).wants.is_empty());
    }
}
