//! Runs jobs on rayon's threads, natively and in the hub worker, and gathers their replies on the owning thread.

use super::{
    Reply,
    runner::{OnPanic, Run},
};
use crate::runtime::lock;
use crossbeam_queue::SegQueue;
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::{Poll, Waker},
};

/// Replies on their way from rayon's threads. Its owner is never a page's main thread, so it may take a lock.
#[derive(Default)]
pub(super) struct Mailbox {
    replies: SegQueue<Reply>,
    reader: Mutex<Option<Waker>>,
    closed: AtomicBool,
}

impl Mailbox {
    /// The closure for rayon to run.
    pub fn task(self: &Arc<Self>, run: Run, on_panic: OnPanic) -> impl FnOnce() + Send + 'static {
        let mailbox = self.clone();
        move || {
            let send = |reply| {
                mailbox.replies.push(reply);
                mailbox.wake();
            };
            if !mailbox.closed.load(Ordering::Acquire) {
                send(run.execute(rayon::current_thread_index().unwrap_or(0), on_panic, &send));
            }
        }
    }

    /// Waits for replies and takes all that have come, or gives `None` once closed.
    pub async fn receive(&self) -> Option<Vec<Reply>> {
        std::future::poll_fn(|cx| {
            // The waker goes in first: a reply pushed after the check below is then sure to find it.
            *lock(&self.reader) = Some(cx.waker().clone());
            if self.closed.load(Ordering::Acquire) {
                return Poll::Ready(None);
            }
            let replies: Vec<_> = std::iter::from_fn(|| self.replies.pop()).collect();
            if replies.is_empty() { Poll::Pending } else { Poll::Ready(Some(replies)) }
        })
        .await
    }

    /// Ends `receive`, and skips the jobs that have not begun.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn close(&self) {
        self.closed.store(true, Ordering::Release);
        self.wake();
    }

    fn wake(&self) {
        let reader = lock(&self.reader).take();
        reader.into_iter().for_each(Waker::wake);
    }
}
