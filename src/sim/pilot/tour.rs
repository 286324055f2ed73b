//! The tour node, which knows the stops and starts and ends their playback. Without stops it cruises.

use super::events::{CameraMoved, Handling, Jumped, Move, Order, Source, TourEvent};
use super::playback::{self, Played, Stop};
use crate::logic::Node;
use crate::runtime::Dispatcher;
use std::cell::{Cell, RefCell};

/// What the tour can be told.
#[derive(Clone, Debug, PartialEq)]
pub enum TourCommand {
    /// Starts or resumes the tour, or cruises if there is none.
    Play,
    /// Stops the tour or the cruise where it is.
    Pause,
    /// Flies to the next stop, or after the last to the first.
    Next,
    /// Flies to the previous stop, or before the first to the last.
    Previous,
    /// Takes the stop of a presenter's tour, and whether they have arrived there. The camera is left to follow them.
    Mirror(Option<usize>, bool),
    /// Replaces the stops. A tour that is playing carries on with the new ones.
    SetStops(Vec<Stop>),
    /// Whether to play by itself, in a loop.
    SetAutoplay(bool),
}

/// Whether there is no terrain to see yet.
pub(super) struct Loading(pub bool);

struct Tour {
    dispatcher: Dispatcher,
    stops: RefCell<Vec<Stop>>,
    /// The stop that the tour is at or is heading for.
    current: Cell<Option<usize>>,
    /// The camera has arrived there, and has not moved since.
    is_at_stop: Cell<bool>,
    is_playing: Cell<bool>,
    autoplay: Cell<bool>,
    reduced_motion: Cell<bool>,
    is_loading: Cell<bool>,
}

/// `node` must come before the camera's, so that it gives way to an order before that is carried out.
pub(super) fn attach(node: &Node, dispatcher: Dispatcher) {
    let (stops, current, is_at_stop, is_playing, autoplay, reduced_motion, is_loading) = Default::default();
    node.own(Tour { dispatcher, stops, current, is_at_stop, is_playing, autoplay, reduced_motion, is_loading })
        .hear(Tour::obey)
        .hear(Tour::give_way)
        .hear(Tour::follow_playback)
        .hear(|tour, node, Jumped| tour.resume(node))
        .hear(|tour, _, _: &CameraMoved| tour.is_at_stop.set(false))
        .hear(|tour, _, event| tour.is_at_stop.update(|was| was || matches!(event, TourEvent::Stop(_))))
        .hear(|tour, node, &Loading(is_loading)| {
            if tour.is_loading.replace(is_loading) && !is_loading && tour.is_playing.get() {
                tour.resume(node);
            }
        })
        .hear(|tour, node, handling: &Handling| {
            if tour.reduced_motion.replace(handling.reduced_motion) != handling.reduced_motion {
                tour.apply_autoplay(node);
            }
        });
}

impl Tour {
    fn len(&self) -> usize {
        self.stops.borrow().len()
    }

    fn obey(&self, node: &Node, command: &TourCommand) {
        match command {
            TourCommand::Play => self.play(node),
            TourCommand::Pause => self.pause(node),
            TourCommand::Next => self.step(node, true),
            TourCommand::Previous => self.step(node, false),
            &TourCommand::Mirror(stop, has_arrived) => {
                let stop = stop.filter(|&index| index < self.len());
                self.pause(node);
                self.set_current(node, stop);
                stop.filter(|_| has_arrived).map(|index| node.announce(&TourEvent::Stop(index)));
            }
            TourCommand::SetStops(stops) if self.stops.replace(stops.clone()) != *stops => {
                self.is_playing.update(|is_playing| is_playing && (self.autoplay.get() || !stops.is_empty()));
                self.set_current(node, self.current.get().filter(|&index| index < stops.len()));
                self.resume(node);
            }
            &TourCommand::SetAutoplay(autoplay) if self.autoplay.replace(autoplay) != autoplay => {
                self.apply_autoplay(node)
            }
            TourCommand::SetStops(_) | TourCommand::SetAutoplay(_) => {}
        }
    }

    /// Any order but its own takes the camera from the tour.
    fn give_way(&self, node: &Node, order: &Order) {
        match order.motion {
            _ if order.source == Source::Tour => {}
            // A cruise goes on from the new view, and so does a tour from a scenic one.
            Move::Jump(view) if view.is_none() || self.len() == 0 => self.end_playback(node),
            Move::Reset => self.rewind(node),
            _ => self.pause(node),
        }
    }

    fn follow_playback(&self, node: &Node, played: &Played) {
        match *played {
            Played::SetOutFor(index) => self.set_current(node, Some(index)),
            Played::Finished if self.is_playing.get() && self.autoplay.get() => self.start_at(node, 0),
            Played::Finished if self.is_playing.get() => self.rewind(node),
            Played::Finished => self.pause(node),
        }
    }

    fn apply_autoplay(&self, node: &Node) {
        if self.autoplay.get() && !self.reduced_motion.get() { self.play(node) } else { self.pause(node) }
    }

    fn play(&self, node: &Node) {
        if !self.is_playing.replace(true) {
            self.resume(node);
        }
    }

    fn pause(&self, node: &Node) {
        self.end_playback(node);
        if self.is_playing.take() {
            node.announce(&TourEvent::State { stop: self.current.get(), playing: false });
        }
    }

    fn rewind(&self, node: &Node) {
        self.end_playback(node);
        self.is_playing.set(false);
        self.set_current(node, None);
    }

    /// Goes on, if the tour is playing: to the next stop if the camera is still at this one, and otherwise back to it.
    fn resume(&self, node: &Node) {
        match self.is_playing.get() {
            true if self.is_at_stop.get() => self.step(node, true),
            true => self.start_at(node, self.current.get().unwrap_or(0)),
            false => self.end_playback(node),
        }
    }

    fn step(&self, node: &Node, forward: bool) {
        if let Some(last) = self.len().checked_sub(1) {
            let (first, step) = if forward { (0, 1) } else { (last, last) };
            self.start_at(node, self.current.get().map_or(first, |index| (index + step) % self.len()));
        }
    }

    /// Sets out for a stop, or cruises if there are none. Playing waits until there is something to see.
    fn start_at(&self, node: &Node, index: usize) {
        self.end_playback(node);
        let (is_playing, stops) = (self.is_playing.get(), self.stops.borrow().clone());
        let may_start = !(is_playing && self.is_loading.get());
        if may_start && index < stops.len() {
            let run = stops.into_iter().enumerate().skip(index).take(if is_playing { usize::MAX } else { 1 });
            return playback::attach(&node.add_child(0), self.dispatcher.clone(), run, is_playing);
        }
        self.set_current(node, (index < stops.len()).then_some(index));
        if may_start && is_playing {
            node.announce(&Order::new(Move::Cruise, Source::Tour).0);
        }
    }

    fn end_playback(&self, node: &Node) {
        node.children().iter().for_each(Node::detach);
        node.announce(&Order::new(Move::Stop, Source::Tour).0);
    }

    fn set_current(&self, node: &Node, stop: Option<usize>) {
        self.current.set(stop);
        self.is_at_stop.set(false);
        node.announce(&TourEvent::State { stop, playing: self.is_playing.get() });
    }
}
