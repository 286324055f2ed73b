//! Decides which state is the true one, from the members' hashes.

use super::protocol::MemberId;
use std::collections::{BTreeSet, VecDeque};

/// How many steps a vote waits for slow members.
const PATIENCE: u32 = 25;
/// How many outcomes are kept for judging late votes and snapshots.
const REMEMBERED: usize = 8;

struct Vote {
    tick: u64,
    awaited: BTreeSet<MemberId>,
    hashes: Vec<(MemberId, u64)>,
    steps: u32,
}

/// The outcome of a vote.
pub(super) struct Verdict {
    pub tick: u64,
    /// The majority. It is empty after a tie, when nobody can be trusted.
    pub agreed: Vec<MemberId>,
    pub differed: Vec<MemberId>,
}

#[derive(Default)]
pub(super) struct Tally {
    votes: VecDeque<Vote>,
    /// Ticks with the hash of their majority.
    settled: VecDeque<(u64, u64)>,
}

impl Tally {
    pub fn open(&mut self, tick: u64, awaited: BTreeSet<MemberId>) {
        self.votes.push_back(Vote { tick, awaited, hashes: Vec::new(), steps: 0 });
    }

    /// Counts a member's hash, if it is awaited.
    pub fn cast(&mut self, member: MemberId, tick: u64, hash: u64) {
        if let Some(vote) = self.votes.iter_mut().find(|vote| vote.tick == tick && vote.awaited.contains(&member)) {
            vote.awaited.remove(&member);
            vote.hashes.push((member, hash));
        }
    }

    pub fn true_hash(&self, tick: u64) -> Option<u64> {
        self.settled.iter().find(|settled| settled.0 == tick).map(|settled| settled.1)
    }

    /// Ends the oldest vote if everyone has answered or its time is up.
    pub fn step(&mut self) -> Option<Verdict> {
        self.votes.iter_mut().for_each(|vote| vote.steps += 1);
        let Vote { tick, hashes, .. } =
            self.votes.pop_front_if(|vote| vote.awaited.is_empty() || vote.steps > PATIENCE)?;
        let mut sorted: Vec<u64> = hashes.iter().map(|&(_, hash)| hash).collect();
        sorted.sort_unstable();
        let majority = sorted.chunk_by(u64::eq).find(|equal| 2 * equal.len() > sorted.len()).map(|equal| equal[0]);
        if let Some(hash) = majority {
            self.settled.push_front((tick, hash));
            self.settled.truncate(REMEMBERED);
        }
        let side = |agrees: bool| {
            hashes.iter().filter(|vote| (Some(vote.1) == majority) == agrees).map(|vote| vote.0).collect()
        };
        Some(Verdict { tick, agreed: side(true), differed: side(false) })
    }
}
