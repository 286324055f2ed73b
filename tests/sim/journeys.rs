//! Flights, tours, the cruise and walks.

use crate::cockpit::{Cockpit, assert_near, outcome, view};
use crate::{hills, island, plain};
use endless_terrain::sim::{Arrival, Controls, PilotEvent, Source, Stop};
use endless_terrain::terrain::route::NoRoute;

fn over_the_plain() -> Cockpit {
    Cockpit::new(plain(), view(0.0, 0.0, 50.0, 0.0, 0.0))
}

fn touring() -> Cockpit {
    let cockpit = over_the_plain();
    let stop = |x| Stop { view: view(x, 0.0, 50.0, 0.0, 0.0), fly: Some(1.0), hold: 2.0 };
    cockpit.pilot.set_stops(vec![stop(100.0), stop(200.0), stop(300.0)]);
    cockpit
}

fn stops_reached(cockpit: &Cockpit) -> Vec<usize> {
    let stop = |event| if let PilotEvent::TourStop(index) = event { Some(index) } else { None };
    cockpit.events.take().into_iter().filter_map(stop).collect()
}

#[test]
fn a_flight_eases_clears_a_ridge_and_announces_its_destination() {
    let ridge = island(|x, _| 15.0 + (400.0 - (x + 500.0).abs() * 3.0).max(0.0));
    let cockpit = Cockpit::new(ridge, view(-700.0, 0.0, 10.0, 350.0, 0.0));
    let (arrival, done) = outcome();
    cockpit.pilot.fly_to(view(800.0, 0.0, 10.0, 10.0, -5.0), Some(4.0), done);
    let ahead = cockpit.pilot.scene().ahead.unwrap();
    assert_eq!(ahead.position, [800.0, 25.0, 0.0]);

    let track = cockpit.run(5.0);
    assert_near(track.len() as f64 * cockpit.frame, 4.0, 0.05);
    let steps: Vec<f64> = track.windows(2).map(|pair| pair[1].position[0] - pair[0].position[0]).collect();
    assert!(steps[0] < 0.05 && steps[steps.len() - 1] < 0.05 && steps[steps.len() / 2] > 10.0);
    assert!(track.iter().all(|camera| camera.height(&cockpit.world) >= 10.0));
    assert!(track.iter().all(|camera| !(10.1..349.9).contains(&camera.heading)), "it turned the long way round");
    assert_eq!((arrival.take(), cockpit.camera(), cockpit.pilot.scene().ahead), (Some(Arrival::Arrived), ahead, None));
}

#[test]
fn a_flight_always_settles() {
    type Event = fn(Cockpit) -> Option<Cockpit>;
    let events: [(Event, Arrival); 5] = [
        (|cockpit| Some(cockpit).inspect(|c| c.pilot.drag([5.0, 0.0], false)), Arrival::Interrupted),
        (|cockpit| Some(cockpit).inspect(|c| c.pilot.set_view(None)), Arrival::Interrupted),
        (|cockpit| Some(cockpit).inspect(|c| c.pilot.set_active(false)), Arrival::Arrived),
        (|cockpit| Some(cockpit).inspect(|c| c.pilot.set_reduced_motion(true)), Arrival::Arrived),
        (|_| None, Arrival::Interrupted),
    ];
    for (event, expected) in events {
        let (cockpit, (arrival, done)) = (over_the_plain(), outcome());
        cockpit.pilot.fly_to(view(800.0, 0.0, 10.0, 0.0, 0.0), None, done);
        cockpit.run(0.5);
        let x = event(cockpit).map(|cockpit| cockpit.camera().position[0]);
        assert_eq!(x == Some(800.0), expected == Arrival::Arrived);
        assert_eq!(arrival.take(), Some(expected));
    }
}

#[test]
fn a_tour_visits_each_stop_once_and_needs_no_ticks_while_it_holds() {
    let cockpit = touring();
    cockpit.pilot.play();
    cockpit.run(1.2);
    assert_eq!((stops_reached(&cockpit), cockpit.camera().position[0]), (vec![0], 100.0));
    assert!(cockpit.run(1.6).is_empty());
    cockpit.run(7.0);
    assert_eq!(cockpit.events.borrow().last(), Some(&PilotEvent::Tour { stop: Some(2), playing: false }));
    assert_eq!((stops_reached(&cockpit), cockpit.rest().position[0]), (vec![1, 2], 300.0));
}

#[test]
fn autoplay_loops_until_the_reader_steers_and_play_goes_back_to_the_stop() {
    let cockpit = touring();
    cockpit.pilot.set_autoplay(true);
    cockpit.run(11.0);
    assert_eq!(stops_reached(&cockpit), [0, 1, 2, 0]);
    cockpit.hold(&["KeyW"], 0.2);
    assert!(cockpit.rest().position[2] < -1.0);
    assert_eq!(cockpit.events.take()[0], PilotEvent::Tour { stop: Some(0), playing: false });
    cockpit.pilot.play();
    cockpit.run(4.5);
    assert_eq!(stops_reached(&cockpit), [0, 1]);
}

