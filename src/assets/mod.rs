//! All that a picture needs besides chunks. Nothing is downloaded: each is a pure function, and the slow ones are jobs.

mod atmosphere;
mod brush;
mod cloud_noise;
pub mod flora;
mod ground;
mod noise_texture;
mod random;

pub use atmosphere::{Daylight, light_direction};
pub use cloud_noise::CloudNoise;
pub use ground::GroundDetails;
pub use noise_texture::NoiseTexture;

/// Adds the jobs that make assets.
pub fn register(registry: &mut crate::runtime::Registry) {
    registry.register::<NoiseTexture>().register::<GroundDetails>().register::<CloudNoise>().register::<flora::Flora>();
}

/// A number from 0 to 1 as a byte. Others are clamped, since the cast saturates.
#[inline(always)]
pub(crate) fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
