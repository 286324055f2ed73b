//! The rig node, which turns input into eased motion: flying, walking or orbiting.

use super::events::{Driving, GroundChanged, Handling, Steer};
use super::input::{AXES, Axes, Axis, Gesture};
use crate::logic::Node;
use crate::sim::camera::*;
use crate::sim::obstacles::avoid;
use crate::terrain::{World, name_index};
use std::cell::RefCell;

/// How input moves the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Controls {
    /// Free flight.
    #[default]
    Fly,
    /// On foot, at eye height.
    Walk,
    /// About the ground at the centre of the view.
    Orbit,
    /// Input does nothing.
    None,
}

impl Controls {
    /// Reads a name in any letter case.
    pub fn from_name(name: &str) -> Result<Self, String> {
        match name_index(name, &["fly", "walk", "orbit", "none"]) {
            Some(index) => Ok([Self::Fly, Self::Walk, Self::Orbit, Self::None][index]),
            None => Err(format!("controls must be fly, walk, orbit or none, not \"{name}\"")),
        }
    }
}

/// How fast motion follows the keys and the pointer, per second.
const KEY_RESPONSE: f64 = 8.0;
const GESTURE_RESPONSE: f64 = 20.0;
/// Degrees a second.
const TURN_RATE: f64 = 70.0;
/// Metres a second.
const WALKING_SPEED: f64 = 5.0;
const SLOWEST_FLIGHT: f64 = 20.0;
const HURRY: f64 = 4.0;
/// Level flight rises to keep up to this many metres over the ground that it meets.
const CUSHION: f64 = 60.0;
/// Degrees that a drag across the view's height turns an orbit.
const ORBIT_DRAG: f64 = 150.0;

/// One tick's motion, with keys and gestures merged.
struct Motion {
    /// Right, up and ahead, in seconds at full speed.
    travel: [f64; 3],
    /// Right and up, in degrees.
    keys_turn: [f64; 2],
    /// Right and down, in heights of the picture, which spans `field_of_view` degrees.
    look: [f64; 2],
    field_of_view: f64,
    pan: [f64; 2],
    zoom: f64,
}

#[derive(Default)]
struct Rig {
    keys: [f64; AXES],
    /// The keys, eased.
    throttle: [f64; AXES],
    /// What is left of the gestures, to be turned into motion.
    gesture: [f64; 5],
    /// The eased speed of the present flight, and the height that it keeps.
    cruise: Option<(f64, f64)>,
    /// What an orbit turns about.
    pivot: Option<[f64; 3]>,
    /// Whether the last tick lifted the eye, which may not be out of the crown yet.
    is_rising: bool,
}

pub(super) fn attach(node: &Node) {
    node.own(RefCell::new(Rig::default()))
        .hear(|rig, _, Axes(keys)| rig.borrow_mut().keys = *keys)
        .hear(|rig, _, Gesture(by)| rig.borrow_mut().gesture.iter_mut().zip(by).for_each(|(sum, by)| *sum += by))
        .hear(|rig, _, _: &GroundChanged| rig.borrow_mut().pivot = None)
        .hear(|rig, node, steer| {
            let camera = rig.borrow_mut().steer(steer);
            camera.map(|camera| node.announce(&Driving::To(camera)));
        });
}

impl Rig {
    /// The camera after one tick, or `None` at rest.
    fn steer(&mut self, &Steer { ref world, camera, handling, dt }: &Steer) -> Option<Camera> {
        let is_landing = handling.controls == Controls::Walk && (camera.height(world) - EYE_HEIGHT).abs() > 1e-3;
        let steering = ..Axis::Hurry as usize;
        let amounts = [&self.keys[steering], &self.throttle[steering], &self.gesture];
        if !is_landing && !self.is_rising && amounts.into_iter().flatten().all(|&amount| amount == 0.0) {
            (self.throttle, self.cruise) = Default::default();
            return None;
        }
        let (height, motion) = (camera.height(world), self.ease(handling, dt));
        let moved = match handling.controls {
            Controls::Orbit => self.orbit(world, camera, handling, &motion),
            Controls::Walk => return Some(walk(world, camera, handling, &motion, height, dt)),
            _ => self.fly(world, camera, handling, &motion, height, dt),
        };
        let position = avoid(world, camera.position, moved.position, false, dt);
        self.is_rising = position[1] > moved.position[1];
        Some(Camera { position, ..moved })
    }

    fn ease(&mut self, handling: Handling, dt: f64) -> Motion {
        let share = |rate| if handling.reduced_motion { 1.0 } else { easing(rate, dt) };
        let mut seconds = [0.0; AXES];
        for ((throttle, key), seconds) in self.throttle.iter_mut().zip(self.keys).zip(&mut seconds) {
            let change = (key - *throttle) * share(KEY_RESPONSE);
            // The exact integral of the easing, so that distance does not depend on the frame rate.
            *seconds = key * dt - if handling.reduced_motion { 0.0 } else { change / KEY_RESPONSE };
            *throttle = if (*throttle + change).abs() < 0.01 { key * 0.01 } else { *throttle + change };
        }
        let mut used = [0.0; 5];
        for (pending, used) in self.gesture.iter_mut().zip(&mut used) {
            *used = if pending.abs() < 2e-4 { *pending } else { *pending * share(GESTURE_RESPONSE) };
            *pending -= *used;
        }
        let [ahead, right, up, turn, tilt, zoom, arrows, _] = seconds;
        let (ahead, tilt) =
            if handling.controls == Controls::Orbit { (ahead, tilt - arrows) } else { (ahead + arrows, tilt) };
        // Two keys at once are no faster than one.
        let boost = (1.0 + (HURRY - 1.0) * self.throttle[Axis::Hurry as usize]) * dt.max(1e-9)
            / (ahead * ahead + right * right).sqrt().max(dt.max(1e-9));
        Motion {
            travel: [right * boost, up * boost, ahead * boost],
            keys_turn: [turn * TURN_RATE, tilt * TURN_RATE * 0.7],
            look: [used[0], used[1]],
            field_of_view: handling.field_of_view.unwrap_or(FIELD_OF_VIEW_DEGREES),
            pan: [used[2], used[3]],
            zoom: (used[4] + zoom).clamp(-0.8, 0.8),
        }
    }

