//! The pool's record of one worker: a plain worker, a rayon pool or the inline runner.

use super::{backend::Link, protocol::Request};

/// Each thread is handed about this much work, so that it stays busy while the pool's thread draws a frame.
pub(super) const HORIZON_MS: f32 = 24.0;
/// Each thread is handed at most this many jobs, however small.
const MOST_JOBS_PER_THREAD: usize = 128;
/// Half of that goes in one message, so that the worker runs one half while the pool reads the other's results.
const MOST_REQUESTS_PER_MESSAGE: usize = 64;

/// Tells a worker's messages from those of the one that it replaced.
pub(super) type LinkId = u32;

#[derive(Default)]
pub(super) struct Lane {
    /// `None` until there is work for it. Dropping the link ends the worker.
    pub link: Option<Box<dyn Link>>,
    pub link_id: LinkId,
    pub threads: usize,
    pub ready: bool,
    pub in_flight: usize,
    /// The expected time of the jobs in flight.
    pub load_ms: f32,
    /// Running a suspect job, alone, so that another death can be laid at its door.
    pub on_trial: bool,
    pub resources: Vec<u32>,
    pub unsent: Vec<Request>,
}

impl Lane {
    pub fn new(threads: usize) -> Self {
        Self { threads, ..Self::default() }
    }

    pub fn has_room(&self) -> bool {
        let has_time = self.load_ms < self.threads as f32 * HORIZON_MS;
        !self.on_trial && has_time && self.in_flight < self.threads * MOST_JOBS_PER_THREAD
    }

    /// Queues `request`, sending the batch if it is full.
    pub fn push(&mut self, request: Request) {
        self.unsent.push(request);
        if self.unsent.len() >= MOST_REQUESTS_PER_MESSAGE {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if let Some(link) = &self.link {
            if !self.unsent.is_empty() {
                link.send(std::mem::take(&mut self.unsent));
            }
            link.expect(self.in_flight > 0, self.on_trial);
        }
    }

    pub fn begin(&mut self, expected_ms: f32) {
        self.in_flight += 1;
        self.load_ms += expected_ms;
    }

    pub fn end(&mut self, expected_ms: f32) {
        self.in_flight -= 1;
        // Starting again from zero keeps rounding errors from adding up.
        self.load_ms = if self.in_flight == 0 { 0.0 } else { self.load_ms - expected_ms };
        self.on_trial = false;
    }
}
