//! An endless procedural landscape, and the small threading runtime under it.
//!
//! Each module uses only those listed before it, and Cargo features select them:
//!
//! | Module | Feature | Holds |
//! |---|---|---|
//! | `runtime` | `runtime` | dispatcher, job pool, coroutines, queues, recycler |
//! | `logic` | `logic` | logic tree, events, bridge, layers, lockstep |
//! | `terrain` | `terrain` | world settings, noise, heights, meshes, routes |
//! | `formats` | `formats` | heightmap and mesh files, in and out |
//! | `assets` | `runtime` and `terrain` | the sky, trees and textures, made at load |
//! | `stream` | `runtime` and `terrain` | which chunks to ask for, keep, draw and evict |
//! | `sim` | `logic` and `terrain` | camera rigs, tours, travellers |
//! | `viewer` | `logic` and `terrain` | what to stream and draw in each frame |
//! | `render`, `web` | `view`, on wasm | WebGL2 and the JavaScript exports |
//! | `cli` | `cli`, natively | the `endless-terrain` program |

#[cfg(feature = "runtime")]
pub mod runtime;

#[cfg(feature = "logic")]
pub mod logic;

#[cfg(feature = "terrain")]
pub mod terrain;

#[cfg(feature = "formats")]
pub mod formats;

#[cfg(all(feature = "runtime", feature = "terrain"))]
pub mod assets;

#[cfg(all(feature = "runtime", feature = "terrain"))]
pub mod stream;

#[cfg(all(feature = "logic", feature = "terrain"))]
pub mod sim;

#[cfg(all(feature = "logic", feature = "terrain"))]
pub mod viewer;

#[cfg(all(feature = "view", target_arch = "wasm32"))]
mod render;

#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub mod web;

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub mod cli;
