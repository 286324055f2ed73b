//! The counter in a page, with its logic on the page's thread or on a worker. docs/logic.md says how to build it.
// The `sim` feature exports the package's own layers under the same names.
#![cfg(all(target_arch = "wasm32", not(feature = "sim")))]

mod counter;

use counter::Counter;
use endless_terrain::logic::{Layers, Mode, current_frame, install_logger};
use wasm_bindgen::prelude::*;

/// Runs on the page and on each worker.
#[wasm_bindgen(start)]
fn prepare() -> Result<(), String> {
    let print = |_, line: &str| web_sys::console::log_1(&line.into());
    install_logger(log::LevelFilter::Info, print).map_err(|error| error.to_string())
}

/// What a layer's worker calls.
#[wasm_bindgen(js_name = serveLayer)]
pub fn serve_layer() {
    endless_terrain::logic::serve_layer::<Counter>();
}

/// Keeps the layers running until it is freed.
#[wasm_bindgen]
pub struct Counting(Layers<Counter>);

#[wasm_bindgen]
impl Counting {
    /// Counts in `mode`, and writes each number into `output`.
    #[wasm_bindgen(constructor)]
    pub fn new(mode: &str, output: web_sys::Element) -> Result<Self, JsError> {
        let counting = Self(Layers::start(&Counter, Mode::from_name(mode)?)?);
        counter::count(&counting.0, move |count| {
            let frame = current_frame().map_or(0, |(_, frame)| frame);
            output.set_text_content(Some(&format!("{count} in frame {frame}")));
        });
        Ok(counting)
    }
}
