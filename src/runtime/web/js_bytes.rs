//! An `ArrayBuffer` inside a type that has to be `Send`.

use crate::runtime::thread::ThreadTag;
use js_sys::ArrayBuffer;
use std::mem::ManuallyDrop;

pub(crate) struct JsBytes {
    bytes: ManuallyDrop<ArrayBuffer>,
    owner: ThreadTag,
}

// SAFETY: a JavaScript handle means something only on the thread that made it. `get` refuses every other thread, and
// `drop` leaks the handle there, so no other thread ever uses it.
unsafe impl Send for JsBytes {}
// SAFETY: as for `Send`.
unsafe impl Sync for JsBytes {}

impl JsBytes {
    pub fn new(bytes: ArrayBuffer) -> Self {
        Self { bytes: ManuallyDrop::new(bytes), owner: ThreadTag::current() }
    }

    pub fn get(&self) -> &ArrayBuffer {
        assert!(self.owner.is_current(), "a buffer held by JavaScript was read on another thread");
        &self.bytes
    }
}

impl Drop for JsBytes {
    fn drop(&mut self) {
        if self.owner.is_current() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.bytes) }
        }
    }
}
