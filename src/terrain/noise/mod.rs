//! Noise on SIMD lanes, for batches of samples. It knows octaves and fractals, and nothing of landforms.

pub mod batch;
pub mod fractal;
mod gradient;
pub mod hash;
pub mod lanes;
pub mod lattice;
mod library;
pub mod valleys;
mod vector;
pub mod waves;
