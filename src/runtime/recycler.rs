//! Reuses vectors across threads, because the threaded wasm allocator is one spin lock.

use std::{
    ops::{Deref, DerefMut},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// Larger vectors are freed, so that one big request does not pin its memory.
const LARGEST_KEPT_BYTES: usize = 4 << 20;

/// Spare vectors. It never waits for its lock, which would trap on a page's main thread: a thread that finds it taken
/// allocates or frees its vector instead.
pub(super) struct Store<T> {
    /// The newest is last and goes out first, since it may still be in the cache.
    vectors: Mutex<Vec<Vec<T>>>,
    /// The length of `vectors`, for reading without the lock.
    len: AtomicUsize,
    capacity: usize,
}

impl<T> Store<T> {
    pub const fn new(capacity: usize) -> Self {
        Self { vectors: Mutex::new(Vec::new()), len: AtomicUsize::new(0), capacity }
    }

    pub fn take(&self) -> Option<Vec<T>> {
        let mut vectors = self.vectors.try_lock().ok()?;
        let items = vectors.pop();
        self.len.store(vectors.len(), Relaxed);
        items
    }

    pub fn give(&self, items: Vec<T>) {
        if items.capacity() * size_of::<T>() <= LARGEST_KEPT_BYTES
            && let Ok(mut vectors) = self.vectors.try_lock()
            && vectors.len() < self.capacity
        {
            vectors.push(items);
            self.len.store(vectors.len(), Relaxed);
        }
    }
}

/// A spare vector, or else a new one, brought to `len` values.
pub(super) fn resized<T: Clone + Default>(spare: Option<Vec<T>>, len: usize) -> Vec<T> {
    let mut items = spare.unwrap_or_default();
    // Growing by doubling would, over a long run, leave every spare vector twice the size that it needs.
    items.reserve_exact(len.saturating_sub(items.len()));
    items.resize(len, T::default());
    items
}

/// A store of spare vectors that never blocks. Clones share the store.
pub struct Recycler<T>(Arc<Store<T>>);

impl<T: Clone + Default> Recycler<T> {
    /// A recycler that keeps up to `capacity` (at least one) spare vectors of up to 4 MiB each.
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(Store::new(capacity.max(1))))
    }

    /// A vector of `len` default values, which comes back here when dropped, on whichever thread.
    pub fn take(&self, len: usize) -> Recycled<T> {
        let mut items = self.take_stale(len);
        items.fill(T::default());
        items
    }

    /// Like [`take`](Self::take) but holding the last user's values, for a caller that overwrites them all.
    pub fn take_stale(&self, len: usize) -> Recycled<T> {
        Recycled { items: resized(self.0.take(), len), home: self.0.clone() }
    }

    /// How many vectors wait to be reused.
    pub fn spare(&self) -> usize {
        self.0.len.load(Relaxed)
    }
}

impl<T> Clone for Recycler<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A vector that returns to its [`Recycler`] on drop.
pub struct Recycled<T> {
    items: Vec<T>,
    home: Arc<Store<T>>,
}

impl<T> Deref for Recycled<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Recycled<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Drop for Recycled<T> {
    fn drop(&mut self) {
        self.home.give(std::mem::take(&mut self.items));
    }
}
