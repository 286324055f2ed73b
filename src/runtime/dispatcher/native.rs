//! Natively the caller owns the loop, and the dispatcher only has to wake a thread parked in `block_on`.

use super::Dispatcher;
use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker},
    thread::{self, Thread},
    time::Duration,
};

pub(super) struct Driver(Arc<Alarm>);

struct Alarm {
    thread: Thread,
    /// Kept apart from the thread's park token, which any blocking call in a task may use up.
    rung: AtomicBool,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.rung.swap(true, Ordering::AcqRel) {
            self.thread.unpark();
        }
    }
}

impl Driver {
    pub fn automatic() -> Self {
        Self::manual()
    }

    pub fn manual() -> Self {
        Self(Arc::new(Alarm { thread: thread::current(), rung: AtomicBool::new(false) }))
    }

    pub fn alarm(&self) -> Waker {
        self.0.clone().into()
    }

    pub fn log_error(failure: &str) {
        eprintln!("a task failed: {failure}");
    }
}

impl Dispatcher {
    /// Drains until `future` is ready, parking the thread while there is nothing to do. Native only.
    ///
    /// # Panics
    /// If called from a task of this dispatcher, where it could never finish.
    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        assert!(!self.0.draining.get(), "`block_on` was called from a task of the same dispatcher: await instead");
        let mut future = pin!(future);
        let waker = self.0.driver.alarm();
        loop {
            if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return value;
            }
            if !self.0.driver.0.rung.swap(false, Ordering::AcqRel) && self.is_idle() {
                let wait_ms = self.0.waiters.borrow().next_deadline() - self.now_ms();
                thread::park_timeout(Duration::from_secs_f64(wait_ms.clamp(0.0, 1e9) / 1e3));
            }
            self.drain();
        }
    }

    pub(super) fn schedule(&self) {}

    /// Runs `task` once the current call stack has ended.
    pub(crate) fn soon(&self, task: impl FnOnce() + 'static) {
        self.post_next(task);
    }

    /// Runs `task` after other waiting work has had a turn.
    pub(crate) fn after_yield(&self, task: impl FnOnce() + 'static) {
        self.post_next(task);
    }
}
