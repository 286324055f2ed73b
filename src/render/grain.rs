//! The one texture that is not a chunk: tiling noise for close-up detail, waves and clouds.

use super::Gl;
use super::objects::Texture;
use crate::terrain::{Grid, Settings, World};

/// `TEXTURE_MAX_ANISOTROPY_EXT`.
const MAX_ANISOTROPY: u32 = 0x84fe;
const SIDE: usize = 256;

/// Two small worlds that tile. Neither has features as large as the tile, which would show it repeating.
const SOFT: &str = r#"{"period":256,"layers":[{"scale":32,"octaves":5,"persistence":0.85,"amplitude":1}]}"#;
const BROKEN: &str = r#"{"seed":2,"period":256,"layers":[{"fractal":"billow","scale":32,"octaves":5,"persistence":0.68,"amplitude":1}]}"#;

/// Samples a world, scaled to a mean of 0 and a standard deviation of 1.
#[inline(never)]
fn field(settings: &str) -> Vec<f32> {
    let mut samples = vec![0.0; SIDE * SIDE];
    if let Ok(world) = Settings::from_json(settings).and_then(World::new) {
        // Off the lattice, where every octave is zero.
        world.heights(&Grid::square(0.5, 0.5, SIDE, 1.0), 0.0, &mut samples);
    }
    let count = samples.len() as f32;
    let mean = samples.iter().sum::<f32>() / count;
    let deviation = (samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum::<f32>() / count).sqrt();
    samples.iter_mut().for_each(|sample| *sample = (*sample - mean) / deviation);
    samples
}

/// The texture that `frame.glsl` calls `grain`.
pub fn texture(gl: &Gl, is_software: bool) -> Texture {
    let (soft, broken) = (field(SOFT), field(BROKEN));
    let mut pixels = Vec::with_capacity(SIDE * SIDE);
    for index in 0..SIDE * SIDE {
        let at = |east: usize, south: usize| broken[(index / SIDE + south) % SIDE * SIDE + (index + east) % SIDE];
        let byte = |value: f32| (128.0 + value * 40.0) as u8;
        let (east, south) = (at(1, 0) - at(SIDE - 1, 0), at(0, 1) - at(0, SIDE - 1));
        pixels.push([byte(soft[index]), byte(east), byte(south), byte(broken[index])]);
    }
    let texture = Texture::upload(gl, SIDE, &pixels.as_flattened().into());
    // A software renderer pays for each extra sample.
    if !is_software && gl.get_extension("EXT_texture_filter_anisotropic").is_ok_and(|found| found.is_some()) {
        gl.tex_parameteri(Gl::TEXTURE_2D, MAX_ANISOTROPY, 8);
    }
    gl.generate_mipmap(Gl::TEXTURE_2D);
    texture
}
