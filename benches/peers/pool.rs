//! The job pool with trivial jobs, behind the same promise interface as the libraries that it is measured against.
#![cfg(target_arch = "wasm32")]

use endless_terrain::runtime::{
    Backend, Buffer, Delivery, Dispatcher, Job, JobContext, JobError, JobOptions, Pool, PoolBuilder, SystemClock,
};
use js_sys::{ArrayBuffer, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use std::{cell::Cell, rc::Rc};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize)]
struct Increment(u32);

impl Job for Increment {
    const NAME: &'static str = "increment";
    type Output = u32;

    fn run(self, _: &JobContext) -> Result<u32, JobError> {
        Ok(self.0 + 1)
    }
}

#[derive(Serialize, Deserialize)]
struct Fill(usize, u8);

impl Job for Fill {
    const NAME: &'static str = "fill";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let mut bytes = cx.buffer::<u8>(self.0);
        bytes.as_mut_slice().fill(self.1);
        Ok(bytes)
    }
}

#[derive(Serialize, Deserialize)]
struct Refill(Buffer, u8);

impl Job for Refill {
    const NAME: &'static str = "refill";
    type Output = Buffer;

    fn run(mut self, _: &JobContext) -> Result<Buffer, JobError> {
        self.0.as_mut_slice().fill(self.1);
        Ok(self.0)
    }
}

fn builder() -> PoolBuilder {
    Pool::builder().register::<Increment>().register::<Fill>().register::<Refill>()
}

/// The workers' entry point.
#[wasm_bindgen]
pub fn pool_worker() {
    builder().serve();
}

/// Each method passes its job's output to `resolve`.
#[wasm_bindgen]
pub struct BenchPool(Pool);

#[wasm_bindgen]
impl BenchPool {
    /// A pool on the named back end, given where the threaded build of this module is.
    #[wasm_bindgen(constructor)]
    pub fn new(backend: &str, workers: usize, script_url: &str, wasm_url: &str) -> Self {
        let builder = builder().workers(workers).threaded_build(script_url, wasm_url);
        Self(builder.backend(Backend::from_name(backend).unwrap_throw()).build(&Dispatcher::install()))
    }

    /// The back end that is really in use.
    pub fn backend(&self) -> String {
        self.0.stats().backend.name().into()
    }

    /// Gives `value + 1`.
    pub fn increment(&self, value: u32, resolve: Function) {
        self.run(Increment(value), resolve, JsValue::from);
    }

    /// Gives `len` new bytes of `value`.
    pub fn fill(&self, len: usize, value: u8, resolve: Function) {
        self.run(Fill(len, value), resolve, |bytes| bytes.into_js().into());
    }

    /// Makes `len` bytes of `value`, and gives the last of them: the result is read and dropped, as by an upload.
    pub fn read(&self, len: usize, value: u8, resolve: Function) {
        self.run(Fill(len, value), resolve, |bytes| {
            bytes.lend_to_js(|bytes| Uint8Array::new(bytes).get_index(bytes.byte_length() - 1).into())
        });
    }

    /// Gives `bytes` back, filled with `value`.
    pub fn refill(&self, bytes: ArrayBuffer, value: u8, resolve: Function) {
        self.run(Refill(Buffer::from_js(bytes), value), resolve, |bytes| bytes.into_js().into());
    }

    fn run<J: Job>(&self, job: J, resolve: Function, to_js: fn(J::Output) -> JsValue) {
        let options = JobOptions { delivery: Delivery::Immediate, ..JobOptions::default() };
        self.0.run_then(job, options, move |output| {
            resolve.call1(&JsValue::UNDEFINED, &output.map_or(JsValue::NULL, to_js)).unwrap_throw();
        });
    }
}

/// Posts `count` closures in batches and drains them on the real clock. Gives how many ran.
#[wasm_bindgen(js_name = postAndDrain)]
pub fn post_and_drain(count: u32) -> u32 {
    let (dispatcher, ran) = (Dispatcher::manual(SystemClock), Rc::new(Cell::new(0)));
    for _ in 0..count / 1000 {
        for _ in 0..1000 {
            let ran = ran.clone();
            dispatcher.post_next(move || ran.set(ran.get() + 1));
        }
        while !dispatcher.is_idle() {
            dispatcher.drain();
        }
    }
    ran.get()
}
