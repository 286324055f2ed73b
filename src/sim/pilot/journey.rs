//! The orders that move the camera by themselves: how one begins, advances and ends.

use super::cockpit::{Done, Outgoing};
use super::state::State;
use super::{Arrival, Source};
use crate::runtime::JobControl;
use crate::sim::View;
use crate::sim::autopilot::{Flight, Manoeuvre};
use crate::sim::camera::span;
use crate::sim::rig::Rig;
use crate::terrain::World;

pub(super) enum Leg {
    /// A route is being searched for.
    Planning(JobControl),
    Moving(Box<dyn Manoeuvre>),
}

/// The one order that the camera is carrying out.
pub(super) struct Journey {
    pub leg: Leg,
    pub source: Source,
    pub done: Done,
}

impl State {
    /// Stops whatever moves the camera by itself.
    pub fn take_over(&mut self) {
        self.pause_tour();
        self.end_journey(Arrival::Interrupted);
    }

    pub fn fly(&mut self, view: View, seconds: Option<f64>, source: Source, done: Done) {
        let Some(world) = self.world() else { return self.outbox.push(Outgoing::Done(done, Arrival::Interrupted)) };
        let (from, to) = (self.scene.camera, view.resolve(&world, self.scene.camera, self.on_foot()));
        self.begin(Box::new(Flight::new(&world, from, to, seconds)), source, done);
        if seconds == Some(0.0) {
            self.skip_to_destination();
        }
    }

    pub fn begin(&mut self, manoeuvre: Box<dyn Manoeuvre>, source: Source, done: Done) {
        self.end_journey(Arrival::Interrupted);
        self.scene.ahead = manoeuvre.destination();
        (self.rig, self.hands.gesture, self.scene.busy) = (Rig::default(), Default::default(), true);
        self.journey = Some(Journey { leg: Leg::Moving(manoeuvre), source, done });
        self.skip_if_unseen();
        if self.scene.ahead.is_some_and(|end| span(end.position, self.scene.camera.position) > Flight::LONGEST) {
            self.skip_to_destination();
        }
    }

    /// A tour is left to wait for its reader, but somebody may be waiting for any other journey to end.
    pub fn skip_if_unseen(&mut self) {
        let Some(journey) = &self.journey else { return };
        if self.handling.reduced_motion || (journey.source != Source::Tour && !self.active) {
            self.skip_to_destination();
        }
    }

    fn skip_to_destination(&mut self) {
        if let (Some(journey), Some(end), Some(world)) = (&self.journey, self.scene.ahead, self.world()) {
            self.cut(&world, end, journey.source);
            self.end_journey(Arrival::Arrived);
        }
    }

    pub fn end_journey(&mut self, arrival: Arrival) {
        if !self.scene.path.is_empty() {
            self.show_path(Vec::new());
        }
        let Some(journey) = self.journey.take() else { return };
        if let Leg::Planning(job) = journey.leg {
            job.cancel();
        }
        (self.scene.ahead, self.journeys_ended) = (None, self.journeys_ended.wrapping_add(1));
        self.outbox.push(Outgoing::Done(journey.done, arrival));
    }

    pub fn show_path(&mut self, path: Vec<[f64; 3]>) {
        (self.scene.path, self.scene.version, self.scene.busy) = (path, self.scene.version.wrapping_add(1), true);
    }

    #[inline(never)]
    pub fn advance_journey(&mut self, world: &World, dt: f64) {
        let Some(Journey { leg: Leg::Moving(manoeuvre), source, .. }) = &mut self.journey else { return };
        let mut camera = self.scene.camera;
        let (over, source) = (manoeuvre.step(world, &mut camera, self.handling, dt), *source);
        self.move_camera(world, self.scene.ahead.filter(|_| over).unwrap_or(camera), source);
        if over {
            self.end_journey(Arrival::Arrived);
            self.tick_tour(0.0);
        }
        self.camera_rested = self.journey.is_none();
    }
}
