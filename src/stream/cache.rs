//! The resident chunks, and which to evict.

use std::rc::Rc;

use super::{ChunkKey, Contents, Relief};

/// A baked chunk. `T` is whatever the renderer made of its texels.
pub struct Chunk<T> {
    /// Where it is.
    pub key: ChunkKey,
    /// Its heights, roughly.
    pub relief: Relief,
    /// See [`Bake::prop_ends`](super::Bake::prop_ends).
    pub prop_ends: [u32; 4],
    /// What stands and grows on it.
    pub contents: Contents,
    /// Memory that it holds.
    pub bytes: usize,
    /// Laid out as [`layout`](super::layout) describes.
    pub texture: T,
}

/// What has come of asking for a chunk.
pub struct Resident<T> {
    /// Where it is.
    pub key: ChunkKey,
    /// `None` if it failed to bake. It is shared, so that a frame in progress outlives an eviction.
    pub chunk: Option<Rc<Chunk<T>>>,
    /// Baked for an earlier world or sun: still drawn, but asked for again.
    pub stale: bool,
    /// Falls from 1, its parent's shape, to 0, its own, so that a late chunk does not pop in.
    pub fade: f32,
    /// The last eviction at which it was needed.
    needed_at: u32,
}

/// Resident chunks, sorted by key.
pub struct Cache<T> {
    residents: Vec<Resident<T>>,
    evictions: u32,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { residents: Vec::new(), evictions: 0 }
    }
}

impl<T> Cache<T> {
    fn position(&self, key: ChunkKey) -> Result<usize, usize> {
        self.residents.binary_search_by_key(&key, |resident| resident.key)
    }

    /// Looks a chunk up.
    pub fn get(&self, key: ChunkKey) -> Option<&Resident<T>> {
        Some(&self.residents[self.position(key).ok()?])
    }

    /// Adds a chunk, or with `None` notes that it failed. A failure leaves an earlier bake in place.
    pub fn insert(&mut self, key: ChunkKey, chunk: Option<Chunk<T>>) -> &mut Resident<T> {
        let index = self.position(key).unwrap_or_else(|index| {
            self.residents
                .insert(index, Resident { key, chunk: None, stale: false, fade: 1.0, needed_at: self.evictions });
            index
        });
        let resident = &mut self.residents[index];
        (resident.chunk, resident.stale) = (chunk.map(Rc::new).or(resident.chunk.take()), false);
        resident
    }

    /// Drops the chunks that have not been needed for longest, finest first, until the rest fit in `budget` bytes.
    /// Those that are `needed` now stay whatever the budget.
    pub fn evict(&mut self, needed: &[ChunkKey], budget: usize) {
        self.evictions += 1;
        for &key in needed {
            _ = self.position(key).map(|index| self.residents[index].needed_at = self.evictions);
        }
        while self.bytes() > budget
            && let Some(oldest) = (0..self.residents.len()).min_by_key(|&index| self.residents[index].needed_at)
            && self.residents[oldest].needed_at < self.evictions
        {
            self.residents.remove(oldest);
        }
    }

    /// Every resident chunk.
    pub fn chunks(&self) -> impl Iterator<Item = &Rc<Chunk<T>>> {
        self.residents.iter().filter_map(|resident| resident.chunk.as_ref())
    }

    /// Moves every fade `amount` towards 0.
    pub fn advance_fades(&mut self, amount: f32) {
        self.residents.iter_mut().for_each(|resident| resident.fade = (resident.fade - amount).max(0.0));
    }

    /// Marks the chunks that `is_stale` picks.
    pub fn mark_stale(&mut self, is_stale: impl Fn(ChunkKey) -> bool) {
        self.residents.iter_mut().for_each(|resident| resident.stale |= is_stale(resident.key));
    }

    /// Memory held by all of them.
    pub fn bytes(&self) -> usize {
        self.chunks().map(|chunk| chunk.bytes).sum()
    }
}
