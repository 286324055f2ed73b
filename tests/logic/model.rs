//! Random programs, whose callbacks change the tree in mid-walk, run on the real tree and on a plain model of it.
//!
//! Both draw from one seeded sequence, so the first difference in order changes everything after it.

use crate::{Random, Trace};
use endless_terrain::logic::{Flow, ListenerId, Node, Tree};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

const NODES: usize = 12;
/// Nodes 0 and 1 are the roots of two trees, so moving node 1 mounts a tree.
const TREES: usize = 2;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Ticked { node: usize },
    Heard { listener: usize, event: usize },
    Consumed(bool),
    Attached(bool),
}

trait Subject {
    fn program(&self) -> &Program;
    fn attach(&self, parent: usize, child: usize, priority: i32) -> bool;
    fn detach(&self, node: usize);
    fn listen(&self, node: usize, priority: i32);
    fn unlisten(&self, listener: usize);
    fn raise(&self, node: usize, event: usize) -> bool;
    fn raise_next(&self, node: usize, event: usize);
    fn tick(&self, tree: usize);
}

struct Program {
    random: RefCell<Random>,
    depth: Cell<u32>,
    trace: Trace<Step>,
}

impl Program {
    fn new(seed: u64) -> Self {
        Self { random: RefCell::new(Random(seed)), depth: Cell::new(0), trace: Trace::new() }
    }

    fn below(&self, bound: usize) -> usize {
        self.random.borrow_mut().below(bound)
    }
}

fn act(subject: &dyn Subject) {
    let program = subject.program();
    let (node, other) = (program.below(NODES), 1 + program.below(NODES - 1));
    let (priority, event) = (program.below(3) as i32 - 1, program.below(1000));
    match program.below(12) {
        0..=4 => program.trace.push(Step::Attached(subject.attach(node, other, priority))),
        5 => subject.detach(other),
        6 | 7 => subject.listen(node, priority),
        8 => subject.unlisten(event % 30),
        9 => subject.raise_next(node, event),
        _ => program.trace.push(Step::Consumed(subject.raise(node, event))),
    }
}

/// The body of every callback. Returns whether to consume.
fn react(subject: &dyn Subject, step: Step) -> bool {
    let program = subject.program();
    program.trace.push(step);
    if program.depth.get() < 3 && program.below(4) == 0 {
        program.depth.set(program.depth.get() + 1);
        act(subject);
        program.depth.set(program.depth.get() - 1);
    }
    program.below(12) == 0
}

fn run(subject: &dyn Subject) -> Vec<Step> {
    for _ in 0..120 {
        match subject.program().below(8) {
            0 => subject.tick(subject.program().below(TREES)),
            _ => act(subject),
        }
    }
    subject.program().trace.take()
}

struct Real {
    program: Program,
    this: std::rc::Weak<Real>,
    trees: [Tree; TREES],
    nodes: Vec<Node>,
    listeners: RefCell<Vec<(usize, ListenerId)>>,
}

impl Real {
    fn new(seed: u64) -> Rc<Self> {
        Rc::new_cyclic(|this: &std::rc::Weak<Real>| {
            let trees = [Tree::new(), Tree::new()];
            let nodes: Vec<_> = (0..NODES).map(|i| trees.get(i).map_or_else(Node::new, |t| t.root().clone())).collect();
            for (index, node) in nodes.iter().enumerate() {
                let this = this.clone();
                node.on_tick(move |_, _| _ = react(&*this.upgrade().unwrap(), Step::Ticked { node: index }));
            }
            Self { program: Program::new(seed), this: this.clone(), trees, nodes, listeners: RefCell::default() }
        })
    }
}

impl Subject for Real {
    fn program(&self) -> &Program {
        &self.program
    }
    fn attach(&self, parent: usize, child: usize, priority: i32) -> bool {
        match self.trees.get(child) {
            Some(tree) => self.nodes[parent].mount(tree, priority).is_ok(),
            None => self.nodes[parent].attach(&self.nodes[child], priority).is_ok(),
        }
    }
    fn detach(&self, node: usize) {
        self.nodes[node].detach();
    }
    fn listen(&self, node: usize, priority: i32) {
        let (this, listener) = (self.this.clone(), self.listeners.borrow().len());
        let id = self.nodes[node].listen(priority, move |_, &event: &usize| {
            if react(&*this.upgrade().unwrap(), Step::Heard { listener, event }) {
                Flow::Consume
            } else {
                Flow::Continue
            }
        });
        self.listeners.borrow_mut().push((node, id));
    }
    fn unlisten(&self, listener: usize) {
        if let Some(&(node, id)) = self.listeners.borrow().get(listener) {
            self.nodes[node].unlisten(id);
        }
    }
    fn raise(&self, node: usize, event: usize) -> bool {
        self.nodes[node].raise(&event) == Flow::Consume
    }
    fn raise_next(&self, node: usize, event: usize) {
        self.nodes[node].raise_next(event);
    }
    fn tick(&self, tree: usize) {
        self.trees[tree].tick(0.0);
    }
}

