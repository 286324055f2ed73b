//! Coroutines on stable Rust. The body is an `async` block, and a yield is a future that is pending once.

mod round_robin;

pub use round_robin::{RoundRobin, Turn};

use super::guard::guard;
use std::{
    cell::Cell,
    error::Error,
    fmt,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

/// What a coroutine's body returns. Any error converts with `?`.
pub type CoroutineResult<T = ()> = Result<T, Box<dyn Error>>;

/// A function that can pause. It yields values of `Y`, is resumed with values of `R`, and returns a `T`.
///
/// One that takes nothing is an iterator over what it yields. A failure is the iterator's last item.
pub struct Coroutine<'a, Y, R = (), T = ()> {
    /// `None` once it has ended.
    body: Option<Pin<Box<dyn Future<Output = CoroutineResult<T>> + 'a>>>,
    exchange: Rc<Exchange<Y, R>>,
    status: Status,
}

/// The values in transit. At most one is there at a time.
struct Exchange<Y, R> {
    yielded: Cell<Option<Y>>,
    resumed: Cell<Option<R>>,
}

/// Where a coroutine is in its life. It cannot be seen running, because resuming borrows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has not been resumed yet.
    Fresh,
    /// It is paused at a yield.
    Suspended,
    /// It has returned.
    Finished,
    /// It has returned an error, or panicked.
    Failed,
}

/// How far a resume got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumed<Y, T> {
    /// To a yield of this value.
    Yielded(Y),
    /// To the end, with this value.
    Returned(T),
}

impl<'a, Y: 'a, R: 'a, T> Coroutine<'a, Y, R, T> {
    /// Wraps `body`, which starts at the first resume and gets that resume's value as its second argument.
    pub fn new<F>(body: impl FnOnce(Yielder<Y, R>, R) -> F + 'a) -> Self
    where
        F: Future<Output = CoroutineResult<T>> + 'a,
    {
        let exchange = Rc::new(Exchange { yielded: Cell::new(None), resumed: Cell::new(None) });
        let yielder = Yielder(exchange.clone());
        let body = Box::pin(async move {
            let first = yielder.resumption().await;
            body(yielder, first).await
        });
        Self { body: Some(body), exchange, status: Status::Fresh }
    }
}

impl<Y, R, T> Coroutine<'_, Y, R, T> {
    /// Runs to the next yield or to the end. `value` becomes the result of the yield that it is paused at.
    pub fn resume(&mut self, value: R) -> Result<Resumed<Y, T>, CoroutineError> {
        let mut body = self.body.take().ok_or(CoroutineError::Ended)?;
        self.status = Status::Failed;
        self.exchange.resumed.set(Some(value));
        let poll = guard(|| body.as_mut().poll(&mut Context::from_waker(Waker::noop())));
        match poll {
            Ok(Poll::Pending) => {
                let yielded = self.exchange.yielded.take().ok_or(CoroutineError::ForeignAwait)?;
                (self.body, self.status) = (Some(body), Status::Suspended);
                Ok(Resumed::Yielded(yielded))
            }
            Ok(Poll::Ready(Ok(value))) => {
                self.status = Status::Finished;
                Ok(Resumed::Returned(value))
            }
            Ok(Poll::Ready(Err(error))) => Err(CoroutineError::Failed(error)),
            Err(text) => {
                // A trap does not unwind, so the body stopped half-way through a step and is not safe to drop.
                if !cfg!(panic = "unwind") {
                    std::mem::forget(body);
                }
                Err(CoroutineError::Panicked(text))
            }
        }
    }

    /// Where it is in its life.
    pub fn status(&self) -> Status {
        self.status
    }
}

impl<Y, T> Iterator for Coroutine<'_, Y, (), T> {
    type Item = Result<Y, CoroutineError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.resume(()) {
            Ok(Resumed::Yielded(value)) => Some(Ok(value)),
            Ok(Resumed::Returned(_)) | Err(CoroutineError::Ended) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<Y, T> std::iter::FusedIterator for Coroutine<'_, Y, (), T> {}

/// A body's way to yield. Lend it to other `async` functions to yield from nested and recursive calls.
pub struct Yielder<Y, R = ()>(Rc<Exchange<Y, R>>);

impl<Y, R> Yielder<Y, R> {
    /// Hands `value` to the resumer and pauses. Gives the value of the next resume.
    pub async fn yield_(&self, value: Y) -> R {
        assert!(self.0.yielded.replace(Some(value)).is_none(), "a coroutine yielded twice without being resumed");
        self.resumption().await
    }

    async fn resumption(&self) -> R {
        std::future::poll_fn(|_| self.0.resumed.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// Why a resume gave no value.
#[derive(Debug)]
pub enum CoroutineError {
    /// The body returned this error.
    Failed(Box<dyn Error>),
    /// The body panicked, with this text.
    Panicked(String),
    /// The body awaited something that was not ready and was not a yield.
    ForeignAwait,
    /// The coroutine had already finished or failed.
    Ended,
}

impl fmt::Display for CoroutineError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Failed(error) => error.fmt(f),
            Self::Panicked(text) => f.write_str(text),
            Self::ForeignAwait => f.write_str(
                "a coroutine awaited a future that is not a yield: use `Yielder::wait_for` on a `RoundRobin`, \
                 or spawn a task on the dispatcher",
            ),
            Self::Ended => f.write_str("the coroutine has already ended"),
        }
    }
}

impl Error for CoroutineError {}
