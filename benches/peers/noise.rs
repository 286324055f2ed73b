//! What the noise benchmark measures the package against, compiled with the flags of its modules.
#![cfg(target_arch = "wasm32")]

#[path = "../../tests/terrain/reference/mod.rs"]
mod reference;

use endless_terrain::terrain::{Grid, Noise, Settings};
use noise::{Fbm, MultiFractal, NoiseFn, OpenSimplex, Perlin, Seedable, Simplex, SuperSimplex, Worley};
use reference::Reference;
use wasm_bindgen::prelude::*;

type Fill = Box<dyn Fn(&Grid, &mut [f32])>;

/// One way to compute the heights of some settings.
#[wasm_bindgen]
pub struct Peer {
    fill: Fill,
    heights: Vec<f32>,
}

/// Fills a grid one sample at a time.
fn by_sample(height: impl Fn(f64, f64) -> f64 + 'static) -> Fill {
    Box::new(move |grid, heights| {
        for (row, heights) in heights.chunks_exact_mut(grid.cols).enumerate() {
            for (col, slot) in heights.iter_mut().enumerate() {
                *slot = height(grid.x + col as f64 * grid.spacing, grid.z + row as f64 * grid.spacing) as f32;
            }
        }
    })
}

/// The first layer as the `noise` crate would make it: `Fbm<Base>`, displaced by two more if it has a warp.
fn from_noise_crate<Base: Default + Seedable + NoiseFn<f64, 2> + 'static>(settings: &Settings) -> Fill {
    let layer = &settings.layers[0];
    let fbm = |seed: u32, scale: f64, octaves: u32| {
        Fbm::<Base>::new(seed)
            .set_frequency(1.0 / scale)
            .set_octaves(octaves as usize)
            .set_lacunarity(2.0)
            .set_persistence(0.5)
    };
    let (heights, amplitude) = (fbm(settings.seed.value(), layer.scale, layer.octaves), f64::from(layer.amplitude));
    if layer.warp.strength == 0.0 {
        return by_sample(move |x, z| heights.get([x, z]) * amplitude);
    }
    let [east, south] = [100, 200].map(|seed| fbm(seed, layer.warp.scale, layer.warp.octaves));
    let strength = f64::from(layer.warp.strength);
    by_sample(move |x, z| heights.get([x + east.get([x, z]) * strength, z + south.get([x, z]) * strength]) * amplitude)
}

#[wasm_bindgen]
impl Peer {
    /// `kind` is `noise` for that crate, or `scalar` for the tests' reference.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, settings: &str) -> Result<Peer, JsError> {
        let settings = Settings::from_json(settings)?;
        let reference = Reference::new(&settings);
        let fill: Fill = match (kind, settings.layers[0].noise) {
            ("noise", Noise::Perlin) => from_noise_crate::<Perlin>(&settings),
            ("noise", Noise::Simplex) => from_noise_crate::<Simplex>(&settings),
            ("noise", Noise::OpenSimplex) => from_noise_crate::<OpenSimplex>(&settings),
            ("noise", Noise::SuperSimplex) => from_noise_crate::<SuperSimplex>(&settings),
            ("noise", Noise::Worley) => from_noise_crate::<Worley>(&settings),
            ("scalar", _) => by_sample(move |x, z| reference.height(x, z)),
            _ => return Err(JsError::new("unknown kind of peer")),
        };
        Ok(Self { fill, heights: Vec::new() })
    }

    /// Computes a square of heights, which stay in wasm memory, and returns the last.
    pub fn heightmap(&mut self, x: f64, z: f64, size: usize, spacing: f64) -> f32 {
        self.heights.resize(size * size, 0.0);
        (self.fill)(&Grid::square(x, z, size, spacing), &mut self.heights);
        self.heights[size * size - 1]
    }
}