    fn fly(
        &mut self,
        world: &World,
        camera: Camera,
        handling: Handling,
        motion: &Motion,
        height: f64,
        dt: f64,
    ) -> Camera {
        let suitable = height.max(SLOWEST_FLIGHT);
        let (speed, cushion) = self.cruise.get_or_insert((suitable, height.min(CUSHION)));
        *speed = handling.speed.unwrap_or(*speed + (suitable - *speed) * easing(2.0, dt));

        let mut camera = looked(camera, motion);
        let [right, up, ahead] = motion.travel.map(|seconds| seconds * *speed);
        // About the distance to the ground in view.
        let reach = suitable / (-camera.forward()[1]).max(0.3);
        let travel = camera.level(right - motion.pan[0] * reach, up, ahead + motion.pan[1] * reach);
        camera.position = moved(moved(camera.position, travel, 1.0), camera.forward(), motion.zoom * reach);

        if up != 0.0 || motion.zoom != 0.0 {
            *cushion = camera.height(world).clamp(MIN_HEIGHT, CUSHION);
        } else if (right != 0.0 || ahead != 0.0) && dt > 0.0 {
            let soon = moved(camera.position, camera.level(right, 0.0, ahead), 0.6 / dt);
            let safe = floor(world, soon).max(floor(world, camera.position)) + *cushion;
            // Scaled by the throttle, so that the climb fades with the motion.
            let throttle = motion.travel[0].abs().max(motion.travel[2].abs()).min(dt);
            camera.position[1] += (safe - camera.position[1]).max(0.0) * easing(4.0, throttle);
        }
        camera
    }

    fn orbit(&mut self, world: &World, mut camera: Camera, handling: Handling, motion: &Motion) -> Camera {
        let pivot = self.pivot.get_or_insert_with(|| centre_of_view(world, camera));
        let radius = distance(camera.position, *pivot);
        let radius =
            (radius * (1.0 - motion.zoom + motion.travel[1]).max(0.2)).clamp(radius.min(8.0), radius.max(40_000.0));

        let speed = handling.speed.unwrap_or(radius * 0.6);
        let right = motion.travel[0] * speed - motion.pan[0] * radius;
        let ahead = motion.travel[2] * speed + motion.pan[1] * radius;
        if right != 0.0 || ahead != 0.0 {
            *pivot = moved(*pivot, camera.level(right, 0.0, ahead), 1.0);
            // The pivot settles over a distance like the orbit's own, so that rough ground does not shake the view.
            pivot[1] += (floor(world, *pivot) - pivot[1]) * easing(8.0 / radius, right.abs() + ahead.abs());
        }

        camera.heading += motion.look[0] * ORBIT_DRAG - motion.keys_turn[0];
        let pitch = camera.pitch - motion.look[1] * ORBIT_DRAG + motion.keys_turn[1];
        camera.pitch = pitch.clamp(camera.pitch.min(-89.0), camera.pitch.max(-1.0));
        camera.position = moved(*pivot, camera.forward(), -radius);

        let lowest = floor(world, camera.position) + (radius * 0.02).clamp(MIN_HEIGHT, CUSHION);
        if camera.position[1] < lowest {
            camera.position[1] = lowest;
            camera.pitch = libm::atan2(pivot[1] - lowest, span(camera.position, *pivot)).to_degrees();
        }
        camera
    }
}

fn walk(world: &World, camera: Camera, handling: Handling, motion: &Motion, height: f64, dt: f64) -> Camera {
    let speed = handling.speed.unwrap_or(WALKING_SPEED);
    let mut camera = looked(camera, motion);
    // A whole gesture covers four seconds' walk.
    let right = motion.travel[0] - 4.0 * motion.pan[0];
    let ahead = motion.travel[2] + 4.0 * (motion.pan[1] + motion.zoom);
    let step = moved(camera.position, camera.level(right, 0.0, ahead), speed);
    camera.position = avoid(world, camera.position, step, true, dt);
    let aloft = (height - EYE_HEIGHT) * (1.0 - easing(5.0, dt));
    let aloft = if aloft < 0.02 || handling.reduced_motion { 0.0 } else { aloft };
    camera.position[1] = floor(world, camera.position) + EYE_HEIGHT + aloft;
    camera
}

/// Turns the camera so that the landscape follows the pointer.
fn looked(mut camera: Camera, motion: &Motion) -> Camera {
    camera.heading += motion.keys_turn[0] - motion.look[0] * motion.field_of_view;
    camera.pitch = (camera.pitch + motion.keys_turn[1] + motion.look[1] * motion.field_of_view).clamp(-90.0, 90.0);
    camera
}

/// Where the line of sight meets ground or water, or a point on it at a like distance if it meets neither.
fn centre_of_view(world: &World, camera: Camera) -> [f64; 3] {
    let (forward, height) = (camera.forward(), camera.height(world));
    let hit = world.raycast_surface(camera.position.into(), forward.into(), 20_000.0 + 3.0 * height);
    hit.map_or_else(|| moved(camera.position, forward, (4.0 * height).max(500.0)), Into::into)
}
