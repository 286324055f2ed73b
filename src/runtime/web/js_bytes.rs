//! An `ArrayBuffer` inside a type that has to be `Send`, and this thread's spare ones.
//!
//! Allocating and collecting an `ArrayBuffer` costs several times as much as copying and transferring one, so those
//! that Rust has finished with are kept, and travel back to the workers that fill them.

use crate::runtime::thread::ThreadTag;
use js_sys::{ArrayBuffer, Uint8Array};
use std::{cell::RefCell, ops::RangeInclusive};

/// Smaller ones are cheap to make, and larger ones are rare.
const KEPT_LENGTHS: RangeInclusive<usize> = 4096..=1 << 20;
const MOST_SPARE_BYTES: usize = 8 << 20;

struct Spares {
    /// The newest is last.
    buffers: Vec<(usize, ArrayBuffer)>,
    bytes: usize,
}

thread_local!(static SPARES: RefCell<Spares> = const { RefCell::new(Spares { buffers: Vec::new(), bytes: 0 }) });

impl Spares {
    fn keep(&mut self, len: usize, buffer: ArrayBuffer) {
        self.buffers.push((len, buffer));
        self.bytes += len;
        while self.bytes > MOST_SPARE_BYTES {
            self.remove(0);
        }
    }

    fn remove(&mut self, index: usize) -> ArrayBuffer {
        let (len, buffer) = self.buffers.remove(index);
        self.bytes -= len;
        buffer
    }
}

pub(crate) struct JsBytes {
    /// `None` only once taken.
    bytes: Option<ArrayBuffer>,
    len: usize,
    owner: ThreadTag,
}

// SAFETY: a JavaScript handle means something only on the thread that made it. `view` and `take` refuse every other
// thread, and `drop` leaks the handle there, so no other thread ever uses it.
unsafe impl Send for JsBytes {}
// SAFETY: as for `Send`.
unsafe impl Sync for JsBytes {}

impl JsBytes {
    pub fn new(bytes: ArrayBuffer, len: usize) -> Self {
        Self { bytes: Some(bytes), len, owner: ThreadTag::current() }
    }

    pub fn view(&self) -> Uint8Array {
        Uint8Array::new(self.bytes.as_ref().filter(|_| self.owner.is_current()).expect(WRONG_THREAD))
    }

    /// Gives the buffer away, so that it is not reused.
    pub fn take(&mut self) -> ArrayBuffer {
        self.bytes.take_if(|_| self.owner.is_current()).expect(WRONG_THREAD)
    }

    /// Takes the newest spare buffer, of this length if one is given. It holds stale bytes.
    pub fn spare(len: Option<usize>) -> Option<ArrayBuffer> {
        SPARES.with_borrow_mut(|spares| {
            let index = spares.buffers.iter().rposition(|(spare, _)| len.is_none_or(|len| len == *spare))?;
            Some(spares.remove(index))
        })
    }
}

const WRONG_THREAD: &str = "a buffer held by JavaScript was used on another thread";

impl Drop for JsBytes {
    fn drop(&mut self) {
        match self.bytes.take() {
            bytes if !self.owner.is_current() => std::mem::forget(bytes),
            Some(bytes) if KEPT_LENGTHS.contains(&self.len) => {
                SPARES.with_borrow_mut(|spares| spares.keep(self.len, bytes));
            }
            _ => {}
        }
    }
}
