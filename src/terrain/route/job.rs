//! Route finding on the pool.

use super::{NoRoute, find};
use crate::runtime::{Job, JobContext, JobError, Registry, ResourceId};
use crate::terrain::World;
use serde::{Deserialize, Serialize};

/// Runs [`find`] on a worker.
#[derive(Serialize, Deserialize)]
pub struct RouteJob {
    /// The world to cross.
    pub world: ResourceId<World>,
    /// The start, `[x, z]`.
    pub from: [f64; 2],
    /// The goal, `[x, z]`.
    pub to: [f64; 2],
}

impl Job for RouteJob {
    const NAME: &'static str = "route";
    type Output = Result<Vec<[f64; 3]>, NoRoute>;

    fn run(self, cx: &JobContext) -> Result<Self::Output, JobError> {
        let route = find(&*cx.get(self.world)?, self.from, self.to, &mut |progress| {
            cx.progress(progress);
            !cx.is_cancelled()
        });
        cx.check().map(|()| route)
    }
}

/// Adds [`RouteJob`] to a pool's jobs.
pub fn register(registry: &mut Registry) {
    registry.register::<RouteJob>();
}
