//! Three layers, each with a tree of its own, on one, two or three threads.
//!
//! Layers share no memory and exchange only serialised messages, in every mode. So logic cannot come to depend on
//! where it runs. A layer sleeps until a message or its own alarm wakes it.

mod host;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod port;
mod stamp;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
use native::Driver;
pub use port::Port;
pub use stamp::{current_frame, install_logger};
#[cfg(target_arch = "wasm32")]
use web::Driver;
#[cfg(target_arch = "wasm32")]
pub use web::serve_layer;

use super::Node;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// One of the three parts of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layer {
    /// Input and presentation. It always stays on the thread that starts the layers.
    Main,
    /// The simulation.
    Logic,
    /// The connection to a server.
    Network,
}

impl Layer {
    const ALL: [Layer; 3] = [Self::Main, Self::Logic, Self::Network];

    /// The name in lower case, as in log lines.
    pub fn name(self) -> &'static str {
        ["main", "logic", "network"][self as usize]
    }
}

/// Which layers leave the main thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// None.
    #[default]
    Single,
    /// The network layer.
    Net,
    /// Logic and network, to a thread each.
    Split,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Mode; 3] = [Self::Single, Self::Net, Self::Split];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["single", "net", "split"][self as usize]
    }

    /// Reads a name in any letter case.
    pub fn from_name(name: &str) -> Result<Self, LayerError> {
        let found = Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name.trim_ascii()));
        found.ok_or_else(|| LayerError(format!("threading must be single, net or split, not \"{name}\"")))
    }

    /// The layers that get a thread of their own.
    pub fn apart(self) -> &'static [Layer] {
        match self {
            Self::Single => &[],
            Self::Net => &[Layer::Network],
            Self::Split => &[Layer::Logic, Layer::Network],
        }
    }

    /// A thread goes by the name of its first layer.
    fn thread_of(self, layer: Layer) -> Layer {
        if self.apart().contains(&layer) { layer } else { Layer::Main }
    }
}

/// How to run the layers. A bare [`Mode`] converts to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Threading {
    /// Which layers leave the main thread.
    pub mode: Mode,
    /// Holds each message back for a random time up to this, in order, to test that timing does not matter.
    pub max_delay: Duration,
}

impl From<Mode> for Threading {
    fn from(mode: Mode) -> Self {
        Self { mode, max_delay: Duration::ZERO }
    }
}

/// A program's logic and network layers. The value is its configuration, of which each thread gets a copy.
pub trait App: Serialize + DeserializeOwned + 'static {
    /// What the layers send each other. It is raised on the receiver's root at the start of its next tick.
    type Message: Serialize + DeserializeOwned + 'static;

    /// In a browser, the name of the wasm export that calls `serve_layer::<Self>()`. Each layer's worker starts there.
    const WORKER_EXPORT: &'static str = "serveLayer";

    /// Builds the logic layer's nodes, on its thread.
    fn logic(&self, root: &Node, port: Port<Self::Message>);

    /// Builds the network layer's nodes, on its thread.
    fn network(&self, _root: &Node, _port: Port<Self::Message>) {}
}

/// Why layers could not start or go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerError(String);

impl fmt::Display for LayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LayerError {}

impl From<postcard::Error> for LayerError {
    fn from(error: postcard::Error) -> Self {
        Self(format!("the app's configuration cannot be copied to its layers: {error}"))
    }
}

/// A running [`App`], as its main layer sees it. Dropping it ends the other layers.
pub struct Layers<A: App> {
    root: Node,
    port: Port<A::Message>,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "it runs by itself until it is dropped"))]
    driver: Driver,
}

impl<A: App> Layers<A> {
    /// The root of the main layer's tree.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The main layer's way to the others.
    pub fn port(&self) -> &Port<A::Message> {
        &self.port
    }
}
