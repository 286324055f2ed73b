//! Flights, tours, the cruise and walks.

use crate::harness::{Harness, Heard, assert_near, view};
use crate::{hills, island, plain};
use endless_terrain::runtime::Abandoned;
use endless_terrain::sim::{Arrival, Controls, Goal, Source, Stop, TourCommand, TourEvent};
use endless_terrain::terrain::route::NoRoute;

fn over_the_plain() -> Harness {
    Harness::new(plain(), view(0.0, 0.0, 50.0, 0.0, 0.0))
}

fn touring() -> Harness {
    let harness = over_the_plain();
    let stop = |x| Stop { view: view(x, 0.0, 50.0, 0.0, 0.0), fly: Some(1.0), hold: 2.0 };
    harness.pilot.send(&TourCommand::SetStops(vec![stop(100.0), stop(200.0), stop(300.0)]));
    harness
}

fn stops_reached(harness: &Harness) -> Vec<usize> {
    let stop = |event| if let Heard::Tour(TourEvent::Stop(index)) = event { Some(index) } else { None };
    harness.events.take().into_iter().filter_map(stop).collect()
}

#[test]
fn a_flight_eases_clears_a_ridge_and_announces_its_destination() {
    let ridge = island(|x, _| 15.0 + (400.0 - (x + 500.0).abs() * 3.0).max(0.0));
    let harness = Harness::new(ridge, view(-700.0, 0.0, 10.0, 350.0, 0.0));
    let mut arrival = harness.pilot.fly_to(view(800.0, 0.0, 10.0, 10.0, -5.0), Some(4.0));
    let ahead = harness.scene().ahead.unwrap();
    assert_eq!(ahead.position, [800.0, 25.0, 0.0]);

    let track = harness.run(5.0);
    assert_near(track.len() as f64 * harness.frame, 4.0, 0.05);
    let steps: Vec<f64> = track.windows(2).map(|pair| pair[1].position[0] - pair[0].position[0]).collect();
    assert!(steps[0] < 0.05 && steps[steps.len() - 1] < 0.05 && steps[steps.len() / 2] > 10.0);
    assert!(track.iter().all(|camera| camera.height(&harness.world) >= 10.0));
    assert!(track.iter().all(|camera| !(10.1..349.9).contains(&camera.heading)), "it turned the long way round");
    assert_eq!(
        (arrival.try_take(), harness.camera(), harness.scene().ahead),
        (Some(Ok(Arrival::Arrived)), ahead, None)
    );
}

#[test]
fn a_flight_always_settles() {
    type Event = fn(Harness) -> Option<Harness>;
    let events: [(Event, Result<Arrival, Abandoned>); 5] = [
        (|harness| Some(harness).inspect(|c| c.drag([5.0, 0.0], false)), Err(Abandoned)),
        (|harness| Some(harness).inspect(|c| c.pilot.set_view(None)), Err(Abandoned)),
        (|harness| Some(harness).inspect(|c| c.pilot.set_active(false)), Ok(Arrival::Arrived)),
        (|harness| Some(harness).inspect(|c| c.pilot.set_reduced_motion(true)), Ok(Arrival::Arrived)),
        (|_| None, Err(Abandoned)),
    ];
    for (event, expected) in events {
        let harness = over_the_plain();
        let mut arrival = harness.pilot.fly_to(view(800.0, 0.0, 10.0, 0.0, 0.0), None);
        harness.run(0.5);
        let x = event(harness).map(|harness| harness.camera().position[0]);
        assert_eq!(x == Some(800.0), expected == Ok(Arrival::Arrived));
        assert_eq!(arrival.try_take(), Some(expected));
    }
}

#[test]
fn a_tour_visits_each_stop_once_and_needs_no_ticks_while_it_holds() {
    let harness = touring();
    harness.pilot.send(&TourCommand::Play);
    harness.run(1.2);
    assert_eq!((stops_reached(&harness), harness.camera().position[0]), (vec![0], 100.0));
    assert!(harness.run(1.6).is_empty());
    harness.run(7.0);
    assert_eq!(harness.events.borrow().last(), Some(&Heard::Tour(TourEvent::State { stop: None, playing: false })));
    assert_eq!((stops_reached(&harness), harness.rest().position[0]), (vec![1, 2], 300.0));
}

#[test]
fn autoplay_loops_until_the_reader_steers_and_play_goes_back_to_the_stop() {
    let harness = touring();
    harness.pilot.send(&TourCommand::SetAutoplay(true));
    harness.run(11.0);
    assert_eq!(stops_reached(&harness), [0, 1, 2, 0]);
    harness.hold(&["KeyW"], 0.2);
    assert!(harness.rest().position[2] < -1.0);
    assert_eq!(harness.events.take()[0], Heard::Tour(TourEvent::State { stop: Some(0), playing: false }));
    harness.pilot.send(&TourCommand::Play);
    harness.run(4.5);
    assert_eq!(stops_reached(&harness), [0, 1]);
}

#[test]
fn previous_and_next_wrap_round_and_stay_paused() {
    let harness = touring();
    harness.pilot.send(&TourCommand::Previous);
    harness.rest();
    harness.pilot.send(&TourCommand::Next);
    harness.pilot.send(&TourCommand::Next);
    harness.rest();
    assert_eq!(stops_reached(&harness), [2, 1]);
}

#[test]
fn reduced_motion_stills_autoplay_and_cuts_between_stops() {
    for harness in [touring(), over_the_plain()] {
        harness.pilot.set_reduced_motion(true);
        harness.pilot.send(&TourCommand::SetAutoplay(true));
        assert!(harness.run(5.0).is_empty());
    }
    let harness = touring();
    harness.pilot.set_reduced_motion(true);
    harness.pilot.send(&TourCommand::Play);
    assert!(harness.run(7.0).iter().all(|camera| camera.position[0] % 100.0 == 0.0));
    assert_eq!(stops_reached(&harness), [0, 1, 2]);
}

