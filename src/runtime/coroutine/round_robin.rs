//! Many coroutines on one thread, taking turns.

use super::{Coroutine, CoroutineError, CoroutineResult, Resumed, Yielder};
use crate::runtime::Dispatcher;
use std::{
    io,
    pin::pin,
    task::{Context, Poll, Waker},
    time::Duration,
};

/// How long [`RoundRobin::run`] rests after a round in which every coroutine was blocked.
const REST: Duration = Duration::from_millis(1);

/// Why a coroutine gives up its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// It got something done, and lets the others have a go.
    Advanced,
    /// It would block.
    Blocked,
}

impl Yielder<Turn> {
    /// Repeats a non-blocking `attempt` on each turn until it would not block. It then gives up one more turn, so that
    /// a source that is always ready cannot keep the others waiting.
    pub async fn unblocked<T>(&self, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        loop {
            match attempt() {
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                    self.yield_(Turn::Blocked).await;
                }
                outcome => {
                    self.yield_(Turn::Advanced).await;
                    return outcome;
                }
            }
        }
    }

    /// Polls `future`, such as a job's handle, on each turn until it is ready.
    pub async fn wait_for<T>(&self, future: impl Future<Output = T>) -> T {
        let mut future = pin!(future);
        loop {
            if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return value;
            }
            self.yield_(Turn::Blocked).await;
        }
    }
}

/// Resumes each of its coroutines in turn. One that fails does not stop the others.
pub struct RoundRobin<'a, T = ()> {
    /// With the index of each one's outcome.
    running: Vec<(usize, Coroutine<'a, Turn, (), T>)>,
    outcomes: Vec<Option<Result<T, CoroutineError>>>,
}

impl<T> Default for RoundRobin<'_, T> {
    fn default() -> Self {
        Self { running: Vec::new(), outcomes: Vec::new() }
    }
}

impl<'a, T> RoundRobin<'a, T> {
    /// A runner with no coroutines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a coroutine, and gives the index of its outcome.
    pub fn spawn<F>(&mut self, body: impl FnOnce(Yielder<Turn>) -> F + 'a) -> usize
    where
        F: Future<Output = CoroutineResult<T>> + 'a,
    {
        let index = self.outcomes.len();
        self.outcomes.push(None);
        self.running.push((index, Coroutine::new(|yielder, ()| body(yielder))));
        index
    }

    /// Gives each coroutine one turn, in the order in which they were added. Gives `Blocked` if none got anywhere.
    pub fn round(&mut self) -> Turn {
        let mut round = Turn::Blocked;
        self.running.retain_mut(|(index, coroutine)| {
            let outcome = match coroutine.resume(()) {
                Ok(Resumed::Yielded(Turn::Blocked)) => return true,
                Ok(Resumed::Yielded(Turn::Advanced)) => None,
                Ok(Resumed::Returned(value)) => Some(Ok(value)),
                Err(error) => Some(Err(error)),
            };
            round = Turn::Advanced;
            self.outcomes[*index] = outcome;
            self.outcomes[*index].is_none()
        });
        round
    }

    /// How many coroutines have not ended.
    pub fn running(&self) -> usize {
        self.running.len()
    }

    /// Takes the outcome of one coroutine, if it has ended.
    pub fn take_outcome(&mut self, index: usize) -> Option<Result<T, CoroutineError>> {
        self.outcomes.get_mut(index)?.take()
    }

    /// Runs rounds until all have ended, and gives the outcomes not yet taken, in the order of [`spawn`](Self::spawn).
    /// It sleeps while all are blocked, and lets a frame pass after every 4 ms of work.
    pub async fn run(mut self, dispatcher: &Dispatcher) -> Vec<Result<T, CoroutineError>> {
        const SLICE_MS: f64 = 4.0;
        let mut slice_start = dispatcher.now_ms();
        while self.running() > 0 {
            match self.round() {
                Turn::Blocked => dispatcher.sleep(REST).await,
                Turn::Advanced if dispatcher.now_ms() - slice_start >= SLICE_MS => dispatcher.next_frame().await,
                Turn::Advanced => continue,
            }
            slice_start = dispatcher.now_ms();
        }
        self.outcomes.into_iter().flatten().collect()
    }
}
