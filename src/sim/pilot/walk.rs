//! The walk node, which has the pool find a route and then follows it.

use super::Controls;
use super::camera::cancel_on_detach;
use super::events::{Arrival, Driving, Goal, GroundChanged, Handling, RouteFound};
use super::flight::{self, Transition, close};
use crate::logic::Node;
use crate::runtime::{Delivery, JobOptions, Pool, Priority, Shared};
use crate::sim::camera::*;
use crate::sim::obstacles::{above_crowns, avoid};
use crate::terrain::World;
use crate::terrain::route::{self, Route, RouteJob};

pub(super) fn attach(node: &Node, pool: &Pool, world: &Shared<World>, camera: Camera, on_foot: bool, goal: Goal) {
    // A route over the old ground may lead through water now.
    node.own(()).hear(|(), node, _: &GroundChanged| _ = node.announce(&Driving::Ended(None)));
    let [x, _, z] = camera.position;
    let job = RouteJob {
        world: world.id(),
        from: [x, z],
        to: goal.place,
        seeks_footing: true,
        approaches: goal.may_fall_short,
    };
    let options = JobOptions { priority: Priority::Highest, delivery: Delivery::Immediate, ..JobOptions::default() };
    let (walk, world) = (node.clone(), world.value().clone());
    let job = pool.run_then(job, options, move |found| {
        let Some(camera_node) = walk.parent() else { return };
        match found {
            Err(error) => walk.announce(&Driving::Ended(Some(Arrival::Failed(error)))),
            Ok(Route { points, shortfall }) if points.is_empty() => {
                walk.announce(&Driving::Ended(shortfall.map(Arrival::Unreachable)))
            }
            Ok(Route { points: path, shortfall }) => {
                shortfall.map(|why| walk.announce(&Driving::FallsShort(why)));
                flight::attach(&walk, PathWalk::new(&world, path.clone(), camera, on_foot));
                // Even if the walk was cut short just now, so that a reader who gets no motion still sees the way.
                camera_node.announce(&RouteFound(path))
            }
        };
    });
    cancel_on_detach(node, job);
}

/// Follows a path on the ground, looking along it.
struct PathWalk {
    path: Vec<[f64; 3]>,
    /// The place on the path, in points; they lie about [`PathWalk::STRIDE`] apart.
    progress: f64,
    elapsed: f64,
    end: Camera,
    height: f64,
}

impl PathWalk {
    const STRIDE: f64 = route::SPACING;
    /// A camera in flight comes down to this many metres above the path.
    const HIGHEST: f64 = 40.0;

    /// `path` has at least one point.
    fn new(world: &World, path: Vec<[f64; 3]>, camera: Camera, on_foot: bool) -> Self {
        let height = if on_foot { EYE_HEIGHT } else { camera.height(world).min(Self::HIGHEST) };
        let (before, goal) = (path[path.len().saturating_sub(12)], path[path.len() - 1]);
        let heading = if before == goal { camera.heading } else { heading_towards(before, goal) };
        let position = moved(goal, [0.0, height, 0.0], 1.0);
        let end = Camera {
            position: if on_foot { position } else { above_crowns(world, position) },
            heading,
            pitch: -4.0 - 0.4 * height,
        };
        Self { path, progress: 0.0, elapsed: 0.0, end, height }
    }

    fn point(&self, place: f64) -> [f64; 3] {
        let at = |index: usize| self.path[index.min(self.path.len() - 1)];
        blend(at(place as usize), at(place as usize + 1), place - place.floor())
    }
}

impl Transition for PathWalk {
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
        let (height, from, is_over) = (camera.height(world), camera.position, self.progress >= last);
        *camera = camera.towards(if is_over { &self.end } else { &target }, easing(self.elapsed.min(1.0) * 2.5, dt));
        if !is_over {
            camera.position = avoid(world, from, camera.position, handling.controls == Controls::Walk, dt);
        }
        if handling.controls == Controls::Walk {
            camera.position[1] = floor(world, camera.position) + height + (self.height - height) * easing(4.0, dt);
        }
        is_over && close(camera, &self.end)
    }

    fn destination(&self) -> Option<Camera> {
        Some(self.end)
    }
}
