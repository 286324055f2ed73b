//! What the pilot's nodes share, and the moves of the camera.
//!
//! What a still view never runs is `#[inline(never)]`, so that the build can move it to a later download.

use super::cockpit::{Cockpit, Outgoing};
use super::journey::{Journey, Leg};
use super::tour::Tour;
use super::{Arrival, PilotEvent, Source};
use crate::runtime::{Pool, Shared};
use crate::sim::camera::EYE_HEIGHT;
use crate::sim::input::Hands;
use crate::sim::rig::{Handling, Rig};
use crate::sim::scene::Glide;
use crate::sim::{Camera, Controls, Scene, View};
use crate::terrain::World;
use std::rc::Weak;
use std::sync::Arc;

/// The first tick after a rest counts as this many seconds, however long the rest was.
const FIRST_TICK: f64 = 1.0 / 60.0;
/// A longer tick is a stall, which the camera does not make up for.
const LONGEST_TICK: f64 = 0.5;

pub(super) struct State {
    pub cockpit: Weak<Cockpit>,
    pub pool: Pool,
    pub scene: Scene,
    pub world: Option<Shared<World>>,
    pub handling: Handling,
    pub loading: bool,
    pub active: bool,
    pub viewport_height: f64,
    pub hands: Hands,
    pub rig: Rig,
    pub journey: Option<Journey>,
    /// Counts the journeys that have ended, so that a late route is not taken for the present one's.
    pub journeys_ended: u32,
    pub tour: Tour,
    pub glide: Glide,
    pub outbox: Vec<Outgoing>,
    /// The view that was last set; `None` for the scenic one.
    home: Option<View>,
    /// Where the camera was put, before a change of world lifted it.
    placed: Camera,
    pub camera_rested: bool,
    figures_rested: bool,
}

impl State {
    pub fn new(pool: Pool, cockpit: Weak<Cockpit>) -> Self {
        Self {
            cockpit,
            pool,
            scene: Scene::default(),
            world: None,
            handling: Handling::default(),
            loading: true,
            active: true,
            viewport_height: 600.0,
            hands: Hands::default(),
            rig: Rig::default(),
            journey: None,
            journeys_ended: 0,
            tour: Tour::default(),
            glide: Glide::default(),
            outbox: Vec::new(),
            home: None,
            placed: Camera::default(),
            camera_rested: true,
            figures_rested: true,
        }
    }

    pub fn world(&self) -> Option<Arc<World>> {
        self.world.as_ref().map(|world| world.value().clone())
    }

    pub fn on_foot(&self) -> bool {
        self.handling.controls == Controls::Walk
    }

    pub fn emit(&mut self, event: PilotEvent) {
        self.outbox.push(Outgoing::Event(event));
    }

    pub fn set_world(&mut self, shared: Shared<World>) {
        let world = shared.value().clone();
        match self.world.replace(shared) {
            None => {
                self.go_home(Source::Script);
                self.resume_tour();
            }
            Some(old) => self.change_world(old.value(), &world),
        }
    }

    #[inline(never)]
    fn change_world(&mut self, old: &World, world: &World) {
        if old.same_ground(world) {
            return;
        }
        // A route over the old ground may lead through water now.
        if !self.scene.path.is_empty() || matches!(self.journey, Some(Journey { leg: Leg::Planning(_), .. })) {
            self.end_journey(Arrival::Interrupted);
        }
        self.glide.reground(world);
        let placed = self.placed;
        self.move_camera(world, placed, Source::Script);
        (self.placed, self.rig.pivot, self.scene.busy) = (placed, None, true);
    }

    pub fn set_view(&mut self, view: Option<View>) {
        if view.is_some() && self.tour.has_stops() {
            self.take_over();
        }
        match (view, self.world()) {
            (Some(view), Some(world)) => self.jump(&world, view),
            _ => {
                self.home = view.map(|view| view.over(self.home.unwrap_or_default()));
                self.go_home(Source::Script);
            }
        }
        self.resume_tour();
    }

    #[inline(never)]
    fn jump(&mut self, world: &World, view: View) {
        let camera = view.resolve(world, self.scene.camera, self.on_foot());
        // What the view leaves out is fixed now, so that a reset comes back to the same place.
        self.home = Some(View { height: Some(camera.height(world)), y: None, ..View::of(camera) });
        self.end_journey(Arrival::Interrupted);
        self.cut(world, camera, Source::Script);
    }

    pub fn go_home(&mut self, source: Source) {
        let Some(world) = self.world() else { return };
        let home = self.home.unwrap_or_default();
        let mut base = Camera::default();
        if [home.x, home.z, home.height.or(home.y), home.heading, home.pitch].contains(&None) {
            let scenic = world.scenic_view();
            base = Camera { position: scenic.position, heading: scenic.heading, pitch: scenic.pitch };
        }
        self.end_journey(Arrival::Interrupted);
        self.cut(&world, home.resolve(&world, base, self.on_foot()), source);
    }

    pub fn cut(&mut self, world: &World, camera: Camera, source: Source) {
        // What is left of a drag would otherwise carry on from the new view.
        (self.rig, self.hands.gesture) = Default::default();
        if self.move_camera(world, camera, source) {
            (self.scene.cuts, self.scene.busy) = (self.scene.cuts.wrapping_add(1), true);
        }
    }

    pub fn move_camera(&mut self, world: &World, camera: Camera, source: Source) -> bool {
        self.placed = camera.confined(world);
        let moved = std::mem::replace(&mut self.scene.camera, self.placed) != self.placed;
        if moved {
            self.emit(PilotEvent::ViewChange(source));
        }
        moved
    }

    pub fn tick_camera(&mut self, dt: f64) {
        let Some(world) = self.world() else { return };
        let (dt, keys) = (paced(dt, self.camera_rested), self.hands.take_axes());
        self.camera_rested = true;
        if matches!(self.journey, Some(Journey { leg: Leg::Moving(_), .. })) {
            return self.advance_journey(&world, dt);
        }
        let landing = self.on_foot() && (self.scene.camera.height(&world) - EYE_HEIGHT).abs() > 1e-3;
        if self.rig.is_stirred(&keys, &self.hands.gesture, landing) {
            let camera = self.rig.steer(&world, self.scene.camera, self.handling, keys, &mut self.hands.gesture, dt);
            self.move_camera(&world, camera, Source::User);
            self.camera_rested = false;
        }
    }

    /// The last node's tick, which also decides whether there is another.
    pub fn tick_figures(&mut self, dt: f64) {
        if self.glide.is_moving() {
            self.glide.step(&mut self.scene, paced(dt, self.figures_rested));
        }
        self.figures_rested = !self.glide.is_moving();
        self.scene.busy = !(self.camera_rested && self.figures_rested) || self.tour.wants_tick();
    }
}

fn paced(dt: f64, rested: bool) -> f64 {
    if rested { FIRST_TICK } else { dt.min(LONGEST_TICK) }
}

impl Drop for State {
    /// Nobody is left waiting for a journey that will never end.
    fn drop(&mut self) {
        self.end_journey(Arrival::Interrupted);
        for outgoing in self.outbox.drain(..) {
            if let Outgoing::Done(done, arrival) = outgoing {
                done(arrival);
            }
        }
    }
}
