//! The page's one dispatcher and one pool, which every widget and `World` shares.

use crate::runtime::{Backend, Dispatcher, Pool, PoolBuilder, WeakPool};
use crate::{stream, terrain};
use js_sys::{Array, Object, Reflect};
use std::{cell::RefCell, time::Duration};
use wasm_bindgen::prelude::*;

/// Starting workers costs about 100 ms, so they outlast a navigation that swaps one widget for another.
const LINGER: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Page {
    pool: WeakPool,
    /// The size that `pool` was started with.
    workers: Option<usize>,
    /// The size that the next user asks for.
    asked_workers: Option<usize>,
    backend: Option<Backend>,
    threaded_build: Option<(String, String)>,
    records_timeline: bool,
}

thread_local!(static PAGE: RefCell<Page> = RefCell::default());

/// The page's dispatcher.
pub fn dispatcher() -> Dispatcher {
    Dispatcher::install()
}

/// The page's pool. It lives while a handle does, and for a few seconds more.
pub fn pool() -> Pool {
    PAGE.with_borrow_mut(|page| {
        let asked_workers = page.asked_workers.take();
        let is_suitable = page.pool.is_in_use() || asked_workers == page.workers;
        is_suitable.then(|| page.pool.upgrade()).flatten().unwrap_or_else(|| {
            page.workers = asked_workers;
            let pool = page.configure(builder()).build(&dispatcher());
            if page.records_timeline {
                pool.record_timeline(true);
            }
            page.pool = pool.downgrade();
            pool
        })
    })
}

/// A separate pool that computes on this thread, whatever the page's pool is doing.
pub fn inline_pool() -> Pool {
    builder().workers(0).build(&dispatcher())
}

impl Page {
    fn configure(&self, mut builder: PoolBuilder) -> PoolBuilder {
        if let Some(count) = self.workers {
            builder = builder.workers(count);
        }
        if let Some(backend) = self.backend {
            builder = builder.backend(backend);
        }
        if let Some((script, wasm)) = &self.threaded_build {
            builder = builder.threaded_build(script, wasm);
        }
        builder.entry("servePool").linger(LINGER)
    }
}

fn builder() -> PoolBuilder {
    Pool::builder()
        .jobs(terrain::products::register)
        .jobs(terrain::route::register)
        .jobs(terrain::scenic::register)
        .jobs(stream::register)
        .jobs(crate::assets::register)
}

fn with_running_pool<T>(access: impl FnOnce(&Pool) -> T) -> Option<T> {
    PAGE.with_borrow(|page| page.pool.clone()).peek(access)
}

/// What each worker of the page's pool calls.
#[wasm_bindgen(js_name = servePool)]
pub fn serve_pool() {
    builder().serve();
}

/// Prepares a freshly loaded module, given where the threaded build is. `on_error` hears of each failed task or panic.
#[cfg(not(feature = "threads"))]
#[wasm_bindgen(js_name = initPage)]
pub fn init_page(threads_script_url: String, threads_wasm_url: String, on_error: js_sys::Function) {
    crate::runtime::web::report_panics();
    dispatcher().on_error(move |failure| _ = on_error.call1(&JsValue::UNDEFINED, &failure.into()));
    PAGE.with_borrow_mut(|page| page.threaded_build = Some((threads_script_url, threads_wasm_url)));
}

/// Asks for a pool size on behalf of the next user, which gets it unless the pool is in use; 0 computes inline.
#[wasm_bindgen(js_name = setPoolSize)]
pub fn set_pool_size(workers: usize) {
    PAGE.with_borrow_mut(|page| page.asked_workers = Some(workers));
}

/// Moves the pool to `rayon`, `workers` or `inline`, or with any other name to the best that works.
#[wasm_bindgen(js_name = switchPool)]
pub fn switch_pool(name: &str) {
    let backend = Backend::from_name(name);
    PAGE.with_borrow_mut(|page| page.backend = backend);
    with_running_pool(|pool| pool.switch_to(backend));
}

/// The state of the pool, or `undefined` if there is none.
#[wasm_bindgen(js_name = poolStats)]
pub fn pool_stats() -> Option<Object> {
    let stats = with_running_pool(Pool::stats)?;
    let count = |count: u64| JsValue::from(count as f64);
    Some(object(&[
        ("pool", stats.backend.name().into()),
        ("poolReason", stats.reason.into()),
        ("queued", stats.queued.into_iter().map(JsValue::from).collect::<Array>().into()),
        ("workers", stats.workers.into()),
        ("inFlight", stats.in_flight.into()),
        ("completed", count(stats.completed)),
        ("cancelled", count(stats.cancelled)),
        ("failed", count(stats.failed)),
        ("restarts", count(stats.restarts)),
    ]))
}

/// Starts or stops recording each worker's jobs.
#[wasm_bindgen(js_name = recordTimeline)]
pub fn record_timeline(record: bool) {
    PAGE.with_borrow_mut(|page| page.records_timeline = record);
    with_running_pool(|pool| pool.record_timeline(record));
}

/// Takes the jobs recorded since the last call, with times on the clock of `performance.now()`.
#[wasm_bindgen(js_name = takeTimeline)]
pub fn take_timeline() -> Array {
    let spans = with_running_pool(Pool::take_timeline).unwrap_or_default();
    let spans = spans.iter().map(|span| {
        object(&[
            ("name", span.name.into()),
            ("worker", (span.worker as f64).into()),
            ("start", span.start_ms.into()),
            ("end", span.end_ms.into()),
        ])
    });
    spans.collect()
}

/// A plain JavaScript object with these fields.
pub(crate) fn object(fields: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    // Setting a field of a new plain object cannot fail.
    fields.iter().for_each(|&(name, ref value)| _ = Reflect::set(&object, &name.into(), value));
    object
}
