//! What a pool says about itself.

/// Where a pool's jobs run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Rayon's threads: natively, or behind a hub worker on a cross-origin isolated page.
    Rayon,
    /// Web workers, or Node's `worker_threads`, each with its own memory.
    Workers,
    /// The pool's own thread, in short slices.
    Inline,
}

impl Backend {
    /// `rayon`, `workers` or `inline`.
    pub fn name(self) -> &'static str {
        ["rayon", "workers", "inline"][self as usize]
    }

    /// The back end with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Rayon, Self::Workers, Self::Inline].into_iter().find(|backend| backend.name() == name)
    }
}

/// A snapshot of a pool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolStats {
    /// The back end in use, or about to start.
    pub backend: Backend,
    /// Why it is that one, with the cause of each step down.
    pub reason: String,
    /// Threads that run jobs; 0 when inline.
    pub workers: usize,
    /// Jobs waiting in the pool, by [`Priority`](super::Priority).
    pub queued: [usize; 5],
    /// Jobs handed to workers and not yet answered.
    pub in_flight: usize,
    /// Jobs that gave an output.
    pub completed: u64,
    /// Jobs that were cancelled.
    pub cancelled: u64,
    /// Jobs that failed or crashed.
    pub failed: u64,
    /// Workers that were replaced.
    pub restarts: u64,
}

/// One run of one job, on the pool's timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JobSpan {
    /// The job's [`NAME`](super::Job::NAME).
    pub name: &'static str,
    /// Which worker ran it, from 0.
    pub worker: usize,
    /// When it began, on the [`SystemClock`](crate::runtime::SystemClock) of the pool's thread.
    pub start_ms: f64,
    /// When it ended, on the same clock.
    pub end_ms: f64,
}
