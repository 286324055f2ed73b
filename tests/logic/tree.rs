//! One test for each guarantee of the tree.

use crate::Trace;
use endless_terrain::logic::{AttachError, Attached, Detached, Flow, Node, Tree};
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

type Names = Trace<&'static str>;

/// A child that records its name when it is ticked and when it hears a `u32`.
fn named(parent: &Node, priority: i32, name: &'static str, trace: &Names) -> Node {
    let node = parent.add_child(priority);
    let ticks = trace.clone();
    node.on_tick(move |_, _| ticks.push(name));
    hear::<u32>(&node, 0, name, trace, Flow::Continue);
    node
}

fn hear<E: 'static>(node: &Node, priority: i32, name: &'static str, trace: &Names, flow: Flow) {
    let trace = trace.clone();
    node.listen(priority, move |_, _: &E| {
        trace.push(name);
        flow
    });
}

#[wasm_bindgen_test(unsupported = test)]
fn ticks_depth_first_by_priority_then_attachment() {
    let (tree, trace) = (Tree::new(), Trace::new());
    let first = named(tree.root(), 0, "first", &trace);
    named(tree.root(), 0, "second", &trace);
    named(tree.root(), 5, "urgent", &trace);
    named(&first, -9, "child", &trace);
    tree.tick(0.1);
    assert_eq!(trace.take(), ["urgent", "first", "child", "second"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_event_reaches_only_its_subtree_and_its_type() {
    let (tree, trace) = (Tree::new(), Trace::new());
    let left = named(tree.root(), 0, "left", &trace);
    named(&left, 0, "leaf", &trace);
    named(tree.root(), 0, "right", &trace);
    left.raise(&1u32);
    left.raise(&1u8);
    assert_eq!(trace.take(), ["left", "leaf"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_listener_of_higher_priority_consumes_from_anywhere_in_the_subtree() {
    let (tree, trace) = (Tree::new(), Trace::new());
    let camera = named(tree.root(), 9, "camera", &trace);
    let loading = camera.add_child(0);
    hear::<u32>(&loading, 1, "loading", &trace, Flow::Consume);
    assert_eq!(tree.root().raise(&1u32), Flow::Consume);
    loading.detach();
    assert_eq!(tree.root().raise(&1u32), Flow::Continue);
    assert_eq!(trace.take(), ["loading", "camera"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_deferred_event_waits_for_the_next_tick_even_in_a_mounted_tree() {
    let (outer, inner, trace) = (Tree::new(), Tree::new(), Trace::new());
    hear::<u8>(inner.root(), 0, "heard", &trace, Flow::Continue);
    outer.root().mount(&inner, 0).unwrap();
    let target = inner.root().clone();
    outer.root().add_child(1).on_tick(move |node, _| {
        target.raise_next(1u8);
        node.detach();
    });
    outer.tick(0.0);
    assert!(trace.take().is_empty());
    outer.tick(0.0);
    outer.tick(0.0);
    assert_eq!(trace.take(), ["heard"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_mounted_tree_takes_its_hosts_ticks_until_it_is_detached() {
    let (outer, inner, frames) = (Tree::new(), Tree::new(), Trace::new());
    let seen = frames.clone();
    inner.root().on_tick(move |_, tick| seen.push((tick.frame, tick.dt)));
    outer.tick(1.0);
    outer.root().mount(&inner, 0).unwrap();
    outer.tick(2.0);
    inner.root().detach();
    outer.tick(3.0);
    inner.tick(4.0);
    assert_eq!(frames.take(), [(2, 2.0), (1, 4.0)]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_subtree_hears_that_it_was_attached_and_detached() {
    let (tree, branch, trace) = (Tree::new(), Node::new(), Trace::new());
    let leaf = branch.add_child(0);
    hear::<Attached>(&leaf, 0, "in", &trace, Flow::Continue);
    hear::<Detached>(&leaf, 0, "out", &trace, Flow::Continue);
    tree.root().attach(&branch, 0).unwrap();
    branch.detach();
    branch.detach();
    assert_eq!(trace.take(), ["in", "out"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_cycle_is_refused_and_changes_nothing() {
    let tree = Tree::new();
    let child = tree.root().add_child(0);
    assert_eq!(child.add_child(0).attach(&child, 0), Err(AttachError));
    assert_eq!(child.mount(&tree, 0), Err(AttachError));
    assert!(child.parent().as_ref() == Some(tree.root()));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_detached_node_frees_what_it_captured() {
    let (tree, token) = (Tree::new(), Rc::new(0));
    let (in_tick, in_listener) = (token.clone(), token.clone());
    let node = tree.root().add_child(0);
    node.on_tick(move |_, _| assert_eq!(*in_tick, 0));
    node.listen(0, move |_, event: &i32| if *event == *in_listener { Flow::Consume } else { Flow::Continue });
    tree.tick(0.0);
    tree.root().raise(&0);
    node.raise(&0);
    node.detach();
    drop(node);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_deferred_event_waits_while_its_node_is_elsewhere_and_is_freed_after_it() {
    let (tree, away, token, trace) = (Tree::new(), Node::new(), Rc::new(()), Trace::new());
    hear::<u8>(&away, 0, "heard", &trace, Flow::Continue);
    away.raise_next(1u8);
    Node::new().raise_next(token.clone());
    tree.tick(0.0);
    assert_eq!((trace.take(), Rc::strong_count(&token)), (vec![], 1));
    tree.root().attach(&away, 0).unwrap();
    tree.tick(0.0);
    assert_eq!(trace.take(), ["heard"]);
}
