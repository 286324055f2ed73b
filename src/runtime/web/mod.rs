//! The runtime's edge towards JavaScript. The scripts beside this file ship in the crate as wasm-bindgen snippets, so
//! a plain `wasm-pack build --target web` includes them.

pub(crate) mod host;
mod js_bytes;
pub mod worker;

pub use host::report_panics;
pub(crate) use js_bytes::JsBytes;
