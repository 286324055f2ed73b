//! Shared access to the pilot's state, and the callbacks that wait for it to end.

use super::state::State;
use super::{Arrival, PilotEvent};
use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

pub(super) type Done = Box<dyn FnOnce(Arrival)>;

pub(super) struct Cockpit {
    pub state: RefCell<State>,
    pub wake: Rc<dyn Fn()>,
    pub notify: Rc<dyn Fn(PilotEvent)>,
}

impl Cockpit {
    pub fn edit(&self) -> Edit<'_> {
        let state = self.state.borrow_mut();
        Edit { cockpit: self, was_busy: state.scene.busy, state: state.into() }
    }
}

/// Access to the state. The owner's callbacks run only once it has ended, so that they may call the pilot.
pub(super) struct Edit<'a> {
    cockpit: &'a Cockpit,
    state: Option<RefMut<'a, State>>,
    was_busy: bool,
}

impl Deref for Edit<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state.as_ref().unwrap()
    }
}

impl DerefMut for Edit<'_> {
    fn deref_mut(&mut self) -> &mut State {
        self.state.as_mut().unwrap()
    }
}

impl Drop for Edit<'_> {
    fn drop(&mut self) {
        let (outbox, wake) = (std::mem::take(&mut self.outbox), self.scene.busy && !self.was_busy);
        self.state = None;
        if wake {
            (self.cockpit.wake)();
        }
        for outgoing in outbox {
            match outgoing {
                Outgoing::Event(event) => (self.cockpit.notify)(event),
                Outgoing::Done(done, arrival) => done(arrival),
            }
        }
    }
}

pub(super) enum Outgoing {
    Event(PilotEvent),
    Done(Done, Arrival),
}
