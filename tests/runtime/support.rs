//! Runs one async body on each platform and back end.

use endless_terrain::runtime::{Backend, Dispatcher, Pool, PoolBuilder};
use std::{cell::RefCell, rc::Rc, time::Duration};

/// A test that awaits `$body`, on the installed dispatcher.
macro_rules! async_test {
    ($(#[$($attribute:tt)*])* $name:ident, $body:expr) => {
        #[cfg(target_arch = "wasm32")]
        #[wasm_bindgen_test::wasm_bindgen_test]
        $(#[$($attribute)*])*
        async fn $name() {
            $body.await
        }

        #[cfg(not(target_arch = "wasm32"))]
        #[test]
        $(#[$($attribute)*])*
        fn $name() {
            endless_terrain::runtime::Dispatcher::install().block_on($body)
        }
    };
}

/// For each `async fn(Backend)` named, a test on each back end that this build has.
macro_rules! on_every_backend {
    ($($(#[$($attribute:tt)*])* $body:ident),* $(,)?) => {$(
        mod $body {
            use endless_terrain::runtime::Backend;
            async_test!($(#[$($attribute)*])* inline, super::$body(Backend::Inline));
            #[cfg(target_arch = "wasm32")]
            async_test!($(#[$($attribute)*])* workers, super::$body(Backend::Workers));
            #[cfg(any(not(target_arch = "wasm32"), feature = "rayon-hub"))]
            async_test!($(#[$($attribute)*])* rayon, super::$body(Backend::Rayon));
        }
    )*};
}

pub fn builder(backend: Backend, workers: usize) -> PoolBuilder {
    let builder = crate::jobs::builder().workers(workers).backend(backend);
    // A busy machine must not look like a dead worker.
    #[cfg(target_arch = "wasm32")]
    let builder = builder.patience(Duration::from_secs(120));
    builder
}

pub fn pool(backend: Backend, workers: usize) -> Pool {
    builder(backend, workers).build(&Dispatcher::install())
}

pub async fn until(condition: impl Fn() -> bool) {
    while !condition() {
        Dispatcher::install().sleep(Duration::from_millis(2)).await;
    }
}

/// A list that callbacks can add to.
pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub fn sink(&self) -> impl Fn(T) + use<T> {
        let log = self.clone();
        move |entry| log.push(entry)
    }

    /// A task that adds `entry`.
    pub fn task(&self, entry: T) -> impl FnOnce() + use<T> {
        let log = self.clone();
        move || log.push(entry)
    }

    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % bound as u64) as usize
    }
}
