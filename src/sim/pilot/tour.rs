//! Guided flights from stop to stop, and the cruise that takes their place when there are none.

use super::journey::Journey;
use super::state::State;
use super::{Arrival, Pilot, PilotEvent, Source};
use crate::runtime::{Message, MessageQueue, Stage};
use crate::sim::autopilot::Cruise;
use crate::sim::{Camera, View};
use std::convert::Infallible;
use std::time::Duration;

/// The least seconds at a stop, so that a looping tour of cuts cannot spin.
const SHORTEST_HOLD: f64 = 0.05;

/// One place on a tour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// Where to look from.
    pub view: View,
    /// Seconds to get there, or `None` for a time that suits the distance.
    pub fly: Option<f64>,
    /// Seconds to stay.
    pub hold: f64,
}

#[derive(Default)]
pub(super) struct Tour {
    stops: Vec<Stop>,
    /// The stop that the tour is at or is heading for.
    current: Option<usize>,
    /// Where the camera stood on arriving there.
    arrived: Option<Camera>,
    pub playing: bool,
    autoplay: bool,
    visits: MessageQueue<Visit>,
    /// The dispatcher's time at the last tick. Holds go by the clock, since nothing ticks during them.
    ticked_ms: f64,
    /// Counts the visits, so that an abandoned one's alarm wakes nobody.
    serial: u32,
}

impl Tour {
    pub fn has_stops(&self) -> bool {
        !self.stops.is_empty()
    }

    pub fn wants_tick(&self) -> bool {
        !self.visits.is_empty() && self.visits.wait_left().is_none()
    }
}

/// The stages of the visit to one stop: set out, arrive, hold.
struct Visit(usize, Stop);

impl Message<State> for Visit {
    type Error = Infallible;

    fn handle(&mut self, stage: u32, _: f64, state: &mut State) -> Result<Stage, Infallible> {
        let Visit(index, stop) = *self;
        Ok(match stage {
            0 => {
                state.fly(stop.view, stop.fly, Source::Tour, Box::new(drop));
                Stage::Next
            }
            1 if state.journey.is_some() => Stage::Repeat,
            1 => {
                state.tour.arrived = Some(state.scene.camera);
                state.emit(PilotEvent::TourStop(index));
                if state.tour.playing { Stage::Wait(stop.hold.max(SHORTEST_HOLD)) } else { Stage::Done }
            }
            _ => Stage::Done,
        })
    }
}

impl State {
    pub(super) fn tick_tour(&mut self, _: f64) {
        if !self.tour.visits.is_empty() {
            self.run_visits();
        }
    }

    #[inline(never)]
    fn run_visits(&mut self) {
        let now = self.pool.dispatcher().now_ms();
        let seconds = (now - std::mem::replace(&mut self.tour.ticked_ms, now)) / 1000.0;
        let mut visits = std::mem::take(&mut self.tour.visits);
        let was_holding = visits.wait_left().is_some();
        visits.tick(seconds, self);
        self.tour.visits = visits;

        match self.tour.visits.wait_left() {
            Some(seconds) if !was_holding => self.set_alarm(seconds),
            None if self.tour.visits.is_empty() && self.tour.playing => {
                let is_last = self.tour.current == Some(self.tour.stops.len() - 1);
                if is_last && !self.tour.autoplay { self.pause_tour() } else { self.step_tour(true) }
            }
            _ => {}
        }
    }

    fn set_alarm(&self, seconds: f64) {
        let (dispatcher, cockpit, serial) = (self.pool.dispatcher(), self.cockpit.clone(), self.tour.serial);
        let hold = dispatcher.sleep(Duration::from_millis((seconds * 1000.0) as u64 + 1));
        dispatcher.spawn(async move {
            hold.await;
            if let Some(cockpit) = cockpit.upgrade() {
                let mut state = cockpit.edit();
                state.scene.busy |= state.tour.serial == serial;
            }
        });
    }

