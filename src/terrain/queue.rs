//! A priority queue for searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Gives the item of least cost first, and of equal costs the smaller item. No cost may be negative.
#[derive(Default)]
pub struct CostQueue(
    /// A cost over an item in one integer, since the bits of positive floats sort as the floats do.
    BinaryHeap<Reverse<u64>>,
);

impl CostQueue {
    pub fn push(&mut self, cost: f32, item: u32) {
        self.0.push(pack((cost, item)));
    }

    pub fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32))
    }

    /// The items, in no order.
    pub fn into_items(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().map(|Reverse(entry)| entry as u32)
    }
}

impl FromIterator<(f32, u32)> for CostQueue {
    fn from_iter<I: IntoIterator<Item = (f32, u32)>>(entries: I) -> Self {
        Self(entries.into_iter().map(pack).collect())
    }
}

fn pack((cost, item): (f32, u32)) -> Reverse<u64> {
    Reverse(u64::from(cost.to_bits()) << 32 | u64::from(item))
}
