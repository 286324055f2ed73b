//! The input node: what the reader's keys and gestures mean.

use super::Controls;
use super::events::{Handling, Move, Order, Source, WantsTick};
use crate::logic::Node;
use std::cell::Cell;

/// Something the reader did. It is an event on the pilot's tree, so any node can intercept it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key went down.
    Press(Key),
    /// A key came up.
    Release(Key),
    /// The view lost focus, so no key is held.
    ReleaseAll,
    /// A pointer moved while pressed, by fractions of the view's height, right and down.
    Look([f64; 2]),
    /// The same, with a second button or finger.
    Pan([f64; 2]),
    /// The wheel or a pinch. 0.1 goes a tenth of the way to the ground in view.
    Zoom(f64),
    /// A joystick is held right and ahead, each from -1 to 1, until it is set to zero or all is released.
    Stick([f64; 2]),
}

impl Input {
    /// Whether the reader means to move the camera.
    pub fn steers(&self) -> bool {
        match *self {
            Self::Press(key) => key.binding().1 != Axis::Hurry,
            Self::Release(_) | Self::ReleaseAll => false,
            Self::Look(by) | Self::Pan(by) | Self::Stick(by) => by != [0.0; 2],
            Self::Zoom(amount) => amount != 0.0,
        }
    }
}

/// A key that does something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

impl Key {
    /// The key at a physical position, named as in `KeyboardEvent.code`.
    pub fn from_code(code: &str) -> Option<Self> {
        BINDINGS.iter().position(|binding| binding.0 == code).map(|index| Self(index as u8))
    }

    fn binding(self) -> (&'static str, Axis, i8) {
        BINDINGS[usize::from(self.0)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    Ahead,
    Right,
    Up,
    Turn,
    Tilt,
    Zoom,
    /// The up and down arrows, which advance, or tilt an orbit.
    Arrows,
    Hurry,
}

pub(super) const AXES: usize = 8;

const BINDINGS: [(&str, Axis, i8); 22] = [
    ("KeyW", Axis::Ahead, 1),
    ("KeyS", Axis::Ahead, -1),
    ("KeyD", Axis::Right, 1),
    ("KeyA", Axis::Right, -1),
    ("KeyE", Axis::Up, 1),
    ("Space", Axis::Up, 1),
    ("KeyQ", Axis::Up, -1),
    ("KeyC", Axis::Up, -1),
    ("ArrowUp", Axis::Arrows, 1),
    ("ArrowDown", Axis::Arrows, -1),
    ("ArrowRight", Axis::Turn, 1),
    ("ArrowLeft", Axis::Turn, -1),
    ("KeyR", Axis::Tilt, 1),
    ("PageUp", Axis::Tilt, 1),
    ("KeyF", Axis::Tilt, -1),
    ("PageDown", Axis::Tilt, -1),
    ("Equal", Axis::Zoom, 1),
    ("NumpadAdd", Axis::Zoom, 1),
    ("Minus", Axis::Zoom, -1),
    ("NumpadSubtract", Axis::Zoom, -1),
    ("ShiftLeft", Axis::Hurry, 1),
    ("ShiftRight", Axis::Hurry, 1),
];

/// A move of the pointer, for the rig: look and pan, each right and down, and zoom.
#[derive(Default)]
pub(super) struct Gesture(pub [f64; 5]);

/// Where the keys and the joystick point on each [`Axis`], from -1 to 1. It is announced on each tick.
#[derive(Default)]
pub(super) struct Axes(pub [f64; AXES]);

#[derive(Default)]
struct InputState {
    controls: Cell<Controls>,
    /// One bit for each key.
    held: Cell<u32>,
    /// Keys pressed since the last tick, so that a tap between two slow frames still counts.
    tapped: Cell<u32>,
    stick: Cell<[f64; 2]>,
}

pub(super) fn attach(node: &Node) {
    node.own(InputState::default()).hear(InputState::set_handling).hear(InputState::record).tick(InputState::tick);
}

impl InputState {
    fn set_handling(&self, _: &Node, handling: &Handling) {
        if self.controls.replace(handling.controls) != handling.controls {
            self.release_all();
        }
    }

    fn release_all(&self) {
        self.held.set(0);
        self.stick.take();
    }

    fn record(&self, node: &Node, &input: &Input) {
        if self.controls.get() == Controls::None {
            return;
        }
        if input.steers() {
            node.announce(&Order::new(Move::Stop, Source::User).0);
            node.announce(&WantsTick);
        }
        let gesture =
            |amounts: [f64; 5]| _ = node.announce(&Gesture(amounts.map(|by| if by.is_finite() { by } else { 0.0 })));
        match input {
            Input::Look([right, down]) => gesture([right, down, 0.0, 0.0, 0.0]),
            Input::Pan([right, down]) => gesture([0.0, 0.0, right, down, 0.0]),
            Input::Zoom(amount) => gesture([0.0, 0.0, 0.0, 0.0, amount]),
            Input::Press(key) => {
                [&self.held, &self.tapped].iter().for_each(|keys| keys.update(|keys| keys | 1 << key.0))
            }
            Input::Release(key) => self.held.update(|held| held & !(1 << key.0)),
            Input::Stick(by) => self.stick.set(by.map(|by| if by.is_finite() { by } else { 0.0 })),
            Input::ReleaseAll => self.release_all(),
        }
    }

    fn tick(&self, node: &Node, _: f64) {
        let keys = self.held.get() | self.tapped.take();
        let mut axes = [0.0; AXES];
        [axes[Axis::Right as usize], axes[Axis::Ahead as usize]] = self.stick.get();
        for (_, &(_, axis, sign)) in BINDINGS.iter().enumerate().filter(|(bit, _)| keys >> bit & 1 == 1) {
            axes[axis as usize] += f64::from(sign);
        }
        node.announce(&Axes(axes.map(|sum| sum.clamp(-1.0, 1.0))));
    }
}
