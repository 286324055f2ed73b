//! What the pilot's nodes say to each other. The public events are those that its owner may listen to.

use super::Controls;
use crate::runtime::{Completer, Completion, JobError, Shared, completion};
use crate::sim::{Camera, View};
use crate::terrain::World;
use crate::terrain::route::NoRoute;
use std::cell::Cell;
use std::sync::Arc;

/// A node has more to do. Nothing ticks unless this has been announced since the last tick began.
pub struct WantsTick;

/// The world to move in from now on.
pub struct NewWorld(pub Shared<World>);

/// The camera has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMoved {
    /// Where it is now.
    pub camera: Camera,
    /// Who moved it.
    pub source: Source,
    /// Whether it jumped there.
    pub is_cut: bool,
}

/// What the tour has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TourEvent {
    /// It has arrived at the stop with this index.
    Stop(usize),
    /// It has set out for a stop, started or paused.
    State {
        /// The stop that it is at or is heading for.
        stop: Option<usize>,
        /// Whether it goes on by itself.
        playing: bool,
    },
}

/// Who moved the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The reader.
    User,
    /// The page.
    Script,
    /// A tour or a cruise.
    Tour,
}

/// How a flight or a walk ended. One that is interrupted has no arrival: its [`Completion`] is abandoned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The camera is there.
    Arrived,
    /// No way there was found. A walk that may fall short has gone as near as it could.
    Unreachable(NoRoute),
    /// The search for a way failed.
    Failed(JobError),
}

/// Where to walk to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// `[x, z]`.
    pub place: [f64; 2],
    /// Whether to go as near as one can get if it cannot be reached.
    pub may_fall_short: bool,
}

/// The choices that shape all motion, announced whenever one changes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Handling {
    pub controls: Controls,
    /// Metres a second, if the height is not to decide.
    pub speed: Option<f64>,
    /// Degrees of view that a drag across the picture covers, if not the default.
    pub field_of_view: Option<f64>,
    pub reduced_motion: bool,
    /// No ticks will come.
    pub is_suspended: bool,
}

/// Asks the camera node for a move, in place of the one that is under way.
pub(super) struct Order {
    pub motion: Move,
    pub source: Source,
    /// For the camera node to take.
    pub done: Cell<Option<Completer<Arrival>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Move {
    /// Hands the camera back to the rig. The tour stops only its own moves.
    Stop,
    /// To a view, or to the scenic one.
    Jump(Option<View>),
    /// To the view that was last jumped to.
    Reset,
    /// In so many seconds, or in a time that suits the distance.
    Fly(View, Option<f64>),
    Walk(Goal),
    Follow(Camera),
    Cruise,
}

impl Order {
    pub fn new(motion: Move, source: Source) -> (Self, Completion<Arrival>) {
        let (done, arrival) = completion();
        (Self { motion, source, done: Some(done).into() }, arrival)
    }
}

/// The camera node's tick, as its driver hears it.
pub(super) struct Steer {
    pub world: Arc<World>,
    pub camera: Camera,
    pub handling: Handling,
    pub dt: f64,
}

/// What a driver tells the camera node.
pub(super) enum Driving {
    /// The camera is to be here.
    To(Camera),
    /// The journey will end here.
    Towards(Camera),
    /// That is not where it was meant to end.
    FallsShort(NoRoute),
    /// The journey is over, or with `None` interrupted.
    Ended(Option<Arrival>),
    /// The search for the scenic view is over, and has succeeded or not.
    Searched(bool),
}

/// A journey is over, however it ended.
pub(super) struct JourneyEnded;

/// A jump or a reset is done. Either may have had to wait for a world, or for its scenic view.
pub(super) struct Jumped;

/// The world is the first, or has another ground than the last.
pub(super) struct GroundChanged(pub Arc<World>);

/// The route that is being followed.
pub(super) struct RouteFound(pub Vec<[f64; 3]>);
