//! The nodes that move the camera by themselves: a flight, the chase of another camera, and the cruise.

use super::Controls;
use super::events::{Arrival, Driving, Handling, Steer, WantsTick};
use crate::logic::Node;
use crate::sim::camera::*;
use crate::sim::obstacles::avoid;
use crate::terrain::World;
use std::cell::RefCell;

/// Makes `node` drive the camera through `transition`.
pub(super) fn attach(node: &Node, transition: impl Transition + 'static) {
    let destination = transition.destination();
    node.own(RefCell::new(Box::new(transition) as Box<dyn Transition>)).hear(steer);
    node.announce(&WantsTick);
    destination.map(|end| node.announce(&Driving::Towards(end)));
}

fn steer(transition: &RefCell<Box<dyn Transition>>, node: &Node, steer: &Steer) {
    let mut camera = steer.camera;
    let is_over = transition.borrow_mut().step(&steer.world, &mut camera, steer.handling, steer.dt);
    let destination = transition.borrow().destination();
    node.announce(&Driving::To(destination.filter(|_| is_over).unwrap_or(camera)));
    if is_over {
        node.announce(&Driving::Ended(Some(Arrival::Arrived)));
    }
}

/// A move that lasts over many ticks.
pub(super) trait Transition {
    /// Advances `camera` by `dt` seconds, and says whether the move is over.
    fn step(&mut self, world: &World, camera: &mut Camera, handling: Handling, dt: f64) -> bool;

    /// Where the move will end, if it ever does.
    fn destination(&self) -> Option<Camera>;
}

/// An eased flight on an arc that clears the ground.
pub(super) struct Flight {
    from: Camera,
    to: Camera,
    /// Metres that the top of the arc lies above the straight line.
    arc: f64,
    seconds: f64,
    elapsed: f64,
}

impl Flight {
    /// Beyond this many metres the ground would pass faster than it can be drawn, so the camera cuts.
    pub const LONGEST: f64 = 100_000.0;
    const SAMPLES: u32 = 96;

    pub fn new(world: &World, from: Camera, to: Camera, seconds: Option<f64>) -> Self {
        let length = span(from.position, to.position);
        let clearance = (length * 0.03).min(120.0);
        let mut arc = (length * 0.1 - from.height(world).min(to.height(world))).clamp(0.0, 2000.0);
        let shares = (1..Self::SAMPLES).map(|sample| f64::from(sample) / f64::from(Self::SAMPLES));
        let points: Vec<_> = shares.clone().map(|share| blend(from.position, to.position, share)).collect();
        let mut floors = vec![0.0; points.len()];
        world.floors_at(&points.iter().map(|&[x, _, z]| [x, z]).collect::<Vec<_>>(), &mut floors);
        for ((share, point), floor) in shares.zip(points).zip(floors) {
            arc = arc.max((f64::from(floor) - point[1]) / bulge(share) + clearance);
        }
        let seconds = seconds.unwrap_or_else(|| (1.0 + distance(from.position, to.position).sqrt() / 25.0).min(7.0));
        Self { from, to, arc, seconds, elapsed: 0.0 }
    }
}

/// Half an ellipse, which rises steeply enough to clear a hill beside either end.
fn bulge(share: f64) -> f64 {
    2.0 * (share * (1.0 - share)).max(0.0).sqrt()
}

/// Starts and ends with no speed and no acceleration.
fn smootherstep(t: f64) -> f64 {
    t * t * t * (t * (6.0 * t - 15.0) + 10.0)
}

impl Transition for Flight {
    fn step(&mut self, _: &World, camera: &mut Camera, _: Handling, dt: f64) -> bool {
        self.elapsed += dt;
        let share = smootherstep((self.elapsed / self.seconds).min(1.0));
        *camera = self.from.towards(&self.to, share);
        camera.position[1] += self.arc * bulge(share);
        self.elapsed >= self.seconds
    }

    fn destination(&self) -> Option<Camera> {
        Some(self.to)
    }
}

/// Trails another camera, whose moves arrive in steps.
pub(super) struct Chase(pub Camera);

impl Transition for Chase {
    fn step(&mut self, _: &World, camera: &mut Camera, _: Handling, dt: f64) -> bool {
        *camera = camera.towards(&self.0, easing(7.0, dt));
        close(camera, &self.0)
    }

    fn destination(&self) -> Option<Camera> {
        Some(self.0)
    }
}

/// Whether a jump from one to the other would go unseen.
pub(super) fn close(a: &Camera, b: &Camera) -> bool {
    distance(a.position, b.position) < 0.05 && turn(a.heading, b.heading).abs() + (a.pitch - b.pitch).abs() < 0.1
}

/// Flies straight on for ever, rising and sinking gently with the land.
#[derive(Default)]
pub(super) struct Cruise {
    /// Metres above the highest ground ahead, once known.
    clearance: Option<f64>,
    throttle: f64,
    /// Metres a second.
    climb: f64,
}

impl Transition for Cruise {
    fn step(&mut self, world: &World, camera: &mut Camera, handling: Handling, dt: f64) -> bool {
        let on_foot = handling.controls == Controls::Walk;
        let clearance = *self.clearance.get_or_insert_with(|| camera.height(world).max(30.0));
        let speed = handling.speed.unwrap_or(if on_foot { 2.0 } else { (clearance * 0.2).clamp(12.0, 400.0) });
        self.throttle += (1.0 - self.throttle) * easing(1.5, dt);
        let ahead = camera.level(0.0, 0.0, speed);
        camera.position = avoid(world, camera.position, moved(camera.position, ahead, self.throttle * dt), on_foot, dt);
        if on_foot {
            camera.position[1] = floor(world, camera.position) + EYE_HEIGHT;
            return false;
        }
        let highest =
            (0..6).map(|i| floor(world, moved(camera.position, ahead, 2.0 * f64::from(i)))).fold(f64::MIN, f64::max);
        let wanted = ((highest + clearance - camera.position[1]) / 4.0).max(-0.25 * speed);
        self.climb += (wanted - self.climb) * easing(1.0, dt);
        camera.position[1] += self.climb * dt;
        false
    }

    fn destination(&self) -> Option<Camera> {
        None
    }
}
