//! Reuses vectors across threads, because the threaded wasm allocator is one spin lock.

use crossbeam_queue::ArrayQueue;
use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

/// Larger vectors are freed, so that one big request does not pin its memory.
const LARGEST_KEPT_BYTES: usize = 4 << 20;

/// A lock-free store of spare vectors. Clones share the store.
pub struct Recycler<T>(Arc<ArrayQueue<Vec<T>>>);

impl<T: Clone + Default> Recycler<T> {
    /// A recycler that keeps up to `capacity` (at least one) spare vectors of up to 4 MiB each.
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(ArrayQueue::new(capacity.max(1))))
    }

    /// A vector of `len` default values, which comes back here when dropped, on whichever thread.
    pub fn take(&self, len: usize) -> Recycled<T> {
        let mut items = self.take_stale(0);
        items.reserve_exact(len);
        items.resize(len, T::default());
        items
    }

    /// Like [`take`](Self::take) but holding the last user's values, for a caller that overwrites them all.
    pub fn take_stale(&self, len: usize) -> Recycled<T> {
        let mut items = self.0.pop().unwrap_or_default();
        // Growing by doubling would, over a long run, leave every spare vector twice the size that it needs.
        items.reserve_exact(len.saturating_sub(items.len()));
        items.resize(len, T::default());
        Recycled { items, home: self.0.clone() }
    }

    /// How many vectors wait to be reused.
    pub fn spare(&self) -> usize {
        self.0.len()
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
    home: Arc<ArrayQueue<Vec<T>>>,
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
        if self.items.capacity() * size_of::<T>() <= LARGEST_KEPT_BYTES {
            // A full store hands the vector back, and it is freed here.
            drop(self.home.push(std::mem::take(&mut self.items)));
        }
    }
}
