//! Actions that run one after another, a tick at a time. The queue is plain data, so it can be part of a snapshot.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Something that takes any number of ticks, acting on a context `C`.
pub trait Action<C: ?Sized> {
    /// Called once, just before the first tick.
    fn start(&mut self, _cx: &mut C) {}

    /// Does one tick's worth.
    fn tick(&mut self, cx: &mut C) -> Progress;

    /// Called if the action is skipped or cancelled after it has started.
    fn abort(&mut self, _cx: &mut C) {}
}

/// What a tick of an [`Action`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It needs another tick.
    Running,
    /// It is over.
    Done,
}

/// Where an action is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionState {
    /// It has not started.
    Waiting,
    /// It has started, and is at the front of the queue.
    Running,
    /// It has finished, or was skipped or cancelled.
    Done,
}

/// When the next action starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Handover {
    /// In the tick in which the last one ends.
    #[default]
    SameTick,
    /// In the tick after that.
    NextTick,
}

/// Names an action within its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ActionId(u64);

/// Runs actions in the order in which they were pushed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ActionQueue<A> {
    actions: VecDeque<(ActionId, A)>,
    pushed: u64,
    front_is_running: bool,
    paused: bool,
    handover: Handover,
}

impl<A> Default for ActionQueue<A> {
    fn default() -> Self {
        Self::with_handover(Handover::default())
    }
}

impl<A> ActionQueue<A> {
    /// An empty queue whose next action starts in the tick in which the last one ends.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty queue that starts its actions as `handover` says.
    pub fn with_handover(handover: Handover) -> Self {
        Self { actions: VecDeque::new(), pushed: 0, front_is_running: false, paused: false, handover }
    }

    /// Adds `action` at the back.
    pub fn push(&mut self, action: A) -> ActionId {
        let id = ActionId(self.pushed);
        self.pushed += 1;
        self.actions.push_back((id, action));
        id
    }

    /// Ticks the front action, unless paused. Returns how many actions finished.
    pub fn tick<C: ?Sized>(&mut self, cx: &mut C) -> usize
    where
        A: Action<C>,
    {
        let mut finished = 0;
        while !self.paused
            && let Some((_, action)) = self.actions.front_mut()
        {
            if !std::mem::replace(&mut self.front_is_running, true) {
                action.start(cx);
            }
            if action.tick(cx) == Progress::Running {
                break;
            }
            self.actions.pop_front();
            self.front_is_running = false;
            finished += 1;
            if self.handover == Handover::NextTick {
                break;
            }
        }
        finished
    }

    /// Ends the front action now, and gives it back. The next one starts on the next tick.
    pub fn skip<C: ?Sized>(&mut self, cx: &mut C) -> Option<A>
    where
        A: Action<C>,
    {
        let (_, mut action) = self.actions.pop_front()?;
        if std::mem::take(&mut self.front_is_running) {
            action.abort(cx);
        }
        Some(action)
    }

    /// Removes one action, waiting or running, and gives it back.
    pub fn cancel<C: ?Sized>(&mut self, id: ActionId, cx: &mut C) -> Option<A>
    where
        A: Action<C>,
    {
        match self.index_of(id)? {
            0 => self.skip(cx),
            index => self.actions.remove(index).map(|(_, action)| action),
        }
    }

    /// Removes every action.
    pub fn cancel_all<C: ?Sized>(&mut self, cx: &mut C)
    where
        A: Action<C>,
    {
        self.skip(cx);
        self.actions.clear();
    }

    /// Makes ticks do nothing until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Carries on from where it was paused.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The state of an action that was pushed on this queue.
    pub fn state(&self, id: ActionId) -> ActionState {
        match self.index_of(id) {
            None => ActionState::Done,
            Some(0) if self.front_is_running => ActionState::Running,
            Some(_) => ActionState::Waiting,
        }
    }

    /// The action that has started and not finished.
    pub fn running(&self) -> Option<&A> {
        self.iter().next().filter(|_| self.front_is_running)
    }

    /// The running and waiting actions, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &A> {
        self.actions.iter().map(|(_, action)| action)
    }

    /// How many actions are running or waiting.
    pub fn len(&self) -> usize {
        self.actions.len()
    }

    /// Whether there is nothing left to do.
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    fn index_of(&self, id: ActionId) -> Option<usize> {
        self.actions.binary_search_by_key(&id.0, |(id, _)| id.0).ok()
    }
}
