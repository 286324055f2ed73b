//! The core at the root, which ticks the nodes.

use super::node::{AttachError, Moment, Node};
use std::cell::Cell;
use std::rc::Rc;

/// One step of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    /// Counts the ticks of the tree, from 1.
    pub frame: u64,
    /// Seconds since the previous tick.
    pub dt: f64,
}

/// A root node with the core that ticks it. Clones name the same tree.
#[derive(Clone, Default)]
pub struct Tree {
    root: Node,
    frame: Rc<Cell<u64>>,
}

impl Tree {
    /// A tree that has only its root.
    pub fn new() -> Self {
        Self::default()
    }

    /// The node at the top. An event raised here reaches the whole tree.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// How often [`Tree::tick`] has been called.
    pub fn frame(&self) -> u64 {
        self.frame.get()
    }

    /// Delivers the events that waited for this tick, and then ticks the nodes depth first.
    ///
    /// A node that is attached meanwhile waits for the next tick, and one that is detached is not ticked any more.
    pub fn tick(&self, dt: f64) {
        self.frame.set(self.frame.get() + 1);
        let tick = Tick { frame: self.frame.get(), dt };
        let (start, descendants) = (Moment::latest(), self.root.descendants());
        self.root.deliver_deferred();
        let nodes = std::iter::once(&self.root).chain(descendants.iter());
        for node in nodes.filter(|node| node.stayed_under(&self.root, start)) {
            node.run_behaviour(tick);
        }
    }
}

impl Node {
    /// Makes another tree a subtree of this node: it takes this tree's ticks and hears its events, while its own events
    /// stay inside it. Detaching its root makes it independent again.
    pub fn mount(&self, tree: &Tree, priority: i32) -> Result<(), AttachError> {
        self.attach(&tree.root, priority)
    }
}
