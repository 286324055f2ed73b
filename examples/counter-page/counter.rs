//! A number that the main and logic layers pass back and forth, each adding one.

use endless_terrain::logic::{App, Flow, Layer, Layers, Node, Port};
use serde::{Deserialize, Serialize};

/// The count at which they stop.
pub const LAST: u32 = 10;

/// The logic layer. Nothing in it knows which thread it is on.
#[derive(Serialize, Deserialize)]
pub struct Counter;

impl App for Counter {
    type Message = u32;

    fn logic(&self, root: &Node, port: Port<u32>) {
        root.listen(0, move |_, count: &u32| {
            log::info!("counted to {count}");
            port.send(Layer::Main, &(count + 1));
            Flow::Consume
        });
    }
}

/// The main layer: starts the count, and calls `show` with each number that comes back.
pub fn count(layers: &Layers<Counter>, show: impl Fn(u32) + 'static) {
    let port = layers.port().clone();
    port.send(Layer::Logic, &1);
    layers.root().listen(0, move |_, &count: &u32| {
        log::info!("counted to {count}");
        show(count);
        if count < LAST {
            port.send(Layer::Logic, &(count + 1));
        }
        Flow::Consume
    });
}
