//! Route finding on the pool.

use super::{NoRoute, approach, drape, find, first_footing};
use crate::runtime::{Job, JobContext, JobError, Registry, ResourceId};
use crate::terrain::World;
use serde::{Deserialize, Serialize};

/// Runs [`find`] on a worker, and [`drape`]s the route.
#[derive(Serialize, Deserialize)]
pub struct RouteJob {
    /// The world to cross.
    pub world: ResourceId<World>,
    /// The start, `[x, z]`.
    pub from: [f64; 2],
    /// The goal, `[x, z]`.
    pub to: [f64; 2],
    /// Whether a start over water or a cliff moves to its [`first_footing`].
    pub seeks_footing: bool,
    /// Whether a goal that cannot be reached is [`approach`]ed.
    pub approaches: bool,
}

/// What a [`RouteJob`] has found.
#[derive(Serialize, Deserialize)]
pub struct Route {
    /// The way, on the ground. It is empty if none leads anywhere.
    pub points: Vec<[f64; 3]>,
    /// Why it does not end at the goal.
    pub shortfall: Option<NoRoute>,
}

impl Job for RouteJob {
    const NAME: &'static str = "route";
    type Output = Route;

    fn run(self, cx: &JobContext) -> Result<Route, JobError> {
        let world = cx.get(self.world)?;
        let from = if self.seeks_footing { first_footing(&world, self.from, self.to) } else { self.from };
        let proceed = &mut |progress| {
            cx.progress(progress);
            !cx.is_cancelled()
        };
        let found = find(&world, from, self.to, proceed);
        cx.check()?;
        let shortfall = found.as_ref().err().copied();
        let approaches = self.approaches && shortfall != Some(NoRoute::TooFar);
        let corners = found.ok().or_else(|| approaches.then(|| approach(&world, from, self.to, proceed))?);
        Ok(Route { points: drape(&world, &corners.unwrap_or_default()), shortfall })
    }
}

/// Adds [`RouteJob`] to a pool's jobs.
pub fn register(registry: &mut Registry) {
    registry.register::<RouteJob>();
}
