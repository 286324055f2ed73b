//! Running code that may fail without taking its caller down.

use std::fmt::Display;

/// What a task may return: nothing, or a `Result` whose error is reported.
pub trait Outcome {
    /// The text of the failure, if this is one.
    fn failure(self) -> Option<String>;
}

impl Outcome for () {
    fn failure(self) -> Option<String> {
        None
    }
}

impl<E: Display> Outcome for Result<(), E> {
    fn failure(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}

/// Runs `body`, turning a panic into its message. On wasm it also catches traps and JavaScript exceptions, but
/// nothing unwinds there: what `body` held is leaked, so the caller must hold no borrow that `body` could need.
pub(crate) fn guard<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    let mut body = Some(body);
    let mut value = None;
    let failure = catch(&mut || value = body.take().map(|body| body()));
    value.ok_or_else(|| failure.unwrap_or_default())
}

#[cfg(target_arch = "wasm32")]
use super::web::host::catch;

#[cfg(not(target_arch = "wasm32"))]
fn catch(body: &mut dyn FnMut()) -> Option<String> {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).err()?;
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Some(format!("panicked: {}", text.unwrap_or("no message")))
}
