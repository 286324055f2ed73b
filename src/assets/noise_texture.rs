//! Tiling noise for the ground, waves and the cover of clouds.

use serde::{Deserialize, Serialize};

use super::random::tiling_noise;
use crate::runtime::{Buffer, Job, JobContext, JobError};

const SIDE: usize = NoiseTexture::SIDE;

/// Neither has features as large as the tile, which would show it repeating.
const SOFT: &str = r#""scale":32,"octaves":5,"persistence":0.85"#;
const BROKEN: &str = r#""fractal":"billow","scale":32,"octaves":5,"persistence":0.68"#;

/// Gives RGBA pixels: soft fractal noise, the slopes of broken rock along x and z, and that rock's height.
#[derive(Serialize, Deserialize)]
pub struct NoiseTexture;

impl NoiseTexture {
    /// Its width and height.
    pub const SIDE: usize = 256;
}

impl Job for NoiseTexture {
    const NAME: &'static str = "noise texture";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let (soft, broken) = (tiling_noise(SIDE, 1, SOFT), tiling_noise(SIDE, 2, BROKEN));
        let mut pixels = cx.buffer::<[u8; 4]>(SIDE * SIDE);
        for (index, pixel) in pixels.as_mut_slice::<[u8; 4]>().iter_mut().enumerate() {
            let at = |east: usize, south: usize| broken[(index / SIDE + south) % SIDE * SIDE + (index + east) % SIDE];
            let byte = |value: f32| (128.0 + value * 40.0) as u8;
            let (east, south) = (at(1, 0) - at(SIDE - 1, 0), at(0, 1) - at(0, SIDE - 1));
            *pixel = [byte(soft[index]), byte(east), byte(south), byte(broken[index])];
        }
        Ok(pixels)
    }
}
