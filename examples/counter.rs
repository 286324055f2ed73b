//! Counts between the main and logic layers in each thread mode: `cargo run --example counter`.
// Built for a browser, this is empty; counter-page is its form there.
#![cfg_attr(all(target_arch = "wasm32", not(test)), no_main)]
#![cfg(not(target_arch = "wasm32"))]

#[path = "counter-page/counter.rs"]
mod counter;

use endless_terrain::logic::{Layers, Mode, install_logger};
use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let print = |_, line: &str| println!("{line}, on the {} thread", std::thread::current().name().unwrap_or("same"));
    install_logger(log::LevelFilter::Info, print).map_err(|error| error.to_string())?;
    for mode in Mode::ALL {
        println!("{}:", mode.name());
        let (layers, latest) = (Layers::start(&counter::Counter, mode)?, Rc::new(Cell::new(0)));
        let shown = latest.clone();
        counter::count(&layers, move |count| shown.set(count));
        layers.run_until(Duration::from_secs(60), || latest.get() == counter::LAST)?;
        assert_eq!(latest.get(), counter::LAST);
    }
    Ok(())
}

#[test]
fn counts_in_each_mode() {
    main().unwrap();
}
