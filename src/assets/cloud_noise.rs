//! The billows of clouds: cellular noise in a cube that tiles, as Schneider (2015) uses it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::byte;
use super::random::{Random, standardise};
use crate::runtime::{Buffer, Job, JobContext, JobError};

const SIDE: usize = CloudNoise::SIDE;

/// Gives a byte for each voxel, which is high in the middle of a billow.
#[derive(Serialize, Deserialize)]
pub struct CloudNoise;

impl CloudNoise {
    /// Its width, height and depth.
    pub const SIDE: usize = 64;
}

impl Job for CloudNoise {
    const NAME: &'static str = "cloud noise";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let (mut sum, mut random) = (vec![0.0; SIDE.pow(3)], Random(3));
        for (cell, weight) in [(16, 1.0), (8, 0.55), (4, 0.3)] {
            let nearest = squared_distances(cell, &mut random);
            sum.iter_mut().zip(nearest).for_each(|(sum, nearest)| *sum -= nearest.sqrt() * weight);
        }
        standardise(&mut sum);
        let mut voxels = cx.buffer::<u8>(sum.len());
        voxels.as_mut_slice().iter_mut().zip(sum).for_each(|(voxel, sum)| *voxel = byte(0.5 + sum * 0.18));
        Ok(voxels)
    }
}

/// From each voxel to the nearest of one point in every cell, in cells and at most 1.
fn squared_distances(cell: usize, random: &mut Random) -> Vec<f32> {
    let (cells, mut nearest) = (SIDE / cell, vec![1.0_f32; SIDE.pow(3)]);
    for index in 0..cells.pow(3) {
        let corner = [index, index / cells, index / cells / cells].map(|at| (at % cells * cell + SIDE) as f32);
        let point = Vec3::from(corner) + Vec3::new(random.unit(), random.unit(), random.unit()) * cell as f32;
        let [xs, ys, zs] = point.to_array().map(|at| {
            let gap = |voxel: usize| (voxel % SIDE, ((voxel as f32 - at) / cell as f32).powi(2));
            (at as usize + 1 - cell..=at as usize + cell).map(gap).collect::<Vec<_>>()
        });
        for &(z, deep) in &zs {
            for &(y, high) in ys.iter().filter(|(_, high)| deep + high < 1.0) {
                let row = &mut nearest[(z * SIDE + y) * SIDE..][..SIDE];
                xs.iter().for_each(|&(x, wide)| row[x] = row[x].min(deep + high + wide));
            }
        }
    }
    nearest
}
