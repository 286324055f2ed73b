//! A pool's configuration.

use super::{Backend, FairScheduler, Job, Pool, Registry, Scheduler, backend};
use crate::runtime::Dispatcher;
#[cfg(target_arch = "wasm32")]
use {crate::runtime::clock::milliseconds, std::time::Duration};

/// More would cost memory and start-up time without making anything faster.
const MOST_WORKERS: usize = 256;

/// Configures a [`Pool`].
pub struct PoolBuilder {
    pub(super) registry: Registry,
    pub(super) workers: Option<usize>,
    pub(super) backend: Option<Backend>,
    pub(super) scheduler: Box<dyn Scheduler>,
    pub(super) platform: backend::Options,
}

impl PoolBuilder {
    pub(super) fn new() -> Self {
        Self {
            registry: Registry::new(),
            workers: None,
            backend: None,
            scheduler: Box::new(FairScheduler::default()),
            platform: backend::Options::default(),
        }
    }

    /// Adds a job type.
    pub fn register<J: Job>(mut self) -> Self {
        self.registry.register::<J>();
        self
    }

    /// Lets `register` add job types.
    pub fn jobs(mut self, register: impl FnOnce(&mut Registry)) -> Self {
        register(&mut self.registry);
        self
    }

    /// Sets how many threads run jobs, up to 256; 0 runs them inline. The default is one for each core. In a browser
    /// it is at most 8, and above four cores one is left to the page.
    pub fn workers(mut self, count: usize) -> Self {
        self.workers = Some(count.min(MOST_WORKERS));
        self
    }

    /// Starts from `backend` rather than the best one. The pool still steps down if that cannot run.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = Some(backend);
        self
    }

    /// Replaces the [`FairScheduler`].
    pub fn scheduler(mut self, scheduler: impl Scheduler + 'static) -> Self {
        self.scheduler = Box::new(scheduler);
        self
    }

    /// Makes the pool, which delivers on `dispatcher`'s thread. Workers start with the first job.
    pub fn build(self, dispatcher: &Dispatcher) -> Pool {
        Pool::new(self, dispatcher.clone())
    }
}

#[cfg(target_arch = "wasm32")]
impl PoolBuilder {
    /// Names the module's export that calls [`serve`](Self::serve). The default is `pool_worker`.
    pub fn entry(mut self, export: &'static str) -> Self {
        self.platform.entry = export;
        self
    }

    /// Turns on the rayon back end, given the absolute URLs of a second build with the `rayon-hub` feature.
    pub fn threaded_build(mut self, script_url: &str, wasm_url: &str) -> Self {
        self.platform.threaded = Some((script_url.into(), wasm_url.into()));
        self
    }

    /// Sets how long a worker with jobs in hand may stay silent before it is taken for dead. The default is 5 s.
    /// A job on its second try gets six times as long, and a starting worker at least 5 s.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.platform.patience_ms = milliseconds(patience);
        self
    }

    /// Keeps the workers for this long after the last handle is dropped, for [`WeakPool`](super::WeakPool) to revive.
    pub fn linger(mut self, linger: Duration) -> Self {
        self.platform.linger_ms = milliseconds(linger);
        self
    }

    /// Makes this worker run the registered jobs. Call it from the export that [`entry`](Self::entry) names.
    pub fn serve(self) {
        backend::serve(self.registry);
    }
}