    /// Sets out for a stop, or for the cruise if there are none, as soon as there is something to see.
    #[inline(never)]
    fn visit(&mut self, index: usize) {
        self.drop_visit();
        self.tour.current = (index < self.tour.stops.len()).then_some(index);
        self.tour.arrived = None;
        self.announce_tour();
        if self.world.is_none() || (self.loading && self.tour.playing) {
            return;
        }
        if let Some(&stop) = self.tour.stops.get(index) {
            self.tour.visits.push(Visit(index, stop));
            self.tick_tour(0.0);
        } else if self.tour.playing {
            self.begin(Box::<Cruise>::default(), Source::Tour, Box::new(drop));
        }
    }

    fn drop_visit(&mut self) {
        self.tour.visits.clear();
        self.tour.serial = self.tour.serial.wrapping_add(1);
        if matches!(self.journey, Some(Journey { source: Source::Tour, .. })) {
            self.end_journey(Arrival::Interrupted);
        }
    }

    fn step_tour(&mut self, forward: bool) {
        let count = self.tour.stops.len();
        if count > 0 {
            let step = if forward { 1 } else { count - 1 };
            self.visit(self.tour.current.map_or(if forward { 0 } else { step }, |index| (index + step) % count));
        }
    }

    /// Goes on, if the tour is playing: to the next stop if the camera is still at this one, and otherwise back to it.
    pub(super) fn resume_tour(&mut self) {
        match self.tour.playing {
            true if self.tour.arrived == Some(self.scene.camera) => self.step_tour(true),
            true => self.visit(self.tour.current.unwrap_or(0)),
            false => self.drop_visit(),
        }
    }

    fn play_tour(&mut self) {
        let is_still = self.handling.reduced_motion && !self.tour.has_stops();
        if !self.tour.playing && !is_still {
            self.tour.playing = true;
            self.resume_tour();
        }
    }

    pub(super) fn pause_tour(&mut self) {
        self.drop_visit();
        if std::mem::take(&mut self.tour.playing) {
            self.announce_tour();
        }
    }

    pub(super) fn rewind_tour(&mut self) {
        self.drop_visit();
        (self.tour.current, self.tour.arrived, self.tour.playing) = (None, None, false);
        self.announce_tour();
    }

    pub(super) fn apply_autoplay(&mut self) {
        if self.tour.autoplay && !self.handling.reduced_motion { self.play_tour() } else { self.pause_tour() }
    }

    fn announce_tour(&mut self) {
        self.emit(PilotEvent::Tour { stop: self.tour.current, playing: self.tour.playing });
    }
}

impl Pilot {
    /// Replaces the tour's stops. One that is playing carries on with the new ones.
    pub fn set_stops(&self, stops: Vec<Stop>) {
        let mut state = self.edit();
        if state.tour.stops != stops {
            state.tour.current = state.tour.current.filter(|&index| index < stops.len());
            (state.tour.stops, state.tour.arrived) = (stops, None);
            state.tour.playing &= state.tour.autoplay || state.tour.has_stops();
            state.announce_tour();
            state.resume_tour();
        }
    }

    /// Plays the tour in a loop, or cruises if there is none.
    pub fn set_autoplay(&self, autoplay: bool) {
        let mut state = self.edit();
        if std::mem::replace(&mut state.tour.autoplay, autoplay) != autoplay {
            state.apply_autoplay();
        }
    }

    /// Starts or resumes the tour, or cruises if there is none.
    pub fn play(&self) {
        self.edit().play_tour();
    }

    /// Stops the tour or the cruise where it is.
    pub fn pause(&self) {
        self.edit().pause_tour();
    }

    /// Flies to the next stop, or after the last to the first.
    pub fn next(&self) {
        self.edit().step_tour(true);
    }

    /// Flies to the previous stop, or before the first to the last.
    pub fn previous(&self) {
        self.edit().step_tour(false);
    }
}
