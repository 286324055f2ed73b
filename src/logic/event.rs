//! Typed events and their listeners.

use super::node::{Inner, Moment, Node};
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

/// What becomes of an event after a listener has heard it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The next listener hears it.
    Continue,
    /// No other listener hears it.
    Consume,
}

/// Raised on a node that [`Node::attach`] has just put in a new place.
pub struct Attached;

/// Raised on a node that [`Node::detach`] has just taken out.
pub struct Detached;

/// Names a listener for [`Node::unlisten`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ListenerId(Moment);

type Callback = Box<dyn Fn(&Node, &dyn Any) -> Flow>;

struct Listener {
    id: ListenerId,
    node: Weak<Inner>,
    event: TypeId,
    priority: i32,
    removed: Cell<bool>,
    callback: Callback,
}

/// The listeners to one type of event in a subtree, in the order in which they hear it.
type Audience = Rc<Vec<Rc<Listener>>>;

/// An event that waits for the next tick.
pub(super) struct Deferred {
    pub(super) raised_at: Moment,
    pub(super) event: Box<dyn Any>,
}

/// One node's share of the event system.
#[derive(Default)]
pub(super) struct Events {
    listeners: RefCell<Vec<Rc<Listener>>>,
    /// Kept until the subtree changes, so a broadcast costs nothing for nodes that do not listen.
    audiences: RefCell<Vec<(TypeId, Audience)>>,
    pub(super) deferred: RefCell<Vec<Deferred>>,
}

impl Events {
    pub(super) fn forget_audiences(&self) {
        self.audiences.take();
    }
}

impl Node {
    /// Calls `listener` for each `E` that is raised on this node or above it.
    ///
    /// The listeners of a whole subtree hear an event by falling `priority`, then in the tick order of their nodes,
    /// and then in the order in which they were added. A listener may raise events, even the one that it is hearing.
    pub fn listen<E: Any>(&self, priority: i32, listener: impl Fn(&Node, &E) -> Flow + 'static) -> ListenerId {
        let callback = move |node: &Node, event: &dyn Any| match event.downcast_ref() {
            Some(event) => listener(node, event),
            None => Flow::Continue,
        };
        self.add_listener(TypeId::of::<E>(), priority, Box::new(callback))
    }

    /// Removes one of this node's listeners, even from a broadcast that is under way.
    pub fn unlisten(&self, id: ListenerId) {
        let mut listeners = self.0.events.listeners.borrow_mut();
        let Some(index) = listeners.iter().position(|listener| listener.id == id) else { return };
        let listener = listeners.remove(index);
        drop(listeners);
        listener.removed.set(true);
        self.listeners_changed();
    }

    /// Broadcasts `event` to this node and its subtree at once, and says whether a listener consumed it.
    pub fn raise<E: Any>(&self, event: &E) -> Flow {
        self.broadcast(event)
    }

    /// Broadcasts `event` at the start of this node's next tick. Such events keep the order in which they were raised.
    pub fn raise_next<E: Any>(&self, event: E) {
        self.0.events.deferred.borrow_mut().push(Deferred { raised_at: Moment::next(), event: Box::new(event) });
    }

    pub(super) fn broadcast(&self, event: &dyn Any) -> Flow {
        let start = Moment::latest();
        for listener in self.audience(event.type_id()).iter() {
            if let Some(node) = listener.node.upgrade().map(Node)
                && !listener.removed.get()
                && node.stayed_under(self, start)
                && (listener.callback)(&node, event) == Flow::Consume
            {
                return Flow::Consume;
            }
        }
        Flow::Continue
    }

    fn add_listener(&self, event: TypeId, priority: i32, callback: Callback) -> ListenerId {
        let id = ListenerId(Moment::next());
        let listener =
            Listener { id, node: Rc::downgrade(&self.0), event, priority, removed: Cell::new(false), callback };
        self.0.events.listeners.borrow_mut().push(Rc::new(listener));
        self.listeners_changed();
        id
    }

    fn listeners_changed(&self) {
        self.lineage().for_each(|node| node.0.events.forget_audiences());
    }

    fn audience(&self, event: TypeId) -> Audience {
        let mut audiences = self.0.events.audiences.borrow_mut();
        if let Some((_, audience)) = audiences.iter().find(|(kind, _)| *kind == event) {
            return audience.clone();
        }
        let mut order: Vec<Rc<Listener>> = Vec::new();
        for node in std::iter::once(self).chain(self.descendants().iter()) {
            for listener in node.0.events.listeners.borrow().iter().filter(|listener| listener.event == event) {
                order.insert(order.partition_point(|other| other.priority >= listener.priority), listener.clone());
            }
        }
        let audience = Rc::new(order);
        audiences.push((event, audience.clone()));
        audience
    }
}
