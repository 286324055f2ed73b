//! The logic tree and what is built on it, natively and in the browser.
#![cfg(feature = "logic")]

mod bridge;
#[cfg(not(target_arch = "wasm32"))]
mod layers;
mod model;
#[cfg(feature = "lockstep")]
mod room;
mod tree;

use std::cell::RefCell;
use std::rc::Rc;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// What callbacks did, in order.
#[derive(Clone)]
struct Trace<T>(Rc<RefCell<Vec<T>>>);

impl<T> Trace<T> {
    fn new() -> Self {
        Self(Rc::default())
    }

    fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

/// SplitMix64, so that a seed gives the same case on every target.
#[derive(Clone)]
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }
}
