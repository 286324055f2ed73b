//! Events from other threads.

use crate::Trace;
use endless_terrain::logic::{Bridge, BridgeClosed, Flow, Tree};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn events_arrive_at_the_bridges_place_in_the_tick() {
    let (tree, trace) = (Tree::new(), Trace::new());
    let (before, heard, after) = (trace.clone(), trace.clone(), trace.clone());
    tree.root().add_child(1).on_tick(move |_, _| before.push("before"));
    tree.root().add_child(-1).on_tick(move |_, _| after.push("after"));
    let bridge = Bridge::new(tree.root(), 0);
    let echo = bridge.sender();
    bridge.node().listen(0, move |_, word: &&'static str| {
        heard.push(word);
        echo.raise("echo").unwrap();
        Flow::Continue
    });
    bridge.sender().raise("call").unwrap();
    assert!(trace.take().is_empty());
    tree.tick(0.0);
    tree.tick(0.0);
    assert_eq!(trace.take(), ["before", "call", "after", "before", "echo", "after"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_sender_learns_that_the_tree_is_gone() {
    let tree = Tree::new();
    let sender = Bridge::new(tree.root(), 0).sender();
    assert_eq!(sender.raise(1), Ok(()));
    drop(tree);
    assert_eq!(sender.raise(1), Err(BridgeClosed));
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn each_threads_events_arrive_once_and_in_order() {
    const THREADS: usize = 4;
    const EVENTS: usize = 2000;
    let (tree, trace, owner) = (Tree::new(), Trace::new(), std::thread::current());
    let bridge = Bridge::with_wake(tree.root(), 0, move || owner.unpark());
    let heard = trace.clone();
    bridge.node().listen(0, move |_, event: &(usize, usize)| {
        heard.push(*event);
        Flow::Continue
    });
    for thread in 0..THREADS {
        let sender = bridge.sender();
        std::thread::spawn(move || (0..EVENTS).for_each(|count| sender.raise((thread, count)).unwrap()));
    }
    let mut next = [0; THREADS];
    while next != [EVENTS; THREADS] {
        std::thread::park();
        tree.tick(0.0);
        for (thread, count) in trace.take() {
            assert_eq!(count, next[thread]);
            next[thread] += 1;
        }
    }
}
