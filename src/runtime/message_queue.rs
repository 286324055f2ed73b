//! Messages that are handled one at a time, each in stages with waits between them.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Something handled in numbered stages, acting on a context `C`.
pub trait Message<C: ?Sized> {
    /// What a failed stage returns.
    type Error;

    /// Runs stage number `stage`, from 0. `elapsed` is the seconds since the stage began, for one that repeats.
    fn handle(&mut self, stage: u32, elapsed: f64, cx: &mut C) -> Result<Stage, Self::Error>;
}

/// What follows a stage of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// The same stage, on the next tick: for an animation, or for waiting on a condition.
    Repeat,
    /// The next stage, at once.
    Next,
    /// The next stage, after this many seconds.
    Wait(f64),
    /// The next message, at once.
    Done,
}

/// Handles messages in the order in which they were pushed. A message that fails is dropped, and the next one runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageQueue<M> {
    messages: VecDeque<M>,
    stage: u32,
    /// Seconds since the stage began: negative during the wait before it, and `None` if it is to begin with the tick.
    elapsed: Option<f64>,
    paused: bool,
}

impl<M> Default for MessageQueue<M> {
    fn default() -> Self {
        Self { messages: VecDeque::new(), stage: 0, elapsed: None, paused: false }
    }
}

impl<M> MessageQueue<M> {
    /// An empty queue.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `message` at the back.
    pub fn push(&mut self, message: M) {
        self.messages.push_back(message);
    }

    /// Lets `seconds` pass and runs the stages that are due, unless paused. Returns the errors of those that failed.
    ///
    /// The time by which a tick overshoots a wait counts towards the next stage, so waits do not drift.
    pub fn tick<C: ?Sized>(&mut self, seconds: f64, cx: &mut C) -> Vec<M::Error>
    where
        M: Message<C>,
    {
        let mut errors = Vec::new();
        if self.paused {
            return errors;
        }
        let mut elapsed = self.elapsed.map_or(0.0, |elapsed| elapsed + seconds);
        // Only a wait's overshoot is time that no stage has used.
        let mut spare = if self.elapsed.is_some_and(|before| before < 0.0) { elapsed } else { 0.0 };
        while elapsed >= 0.0
            && let Some(message) = self.messages.front_mut()
        {
            match message.handle(self.stage, elapsed, cx) {
                Ok(Stage::Repeat) => break,
                Ok(Stage::Next) => self.stage += 1,
                Ok(Stage::Wait(wait)) => {
                    self.stage += 1;
                    spare -= wait.max(0.0);
                }
                ended => {
                    errors.extend(ended.err());
                    self.skip();
                }
            }
            elapsed = spare;
        }
        self.elapsed = (!self.messages.is_empty()).then_some(elapsed);
        errors
    }

    /// Drops the current message, whatever its stage, and gives it back.
    pub fn skip(&mut self) -> Option<M> {
        (self.stage, self.elapsed) = (0, None);
        self.messages.pop_front()
    }

    /// Drops every message.
    pub fn clear(&mut self) {
        self.skip();
        self.messages.clear();
    }

    /// Stops time for the queue until [`resume`](Self::resume).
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

    /// The message at the front, and the stage that it runs next.
    pub fn current(&self) -> Option<(&M, u32)> {
        self.messages.front().map(|message| (message, self.stage))
    }

    /// The seconds left of the current wait, if it is in one. A caller can sleep that long instead of ticking.
    pub fn wait_left(&self) -> Option<f64> {
        self.elapsed.filter(|&elapsed| elapsed < 0.0).map(|elapsed| -elapsed)
    }

    /// How many messages are left, counting the current one.
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether there is nothing left to handle.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }
}
