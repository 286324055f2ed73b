//! What the reader's keys and gestures mean.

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
}

impl Input {
    /// Whether the reader means to move the camera.
    pub fn steers(&self) -> bool {
        match *self {
            Self::Press(key) => key.binding().1 != Axis::Hurry,
            Self::Release(_) | Self::ReleaseAll => false,
            Self::Look(by) | Self::Pan(by) => by != [0.0; 2],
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

/// Gesture that has not been turned into motion yet: look and pan, each right and down, and zoom.
pub(super) type Gesture = [f64; 5];

/// The input node's memory between ticks.
#[derive(Default)]
pub(super) struct Hands {
    /// One bit for each key.
    pub held: u32,
    /// Keys pressed since the last tick, so that a tap between two slow frames still counts.
    tapped: u32,
    pub gesture: Gesture,
}

impl Hands {
    pub fn record(&mut self, input: Input) {
        let mut add = |first: usize, amounts: &[f64]| {
            for (pending, amount) in self.gesture[first..].iter_mut().zip(amounts) {
                *pending += if amount.is_finite() { *amount } else { 0.0 };
            }
        };
        match input {
            Input::Look(by) => add(0, &by),
            Input::Pan(by) => add(2, &by),
            Input::Zoom(amount) => add(4, &[amount]),
            Input::Press(key) => (self.held, self.tapped) = (self.held | 1 << key.0, self.tapped | 1 << key.0),
            Input::Release(key) => self.held &= !(1 << key.0),
            Input::ReleaseAll => self.held = 0,
        }
    }

    /// Where the keys point on each [`Axis`], from -1 to 1.
    pub fn take_axes(&mut self) -> [f64; AXES] {
        let keys = self.held | std::mem::take(&mut self.tapped);
        let mut axes = [0i8; AXES];
        for (_, (_, axis, sign)) in BINDINGS.iter().enumerate().filter(|(bit, _)| keys >> bit & 1 == 1) {
            axes[*axis as usize] += sign;
        }
        axes.map(|sum| f64::from(sum.signum()))
    }
}
