//! What a member and a room say to each other: one postcard value in each binary WebSocket message.

use super::Snapshot;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// Changes whenever these messages do. It is the first field of the first message, so any release can read it.
pub const VERSION: u32 = 1;
/// The most bytes of commands in one batch, and so in one command.
pub const MAX_BATCH_BYTES: usize = 60_000;
/// The most bytes in one member's presence.
pub const MAX_PRESENCE_BYTES: usize = 256;
/// The relay sends a heartbeat this often, and a member answers each.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// Either side gives a connection up after this long without a message.
pub const SILENCE: Duration = Duration::from_secs(20);

/// What commands count as, against the limits of a batch and of a room's history.
pub(super) fn batch_size<'a>(commands: impl IntoIterator<Item = &'a Vec<u8>>) -> usize {
    /// For a command's place in the history.
    const OVERHEAD: usize = 48;
    commands.into_iter().map(|command| command.len() + OVERHEAD).sum()
}

/// Names a member for as long as its connection lasts. Earlier members have lower numbers.
pub type MemberId = u32;

/// A member's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// [`VERSION`].
    pub version: u32,
    /// A fingerprint of whatever the members must share besides the simulation.
    pub world: u64,
    /// A random secret by which the room knows a member that comes back.
    pub key: u64,
    /// The member's own state, which becomes the room's if the room is new.
    pub snapshot: Snapshot,
    /// Whether that state has work to do.
    pub busy: bool,
}

/// From a member to the room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToRoom {
    /// Asks to join.
    Hello(Hello),
    /// A batch with its serial number. The next follows only after [`ToMember::Accepted`].
    Commands(u64, Vec<Vec<u8>>),
    /// The simulation had no work left after this tick.
    Idle(u64),
    /// A tick that was to be checked, and the hash of the state after it.
    Hash(u64, u64),
    /// Answers [`ToMember::SnapshotWanted`].
    Snapshot(Snapshot),
    /// What the others should see of this member. It is no part of the simulation.
    Presence(Vec<u8>),
    /// Takes the presenter's role if it is free, or gives it up.
    Present(bool),
    /// Answers [`ToMember::Heartbeat`].
    Heartbeat,
}

/// From the room to a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToMember {
    /// The member is not admitted, or no longer. This comes first, so that any release can read it.
    Refused(Refusal),
    /// Start again from this state; an [`ToMember::Advance`] to the present follows.
    Welcome {
        /// The member's name.
        you: MemberId,
        /// The serial number of the last batch that the room took from this member's key.
        accepted: u64,
        /// The latest state that the members agreed on.
        snapshot: Snapshot,
    },
    /// Run the ticks up to `to`.
    Advance {
        /// The last tick to run.
        to: u64,
        /// Each command with the tick at whose start it applies, in order.
        commands: Vec<(u64, Vec<u8>)>,
        /// Whether to send the hash of the result.
        check: bool,
    },
    /// The last batch that the room has taken. A later one that is not named here must be sent again.
    Accepted(u64),
    /// Asks for the state after a tick that was checked.
    SnapshotWanted(u64),
    /// The member's state after this tick was not the majority's. A fresh welcome follows.
    Mismatch(u64),
    /// The presences that have changed; `None` for a member that has left.
    Presence(Vec<(MemberId, Option<Vec<u8>>)>),
    /// Who presents now.
    Presenter(Option<MemberId>),
    /// The connection is alive.
    Heartbeat,
}

/// Why a member is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// The two sides speak different versions.
    Version,
    /// The room's members are in another world.
    DifferentWorld,
    /// The room has all the members that it may.
    RoomFull,
    /// The relay has all the rooms that it may.
    TooManyRooms,
    /// A message broke the protocol.
    Malformed,
    /// A message was over the size limit.
    TooLarge,
    /// Messages came faster than the rate limit.
    TooFast,
    /// The same key has joined on another connection.
    Replaced,
    /// The room holds the state of some other simulation.
    Unreadable,
}

impl Refusal {
    /// Whether trying again would meet the same answer.
    pub fn is_final(self) -> bool {
        !matches!(self, Self::RoomFull | Self::TooManyRooms | Self::TooFast)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Version => "the relay speaks another version of the protocol",
            Self::DifferentWorld => "the people in this room are in a different world",
            Self::RoomFull => "the room is full",
            Self::TooManyRooms => "the relay has no space for another room",
            Self::Malformed => "the relay could not understand a message",
            Self::TooLarge => "a message was larger than the relay allows",
            Self::TooFast => "messages were sent faster than the relay allows",
            Self::Unreadable => "the room holds a state that this program cannot read",
            Self::Replaced => "this member has joined the room on another connection",
        })
    }
}

impl std::error::Error for Refusal {}

/// The bytes of a message, a command or a state.
///
/// # Panics
/// If the value's `Serialize` fails, which a derived one does not.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("the value can be serialised")
}

/// The value that [`encode`] made these bytes from, if there is one.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}

impl ToRoom {
    /// Reads a member's message.
    pub fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        match postcard::from_bytes::<(u32, u32)>(bytes) {
            Ok((0, version)) if version != VERSION => Err(Refusal::Version),
            _ => decode(bytes).ok_or(Refusal::Malformed),
        }
    }
}
