//! The network layer when there is no relay: a room of one, which sleeps while the simulation has no work.

use super::part::{Part, install};
use super::protocol::{MemberId, ToRoom};
use super::room::CHECK_INTERVAL;
use super::session::Message;
use super::{Delivery, Recording, Room, RoomLimits, TICK};
use crate::logic::{Layer, Node, Port};
use serde::Serialize;
use std::time::Duration;
use web_time::Instant;

/// How many ticks may be issued beyond the last that the logic layer has answered for.
const LEAD: u64 = 4 * CHECK_INTERVAL;
/// Time that was lost beyond this, as in a sleeping computer, is not made up.
const MAX_BACKLOG: Duration = Duration::from_secs(2);

struct StandIn<P> {
    port: Port<Message<P>>,
    room: Room,
    member: MemberId,
    recording: Option<Recording>,
    replay_tick: Duration,
    /// When the next step is due, unless the room rests.
    due: Option<Instant>,
    answered: u64,
}

pub(super) fn attach<P: Serialize + 'static>(
    root: &Node,
    port: Port<Message<P>>,
    recording: Option<Recording>,
    speed: f64,
) {
    port.send(Layer::Logic, &Message::Connected);
    let room = Room::new(RoomLimits { history_bytes: 64 << 20, ..RoomLimits::default() });
    let replay_tick = TICK.div_f64(speed.max(0.01));
    install(&root.add_child(0), StandIn { port, room, member: 0, recording, replay_tick, due: None, answered: 0 });
}

impl<P: Serialize + 'static> Part<P> for StandIn<P> {
    fn hear(&mut self, message: &Message<P>) {
        let Message::Up(message) = message else { return };
        if let ToRoom::Hello(hello) = message {
            self.member = self.room.join(hello.clone()).unwrap_or_default();
            self.answered = self.room.tick();
            if let Some(recording) = self.recording.take() {
                self.room.replay(recording);
            }
            return;
        }
        if let ToRoom::Hash(tick, _) = message {
            self.answered = *tick;
        }
        self.room.receive(self.member, message.clone());
    }

    fn tick(&mut self) {
        let now = Instant::now();
        while !self.room.is_resting() && self.room.tick() < self.answered + LEAD {
            let due = *self.due.insert(self.due.filter(|&due| now < due + MAX_BACKLOG).unwrap_or(now));
            if now < due {
                self.port.tick_within(due - now);
                break;
            }
            self.room.step();
            self.due = Some(due + if self.room.is_replaying() { self.replay_tick } else { TICK });
        }
        if self.room.is_resting() {
            self.due = None;
        }
        for Delivery::All(message) | Delivery::One(_, message) in self.room.take_deliveries() {
            self.port.send(Layer::Logic, &Message::Down(message));
        }
    }
}
