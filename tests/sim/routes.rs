//! Routes over land of known shapes, and beside the `pathfinding` crate's exact answer.

use crate::harness::assert_near;
use crate::{hills, island, plain};
use endless_terrain::terrain::route::{self, MAX_GRADE, NoRoute};
use endless_terrain::terrain::{Grid, World};

fn find(world: &World, from: [f64; 2], to: [f64; 2]) -> Result<Vec<[f64; 3]>, NoRoute> {
    let path = route::drape(world, &route::find(world, from, to, &mut |_| true)?);
    let ends = [path[0], path[path.len() - 1]].map(|[x, _, z]| [x, z]);
    assert_eq!(ends, [from, to]);
    assert!(
        path.iter()
            .all(|&[x, y, z]| y == f64::from(world.height_at(x, z)) && y > f64::from(world.sea_level().unwrap()))
    );
    assert!(legs(&path).all(|(run, _)| run <= route::SPACING + 1e-6));
    Ok(path)
}

/// Run and rise.
fn legs(path: &[[f64; 3]]) -> impl Iterator<Item = (f64, f64)> {
    path.windows(2).map(|leg| ((leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2]), (leg[1][1] - leg[0][1]).abs()))
}

fn effort((run, rise): (f64, f64)) -> f64 {
    run + 12.0 * rise * rise / run
}

#[test]
fn level_ground_is_crossed_nearly_straight() {
    let path = find(&plain(), [-700.3, -100.0], [650.0, 431.7]).unwrap();
    assert_near(legs(&path).map(|(run, _)| run).sum::<f64>() / 1350.3f64.hypot(531.7), 1.0, 0.04);
    assert_eq!(find(&plain(), [1.0, 2.0], [1.0, 2.0]).unwrap().len(), 1);
}

#[test]
fn a_thin_wall_or_channel_is_passed_at_its_only_gap() {
    for obstacle in [45.0, 0.0] {
        let world = island(|x, z| if x.abs() < 5.0 && (z - 600.0).abs() > 14.0 { obstacle } else { 15.0 });
        let path = find(&world, [-200.0, 0.0], [200.0, 0.0]).unwrap();
        assert!(path.iter().filter(|point| point[0].abs() < 5.0).all(|point| (point[2] - 600.0).abs() < 14.0));
        assert!(legs(&path).all(|(run, rise)| rise <= run * f64::from(MAX_GRADE)));
    }
}

#[test]
fn a_hill_that_could_be_climbed_is_walked_round() {
    let world = island(|x, z| 15.0 + (120.0 - 0.6 * x.hypot(z)).max(0.0));
    assert!(find(&world, [-400.0, 0.0], [400.0, 0.0]).unwrap().iter().all(|point| point[1] < 30.0));
    assert!(find(&world, [-400.0, 0.0], [0.0, 0.0]).is_ok());
}

#[test]
fn each_kind_of_unreachable_goal_is_named_after_little_work() {
    let strait = island(|x, _| if x.abs() < 100.0 { 0.0 } else { 15.0 });
    let mesa = island(|x, z| if x.hypot(z) < 60.0 { 90.0 } else { 15.0 });
    let cases = [
        (&strait, [-300.0, 0.0], [0.0, 0.0], NoRoute::Water),
        (&strait, [0.0, 0.0], [300.0, 0.0], NoRoute::Start),
        (&strait, [-300.0, 0.0], [300.0, 0.0], NoRoute::Barred),
        (&mesa, [-600.0, 0.0], [0.0, 0.0], NoRoute::Barred),
        (&mesa, [0.0, 0.0], [-600.0, 0.0], NoRoute::Barred),
        (&mesa, [0.0, 0.0], [41_000.0, 0.0], NoRoute::TooFar),
        (&mesa, [0.0, 0.0], [f64::NAN, 0.0], NoRoute::TooFar),
    ];
    for (world, from, to, expected) in cases {
        let mut reports = 0;
        let found = route::find(world, from, to, &mut |_| {
            reports += 1;
            true
        });
        assert_eq!(found, Err(expected));
        assert!(reports <= 3, "{from:?} to {to:?} took {reports} rounds");
    }
}

#[test]
fn a_search_that_is_stopped_does_not_claim_that_there_is_no_way() {
    assert_eq!(route::find(&plain(), [0.0, 0.0], [500.0, 0.0], &mut |_| false), Err(NoRoute::GaveUp));
}

#[test]
fn a_mesa_is_approached_to_its_foot() {
    let mesa = island(|x, z| if x.hypot(z) < 60.0 { 90.0 } else { 15.0 });
    let [x, y, z] = *route::approach(&mesa, [-600.0, 0.0], [10.0, 0.0], &mut |_| true).unwrap().last().unwrap();
    assert!((60.0..80.0).contains(&x) && z.abs() < 30.0 && y < 20.0, "it ended at {x}, {y}, {z}");
}

#[test]
fn twenty_kilometres_are_crossed_at_the_edge_of_the_world_too() {
    for x in [0.0, 1e9 - 30_000.0] {
        let path = find(&hills(), [x, 0.0], [x + 16_000.0, 12_500.0]).unwrap();
        assert!(legs(&path).all(|(run, rise)| rise <= run * f64::from(MAX_GRADE) + 0.5));
    }
}

#[test]
fn a_route_is_nearly_as_easy_as_the_easiest_on_its_lattice() {
    const SIDE: i32 = 400;
    let world = hills();
    for corner in [0.0, 5000.0, -9000.0] {
        let mut heights = vec![0.0; (SIDE * SIDE) as usize];
        world.heights(
            &Grid { x: corner, z: 0.0, cols: SIDE as usize, rows: SIDE as usize, spacing: 4.0 },
            0.0,
            &mut heights,
        );
        let height = |(col, row): (i32, i32)| f64::from(heights[(row * SIDE + col) as usize]);
        let neighbours = |&(col, row): &(i32, i32)| {
            let around =
                (-1..=1).flat_map(|east| (-1..=1).map(move |south| (east, south))).filter(|&step| step != (0, 0));
            let inside =
                around.filter(move |(east, south)| [col + east, row + south].iter().all(|at| (0..SIDE).contains(at)));
            inside.map(move |(east, south)| {
                let (next, run) = ((col + east, row + south), 4.0 * f64::from(east).hypot(south.into()));
                (next, (1000.0 * effort((run, height(next) - height((col, row))))) as u64)
            })
        };
        let (_, easiest) = pathfinding::prelude::dijkstra(&(80, 120), neighbours, |&at| at == (320, 280)).unwrap();
        let path = find(&world, [corner + 320.0, 480.0], [corner + 1280.0, 1120.0]).unwrap();
        let ratio = legs(&path).map(effort).sum::<f64>() * 1000.0 / easiest as f64;
        assert!(ratio < 1.2, "it costs {ratio} times the easiest");
    }
}
