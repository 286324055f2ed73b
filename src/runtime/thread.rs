//! Which thread this is, at a fraction of the code that `std::thread::current` adds to a wasm module.

use std::sync::atomic::{AtomicU32, Ordering};

/// Names one thread of this memory, and is never reused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ThreadTag(u32);

impl ThreadTag {
    pub fn current() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        thread_local!(static TAG: ThreadTag = ThreadTag(NEXT.fetch_add(1, Ordering::Relaxed)));
        TAG.with(|tag| *tag)
    }

    pub fn is_current(self) -> bool {
        self == Self::current()
    }
}
