//! Rivers and lakes: that they drain, that they lie in their ground, and that no request changes them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use endless_terrain::terrain::products::{Region, SiteSearch};
use endless_terrain::terrain::{Grid, Reach, RiverPoint, WaterKind, World, route};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{assert_no_step, coarse_heights, world};

const WITH_RIVERS: [&str; 4] = ["alpine", "canyon", "fjords", "islands"];
/// Metres by which two ways to the same level may differ through rounding.
const ROUNDING: f32 = 0.02;

fn preset(name: &str, seed: u32) -> World {
    world(&format!(r#"{{ "preset": "{name}", "seed": {seed} }}"#))
}

/// SplitMix64.
fn random(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 11) as f64 / (1u64 << 53) as f64
}

/// Follows rivers to their ends, and notes each broken rule.
struct Follower<'a> {
    world: &'a World,
    known: HashMap<u64, Reach>,
    /// Metres to the end, from each reach that has been checked.
    lengths: HashMap<u64, f64>,
    faults: Vec<String>,
}

impl<'a> Follower<'a> {
    fn new(world: &'a World) -> Self {
        Self { world, known: HashMap::new(), lengths: HashMap::new(), faults: Vec::new() }
    }

    fn expect(&mut self, holds: bool, rule: &str, at: &RiverPoint) {
        self.faults.extend((!holds).then(|| format!("{rule} at {at:?}, in {:?}", self.world.water_at(at.x, at.z))));
    }

    fn learn(&mut self, x: f64, z: f64, extent: f64) -> Vec<u64> {
        let reaches = self.world.rivers(x, z, extent).unwrap();
        reaches
            .into_iter()
            .map(|reach| {
                assert_eq!(
                    *self.known.entry(reach.id).or_insert_with(|| reach.clone()),
                    reach,
                    "it differs between calls"
                );
                reach.id
            })
            .collect()
    }

    fn follow(&mut self, id: u64) -> f64 {
        if let Some(&length) = self.lengths.get(&id) {
            return length;
        }
        let Reach { next, points, .. } = self.known[&id].clone();
        self.check(&points);
        let end = points[points.len() - 1];
        let mut length = points.windows(2).map(|leg| (leg[1].x - leg[0].x).hypot(leg[1].z - leg[0].z)).sum();
        if let Some(next) = next {
            if !self.known.contains_key(&next) {
                self.learn(end.x - 5.0, end.z - 5.0, 10.0);
            }
            let start = self.known[&next].points[0];
            self.expect((start.x - end.x).hypot(start.z - end.z) < 0.1, "a gap", &end);
            self.expect(start.y <= end.y && start.discharge >= end.discharge, "a step at a junction", &end);
            length += self.follow(next);
        } else {
            let kind = self.world.water_at(end.x, end.z).map(|water| water.kind);
            self.expect(matches!(kind, Some(WaterKind::Sea | WaterKind::Lake)), "an end on land", &end);
        }
        self.lengths.insert(id, length);
        length
    }

    fn check(&mut self, points: &[RiverPoint]) {
        for leg in points.windows(2) {
            self.expect(leg[1].y <= leg[0].y && leg[1].discharge >= leg[0].discharge, "a rise or a loss", &leg[1]);
        }
        let (mut lowest, stride) = (f32::MAX, points.len().div_ceil(14));
        for (index, point) in points.iter().enumerate().step_by(stride) {
            let Some(water) = self.world.water_at(point.x, point.z) else {
                self.expect(false, "a dry bed", point);
                continue;
            };
            self.expect(water.level <= lowest + ROUNDING, "a rise of the water", point);
            self.expect((water.level - point.y).abs() < 0.25, "water at another level", point);
            lowest = lowest.min(water.level);
            if water.kind == WaterKind::River && index == stride * (self.lengths.len() % 13) && index + 1 < points.len()
            {
                self.check_banks(point, &points[index + 1]);
            }
        }
    }

