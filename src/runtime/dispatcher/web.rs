//! Drives the installed dispatcher from the JavaScript event loop.

use super::Dispatcher;
use crate::runtime::{thread::ThreadTag, web::host};
use std::{
    cell::Cell,
    sync::Arc,
    task::{Wake, Waker},
};
use wasm_bindgen::prelude::*;

/// How long posted work waits for an animation frame before a timer drains it: frames stop in a hidden tab.
const FRAME_PATIENCE_MS: f64 = 100.0;

pub(super) struct Driver {
    /// `None` for a manual dispatcher.
    frames: Option<host::FrameTimer>,
    /// Whether a drain for posted work is already on its way, which saves a call to JavaScript for each post.
    requested: Cell<bool>,
}

impl Driver {
    pub fn automatic() -> Self {
        let drain = Closure::<dyn Fn(f64)>::new(|frame_time: f64| {
            let dispatcher = Dispatcher::install();
            dispatcher.0.driver.requested.set(false);
            dispatcher.drain_at(Some(frame_time).filter(|time| !time.is_nan()));
        });
        Self { frames: Some(host::FrameTimer::new(drain.into_js_value())), requested: Cell::new(false) }
    }

    pub fn manual() -> Self {
        Self { frames: None, requested: Cell::new(false) }
    }

    pub fn alarm(&self) -> Waker {
        if self.frames.is_none() {
            return Waker::noop().clone();
        }
        Arc::new(Alarm {
            owner: ThreadTag::current(),
            #[cfg(target_feature = "atomics")]
            from_afar: listen_to_other_threads(),
        })
        .into()
    }

    pub fn log_error(failure: &str) {
        host::log_error(failure);
    }
}

struct Alarm {
    owner: ThreadTag,
    #[cfg(target_feature = "atomics")]
    from_afar: Arc<std::sync::OnceLock<Waker>>,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        if self.owner.is_current() {
            Dispatcher::install().schedule();
        } else {
            #[cfg(target_feature = "atomics")]
            self.from_afar.get().into_iter().for_each(Waker::wake_by_ref);
        }
    }
}

/// Another thread cannot call this one's JavaScript, but it can wake a wasm-bindgen task here.
#[cfg(target_feature = "atomics")]
fn listen_to_other_threads() -> Arc<std::sync::OnceLock<Waker>> {
    let slot = Arc::new(std::sync::OnceLock::new());
    let waker = slot.clone();
    wasm_bindgen_futures::spawn_local(std::future::poll_fn(move |cx| {
        waker.get_or_init(|| cx.waker().clone());
        Dispatcher::install().schedule();
        std::task::Poll::Pending
    }));
    slot
}

impl Dispatcher {
    pub(super) fn schedule(&self) {
        let Driver { frames: Some(frames), requested } = &self.0.driver else { return };
        if requested.get() || self.0.draining.get() {
            return;
        }
        let has_tasks = self.has_tasks();
        requested.set(has_tasks);
        let until_timer = self.0.waiters.borrow().next_deadline() - self.now_ms();
        let within_ms = if has_tasks { until_timer.min(FRAME_PATIENCE_MS) } else { until_timer };
        frames.request(has_tasks || !self.0.frame_callbacks.borrow().is_empty(), within_ms);
    }

    /// Runs `task` once the current call stack has ended, without waiting for a frame.
    pub(crate) fn soon(&self, task: impl FnOnce() + 'static) {
        self.defer(host::Wait::Microtask, Box::new(task));
    }

    /// Runs `task` after input, messages and rendering have had a turn, without waiting for a frame.
    pub(crate) fn after_yield(&self, task: impl FnOnce() + 'static) {
        self.defer(host::Wait::Task, Box::new(task));
    }

    fn defer(&self, wait: host::Wait, task: Box<dyn FnOnce()>) {
        if self.0.driver.frames.is_none() {
            return self.post_next(task);
        }
        host::later(wait, Box::new(|| Dispatcher::install().post(task)));
    }
}
