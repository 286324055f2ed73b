//! The camera node. It owns the camera, and has one child at a time that drives it: the rig, or a journey.

use super::events::*;
use super::flight::{self, Chase, Cruise, Flight};
use super::{Controls, rig, walk};
use crate::logic::{Detached, Flow, Node};
use crate::runtime::{Completer, JobControl, Pool, Shared};
use crate::sim::camera::span;
use crate::sim::{Camera, View};
use crate::terrain::route::NoRoute;
use crate::terrain::{World, scenic};
use std::cell::{Cell, RefCell};

/// The first tick after a rest counts as this many seconds, however long the rest was.
const FIRST_TICK: f64 = 1.0 / 60.0;
/// A longer tick is a stall, which nothing makes up for.
const LONGEST_TICK: f64 = 0.5;

struct CameraNode {
    pool: Pool,
    world: RefCell<Option<Shared<World>>>,
    /// `None` until the first world has placed it.
    camera: Cell<Option<Camera>>,
    /// Where it was put, before a change of world lifted it.
    placed: Cell<Camera>,
    /// The view that was last set. The scenic view fills its gaps.
    home: Cell<View>,
    handling: Cell<Handling>,
    /// `None` while the rig drives.
    journey: RefCell<Option<Journey>>,
    is_moving: Cell<bool>,
}

struct Journey {
    source: Source,
    destination: Option<Camera>,
    shortfall: Option<NoRoute>,
    done: Option<Completer<Arrival>>,
}

impl Journey {
    fn new(source: Source, done: Option<Completer<Arrival>>) -> Self {
        Self { source, destination: None, shortfall: None, done }
    }
}

pub(super) fn attach(node: &Node, pool: Pool) {
    let (world, camera, placed, home, handling, journey, is_moving) = Default::default();
    node.own(CameraNode { pool, world, camera, placed, home, handling, journey, is_moving })
        .hear(CameraNode::set_world)
        .hear(CameraNode::set_handling)
        .hear(CameraNode::obey)
        .hear(CameraNode::be_driven)
        .tick(CameraNode::tick);
}

/// The seconds that a tick counts for.
pub(super) fn paced(dt: f64, was_moving: bool) -> f64 {
    if was_moving { dt.min(LONGEST_TICK) } else { FIRST_TICK }
}

/// Cancels a driver's job when the driver is replaced.
pub(super) fn cancel_on_detach(driver: &Node, job: JobControl) {
    driver.listen(0, move |_, _: &Detached| {
        job.cancel();
        Flow::Continue
    });
}

impl CameraNode {
    fn world(&self) -> Option<Shared<World>> {
        self.world.borrow().clone()
    }

    fn source(&self) -> Option<Source> {
        self.journey.borrow().as_ref().map(|journey| journey.source)
    }

    fn set_world(&self, node: &Node, NewWorld(world): &NewWorld) {
        let old = self.world.replace(Some(world.clone()));
        if old.is_some_and(|old| old.value().same_ground(world.value())) {
            return;
        }
        node.announce(&GroundChanged(world.value().clone()));
        if self.camera.get().is_none() {
            return self.go_home(node, Source::Script, true);
        }
        let placed = self.placed.get();
        self.place(node, placed, Source::Script, false);
        self.placed.set(placed);
        node.announce(&WantsTick);
    }

    fn set_handling(&self, node: &Node, handling: &Handling) {
        if self.handling.replace(*handling).controls != handling.controls && self.source().is_none() {
            self.end_journey(node, None);
            // A walker may have to come down.
            node.announce(&WantsTick);
        }
        self.skip_if_unseen(node);
    }

    fn obey(&self, node: &Node, &Order { motion, source, ref done }: &Order) {
        let on_foot = self.handling.get().controls == Controls::Walk;
        let (Some(shared), Some(camera)) = (self.world(), self.camera.get()) else {
            if let Move::Jump(view) = motion {
                self.home.set(view.map_or(View::default(), |view| view.over(self.home.get())));
                self.go_home(node, source, true);
            }
            return;
        };
        let world = shared.value();
        let begin = || self.replace_driver(node, Some(Journey::new(source, done.take())), None);
        match motion {
            Move::Stop if source == Source::Tour && self.source() != Some(Source::Tour) => {}
            Move::Stop if self.source().is_none() => _ = node.announce(&JourneyEnded),
            Move::Stop => self.end_journey(node, None),
            Move::Jump(view) => {
                // What the view leaves out is fixed now, so that a reset comes back to the same place.
                let fixed = |to: Camera| View { height: Some(to.height(world)), y: None, ..View::of(to) };
                let to = view.map(|view| view.resolve(world, camera, on_foot));
                self.home.set(to.map(fixed).unwrap_or_default());
                match to {
                    Some(to) => self.jump(node, to, source),
                    None => self.go_home(node, source, true),
                }
            }
            Move::Reset => self.go_home(node, source, true),
            Move::Fly(view, seconds) => {
                flight::attach(&begin(), Flight::new(world, camera, view.resolve(world, camera, on_foot), seconds));
                if seconds == Some(0.0) {
                    self.skip(node);
                }
            }
            Move::Walk(goal) => walk::attach(&begin(), &self.pool, &shared, camera, on_foot, goal),
            Move::Follow(leader) => flight::attach(&begin(), Chase(leader)),
            Move::Cruise => flight::attach(&begin(), Cruise::default()),
        }
    }

