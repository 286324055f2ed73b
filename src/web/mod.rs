//! What JavaScript calls. Each wasm module of the package exports the parts that its feature selects.

#[cfg(any(feature = "view", feature = "threads"))]
pub mod page;

#[cfg(feature = "view")]
pub mod pilot;
#[cfg(feature = "view")]
pub mod viewer;
#[cfg(feature = "view")]
pub mod world;

#[cfg(feature = "codecs")]
pub mod codecs;
#[cfg(feature = "sim")]
pub mod session;

/// Smaller than the standard one, and much faster for SIMD's alignment. It has no lock, so it cannot serve threads.
#[cfg(all(feature = "allocator", not(target_feature = "atomics")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
