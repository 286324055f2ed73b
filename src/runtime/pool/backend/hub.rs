//! What a worker adds to become the hub: it passes jobs to rayon's threads, and posts their replies.

use super::{
    runner::{OnPanic, Run},
    threads::Mailbox,
    wire,
};
use crate::runtime::web::worker;
use std::{collections::VecDeque, sync::Arc};

/// Waking a thread and being woken by it take longer than this much work, so an idle hub does it itself.
const TRIVIAL_MS: f32 = 0.1;
/// What the hub spends on passing one more job to a thread and taking its output back.
const HANDOVER_MS: f32 = 0.01;

pub(super) struct Hub(Arc<Mailbox>);

impl Hub {
    /// `None` in a plain worker that runs the threaded build.
    pub fn new() -> Option<Self> {
        if !worker::is_hub() {
            return None;
        }
        let mailbox = Arc::new(Mailbox::default());
        let reader = mailbox.clone();
        // Rayon's threads never return to their event loops, so they wake this task and it posts for them.
        wasm_bindgen_futures::spawn_local(async move {
            while let Some(replies) = reader.receive().await {
                worker::post_to_parent(&wire::encode(replies));
            }
        });
        Some(Self(mailbox))
    }

    /// Passes `queue` to the threads, unless the hub would be done with it sooner alone.
    pub fn share_out(&self, queue: &mut VecDeque<Run>) {
        // The hub and its reader hold the mailbox, and so does each job on a thread.
        let is_idle = Arc::strong_count(&self.0) == 2;
        if !is_idle || queue.iter().map(|run| run.order.expected_ms - HANDOVER_MS).sum::<f32>() >= TRIVIAL_MS {
            queue.drain(..).for_each(|run| rayon::spawn_fifo(self.0.task(portable(run), OnPanic::Die)));
        }
    }
}

/// Brings a job's buffers into wasm memory, where the threads can read them.
pub(super) fn portable(mut run: Run) -> Run {
    run.order.input.buffers.iter_mut().for_each(|buffer| _ = buffer.as_mut_slice::<u8>());
    run
}
