//! The streaming node, which owns the chunks.

use super::{Change, Plan};
use crate::logic::Node;
use crate::runtime::{JobError, Pool, Shared};
use crate::sim::NewWorld;
use crate::stream::{Streamer, Upload};
use crate::terrain::World;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The chunks are ready for this tick's plan.
pub(super) struct Streamed<T> {
    pub streamer: Rc<RefCell<Streamer<T>>>,
    pub change: Change,
    pub dt: f64,
}

/// No ticks will come for now.
pub(super) struct Suspend;

/// Announced whenever chunks have been asked for or dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StreamStats {
    /// Resident chunks.
    pub chunks: usize,
    /// Their memory.
    pub bytes: usize,
    /// Chunks on their way.
    pub pending: usize,
}

/// Something has gone wrong, for this reason.
#[derive(Clone, Debug, PartialEq)]
pub enum StreamError {
    /// A chunk failed, and its parent stands in. Only a world's first is announced.
    Chunk(String),
    /// A rich shader failed, and the quick ones have taken over.
    Shader(String),
    /// Nothing can be drawn.
    Fatal(String),
}

struct Streaming<T> {
    pool: Pool,
    upload: Upload<T>,
    /// A world that has yet to be taken up.
    next: RefCell<Option<Shared<World>>>,
    streamer: RefCell<Option<Rc<RefCell<Streamer<T>>>>>,
    /// Whether a frame of this streamer's ground has been begun.
    is_drawn: Cell<bool>,
    /// Why one of its chunks failed, if any has.
    failure: RefCell<Option<JobError>>,
}

pub(super) fn attach<T: 'static>(node: &Node, pool: Pool, upload: Upload<T>, world: Option<Shared<World>>) {
    let (streamer, is_drawn, failure) = Default::default();
    node.own(Streaming { pool, upload, next: world.into(), streamer, is_drawn, failure })
        .hear(|streaming, _, NewWorld(world)| _ = streaming.next.replace(Some(world.clone())))
        .hear(|streaming, node, Suspend| _ = streaming.change(node, |streamer| streamer.request(&[], &[])))
        .hear(Streaming::follow)
        .tick(Streaming::tick);
}

impl<T: 'static> Streaming<T> {
    fn tick(&self, node: &Node, dt: f64) {
        let change = self.take_up_world();
        let Some(streamer) = self.streamer.borrow().clone() else { return };
        let outcomes = streamer.borrow_mut().collect();
        if let Some(Err(error)) = outcomes.iter().find(|outcome| outcome.is_err())
            && self.failure.replace(Some(error.clone())).is_none()
        {
            node.announce(&StreamError::Chunk(format!(
                "Some terrain could not be computed, and stays coarse: {error}"
            )));
        }
        let change = change.max(if outcomes.is_empty() { Change::None } else { Change::Chunks });
        node.announce(&Streamed { streamer, change, dt });
    }

    fn follow(&self, node: &Node, plan: &Plan<T>) {
        self.is_drawn.update(|is_drawn| is_drawn || plan.frame.is_some());
        let stats = self.change(node, |streamer| {
            if plan.upcoming[1].rich {
                streamer.add_close_detail();
            }
            streamer.request(&plan.now, &plan.soon);
            streamer.cache.evict(&plan.needed, plan.cache_bytes);
            streamer.cache.advance_fades(plan.fade_step);
        });
        let failure = self.failure.borrow().clone().filter(|_| stats == StreamStats::default());
        failure.map(|error| node.announce(&StreamError::Fatal(format!("No terrain could be computed: {error}"))));
    }

    /// While a slider sends one ground after another, each gets a frame before the next starts.
    fn take_up_world(&self) -> Change {
        let (mut next, mut streamer) = (self.next.borrow_mut(), self.streamer.borrow_mut());
        let Some(world) = &*next else { return Change::None };
        let change = match &*streamer {
            Some(streamer) if streamer.borrow_mut().update(world) => Change::World,
            Some(streamer) if !self.is_drawn.get() && streamer.borrow().pending() > 0 => return Change::None,
            _ => {
                *streamer = Some(Rc::new(Streamer::new(self.pool.clone(), world.clone(), self.upload.clone()).into()));
                self.is_drawn.set(false);
                self.failure.take();
                Change::Ground
            }
        };
        *next = None;
        change
    }

    fn change(&self, node: &Node, change: impl FnOnce(&mut Streamer<T>)) -> StreamStats {
        let stats = self.streamer.borrow().as_ref().map(|streamer| {
            let streamer = &mut *streamer.borrow_mut();
            change(streamer);
            StreamStats {
                chunks: streamer.cache.chunks().count(),
                bytes: streamer.cache.bytes(),
                pending: streamer.pending(),
            }
        });
        let stats = stats.unwrap_or_default();
        node.announce(&stats);
        stats
    }
}