    /// The first dry ground to each side stands above the last water before it.
    fn check_banks(&mut self, point: &RiverPoint, ahead: &RiverPoint) {
        let (run, step) = ((ahead.x - point.x).hypot(ahead.z - point.z), f64::from(point.width) / 8.0);
        for side in [-1.0, 1.0] {
            let aside = |metres: f64| {
                [
                    point.x - (ahead.z - point.z) / run * side * metres,
                    point.z + (ahead.x - point.x) / run * side * metres,
                ]
            };
            let water = |metres: f64| self.world.water_at(aside(metres)[0], aside(metres)[1]);
            let Some(dry) = (1..16).map(|steps| f64::from(steps) * step).find(|&metres| water(metres).is_none()) else {
                continue;
            };
            let [wet, dry] = (0..6).fold([dry - step, dry], |[wet, dry], _| {
                let middle = (wet + dry) / 2.0;
                if water(middle).is_some() { [middle, dry] } else { [wet, middle] }
            });
            let (level, [x, z]) = (water(wet).map_or(point.y, |water| water.level), aside(dry + 0.05));
            // On a fall the level itself drops by this much over the step to the bank.
            let flow = water(wet).map_or(0.0, |water| water.flow[0].hypot(water.flow[1]));
            self.expect(self.world.floor_at(x, z) > level - ROUNDING - flow * 0.08, "a bank under the water", point);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn ten_thousand_rivers_run_downhill_in_their_beds_to_the_sea_or_a_lake() {
    let wanted = if cfg!(target_arch = "wasm32") { 200 } else { 10_000 };
    let (mut state, mut followed, mut longest, mut faults) = (2027, 0, 0.0_f64, Vec::new());
    for round in 0.. {
        let (name, seed) = (WITH_RIVERS[round % 4], (random(&mut state) * 4e9) as u32);
        let world = preset(name, seed);
        let [x, z] = [(); 2].map(|()| (random(&mut state) * 2.0 - 1.0) * [1e5, 1e7, 0.999e9][round % 3]);
        let mut follower = Follower::new(&world);
        for id in follower.learn(x, z, world.settings().rivers.spacing * 12.0) {
            (followed, longest) = (followed + 1, longest.max(follower.follow(id)));
        }
        faults.extend(follower.faults.iter().map(|fault| format!("{name} {seed}: {fault}")));
        if followed >= wanted {
            break;
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
    assert!(longest > 200_000.0 || wanted < 10_000, "the longest has {longest} m");
}

#[wasm_bindgen_test(unsupported = test)]
fn rivers_drain_an_island_a_tile_and_a_world_with_no_sea() {
    let variants = [
        r#""falloff": { "radius": 30000, "floor": -150 }"#,
        r#""period": 40000"#,
        r#""period": 130000"#,
        r#""water": { "enabled": false }"#,
        r#""rivers": { "spacing": 900, "width": 8, "winding": 1, "lakes": 1, "density": 0.3, "source": 3 }"#,
    ];
    for variant in variants {
        let world = world(&format!(r#"{{ "preset": "alpine", "seed": 11, {variant} }}"#));
        let mut follower = Follower::new(&world);
        let ids = follower.learn(-10_000.0, -10_000.0, 20_000.0);
        assert!(ids.len() > 10, "{variant}");
        ids.into_iter().for_each(|id| _ = follower.follow(id));
        assert!(
            follower.faults.is_empty(),
            "{variant}: {} {:#?}",
            follower.faults.len(),
            &follower.faults[..follower.faults.len().min(5)]
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn no_order_or_size_of_requests_changes_the_ground() {
    let grid = Grid::square(8.7e8, -3.1e8, 48, 2100.0);
    let first = coarse_heights(&preset("alpine", 21), &grid, 0.0);
    // Other worlds take the places in the thread's cache, and the points then come one by one from the far end.
    WITH_RIVERS.iter().for_each(|name| drop(coarse_heights(&preset(name, 22), &grid, 0.0)));
    let world = preset("alpine", 21);
    for at in (0..grid.len()).rev().step_by(7) {
        let (x, z) = (grid.x + (at % 48) as f64 * 2100.0, grid.z + (at / 48) as f64 * 2100.0);
        assert_eq!(world.height_at(x, z).to_bits(), first[at].to_bits());
    }
    let point = on_a_river(&world, |_| true)[0];
    let near = Grid::square(point.x.floor() - 30.0, point.z.floor() - 30.0, 61, 1.0);
    let patch = world.patch(&near, 0.0);
    assert!(!patch.water.is_empty() && patch.heights == coarse_heights(&world, &near, 0.0));
    for (at, &height) in patch.heights.iter().enumerate().step_by(5) {
        assert_eq!(world.height_at(near.x + (at % 61) as f64, near.z + (at / 61) as f64), height);
    }
}

/// The share of the dry land that would lie more than 5 m under water if every hollow were filled to its rim. Water
/// leaves only by the sea and by the edges.
fn share_in_hollows(world: &World, grid: &Grid) -> f64 {
    let (side, mut heights) = (grid.cols, vec![0.0; grid.len()]);
    let water = world.heights_and_water(grid, [0, 0], 0.0, &mut heights);
    let mut is_dry: Vec<bool> = heights.iter().map(|&height| height > 0.0).collect();
    water.iter().filter(|(_, sample)| sample.edge < 0.0).for_each(|(at, _)| is_dry[*at] = false);
    let is_outlet =
        |&at: &usize| heights[at] <= 0.0 || [at % side, at / side].iter().any(|&index| index == 0 || index == side - 1);
    let (mut filled, mut open) = (vec![None; grid.len()], BinaryHeap::new());
    for at in (0..grid.len()).filter(is_outlet) {
        filled[at] = Some(heights[at].max(0.0));
        open.push(Reverse((heights[at].max(0.0).to_bits(), at)));
    }
    while let Some(Reverse((level, at))) = open.pop() {
        for next in [1, side - 1, side, side + 1].into_iter().flat_map(|step| [at.wrapping_sub(step), at + step]) {
            if filled.get(next) == Some(&None) {
                let level = heights[next].max(f32::from_bits(level));
                filled[next] = Some(level);
                open.push(Reverse((level.to_bits(), next)));
            }
        }
    }
    let dry = || (0..grid.len()).filter(|&at| is_dry[at]);
    dry().filter(|&at| filled[at].unwrap() - heights[at] > 5.0).count() as f64 / dry().count() as f64
}

#[test]
fn little_of_alpine_lies_in_hollows() {
    for (seed, corner) in [(901, -48_000.0), (902, 5e6), (903, -0.999e9)] {
        let share = share_in_hollows(&preset("alpine", seed), &Grid::square(corner, corner, 1201, 80.0));
        println!("seed {seed}: {:.2}%", share * 100.0);
        assert!(share <= 0.004, "seed {seed} has {share}");
    }
}

/// The middle of the widest river near the origin, and the point after it.
fn on_a_river(world: &World, is_wanted: impl Fn(&RiverPoint) -> bool) -> [RiverPoint; 2] {
    let reaches = world.rivers(-20_000.0, -20_000.0, 40_000.0).unwrap();
    let mut middles = reaches.iter().map(|reach| [0, 1].map(|next| reach.points[(reach.points.len() - 1) / 2 + next]));
    let is_river =
        |point: &RiverPoint| world.water_at(point.x, point.z).is_some_and(|water| water.kind == WaterKind::River);
    middles.find(|[point, next]| is_wanted(point) && is_river(point) && point.y - next.y < 0.2).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn water_flows_down_its_course_between_moist_banks_and_no_prop_stands_in_it() {
    let world = preset("canyon", 31);
    let [point, next] = on_a_river(&world, |point| point.width > 25.0);
    let [east, south] = world.water_at(point.x, point.z).unwrap().flow.map(f64::from);
    let (dx, dz) = (next.x - point.x, next.z - point.z);
    assert!((east * dx + south * dz) / east.hypot(south) / dx.hypot(dz) > 0.85);
    assert!(
        world.surface_at(point.x, point.z).moisture > 0.95
            && world.floor_at(point.x, point.z) > world.height_at(point.x, point.z)
    );
    let props = world.props(point.x - 200.0, point.z - 200.0, 400.0);
    assert!(props.len() > 20 && props.iter().all(|prop| world.water_at(prop.x, prop.z).is_none()));

    let mesh = world.water_mesh(&Region::spanning(point.x - 64.0, point.z - 64.0, 65, 128.0).unwrap()).unwrap();
    assert!((mesh.positions[32 * 65 + 32][1] - point.y).abs() < 0.05);
    assert!(mesh.indices.contains(&(32 * 65 + 32)) && mesh.indices.len() < 64 * 64 * 6);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_route_fords_a_brook_and_keeps_out_of_a_river() {
    let world = preset("alpine", 32);
    for (widths, is_forded) in [(3.0..7.0, true), (25.0..200.0, false)] {
        let [point, next] = on_a_river(&world, |point| widths.contains(&point.width));
        let reach = f64::from(point.width + 20.0) / (next.x - point.x).hypot(next.z - point.z);
        let [from, to] =
            [-reach, reach].map(|by| [point.x - (next.z - point.z) * by, point.z + (next.x - point.x) * by]);
        let way = route::find(&world, from, to, &mut |_| true).map(|corners| route::drape(&world, &corners));
        assert_eq!(way.as_ref().is_ok_and(|way| way.len() < 40), is_forded, "{widths:?}");
        let depths = way.iter().flatten().filter_map(|&[x, _, z]| world.water_at(x, z));
        assert!(depths.into_iter().all(|water| water.depth < 1.3));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn found_places_are_flat_dry_apart_and_near_water() {
    let world = preset("alpine", 33);
    let [river, _] = on_a_river(&world, |point| point.width > 10.0);
    let search = SiteSearch {
        near: [river.x, river.z],
        within: 3000.0,
        radius: 20.0,
        near_water: 80.0,
        count: 6,
        ..SiteSearch::default()
    };
    let places = world.find(&search).unwrap();
    assert_eq!(places.len(), 6);
    for &[x, y, z] in &places {
        let ring = |metres: f64| {
            (0..64)
                .map(move |turn| f64::from(turn).sin_cos())
                .map(move |(sin, cos)| [x + sin * metres, z + cos * metres])
        };
        assert!(y == f64::from(world.height_at(x, z)) && (x - river.x).hypot(z - river.z) <= 3000.0);
        assert!(
            ring(18.0)
                .all(|[x, z]| world.water_at(x, z).is_none() && (f64::from(world.height_at(x, z)) - y).abs() < 3.3)
        );
        assert!((20..=82).flat_map(|metres| ring(metres.into())).any(|[x, z]| world.water_at(x, z).is_some()));
        assert_eq!(places.iter().filter(|other| (other[0] - x).hypot(other[2] - z) < 40.0).count(), 1);
    }
    assert!(world.find(&SiteSearch { height: [9000.0, 9999.0], ..search }).unwrap().is_empty());
    assert!(world.find(&SiteSearch { radius: -1.0, ..search }).unwrap_err().to_string().starts_with("radius is -1"));
}

#[wasm_bindgen_test(unsupported = test)]
fn gullies_leave_no_step_where_a_valley_side_meets_the_upland() {
    for preset in ["fjords", "canyon"] {
        let world = world(&format!(r#"{{"preset": "{preset}", "seed": 3}}"#));
        for z in [0.0, 2000.0, 4000.0, 6000.0] {
            assert_no_step(preset, &world, z, 12.0);
        }
    }
}
