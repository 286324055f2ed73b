//! Turns any callback into a future.

use std::{
    cell::Cell,
    fmt,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

/// Makes a future and the handle that completes it, both for this thread.
///
/// ```ignore-wasm32
/// # use endless_terrain::runtime::{Dispatcher, completion};
/// let dispatcher = Dispatcher::install();
/// let (completer, answer) = completion();
/// dispatcher.post_next(move || completer.complete(42));
/// assert_eq!(dispatcher.block_on(answer), Ok(42));
/// ```
pub fn completion<T>() -> (Completer<T>, Completion<T>) {
    let slot = Rc::new(Slot { value: Cell::new(None), waker: Cell::new(None) });
    (Completer(slot.clone()), Completion(slot))
}

struct Slot<T> {
    value: Cell<Option<T>>,
    waker: Cell<Option<Waker>>,
}

/// Completes a [`Completion`]. Dropping it unused settles that with [`Abandoned`], so nothing waits for ever.
pub struct Completer<T>(Rc<Slot<T>>);

impl<T> Completer<T> {
    /// Hands `value` to the future.
    pub fn complete(self, value: T) {
        self.0.value.set(Some(value));
    }
}

impl<T> Drop for Completer<T> {
    fn drop(&mut self) {
        if let Some(waker) = self.0.waker.take() {
            waker.wake();
        }
    }
}

/// A value that a callback will supply.
#[must_use = "a completion does nothing unless awaited"]
pub struct Completion<T>(Rc<Slot<T>>);

impl<T> Completion<T> {
    /// Takes the outcome if there is one, for code that polls rather than awaits.
    pub fn try_take(&mut self) -> Option<Result<T, Abandoned>> {
        let completer_is_gone = Rc::strong_count(&self.0) == 1;
        self.0.value.take().map(Ok).or(completer_is_gone.then_some(Err(Abandoned)))
    }
}

impl<T> Future for Completion<T> {
    type Output = Result<T, Abandoned>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<Self::Output> {
        if let Some(outcome) = self.try_take() {
            return Poll::Ready(outcome);
        }
        self.0.waker.set(Some(cx.waker().clone()));
        Poll::Pending
    }
}

/// The [`Completer`] was dropped without a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abandoned;

impl fmt::Display for Abandoned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the callback was dropped without being called")
    }
}

impl std::error::Error for Abandoned {}
