//! Nodes and the shape of the tree.
//!
//! A tick or a broadcast walks a snapshot, so the tree may change under it. One rule covers every such change: a walk
//! visits exactly the nodes that were in the subtree when it began and have stayed in their place since.

use super::event::{Attached, Detached, Events};
use super::tree::Tick;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::fmt;
use std::rc::{Rc, Weak};

/// A place in this thread's order of changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(u64);

thread_local!(static LATEST: Cell<u64> = const { Cell::new(0) });

impl Moment {
    pub(super) fn latest() -> Self {
        Self(LATEST.get())
    }

    pub(super) fn next() -> Self {
        LATEST.set(LATEST.get() + 1);
        Self::latest()
    }
}

type Behaviour = Rc<dyn Fn(&Node, Tick)>;

#[derive(Default)]
pub(super) struct Inner {
    parent: RefCell<Weak<Inner>>,
    priority: Cell<i32>,
    attached_at: Cell<Moment>,
    /// In tick order.
    children: RefCell<Vec<Node>>,
    /// Every node below this one in tick order, kept until the subtree changes.
    descendants: RefCell<Option<Rc<Vec<Node>>>>,
    behaviour: RefCell<Option<Behaviour>>,
    pub(super) events: Events,
}

/// A handle to one node. Clones name the same node, which lives while it has a parent or a handle.
///
/// Callbacks are given their node, so they need not capture it (which would keep it alive for ever).
#[derive(Clone, Default)]
pub struct Node(pub(super) Rc<Inner>);

/// The refusal to attach a node below itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttachError;

impl fmt::Display for AttachError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node cannot be attached to itself or to one of its descendants")
    }
}

impl std::error::Error for AttachError {}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Node {}

impl Node {
    /// A node that belongs to no tree yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a node below this one. Siblings run by falling `priority`, and then in order of attachment.
    pub fn add_child(&self, priority: i32) -> Node {
        let child = Node::new();
        self.adopt(&child, priority);
        child
    }

    /// Puts `child` and its subtree below this node, detaching it from any other place, and raises [`Attached`] on it.
    ///
    /// A tick or broadcast that is under way leaves the newcomer out.
    pub fn attach(&self, child: &Node, priority: i32) -> Result<(), AttachError> {
        if self.lineage().any(|ancestor| ancestor == *child) {
            return Err(AttachError);
        }
        child.leave_parent();
        self.adopt(child, priority);
        child.raise(&Attached);
        Ok(())
    }

    /// Takes this node and its subtree out of the tree and raises [`Detached`] on it. It can be attached again.
    ///
    /// A tick or broadcast that is under way further up does not reach it any more.
    pub fn detach(&self) {
        if self.leave_parent() {
            self.raise(&Detached);
        }
    }

    /// Sets what the node does on each tick, before its children.
    pub fn on_tick(&self, behaviour: impl FnMut(&Node, Tick) + 'static) -> &Self {
        let behaviour = RefCell::new(behaviour);
        self.0.behaviour.replace(Some(Rc::new(move |node, tick| {
            // Already borrowed only if the behaviour ticks its own tree.
            if let Ok(mut behaviour) = behaviour.try_borrow_mut() {
                behaviour(node, tick);
            }
        })));
        self
    }

    /// The node above this one.
    pub fn parent(&self) -> Option<Node> {
        self.0.parent.borrow().upgrade().map(Node)
    }

    /// The nodes directly below this one, in tick order.
    pub fn children(&self) -> Vec<Node> {
        self.0.children.borrow().clone()
    }

    fn adopt(&self, child: &Node, priority: i32) {
        child.0.parent.replace(Rc::downgrade(&self.0));
        child.0.priority.set(priority);
        child.0.attached_at.set(Moment::next());
        let mut children = self.0.children.borrow_mut();
        let place = children.partition_point(|sibling| sibling.rank() < child.rank());
        children.insert(place, child.clone());
        drop(children);
        self.forget_snapshots(child);
    }

    fn leave_parent(&self) -> bool {
        let Some(parent) = self.0.parent.take().upgrade().map(Node) else { return false };
        Moment::next();
        let mut siblings = parent.0.children.borrow_mut();
        let place = siblings.partition_point(|sibling| sibling.rank() < self.rank());
        siblings.remove(place);
        drop(siblings);
        parent.forget_snapshots(self);
        true
    }

    /// Siblings are in this order.
    fn rank(&self) -> (Reverse<i32>, Moment) {
        (Reverse(self.0.priority.get()), self.0.attached_at.get())
    }

    fn forget_snapshots(&self, moved_child: &Node) {
        self.lineage().for_each(|node| drop(node.0.descendants.take()));
        self.forget_audiences_with(moved_child);
    }

    /// This node, its parent, and so on to the root.
    pub(super) fn lineage(&self) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(self.clone()), Node::parent)
    }

    /// Visits this node and its subtree in tick order. `visit` must not change the tree.
    pub(super) fn walk(&self, visit: &mut dyn FnMut(&Node)) {
        let mut stack = vec![self.clone()];
        while let Some(node) = stack.pop() {
            visit(&node);
            stack.extend(node.0.children.borrow().iter().rev().cloned());
        }
    }

    pub(super) fn descendants(&self) -> Rc<Vec<Node>> {
        let mut snapshot = self.0.descendants.borrow_mut();
        let list = snapshot.get_or_insert_with(|| {
            let mut order = Vec::new();
            self.walk(&mut |node| order.extend((node != self).then(|| node.clone())));
            Rc::new(order)
        });
        list.clone()
    }

    /// Whether this node, which was `origin` or below it at `start`, has stayed in its place.
    pub(super) fn stayed_under(&self, origin: &Node, start: Moment) -> bool {
        start == Moment::latest()
            || self.lineage().find(|node| node == origin || node.0.attached_at.get() > start).as_ref() == Some(origin)
    }

    pub(super) fn run_behaviour(&self, tick: Tick) {
        let behaviour = self.0.behaviour.borrow().clone();
        if let Some(behaviour) = behaviour {
            behaviour(self, tick);
        }
    }
}
