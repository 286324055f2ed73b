//! Which waiting job goes next.

use std::collections::{BinaryHeap, VecDeque};

/// How urgent a job is. Earlier variants go first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Something the user is waiting on.
    Highest,
    /// Above normal.
    High,
    /// The default.
    #[default]
    Normal,
    /// Below normal.
    Low,
    /// Speculative work.
    Lowest,
}

impl Priority {
    /// Every level, most urgent first.
    pub const ALL: [Self; 5] = [Self::Highest, Self::High, Self::Normal, Self::Low, Self::Lowest];

    /// The level's name in lower case.
    pub fn name(self) -> &'static str {
        ["highest", "high", "normal", "low", "lowest"][self as usize]
    }

    /// The level with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name))
    }
}

/// A waiting job, as a [`Scheduler`] sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    /// Names the job while it waits. Slots are small numbers and are reused, so they can index a vector.
    pub slot: usize,
    /// Counts up with each job submitted.
    pub order: u64,
    /// The job's level.
    pub priority: Priority,
    /// The job's place within its level.
    pub key: f32,
}

/// Orders a pool's waiting jobs. The default is [`FairScheduler`].
pub trait Scheduler {
    /// Adds a job, or replaces the ticket of one that is already waiting in that slot.
    fn push(&mut self, ticket: Ticket);

    /// Removes the job waiting in `slot`.
    fn remove(&mut self, slot: usize);

    /// Removes the job that should run next, and gives its slot.
    fn pop(&mut self) -> Option<usize>;
}

/// One turn in this many may go to an overdue job.
const FAIR_SHARE: u64 = 8;
/// Turns that a job may wait beyond the longest that the queue has been.
const GRACE_TURNS: u64 = 256;

/// Highest priority first, then lowest key, then first come.
///
/// So that a stream of urgent work cannot starve the rest, a job that has waited more turns than the queue has ever
/// been long (since it was last empty), plus 256, is overdue, and every eighth turn goes to the oldest overdue job.
/// Jobs submitted together therefore always run in strict order.
#[derive(Default)]
pub struct FairScheduler {
    /// By slot. The heap and the arrivals keep outdated entries, which no longer match this and are skipped.
    waiting: Vec<Option<Waiting>>,
    heap: BinaryHeap<Ranked>,
    arrivals: VecDeque<Arrival>,
    len: usize,
    longest: usize,
    turn: u64,
    stamp: u32,
}

#[derive(Clone, Copy)]
struct Waiting {
    order: u64,
    stamp: u32,
}

/// The greatest goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    urgency: u64,
    seniority: u64,
    slot: u32,
    stamp: u32,
}

struct Arrival {
    slot: usize,
    order: u64,
    turn: u64,
}

impl Ranked {
    fn is_current(&self, waiting: &[Option<Waiting>]) -> bool {
        waiting[self.slot as usize].is_some_and(|job| job.stamp == self.stamp)
    }
}

impl Arrival {
    fn is_current(&self, waiting: &[Option<Waiting>]) -> bool {
        waiting[self.slot].is_some_and(|job| job.order == self.order)
    }
}

impl FairScheduler {
    fn overdue(&mut self) -> Option<usize> {
        while self.arrivals.pop_front_if(|arrival| !arrival.is_current(&self.waiting)).is_some() {}
        let oldest = self.arrivals.front()?;
        let is_overdue = self.turn - oldest.turn > self.longest as u64 + GRACE_TURNS;
        (is_overdue && self.turn.is_multiple_of(FAIR_SHARE)).then_some(oldest.slot)
    }

    fn most_urgent(&mut self) -> Option<usize> {
        loop {
            let entry = self.heap.pop()?;
            if entry.is_current(&self.waiting) {
                return Some(entry.slot as usize);
            }
        }
    }

    /// Keeps memory in proportion to the queue, however often jobs are re-prioritised or cancelled.
    fn sweep(&mut self) {
        if self.heap.len().max(self.arrivals.len()) <= 2 * self.len + 64 {
            return;
        }
        for entry in std::mem::take(&mut self.heap) {
            if entry.is_current(&self.waiting) {
                self.heap.push(entry);
            }
        }
        self.arrivals.retain(|arrival| arrival.is_current(&self.waiting));
    }
}

impl Scheduler for FairScheduler {
    fn push(&mut self, Ticket { slot, order, priority, key }: Ticket) {
        if self.waiting.len() <= slot {
            self.waiting.resize(slot + 1, None);
        }
        self.stamp = self.stamp.wrapping_add(1);
        if self.waiting[slot].replace(Waiting { order, stamp: self.stamp }).is_none() {
            self.len += 1;
            self.longest = self.longest.max(self.len);
            self.arrivals.push_back(Arrival { slot, order, turn: self.turn });
        }
        let rank = (priority as u64) << 32 | u64::from(sortable_bits(key));
        self.heap.push(Ranked { urgency: !rank, seniority: !order, slot: slot as u32, stamp: self.stamp });
        self.sweep();
    }

    fn remove(&mut self, slot: usize) {
        if self.waiting.get_mut(slot).and_then(Option::take).is_some() {
            self.len -= 1;
        }
        if self.len == 0 {
            self.longest = 0;
        }
    }

    fn pop(&mut self) -> Option<usize> {
        let slot = self.overdue().or_else(|| self.most_urgent())?;
        self.turn += 1;
        self.remove(slot);
        Some(slot)
    }
}

/// Bits that sort as `f32::total_cmp` does.
fn sortable_bits(key: f32) -> u32 {
    if key.is_sign_negative() { !key.to_bits() } else { key.to_bits() | 1 << 31 }
}
