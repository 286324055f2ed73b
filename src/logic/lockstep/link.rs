//! The network layer when there is a relay: a connection that is made again whenever it drops.

use super::part::{Part, install};
use super::protocol::{SILENCE, ToMember, ToRoom, decode, encode};
use super::session::Message;
use super::socket::{Socket, SocketEvent};
use crate::logic::{BridgeSender, Flow, Layer, Node, Port};
use serde::Serialize;
use std::time::Duration;
use web_time::Instant;

/// The wait before connecting again doubles from the first to the last.
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(8);

struct Link<P> {
    port: Port<Message<P>>,
    url: String,
    events: BridgeSender,
    socket: Option<Socket>,
    /// Counts the sockets, so that the last words of an old one are not taken for the new one's.
    generation: u32,
    /// Until the member has said hello on this socket, what it sends was meant for the last one.
    greeted: bool,
    /// When to connect, or to give up a silent socket. `None` after a final refusal.
    deadline: Option<Instant>,
    retry: Duration,
}

pub(super) fn attach<P: Serialize + 'static>(root: &Node, port: Port<Message<P>>, url: String) {
    let bridge = port.bridge(root, 0);
    let (events, deadline) = (bridge.sender(), Some(Instant::now()));
    let node = bridge.node().add_child(0);
    let link = Link { port, url, events, socket: None, generation: 0, greeted: false, deadline, retry: FIRST_RETRY };
    let link = install(&node, link);
    node.listen(0, move |_, (generation, event): &(u32, SocketEvent)| {
        let mut link = link.borrow_mut();
        if *generation == link.generation && link.socket.is_some() {
            link.on_socket(event);
        }
        Flow::Consume
    });
}

impl<P: Serialize + 'static> Part<P> for Link<P> {
    fn hear(&mut self, message: &Message<P>) {
        if let (Message::Up(message), Some(socket)) = (message, &self.socket) {
            self.greeted |= matches!(message, ToRoom::Hello(_));
            if self.greeted {
                socket.send(encode(message));
            }
        }
    }

    fn tick(&mut self) {
        if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            if self.socket.is_some() { self.go_offline("it has stopped answering") } else { self.connect() }
        }
        if let Some(deadline) = self.deadline {
            self.port.tick_within(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

impl<P: Serialize + 'static> Link<P> {
    fn connect(&mut self) {
        (self.generation, self.greeted) = (self.generation + 1, false);
        let (events, generation) = (self.events.clone(), self.generation);
        self.socket = Some(Socket::open(&self.url, move |event| _ = events.raise((generation, event))));
        self.deadline = Some(Instant::now() + SILENCE);
    }

    fn on_socket(&mut self, event: &SocketEvent) {
        self.deadline = Some(Instant::now() + SILENCE);
        match event {
            SocketEvent::Opened => self.port.send(Layer::Logic, &Message::Connected),
            SocketEvent::Closed(why) => self.go_offline(why),
            SocketEvent::Received(bytes) => match decode(bytes) {
                Some(message) => self.on_message(message),
                None => self.go_offline("it sent something that is not of this protocol"),
            },
        }
    }

    fn on_message(&mut self, message: ToMember) {
        match message {
            ToMember::Heartbeat => return self.hear(&Message::Up(ToRoom::Heartbeat)),
            ToMember::Welcome { .. } => self.retry = FIRST_RETRY,
            ToMember::Refused(why) => {
                self.close();
                self.deadline.take_if(|_| why.is_final());
            }
            _ => {}
        }
        self.port.send(Layer::Logic, &Message::Down(message));
    }

    fn go_offline(&mut self, why: &str) {
        let reason = format!("no connection to the relay at {}: {why}", self.url);
        log::info!("{reason}");
        self.close();
        self.port.send(Layer::Logic, &Message::Disconnected(reason));
    }

    fn close(&mut self) {
        self.socket = None;
        self.deadline = Some(Instant::now() + self.retry);
        self.retry = LAST_RETRY.min(self.retry * 2);
    }
}
