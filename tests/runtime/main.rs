//! The runtime's guarantees. The same bodies run natively and in the browser, with and without shared memory.
#![cfg(feature = "runtime")]

#[macro_use]
mod support;

mod action_queue;
mod coroutine;
mod dispatcher;
#[cfg(not(target_arch = "wasm32"))]
mod downloads;
mod faults;
mod jobs;
mod message_queue;
mod pool;
mod recycler;
mod scheduler;
mod soak;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
