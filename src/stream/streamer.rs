//! Keeps the pool working on the chunks that a view wants, and on no others.

use std::cell::RefCell;
use std::rc::Rc;

use super::job::{BakeChunk, Baked};
use super::{Cache, ChunkKey, Relief, Want, light_direction};
use crate::runtime::{Buffer, JobControl, JobError, JobOptions, Pool, Priority, Shared};
use crate::terrain::World;

/// Turns a chunk's texels and its number of props into what is drawn. It runs in the dispatcher's drain.
pub type Upload<T> = Box<dyn Fn(Buffer, u32) -> T>;

struct Arrival<T> {
    key: ChunkKey,
    sun: [f32; 3],
    outcome: Result<(T, Relief, usize), JobError>,
}

/// What the jobs' callbacks share with the streamer.
struct Inbox<T> {
    upload: Upload<T>,
    wake: Rc<dyn Fn()>,
    arrivals: RefCell<Vec<Arrival<T>>>,
}

struct Request {
    key: ChunkKey,
    control: JobControl,
    priority: Priority,
    urgency: f32,
    is_wanted: bool,
    /// The job names this world, which may since have been relit.
    _world: Shared<World>,
}

/// The chunks of one world: those that are resident, and those on their way.
pub struct Streamer<T> {
    /// What has arrived.
    pub cache: Cache<T>,
    pool: Pool,
    world: Shared<World>,
    /// Sorted by key.
    requests: Vec<Request>,
    inbox: Rc<Inbox<T>>,
}

impl<T: 'static> Streamer<T> {
    /// `wake` is called whenever there is something to [`collect`](Self::collect).
    pub fn new(pool: Pool, world: Shared<World>, upload: Upload<T>, wake: Rc<dyn Fn()>) -> Self {
        let inbox = Rc::new(Inbox { upload, wake, arrivals: RefCell::default() });
        Self { cache: Cache::default(), pool, world, requests: Vec::new(), inbox }
    }

    /// The world that is streamed.
    pub fn world(&self) -> &World {
        self.world.value()
    }

    /// Moves to a world with the same ground. If its sun has moved, chunks are replaced one by one.
    #[inline(never)]
    pub fn relight(&mut self, world: Shared<World>) {
        if light_direction(world.value()) != light_direction(self.world()) {
            self.cache.mark_stale();
        }
        self.world = world;
    }

    /// Chunks asked for and not yet collected.
    pub fn pending(&self) -> usize {
        self.requests.len()
    }

    /// Moves what has arrived into the cache, and says whether anything had.
    pub fn collect(&mut self) -> Result<bool, JobError> {
        let arrivals = self.inbox.arrivals.take();
        let (any, sun) = (!arrivals.is_empty(), light_direction(self.world()));
        let mut result = Ok(any);
        for arrival in arrivals {
            if let Ok(index) = self.position(arrival.key) {
                self.requests.remove(index).control.cancel();
            }
            match arrival.outcome {
                Ok((content, relief, bytes)) => {
                    self.cache.insert(arrival.key, relief, content, bytes).stale = arrival.sun != sun;
                }
                Err(error) => result = Err(error),
            }
        }
        result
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
        self.requests.retain(|request| {
            if !request.is_wanted {
                request.control.cancel();
            }
            request.is_wanted
        });
    }

    fn position(&self, key: ChunkKey) -> Result<usize, usize> {
        self.requests.binary_search_by(|request| request.key.cmp(&key))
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
                let control = self.submit(key, JobOptions { priority, key: urgency, ..JobOptions::default() });
                let _world = self.world.clone();
                self.requests.insert(index, Request { key, control, priority, urgency, is_wanted: true, _world });
            }
        }
    }

    fn submit(&self, key: ChunkKey, options: JobOptions) -> JobControl {
        let (inbox, sun) = (Rc::downgrade(&self.inbox), light_direction(self.world()));
        self.pool.run_then(BakeChunk { world: self.world.id(), key }, options, move |outcome| {
            let Some(inbox) = inbox.upgrade().filter(|_| !matches!(outcome, Err(JobError::Cancelled))) else { return };
            let outcome = outcome.map(|Baked { texels, props, relief }| {
                let bytes = texels.byte_len();
                ((inbox.upload)(texels, props), relief, bytes)
            });
            inbox.arrivals.borrow_mut().push(Arrival { key, sun, outcome });
            (inbox.wake)();
        })
    }
}

impl<T> Drop for Streamer<T> {
    fn drop(&mut self) {
        self.requests.iter().for_each(|request| request.control.cancel());
    }
}