    fn be_driven(&self, node: &Node, driving: &Driving) {
        let source = self.source().unwrap_or(Source::User);
        match driving {
            &Driving::To(camera) => {
                self.is_moving.set(true);
                self.place(node, camera, source, false);
                node.announce(&WantsTick);
            }
            &Driving::Towards(end) => {
                self.journey.borrow_mut().iter_mut().for_each(|journey| journey.destination = Some(end));
                if span(end.position, self.placed.get().position) > Flight::LONGEST {
                    self.skip(node);
                }
                self.skip_if_unseen(node);
            }
            &Driving::FallsShort(why) => {
                self.journey.borrow_mut().iter_mut().for_each(|journey| journey.shortfall = Some(why));
            }
            Driving::Ended(arrival) => self.end_journey(node, arrival.clone()),
            &Driving::Searched(has_succeeded) => self.go_home(node, source, has_succeeded),
        }
    }

    fn tick(&self, node: &Node, dt: f64) {
        if let (Some(world), Some(camera)) = (self.world(), self.camera.get()) {
            let (world, dt) = (world.value().clone(), paced(dt, self.is_moving.take()));
            node.raise(&Steer { world, camera, handling: self.handling.get(), dt });
        }
    }

    /// Jumps to the view that was last set. If that needs a scenic view which is not known, the pool finds it first.
    fn go_home(&self, node: &Node, source: Source, may_search: bool) {
        let Some(shared) = self.world() else { return };
        let (home, world) = (self.home.get(), shared.value());
        let scenic = world.known_scenic_view();
        if scenic.is_none() && !home.is_whole() && may_search {
            let search = self.replace_driver(node, Some(Journey::new(source, None)), None);
            let caller = search.clone();
            let job =
                scenic::find(&self.pool, &shared, move |found| _ = caller.announce(&Driving::Searched(found.is_ok())));
            cancel_on_detach(&search, job);
            // The view is not settled until the search has ended.
            search.on_tick(|search, _| _ = search.announce(&WantsTick)).announce(&WantsTick);
            return;
        }
        let base = scenic.map(|view| Camera { position: view.position, heading: view.heading, pitch: view.pitch });
        let on_foot = self.handling.get().controls == Controls::Walk;
        self.jump(node, home.resolve(world, base.unwrap_or_default(), on_foot), source);
    }

    fn jump(&self, node: &Node, to: Camera, source: Source) {
        self.end_journey(node, None);
        self.place(node, to, source, true);
        node.announce(&Jumped);
    }

    fn place(&self, node: &Node, camera: Camera, source: Source, is_cut: bool) {
        let Some(camera) = self.world().map(|world| camera.confined(world.value())) else { return };
        self.placed.set(camera);
        if self.camera.replace(Some(camera)) != Some(camera) {
            node.announce(&CameraMoved { camera, source, is_cut });
            node.announce(&WantsTick);
        }
    }

    /// A tour is left to wait for its reader, but somebody may be waiting for any other journey to end.
    fn skip_if_unseen(&self, node: &Node) {
        let Handling { reduced_motion, is_suspended, .. } = self.handling.get();
        if reduced_motion || is_suspended && self.source() != Some(Source::Tour) {
            self.skip(node);
        }
    }

    fn skip(&self, node: &Node) {
        let destination = self.journey.borrow().as_ref().and_then(|journey| journey.destination);
        if let (Some(end), Some(source)) = (destination, self.source()) {
            self.place(node, end, source, true);
            self.end_journey(node, Some(Arrival::Arrived));
        }
    }

    /// Hands the camera to a new rig, which has none of the last one's momentum.
    fn end_journey(&self, node: &Node, arrival: Option<Arrival>) {
        rig::attach(&self.replace_driver(node, None, arrival));
    }

    /// Detaches the driver, ends its journey with `arrival`, and gives the node for the next driver.
    fn replace_driver(&self, node: &Node, next: Option<Journey>, arrival: Option<Arrival>) -> Node {
        node.children().iter().for_each(Node::detach);
        if let (Some(Journey { done: Some(done), shortfall, .. }), Some(arrival)) =
            (self.journey.replace(next), arrival)
        {
            done.complete(shortfall.map_or(arrival, Arrival::Unreachable));
        }
        node.announce(&JourneyEnded);
        node.add_child(0)
    }
}
