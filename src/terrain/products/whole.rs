//! Whole regions, computed before the call returns: natively on all cores.

use std::ops::Range;

#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::*;

#[cfg(feature = "formats")]
use super::channels::ARRAYS;
use super::channels::{Outputs, fill, with_neighbours};
use super::{Channels, Region, RequestError, props};
use crate::terrain::{Prop, World};

/// Samples that one thread takes at a time, and the fewest rows: each band repeats the set-up of its columns.
const BAND_SAMPLES: usize = 1 << 16;
const BAND_ROWS: usize = 32;

/// Triangles over a region. The vertices are in the order of a heightmap's samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// `x` and `z` are relative to the region's north-west sample, and `y` is the height.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Unlit linear RGB.
    pub colors: Vec<[f32; 3]>,
    /// Three for each triangle, counter-clockwise from above. Cells split from north-east to south-west.
    pub indices: Vec<u32>,
}

/// What an export encodes. Arrays that were not asked for are empty.
#[cfg(feature = "formats")]
#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) heights: Vec<f32>,
    pub(crate) normals: Vec<f32>,
    pub(crate) colors: Vec<f32>,
    pub(crate) weights: Vec<f32>,
    pub(crate) water: Vec<f32>,
    pub(crate) moisture: Vec<f32>,
    pub(crate) map: Vec<f32>,
}

#[cfg(feature = "formats")]
impl From<[Vec<f32>; ARRAYS]> for Samples {
    fn from([heights, _, normals, colors, weights, _, water, moisture, map]: [Vec<f32>; ARRAYS]) -> Self {
        Self { heights, normals, colors, weights, water, moisture, map }
    }
}

impl World {
    /// The heights of `region`, row by row. Each is exactly what [`height_at`](Self::height_at) gives there.
    pub fn heightmap(&self, region: &Region) -> Vec<f32> {
        let mut heights = vec![0.0; region.cols() * region.rows()];
        self.fill_all(region, Channels::HEIGHTS, &[], [&mut heights[..]]);
        heights
    }

    /// The ground of `region` as triangles. It fails if the region has more than 4097 samples a side, or only one.
    pub fn mesh(&self, region: &Region) -> Result<Mesh, RequestError> {
        self.build_mesh(region, &[])
    }

    /// [`mesh`](Self::mesh) over a [`heightmap`](Self::heightmap) that the caller may have changed. Positions,
    /// normals and colours all follow `heights`.
    pub fn mesh_from(&self, region: &Region, heights: &[f32]) -> Result<Mesh, RequestError> {
        region.check_heights(heights.len())?;
        self.build_mesh(region, heights)
    }

    fn build_mesh(&self, region: &Region, given: &[f32]) -> Result<Mesh, RequestError> {
        region.check_for_mesh()?;
        let [_, values, _, _, _, indices, ..] = Channels::MESH.lengths(region, &(0..region.rows()), 0);
        let [mut positions, mut normals, mut colors] = [(); 3].map(|()| vec![[0.0; 3]; values / 3]);
        let mut indices = vec![0; indices];
        let [p, n, c] = [&mut positions, &mut normals, &mut colors].map(|array| array.as_flattened_mut());
        self.fill_all(region, Channels::MESH, given, [p, n, c, bytemuck::cast_slice_mut(&mut indices)]);
        Ok(Mesh { positions, normals, colors, indices })
    }

    /// The trees and rocks that stand within `region`. It fails if that is more than 16,384 m wide.
    pub fn props_in(&self, region: &Region) -> Result<Vec<Prop>, RequestError> {
        region.check_for_props()?;
        let strips = region.prop_strips().collect();
        Ok(map_each(strips, |rows| props::gather(self, region, &rows)).concat())
    }

    #[cfg(feature = "formats")]
    pub(crate) fn sample(&self, region: &Region, channels: Channels) -> Samples {
        let lengths = channels.lengths(region, &(0..region.rows()), self.settings().materials.len());
        let mut arrays = lengths.map(|length| vec![0.0; length]);
        self.fill_all(
            region,
            channels,
            &[],
            arrays.iter_mut().filter(|array| !array.is_empty()).map(Vec::as_mut_slice),
        );
        arrays.into()
    }

    /// `arrays` holds one for each of `channels`.
    fn fill_all<'a>(
        &self,
        region: &Region,
        channels: Channels,
        given: &[f32],
        arrays: impl IntoIterator<Item = &'a mut [f32]>,
    ) {
        let mut arrays = arrays.into_iter();
        let mut outputs: Outputs =
            Channels::ARRAYS.map(|channel| channels.has(channel).then(|| arrays.next()).flatten().unwrap_or_default());
        let cols = region.cols();
        let split = |rows: Range<usize>| {
            let lengths = channels.lengths(region, &rows, self.settings().materials.len());
            (rows, std::array::from_fn(|at| outputs[at].split_off_mut(..lengths[at]).unwrap_or_default()))
        };
        let bands = region.runs(BAND_SAMPLES.max(BAND_ROWS * cols)).map(split).collect();
        map_each(bands, |(rows, outputs)| {
            let wider = with_neighbours(region, &rows);
            fill(self, region, &rows, given.get(wider.start * cols..wider.end * cols).unwrap_or_default(), outputs);
        });
    }
}

fn map_each<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    #[cfg(not(target_arch = "wasm32"))]
    return items.into_par_iter().map(work).collect();
    #[cfg(target_arch = "wasm32")]
    items.into_iter().map(work).collect()
}
