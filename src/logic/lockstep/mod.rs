//! One simulation on many machines, kept equal by running the same commands in the same ticks.
//!
//! A [`Room`] puts the members' commands in order and issues the ticks. It never looks inside a command or a state,
//! so the relay and the stand-in server on the network layer share it. Each member runs a [`Session`].

mod client;
mod history;
mod link;
mod part;
pub mod protocol;
mod room;
mod session;
mod socket;
mod stand_in;
mod tally;

pub use room::{Delivery, Room, RoomLimits};
pub use session::{Lockstep, Message, Notice, Oversized, Request, Server, Session};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The length of a tick.
pub const TICK: Duration = Duration::from_millis(66);
/// Two thousand years of ticks. JSON holds the number exactly, and counting on from it cannot overflow.
pub(crate) const LAST_TICK: u64 = 1 << 40;

/// State that depends on nothing but its commands and the number of ticks.
///
/// Keep to integers or basic float arithmetic, and to a fixed order of entities. The serialised form is what gets
/// hashed and what a late joiner starts from, so it must hold everything.
pub trait Simulation: Default + Serialize + DeserializeOwned + 'static {
    /// What members may ask for. It comes from the network, so any value must be harmless.
    type Command: Serialize + DeserializeOwned + 'static;
    /// What the main layer needs to show the state.
    type Picture: Serialize + DeserializeOwned + 'static;

    /// Carries out a command, at the start of a tick.
    fn apply(&mut self, command: Self::Command);

    /// Advances by one tick.
    fn step(&mut self);

    /// Whether further ticks would change anything. Ticks stop while no member is busy.
    fn is_busy(&self) -> bool;

    /// Describes the present state.
    fn picture(&self) -> Self::Picture;
}

/// A serialised simulation after some tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// How many ticks had run.
    pub tick: u64,
    /// The simulation, in postcard's format.
    pub state: Vec<u8>,
}

/// A stretch of a session: a snapshot and the commands after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    /// Where it begins.
    pub start: Snapshot,
    /// Each command in postcard's format with its tick, in order.
    pub commands: Vec<(u64, Vec<u8>)>,
    /// The last tick.
    pub end: u64,
    /// The [`hash`] of the state after that tick.
    pub hash: u64,
}

/// 64-bit FNV-1a. Saved sessions hold these hashes, so it must never change.
pub fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