#[test]
fn previous_and_next_wrap_round_and_stay_paused() {
    let cockpit = touring();
    cockpit.pilot.previous();
    cockpit.rest();
    cockpit.pilot.next();
    cockpit.pilot.next();
    cockpit.rest();
    assert_eq!(stops_reached(&cockpit), [2, 1]);
}

#[test]
fn reduced_motion_stills_autoplay_and_cuts_between_stops() {
    for cockpit in [touring(), over_the_plain()] {
        cockpit.pilot.set_reduced_motion(true);
        cockpit.pilot.set_autoplay(true);
        assert!(cockpit.run(5.0).is_empty());
    }
    let cockpit = touring();
    cockpit.pilot.set_reduced_motion(true);
    cockpit.pilot.play();
    assert!(cockpit.run(7.0).iter().all(|camera| camera.position[0] % 100.0 == 0.0));
    assert_eq!(stops_reached(&cockpit), [0, 1, 2]);
}

#[test]
fn a_cruise_keeps_its_heading_and_glides_over_the_land() {
    let cockpit = Cockpit::new(hills(), view(0.0, 0.0, 80.0, 90.0, -10.0));
    cockpit.pilot.set_controls(Controls::None);
    cockpit.pilot.set_autoplay(true);
    let track = cockpit.run(120.0);
    assert!(cockpit.camera().position[0] > 1500.0 && cockpit.camera().heading == 90.0);
    assert!(track.iter().all(|camera| (30.0..400.0).contains(&camera.height(&cockpit.world))));
    cockpit.pilot.pause();
    cockpit.rest();
}

#[test]
fn a_walk_shows_its_route_follows_it_round_a_lake_and_ends_at_the_goal() {
    for controls in [Controls::Walk, Controls::Fly] {
        let cockpit =
            Cockpit::new(island(|x, z| (x.hypot(z) / 10.0 - 5.0).min(15.0)), view(-300.0, 0.0, 90.0, 0.0, 0.0));
        cockpit.pilot.set_controls(controls);
        let (arrival, done) = outcome();
        cockpit.pilot.walk_to([300.0, 5.0], Source::Script, done);
        cockpit.run(0.5);
        assert_eq!(cockpit.pilot.scene().path.last(), Some(&[300.0, 15.0, 5.0]));
        assert!(cockpit.run(60.0).iter().all(|camera| camera.position[0].hypot(camera.position[2]) > 95.0));
        let [x, _, z] = cockpit.rest().position;
        assert_eq!(
            (arrival.take(), [x, z], cockpit.pilot.scene().path.len()),
            (Some(Arrival::Arrived), [300.0, 5.0], 0)
        );
    }
}

#[test]
fn a_later_order_cancels_a_walk_and_an_unreachable_goal_says_why() {
    let cockpit = over_the_plain();
    let [(planned, first), (begun, second), (drowned, third)] = [(); 3].map(|()| outcome());
    cockpit.pilot.walk_to([500.0, 0.0], Source::User, first);
    cockpit.pilot.walk_to([-500.0, 0.0], Source::User, second);
    cockpit.run(2.0);
    assert!(cockpit.camera().position[0] < -5.0);
    cockpit.pilot.walk_to([3000.0, 0.0], Source::User, third);
    cockpit.rest();
    let expected = [Arrival::Interrupted, Arrival::Interrupted, Arrival::Unreachable(NoRoute::Goal)];
    assert_eq!([planned.take(), begun.take(), drowned.take()], expected.map(Some));
    assert!(cockpit.pilot.scene().path.is_empty());
}

#[test]
fn a_stop_that_is_asked_for_while_loading_is_still_reached() {
    let cockpit = touring();
    cockpit.pilot.set_loading(true);
    cockpit.pilot.next();
    cockpit.pilot.set_loading(false);
    cockpit.rest();
    assert_eq!(stops_reached(&cockpit), [0]);
}

#[test]
fn a_camera_over_the_sea_joins_the_route_on_the_shore() {
    let (cockpit, (arrival, done)) = (Cockpit::new(plain(), view(4000.0, 0.0, 300.0, 0.0, 0.0)), outcome());
    cockpit.pilot.walk_to([950.0, 0.0], Source::User, done);
    cockpit.run(0.1);
    assert!((960.0..=1000.0).contains(&cockpit.pilot.scene().path[0][0]));
    cockpit.run(15.0);
    assert_eq!(arrival.take(), Some(Arrival::Arrived));
}
