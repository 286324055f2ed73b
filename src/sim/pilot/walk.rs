//! From an order to walk, by way of the pool, to a camera that follows the route.

use super::cockpit::{Done, Outgoing};
use super::journey::{Journey, Leg};
use super::state::State;
use super::{Arrival, Source};
use crate::runtime::{Delivery, JobError, JobOptions, Priority};
use crate::sim::autopilot::Hike;
use crate::terrain::route::{self, NoRoute, RouteJob};

impl State {
    pub(super) fn walk(&mut self, goal: [f64; 2], source: Source, done: Done) {
        self.take_over();
        let Some(world) = &self.world else { return self.outbox.push(Outgoing::Done(done, Arrival::Interrupted)) };
        let [x, _, z] = self.scene.camera.position;
        // A camera over water or a cliff joins the route at the first footing towards the goal.
        let from = route::first_footing(world.value(), [x, z], goal);
        let (cockpit, journey) = (self.cockpit.clone(), self.journeys_ended);
        let options =
            JobOptions { priority: Priority::Highest, delivery: Delivery::Immediate, ..JobOptions::default() };
        let job = self.pool.run_then(RouteJob { world: world.id(), from, to: goal }, options, move |found| {
            if let Some(cockpit) = cockpit.upgrade() {
                let mut state = cockpit.edit();
                if state.journeys_ended == journey {
                    state.follow_route(found);
                }
            }
        });
        self.journey = Some(Journey { leg: Leg::Planning(job), source, done });
    }

    fn follow_route(&mut self, found: Result<Result<Vec<[f64; 3]>, NoRoute>, JobError>) {
        match found {
            Err(error) => self.end_journey(Arrival::Failed(error)),
            Ok(Err(why)) => self.end_journey(Arrival::Unreachable(why)),
            Ok(Ok(corners)) => {
                let (Some(world), Some(Journey { source, done, .. })) = (self.world(), self.journey.take()) else {
                    return;
                };
                let path = route::drape(&world, &corners);
                self.begin(Box::new(Hike::new(&world, path.clone(), self.scene.camera, self.on_foot())), source, done);
                // After a cut, too, so that a reader who gets no motion still sees the way.
                self.show_path(path);
            }
        }
    }
}
