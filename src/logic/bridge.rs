//! The thread-safe way into a tree.

use super::Node;
use crossbeam_queue::SegQueue;
use std::any::Any;
use std::fmt;
use std::sync::{Arc, Weak};

/// Lock-free, because a contended lock traps on a page's main thread.
struct Inbox {
    events: SegQueue<Box<dyn Any + Send>>,
    wake: Box<dyn Fn() + Send + Sync>,
}

/// A node that other threads raise events on.
///
/// The events are broadcast to the bridge's subtree on the owner's thread, when the tick reaches the bridge, in the
/// order in which they were sent. One that is sent during that delivery waits for the next tick.
pub struct Bridge {
    node: Node,
    sender: BridgeSender,
}

/// Raises events on a [`Bridge`] from any thread.
#[derive(Clone)]
pub struct BridgeSender(Weak<Inbox>);

/// The bridge's node is gone, so the event was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BridgeClosed;

impl fmt::Display for BridgeClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bridge's node has been dropped, so nothing can hear the event")
    }
}

impl std::error::Error for BridgeClosed {}

impl Bridge {
    /// Adds a bridge below `parent`, for a tree that ticks steadily.
    pub fn new(parent: &Node, priority: i32) -> Self {
        Self::with_wake(parent, priority, || {})
    }

    /// Adds a bridge for a tree that sleeps when idle: the sending thread calls `wake` after each event.
    pub fn with_wake(parent: &Node, priority: i32, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let inbox = Arc::new(Inbox { events: SegQueue::new(), wake: Box::new(wake) });
        let sender = BridgeSender(Arc::downgrade(&inbox));
        let node = parent.add_child(priority);
        node.on_tick(move |node, _| {
            for event in std::iter::from_fn(|| inbox.events.pop()).take(inbox.events.len()) {
                node.broadcast(&*event);
            }
        });
        Self { node, sender }
    }

    /// The node to listen on and to attach listeners below. Its tick belongs to the bridge.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// A handle for another thread.
    pub fn sender(&self) -> BridgeSender {
        self.sender.clone()
    }
}

impl BridgeSender {
    /// Queues `event` for the bridge's next tick.
    pub fn raise<E: Any + Send>(&self, event: E) -> Result<(), BridgeClosed> {
        let inbox = self.0.upgrade().ok_or(BridgeClosed)?;
        inbox.events.push(Box::new(event));
        (inbox.wake)();
        Ok(())
    }
}
