//! The requests that run on the pool in one piece: rivers, sites and the water's mesh.

use serde::{Deserialize, Serialize};

use super::{Region, SiteSearch};
use crate::runtime::{Buffer, Job, JobContext, JobError, ResourceId};
use crate::terrain::{Reach, World};

/// What a [`QueryJob`] asks, and the buffers that answer it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Query {
    /// [`World::rivers`] of a corner and an extent, as [`Reach::to_numbers`] writes them.
    Rivers([f64; 3]),
    /// [`World::find`], as three `f64` for each place.
    Sites(SiteSearch),
    /// [`World::water_mesh`], as positions, flow and indices.
    WaterMesh(Region),
}

/// Answers a [`Query`] on a worker.
#[derive(Serialize, Deserialize)]
pub struct QueryJob(pub ResourceId<World>, pub Query);

impl Job for QueryJob {
    const NAME: &'static str = "query";
    type Output = Vec<Buffer>;

    fn run(self, cx: &JobContext) -> Result<Vec<Buffer>, JobError> {
        let world = cx.get(self.0)?;
        let buffers = match self.1 {
            Query::Rivers([x, z, extent]) => {
                world.rivers(x, z, extent).map(|all| vec![Buffer::from_slice(&Reach::to_numbers(&all))])
            }
            Query::Sites(search) => world.find(&search).map(|sites| vec![Buffer::from_slice(sites.as_flattened())]),
            Query::WaterMesh(region) => world.water_mesh(&region).map(|mesh| {
                let floats =
                    [mesh.positions.as_flattened(), mesh.flow.as_flattened(), bytemuck::cast_slice(&mesh.indices)];
                floats.map(Buffer::from_slice).into()
            }),
        };
        buffers.map_err(JobError::failed)
    }
}
