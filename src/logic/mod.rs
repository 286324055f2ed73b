//! A small framework for game logic: write it once and choose the threads later.
//!
//! A [`Tree`] ticks its [`Node`]s, which talk through typed events. A [`Bridge`] lets other threads in.

mod bridge;
mod event;
mod node;
mod tree;

pub use bridge::{Bridge, BridgeClosed, BridgeSender};
pub use event::{Attached, Detached, Flow, ListenerId};
pub use node::{AttachError, Node};
pub use tree::{Tick, Tree};
