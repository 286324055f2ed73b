//! Noise on SIMD lanes, for batches of samples. It knows octaves and fractals, and nothing of landforms.

pub mod batch;
#[cfg(target_arch = "x86_64")]
pub mod direct;
pub mod fractal;
mod gradient;
pub mod hash;
pub mod lanes;
pub mod lattice;
mod library;
mod lone;
mod number;
pub mod valleys;
pub mod vector;
pub mod waves;
