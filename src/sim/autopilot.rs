//! The ways in which the camera moves by itself.

use super::camera::*;
use super::rig::{Controls, Handling};
use crate::terrain::World;

/// A move that lasts over many ticks.
pub(super) trait Manoeuvre {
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
        let mut arc = bound(length * 0.1 - from.height(world).min(to.height(world)), 0.0, 2000.0);
        for sample in 1..Self::SAMPLES {
            let share = f64::from(sample) / f64::from(Self::SAMPLES);
            let point = blend(from.position, to.position, share);
            arc = arc.max((floor(world, point) - point[1]) / bulge(share) + clearance);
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

impl Manoeuvre for Flight {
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

/// Follows a path on the ground, looking along it.
pub(super) struct Hike {
    path: Vec<[f64; 3]>,
    /// The place on the path, in points; they lie about [`Hike::STRIDE`] apart.
    progress: f64,
    elapsed: f64,
    end: Camera,
    height: f64,
}

impl Hike {
    const STRIDE: f64 = crate::terrain::route::SPACING;
    /// A camera in flight comes down to this many metres above the path.
    const HIGHEST: f64 = 40.0;

    /// `path` has at least one point.
    pub fn new(world: &World, path: Vec<[f64; 3]>, camera: Camera, on_foot: bool) -> Self {
        let height = if on_foot { EYE_HEIGHT } else { camera.height(world).min(Self::HIGHEST) };
        let (before, goal) = (path[path.len().saturating_sub(12)], path[path.len() - 1]);
        let heading = if before == goal { camera.heading } else { heading_towards(before, goal) };
        let end = Camera { position: moved(goal, [0.0, height, 0.0], 1.0), heading, pitch: -4.0 - 0.4 * height };
        Self { path, progress: 0.0, elapsed: 0.0, end, height }
    }

    fn point(&self, place: f64) -> [f64; 3] {
        let at = |index: usize| self.path[index.min(self.path.len() - 1)];
        blend(at(place as usize), at(place as usize + 1), place - place.floor())
    }
}

impl Manoeuvre for Hike {
    fn step(&mut self, world: &World, camera: &mut Camera, handling: Handling, dt: f64) -> bool {
        let last = (self.path.len() - 1) as f64;
        // Unless a speed is set, a long way is covered faster: 100 m takes 10 s, and 10 km 100 s.
        let speed = handling.speed.unwrap_or_else(|| (last * Self::STRIDE).sqrt().max(5.0));
        self.elapsed += dt;
        let mut metres = speed * self.elapsed.min(1.0) * dt;
        while metres > 0.0 && self.progress < last {
            let whole = self.progress.floor();
            let leg = span(self.point(whole), self.point(whole + 1.0)).max(1e-6);
            let left = (whole + 1.0 - self.progress) * leg;
            self.progress = if metres < left { self.progress + metres / leg } else { whole + 1.0 };
            metres -= left;
        }

        let (here, ahead) = (self.point(self.progress), self.progress + 4.0 + (speed + self.height) / Self::STRIDE);
        let heading = if ahead < last { heading_towards(here, self.point(ahead)) } else { self.end.heading };
        let target = Camera { position: moved(here, [0.0, self.height, 0.0], 1.0), heading, pitch: self.end.pitch };
        // The camera trails the target, which rounds the corners and joins the path without a jolt.
        let height = camera.height(world);
        *camera = camera.towards(&target, easing(self.elapsed.min(1.0) * 2.5, dt));
        if handling.controls == Controls::Walk {
            camera.position[1] = floor(world, camera.position) + height + (self.height - height) * easing(4.0, dt);
        }
        self.progress >= last && close(camera, &self.end)
    }

    fn destination(&self) -> Option<Camera> {
        Some(self.end)
    }
}

/// Trails another camera, whose moves arrive in steps.
pub(super) struct Chase(pub Camera);

impl Manoeuvre for Chase {
    fn step(&mut self, _: &World, camera: &mut Camera, _: Handling, dt: f64) -> bool {
        *camera = camera.towards(&self.0, easing(7.0, dt));
        close(camera, &self.0)
    }

    fn destination(&self) -> Option<Camera> {
        Some(self.0)
    }
}

/// Whether a jump from one to the other would go unseen.
fn close(a: &Camera, b: &Camera) -> bool {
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

impl Manoeuvre for Cruise {
    fn step(&mut self, world: &World, camera: &mut Camera, handling: Handling, dt: f64) -> bool {
        let on_foot = handling.controls == Controls::Walk;
        let clearance = *self.clearance.get_or_insert_with(|| camera.height(world).max(30.0));
        let speed = handling.speed.unwrap_or(if on_foot { 2.0 } else { bound(clearance * 0.2, 12.0, 400.0) });
        self.throttle += (1.0 - self.throttle) * easing(1.5, dt);
        let ahead = camera.level(0.0, 0.0, speed);
        camera.position = moved(camera.position, ahead, self.throttle * dt);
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
