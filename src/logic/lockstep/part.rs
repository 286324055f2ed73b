//! The shape that a session's client, link and stand-in share.

use super::Message;
use crate::logic::{Flow, Node};
use std::cell::RefCell;
use std::rc::Rc;

/// A node that hears a session's messages and then ticks, with state of its own.
pub(super) trait Part<P>: 'static {
    fn hear(&mut self, message: &Message<P>);
    fn tick(&mut self);
}

/// Puts `part` on `node`, and returns it for further listeners.
pub(super) fn install<P: 'static, T: Part<P>>(node: &Node, part: T) -> Rc<RefCell<T>> {
    let part = Rc::new(RefCell::new(part));
    let (hearing, ticking) = (part.clone(), part.clone());
    node.on_tick(move |_, _| ticking.borrow_mut().tick()).listen(0, move |_, message: &Message<P>| {
        hearing.borrow_mut().hear(message);
        Flow::Continue
    });
    part
}
