//! Heightmaps, meshes and props as jobs of a [`Pool`](crate::runtime::Pool).

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::channels::{ARRAYS, Outputs, fill, with_neighbours};
use super::{Channels, PropRecord, QueryJob, Region, RequestError, props};
use crate::runtime::{Buffer, Job, JobContext, JobError, Registry, ResourceId, Shared};
use crate::terrain::World;

/// Samples between two looks at whether the job is still wanted.
const STEP_SAMPLES: usize = 1 << 18;

/// Adds the jobs of this module to a pool's registry.
pub fn register(registry: &mut Registry) {
    registry.register::<HeightmapJob>().register::<MeshJob>().register::<PropsJob>().register::<QueryJob>();
}

/// Some rows of a region. The jobs differ in type only because the pool learns how long each type takes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) world: ResourceId<World>,
    pub(crate) region: Region,
    pub(crate) rows: [usize; 2],
    pub(crate) channels: Channels,
    /// Heights that replace the world's, for [`Part::given_rows`].
    pub(crate) given: Option<Buffer>,
}

impl Part {
    fn whole(world: &Shared<World>, region: Region, channels: Channels) -> Self {
        Self { world: world.id(), region, rows: [0, region.rows()], channels, given: None }
    }

    pub(crate) fn given_rows(&self) -> Range<usize> {
        with_neighbours(&self.region, &(self.rows[0]..self.rows[1]))
    }

    /// One buffer for each of the part's channels.
    fn run(self, cx: &JobContext) -> Result<Vec<Buffer>, JobError> {
        let (world, region, [start, end]) = (cx.get(self.world)?, &self.region, self.rows);
        let lengths = |rows: &Range<usize>| self.channels.lengths(region, rows, world.settings().materials.len());
        let wanted = |at: &usize| self.channels.has(Channels::ARRAYS[*at]);
        let totals = lengths(&(start..end));
        let mut buffers: Vec<Buffer> = (0..ARRAYS).filter(wanted).map(|at| cx.buffer::<f32>(totals[at])).collect();
        let mut rest: Outputs = Default::default();
        (0..ARRAYS).filter(wanted).zip(&mut buffers).for_each(|(at, buffer)| rest[at] = buffer.as_mut_slice());

        let given = self.given.as_ref().map(Buffer::as_slice::<f32>).unwrap_or_default();
        let given_at = |row: usize| (row - self.given_rows().start) * region.cols();
        for step in region.band(&(start..end)).runs(STEP_SAMPLES) {
            if step.start > 0 {
                cx.check()?;
                cx.progress(step.start as f32 / (end - start) as f32);
            }
            let rows = start + step.start..start + step.end;
            let (wider, lengths) = (with_neighbours(region, &rows), lengths(&rows));
            let outputs = std::array::from_fn(|at| rest[at].split_off_mut(..lengths[at]).unwrap_or_default());
            let given = given.get(given_at(wider.start)..given_at(wider.end)).unwrap_or_default();
            fill(&world, region, &rows, given, outputs);
        }
        Ok(buffers)
    }
}

/// Computes a heightmap, as a buffer of `f32`. A [`MeshJob`] can be chained to it, or do both steps at once:
///
/// ```ignore-wasm32
/// use std::sync::Arc;
/// use endless_terrain::runtime::{Dispatcher, Pool};
/// use endless_terrain::terrain::products::{self, HeightmapJob, MeshJob, Region};
/// use endless_terrain::terrain::{Settings, World};
///
/// let dispatcher = Dispatcher::install();
/// let pool = Pool::builder().jobs(products::register).build(&dispatcher);
/// let world = pool.share(Arc::new(World::new(Settings::default())?));
/// let region = Region::new(0.0, 0.0, 33, 4.0)?;
///
/// let heights = dispatcher.block_on(pool.run(HeightmapJob::new(&world, region)))?;
/// let chained = dispatcher.block_on(pool.run(MeshJob::from_heights(&world, region, heights)?))?;
/// let fused = dispatcher.block_on(pool.run(MeshJob::new(&world, region)?))?;
/// assert_eq!(chained.to_mesh(), fused.to_mesh());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct HeightmapJob(pub(crate) Part);

impl HeightmapJob {
    /// The job for [`World::heightmap`].
    pub fn new(world: &Shared<World>, region: Region) -> Self {
        Self(Part::whole(world, region, Channels::HEIGHTS))
    }
}

impl Job for HeightmapJob {
    const NAME: &'static str = "heightmap";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        Ok(self.0.run(cx)?.pop().unwrap_or_default())
    }
}

/// Computes a mesh.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct MeshJob(pub(crate) Part);

impl MeshJob {
    /// The job for [`World::mesh`].
    pub fn new(world: &Shared<World>, region: Region) -> Result<Self, RequestError> {
        region.check_for_mesh()?;
        Ok(Self(Part::whole(world, region, Channels::MESH)))
    }

    /// The job for [`World::mesh_from`], given a buffer of `f32`.
    pub fn from_heights(world: &Shared<World>, region: Region, heights: Buffer) -> Result<Self, RequestError> {
        region.check_heights(heights.byte_len() / size_of::<f32>())?;
        Ok(Self(Part { given: Some(heights), ..Self::new(world, region)?.0 }))
    }
}

impl Job for MeshJob {
    const NAME: &'static str = "mesh";
    type Output = MeshBuffers;

    fn run(self, cx: &JobContext) -> Result<MeshBuffers, JobError> {
        self.0.run(cx).map(MeshBuffers)
    }
}

/// The arrays of a [`Mesh`](super::Mesh), as they came from a worker.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MeshBuffers(pub(crate) Vec<Buffer>);

impl MeshBuffers {
    /// Positions, normals and colours as `f32`, then indices as `u32`, without a copy.
    pub fn into_buffers(self) -> Vec<Buffer> {
        self.0
    }

    /// A copy as typed arrays.
    pub fn to_mesh(&self) -> super::Mesh {
        let [positions, normals, colors] = [0, 1, 2].map(|at| self.0[at].to_vec());
        super::Mesh { positions, normals, colors, indices: self.0[3].to_vec() }
    }
}

/// Gathers props, as a buffer of [`PropRecord`].
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct PropsJob(pub(crate) Part);

impl PropsJob {
    /// The job for [`World::props_in`].
    pub fn new(world: &Shared<World>, region: Region) -> Result<Self, RequestError> {
        region.check_for_props()?;
        Ok(Self(Part::whole(world, region, Channels(0))))
    }
}

impl Job for PropsJob {
    const NAME: &'static str = "props";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let Part { world, region, rows: [start, end], .. } = self.0;
        let world = cx.get(world)?;
        let mut records = Vec::new();
        for strip in region.prop_strips().filter(|strip| (start..end).contains(&strip.start)) {
            cx.check()?;
            records.extend(props::gather(&world, &region, &strip).into_iter().map(PropRecord::from));
        }
        Ok(Buffer::from_slice(&records))
    }
}
