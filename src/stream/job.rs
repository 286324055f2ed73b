//! The pool job that bakes a chunk.

use serde::{Deserialize, Serialize};

use super::{Bake, ChunkKey, Contents, Relief};
use crate::runtime::{Buffer, Job, JobContext, JobError, Registry, ResourceId};
use crate::terrain::World;

/// Adds the job that a [`Streamer`](super::Streamer) runs.
pub fn register(registry: &mut Registry) {
    registry.register::<BakeChunk>();
}

#[derive(Serialize, Deserialize)]
pub(super) struct BakeChunk {
    pub world: ResourceId<World>,
    pub key: ChunkKey,
    pub close_detail: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Baked {
    /// As [`layout`](super::layout) describes.
    pub texels: Buffer,
    pub prop_ends: [u32; 4],
    pub relief: Relief,
    pub contents: Contents,
}

impl Job for BakeChunk {
    const NAME: &'static str = "chunk";
    type Output = Baked;

    fn run(self, cx: &JobContext) -> Result<Baked, JobError> {
        let world = cx.get(self.world)?;
        let bake = Bake::new(&world, self.key, self.close_detail);
        cx.check()?;
        let mut texels = cx.buffer::<[u8; 4]>(bake.texel_count());
        let contents = bake.write(texels.as_mut_slice());
        Ok(Baked { texels, prop_ends: bake.prop_ends(), relief: bake.relief().clone(), contents })
    }
}
