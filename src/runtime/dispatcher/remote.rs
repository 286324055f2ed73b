//! The way into a dispatcher from other threads of the same memory.

use super::Task;
use crate::runtime::{Outcome, guard::guard, thread::ThreadTag};
use crossbeam_queue::SegQueue;
use std::{collections::VecDeque, sync::Arc, task::Waker};

type SendTask = Box<dyn FnOnce() -> Option<String> + Send>;

/// Posts to a [`Dispatcher`](super::Dispatcher) from any thread, without locks.
#[derive(Clone)]
pub struct Remote(Arc<Inbox>);

struct Inbox {
    tasks: SegQueue<SendTask>,
    owner: ThreadTag,
    /// Tells the owner's event loop that a drain is needed.
    alarm: Waker,
}

impl Remote {
    pub(super) fn new(alarm: Waker) -> Self {
        Self(Arc::new(Inbox { tasks: SegQueue::new(), owner: ThreadTag::current(), alarm }))
    }

    /// Whether the caller is on the dispatcher's thread.
    pub fn is_main_thread(&self) -> bool {
        self.0.owner.is_current()
    }

    /// Runs `task` on the dispatcher's thread: at once if called there, otherwise in the next drain.
    pub fn post<O: Outcome>(&self, task: impl FnOnce() -> O + Send + 'static) {
        if !self.is_main_thread() {
            self.post_next(task);
        } else if let Ok(Some(failure)) | Err(failure) = guard(|| task().failure()) {
            // The error handler is not `Send`, so only a drain can reach it.
            self.post_next(|| Err(failure));
        }
    }

    /// Runs `task` in the next drain, whichever thread calls this.
    pub fn post_next<O: Outcome>(&self, task: impl FnOnce() -> O + Send + 'static) {
        self.0.tasks.push(Box::new(|| task().failure()));
        self.0.alarm.wake_by_ref();
    }

    pub(super) fn owner(&self) -> ThreadTag {
        self.0.owner
    }

    /// Takes only what is there now, so that a busy poster cannot hold the owner in this loop.
    pub(super) fn collect(&self, queue: &mut VecDeque<Task>) {
        for _ in 0..self.0.tasks.len() {
            if let Some(task) = self.0.tasks.pop() {
                queue.push_back(task);
            }
        }
    }
}