/// The link from a node to its parent. Each attachment makes a new one.
#[derive(Clone, Copy, PartialEq)]
struct Link {
    parent: usize,
    priority: i32,
    serial: usize,
}

#[derive(Default)]
struct Tables {
    links: [Option<Link>; NODES],
    attachments: usize,
    /// Node and priority, until removed.
    listeners: Vec<Option<(usize, i32)>>,
    deferred: Vec<(usize, usize)>,
}

impl Tables {
    /// The links from `node` up to `origin`, if it is in that subtree.
    fn path(&self, node: usize, origin: usize) -> Option<Vec<Link>> {
        if node == origin {
            return Some(Vec::new());
        }
        let link = self.links[node]?;
        Some([self.path(link.parent, origin)?, vec![link]].concat())
    }

    /// Depth-first order is the dictionary order of paths.
    fn walk(&self, origin: usize) -> Vec<(usize, Vec<Link>)> {
        let mut nodes: Vec<_> = (0..NODES).filter_map(|node| Some((node, self.path(node, origin)?))).collect();
        nodes.sort_by_key(|(_, path)| path.iter().map(|link| (-link.priority, link.serial)).collect::<Vec<_>>());
        nodes
    }
}

struct Model {
    program: Program,
    tables: RefCell<Tables>,
    /// How often a walk passed over a node that had left its place.
    skipped: Cell<usize>,
}

impl Model {
    fn stayed(&self, node: usize, origin: usize, path: &[Link]) -> bool {
        let stayed = self.tables.borrow().path(node, origin).as_deref() == Some(path);
        self.skipped.set(self.skipped.get() + usize::from(!stayed));
        stayed
    }
}

impl Subject for Model {
    fn program(&self) -> &Program {
        &self.program
    }
    fn attach(&self, parent: usize, child: usize, priority: i32) -> bool {
        let mut tables = self.tables.borrow_mut();
        let allowed = tables.path(parent, child).is_none();
        if allowed {
            tables.attachments += 1;
            tables.links[child] = Some(Link { parent, priority, serial: tables.attachments });
        }
        allowed
    }
    fn detach(&self, node: usize) {
        self.tables.borrow_mut().links[node] = None;
    }
    fn listen(&self, node: usize, priority: i32) {
        self.tables.borrow_mut().listeners.push(Some((node, priority)));
    }
    fn unlisten(&self, listener: usize) {
        self.tables.borrow_mut().listeners.get_mut(listener).map(Option::take);
    }
    fn raise(&self, origin: usize, event: usize) -> bool {
        let mut audience = Vec::new();
        for (node, path) in self.tables.borrow().walk(origin) {
            for (listener, entry) in self.tables.borrow().listeners.iter().enumerate() {
                audience.extend(entry.filter(|entry| entry.0 == node).map(|entry| (entry, listener, path.clone())));
            }
        }
        audience.sort_by_key(|((_, priority), ..)| -priority);
        audience.into_iter().any(|((node, _), listener, path)| {
            let listening = self.tables.borrow().listeners[listener].is_some();
            listening && self.stayed(node, origin, &path) && react(self, Step::Heard { listener, event })
        })
    }
    fn raise_next(&self, node: usize, event: usize) {
        self.tables.borrow_mut().deferred.push((node, event));
    }
    fn tick(&self, root: usize) {
        let walk = self.tables.borrow().walk(root);
        let in_tree = |entry: &mut (usize, usize)| walk.iter().any(|(node, _)| *node == entry.0);
        let due: Vec<_> = self.tables.borrow_mut().deferred.extract_if(.., in_tree).collect();
        for (node, event) in due {
            self.raise(node, event);
        }
        for (node, path) in walk {
            if self.stayed(node, root, &path) {
                react(self, Step::Ticked { node });
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn order_and_mutation_match_the_model() {
    let mut skipped = 0;
    for seed in 0..400 {
        let model = Model { program: Program::new(seed), tables: RefCell::default(), skipped: Cell::new(0) };
        assert_eq!(run(&*Real::new(seed)), run(&model), "seed {seed}");
        skipped += model.skipped.get();
    }
    assert!(skipped > 400, "the programs moved only {skipped} nodes in mid-walk");
}