#[test]
fn a_cruise_keeps_its_heading_and_glides_over_the_land() {
    let harness = Harness::new(hills(), view(0.0, 0.0, 80.0, 90.0, -10.0));
    harness.pilot.set_controls(Controls::None);
    harness.pilot.send(&TourCommand::SetAutoplay(true));
    let track = harness.run(120.0);
    assert!(harness.camera().position[0] > 1500.0 && harness.camera().heading == 90.0);
    assert!(track.iter().all(|camera| (30.0..400.0).contains(&camera.height(&harness.world))));
    harness.pilot.send(&TourCommand::Pause);
    harness.rest();
}

#[test]
fn a_walk_shows_its_route_follows_it_round_a_lake_and_ends_at_the_goal() {
    for controls in [Controls::Walk, Controls::Fly] {
        let harness =
            Harness::new(island(|x, z| (x.hypot(z) / 10.0 - 5.0).min(15.0)), view(-300.0, 0.0, 90.0, 0.0, 0.0));
        harness.pilot.set_controls(controls);
        let mut arrival = harness.pilot.walk_to(exactly([300.0, 5.0]), Source::Script);
        harness.run(0.5);
        assert_eq!(harness.scene().path.last(), Some(&[300.0, 15.0, 5.0]));
        assert!(harness.run(60.0).iter().all(|camera| camera.position[0].hypot(camera.position[2]) > 95.0));
        let [x, _, z] = harness.rest().position;
        assert_eq!(
            (arrival.try_take(), [x, z], harness.scene().path.len()),
            (Some(Ok(Arrival::Arrived)), [300.0, 5.0], 0)
        );
    }
}

#[test]
fn a_later_order_cancels_a_walk_and_an_unreachable_goal_says_why() {
    let harness = over_the_plain();
    let mut planned = harness.pilot.walk_to(exactly([500.0, 0.0]), Source::User);
    let mut begun = harness.pilot.walk_to(exactly([-500.0, 0.0]), Source::User);
    harness.run(2.0);
    assert!(harness.camera().position[0] < -5.0);
    let mut drowned = harness.pilot.walk_to(exactly([3000.0, 0.0]), Source::User);
    harness.rest();
    let expected = [Err(Abandoned), Err(Abandoned), Ok(Arrival::Unreachable(NoRoute::Water))];
    assert_eq!([planned.try_take(), begun.try_take(), drowned.try_take()], expected.map(Some));
    assert!(harness.scene().path.is_empty());
}

fn exactly(place: [f64; 2]) -> Goal {
    Goal { place, may_fall_short: false }
}

#[test]
fn a_walk_that_may_fall_short_ends_on_the_shore_and_says_why() {
    let harness = over_the_plain();
    let mut arrival = harness.pilot.walk_to(Goal { place: [3000.0, 0.0], may_fall_short: true }, Source::User);
    harness.run(60.0);
    let [x, _, z] = harness.camera().position;
    assert!((980.0..1030.0).contains(&x) && z.abs() < 10.0, "it ended at {x}, {z}");
    assert_eq!(arrival.try_take(), Some(Ok(Arrival::Unreachable(NoRoute::Water))));
}

#[test]
fn a_stop_that_is_asked_for_while_loading_is_still_reached() {
    let harness = touring();
    harness.pilot.set_loading(true);
    harness.pilot.send(&TourCommand::Next);
    harness.pilot.set_loading(false);
    harness.rest();
    assert_eq!(stops_reached(&harness), [0]);
}

#[test]
fn a_camera_over_the_sea_joins_the_route_on_the_shore() {
    let harness = Harness::new(plain(), view(4000.0, 0.0, 300.0, 0.0, 0.0));
    let mut arrival = harness.pilot.walk_to(exactly([950.0, 0.0]), Source::User);
    harness.run(0.1);
    assert!((960.0..=1000.0).contains(&harness.scene().path[0][0]));
    harness.run(15.0);
    assert_eq!(arrival.try_take(), Some(Ok(Arrival::Arrived)));
}

#[test]
fn a_journey_and_a_playback_are_nodes_only_while_they_last() {
    fn count(node: &endless_terrain::logic::Node) -> usize {
        1 + node.children().iter().map(count).sum::<usize>()
    }
    let harness = touring();
    let at_rest = count(harness.pilot.tree().root());
    harness.pilot.send(&TourCommand::Play);
    harness.run(0.5);
    assert_eq!(count(harness.pilot.tree().root()), at_rest + 1, "the flight takes the rig's place");
    harness.run(10.0);
    assert_eq!((stops_reached(&harness), count(harness.pilot.tree().root())), (vec![0, 1, 2], at_rest));
}

#[test]
fn the_scenic_view_is_searched_for_on_the_pool_and_a_later_view_wins() {
    for later in [None, Some(view(5.0, 6.0, 50.0, 0.0, 0.0))] {
        let harness = Harness::new(hills(), view(0.0, 0.0, 50.0, 0.0, 0.0));
        harness.pilot.set_view(None);
        assert_eq!((harness.world.known_scenic_view(), harness.scene().busy), (None, true));
        later.iter().for_each(|&view| harness.pilot.set_view(Some(view)));
        let [x, _, z] = harness.rest().position;
        let [scenic_x, _, scenic_z] = hills().scenic_view().position;
        assert_eq!([x, z], if later.is_some() { [5.0, 6.0] } else { [scenic_x, scenic_z] });
    }
}
