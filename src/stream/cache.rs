//! The resident chunks, and which to evict.

use std::cell::Cell;
use std::rc::Rc;

use super::{ChunkKey, Relief};

/// A chunk that has arrived. `T` is whatever the renderer made of it.
pub struct Resident<T> {
    /// Where it is.
    pub key: ChunkKey,
    /// Its heights, roughly.
    pub relief: Relief,
    /// Shared, so that a picture in progress outlives an eviction.
    pub content: Rc<T>,
    /// Memory that it holds.
    pub bytes: usize,
    /// Lit by an earlier sun: still drawn, but asked for again.
    pub stale: bool,
    /// Falls from 1, its parent's shape, to 0, its own, so that a late chunk does not pop in.
    pub fade: f32,
    used: Cell<u32>,
}

/// Resident chunks, sorted by key.
pub struct Cache<T> {
    chunks: Vec<Resident<T>>,
    clock: u32,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), clock: 0 }
    }
}

impl<T> Cache<T> {
    fn position(&self, key: ChunkKey) -> Result<usize, usize> {
        self.chunks.binary_search_by(|chunk| chunk.key.cmp(&key))
    }

    /// Looks a chunk up, which protects it from the next [`evict`](Self::evict).
    pub fn get(&self, key: ChunkKey) -> Option<&Resident<T>> {
        let chunk = &self.chunks[self.position(key).ok()?];
        chunk.used.set(self.clock);
        Some(chunk)
    }

    /// Adds a chunk or replaces it. A replacement has the same shape, so it keeps its fade.
    pub fn insert(&mut self, key: ChunkKey, relief: Relief, content: T, bytes: usize) -> &mut Resident<T> {
        let used = Cell::new(self.clock);
        let chunk = Resident { key, relief, content: Rc::new(content), bytes, stale: false, fade: 1.0, used };
        let index = self.position(key);
        match index {
            Ok(index) => self.chunks[index] = Resident { fade: self.chunks[index].fade, ..chunk },
            Err(index) => self.chunks.insert(index, chunk),
        }
        &mut self.chunks[index.unwrap_or_else(|index| index)]
    }

    /// Drops the chunks that have gone unused for longest, finest first, until the rest fit in `budget` bytes.
    /// Those looked up since the last call stay whatever the budget.
    pub fn evict(&mut self, budget: usize) {
        while self.bytes() > budget && self.evict_oldest() {}
        self.clock += 1;
    }

    #[inline(never)]
    fn evict_oldest(&mut self) -> bool {
        let oldest = (0..self.chunks.len()).min_by_key(|&index| self.chunks[index].used.get());
        oldest
            .filter(|&index| self.chunks[index].used.get() < self.clock)
            .map(|index| self.chunks.remove(index))
            .is_some()
    }

    /// Every resident chunk.
    pub fn chunks(&self) -> &[Resident<T>] {
        &self.chunks
    }

    /// Moves every fade `amount` towards 0, and says whether any had yet to get there.
    pub fn advance_fades(&mut self, amount: f32) -> bool {
        let any = self.chunks.iter().any(|chunk| chunk.fade > 0.0);
        self.chunks.iter_mut().for_each(|chunk| chunk.fade = (chunk.fade - amount).max(0.0));
        any
    }

    /// Marks every chunk [`stale`](Resident::stale).
    pub fn mark_stale(&mut self) {
        self.chunks.iter_mut().for_each(|chunk| chunk.stale = true);
    }

    /// Memory held by all of them.
    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.bytes).sum()
    }
}
