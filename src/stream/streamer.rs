//! Keeps the pool working on the chunks that a view wants, and on no others.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::bake::baked_look;
use super::job::{BakeChunk, Baked};
use super::{Bake, Cache, Chunk, ChunkKey, Want};
use crate::runtime::{Buffer, Group, JobControl, JobError, JobOptions, Pool, Priority, Shared};
use crate::terrain::World;

/// Turns a chunk's texels into what is drawn. It runs in the dispatcher's drain, within that budget.
pub type Upload<T> = Rc<dyn Fn(Buffer) -> T>;

struct Request {
    key: ChunkKey,
    /// Tells this request's outcome from that of an earlier one for the same chunk.
    serial: u64,
    control: JobControl,
    priority: Priority,
    urgency: f32,
    is_wanted: bool,
    /// The sun has moved since it was made.
    is_stale: bool,
}

struct Arrival<T> {
    key: ChunkKey,
    serial: u64,
    outcome: Result<Chunk<T>, JobError>,
}

/// The chunks of a world: those that are resident, and those on their way.
pub struct Streamer<T> {
    /// What has arrived.
    pub cache: Cache<T>,
    pool: Pool,
    group: Group,
    world: Shared<World>,
    upload: Upload<T>,
    close_detail: bool,
    /// Sorted by key.
    requests: Vec<Request>,
    submitted: u64,
    arrivals: Rc<RefCell<Vec<Arrival<T>>>>,
}

impl<T: 'static> Streamer<T> {
    /// The pool must have [`register`](super::register)'s job.
    pub fn new(pool: Pool, world: Shared<World>, upload: Upload<T>) -> Self {
        let (cache, requests, arrivals) = Default::default();
        Self {
            cache,
            pool,
            group: Group::unique(),
            world,
            upload,
            close_detail: false,
            requests,
            submitted: 0,
            arrivals,
        }
    }

    /// The world that is streamed.
    pub fn world(&self) -> &Arc<World> {
        self.world.value()
    }

    /// Moves to another world, and redoes only the chunks that would come out otherwise. The old ones stay drawn until
    /// they are replaced. If the ground may differ anywhere it does nothing and says so: that takes a new streamer.
    pub fn update(&mut self, world: &Shared<World>) -> bool {
        let Some(areas) = self.world().changed_areas(world.value()) else { return false };
        let is_relit = baked_look(world.value()) != baked_look(self.world());
        let is_touched = |key| areas.iter().any(|area| Bake::reads(world.value(), key, area));
        self.cache.mark_stale(|key| is_relit || is_touched(key));
        // A chunk in an older light is better than none, and a slider that moves the sun would cancel them all.
        self.requests.iter_mut().for_each(|request| request.is_stale |= is_relit);
        self.cancel(|request| is_touched(request.key));
        self.world = world.clone();
        true
    }

    /// Gives the finest chunks their close detail from now on, and redoes those that lack it.
    pub fn add_close_detail(&mut self) {
        if !std::mem::replace(&mut self.close_detail, true) {
            self.cache.mark_stale(|key| key.level == 0);
            self.cancel(|request| request.key.level == 0);
        }
    }

    /// Chunks asked for and not yet collected.
    pub fn pending(&self) -> usize {
        self.requests.len()
    }

    /// Moves what has arrived into the cache, and gives the outcome of each. A chunk that failed is not asked for again.
    pub fn collect(&mut self) -> Vec<Result<(), JobError>> {
        let mut outcomes = Vec::new();
        for Arrival { key, serial, outcome } in self.arrivals.take() {
            let Some(index) = self.position(key).ok().filter(|&index| self.requests[index].serial == serial) else {
                continue;
            };
            outcomes.push(outcome.as_ref().map(drop).map_err(Clone::clone));
            self.cache.insert(key, outcome.ok()).stale = self.requests.remove(index).is_stale;
        }
        outcomes
    }

    /// Asks for what the view wants now and for what it will want `soon`, and cancels every other request.
    pub fn request(&mut self, now: &[Want], soon: &[Want]) {
        self.requests.iter_mut().for_each(|request| request.is_wanted = false);
        let passes = [(now, true, Priority::High), (soon, true, Priority::Normal), (now, false, Priority::Low)];
        for (wants, visible, priority) in passes {
            for want in wants.iter().filter(|want| want.visible == visible) {
                self.ask(want, priority);
            }
        }
        self.cancel(|request| !request.is_wanted);
    }

    fn cancel(&mut self, is_unwanted: impl Fn(&Request) -> bool) {
        self.requests.extract_if(.., |request| is_unwanted(request)).for_each(|request| request.control.cancel());
    }

    fn position(&self, key: ChunkKey) -> Result<usize, usize> {
        self.requests.binary_search_by_key(&key, |request| request.key)
    }

    fn ask(&mut self, &Want { key, urgency, .. }: &Want, priority: Priority) {
        match self.position(key) {
            Ok(index) => {
                let request = &mut self.requests[index];
                // Every urgency drifts a little in every frame, which is not worth re-sorting the queue for.
                let has_moved = request.priority != priority || (request.urgency - urgency).abs() > urgency / 4.0;
                if !std::mem::replace(&mut request.is_wanted, true) && has_moved {
                    (request.priority, request.urgency) = (priority, urgency);
                    request.control.set_priority(priority, urgency);
                }
            }
            Err(index) => {
                self.submitted += 1;
                let (serial, control) = (self.submitted, self.submit(key, priority, urgency));
                let request = Request { key, serial, control, priority, urgency, is_wanted: true, is_stale: false };
                self.requests.insert(index, request);
            }
        }
    }

    fn submit(&self, key: ChunkKey, priority: Priority, urgency: f32) -> JobControl {
        let options = JobOptions { priority, key: urgency, group: Some(self.group), ..JobOptions::default() };
        let (arrivals, upload, serial) = (Rc::downgrade(&self.arrivals), self.upload.clone(), self.submitted);
        self.pool.run_then(
            BakeChunk { world: self.world.id(), key, close_detail: self.close_detail },
            options,
            move |outcome| {
                let Some(arrivals) = arrivals.upgrade() else { return };
                let outcome = outcome.map(|Baked { texels, prop_ends, relief, contents }| Chunk {
                    key,
                    relief,
                    prop_ends,
                    contents,
                    bytes: texels.byte_len(),
                    texture: upload(texels),
                });
                arrivals.borrow_mut().push(Arrival { key, serial, outcome });
            },
        )
    }
}

impl<T> Drop for Streamer<T> {
    fn drop(&mut self) {
        self.pool.cancel_group(self.group);
    }
}
