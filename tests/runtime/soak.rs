//! Jobs with random priorities and cancellations: none lost, none delivered twice, none starved.

use crate::{
    jobs::Echo,
    support::{Random, pool, until},
};
use endless_terrain::runtime::{
    Backend, Completer, Delivery, Group, JobControl, JobError, JobOptions, Pool, Priority, completion,
};
use std::{cell::RefCell, rc::Rc};

on_every_backend!(
    twenty_thousand_jobs,
    #[ignore = "takes long"]
    soak_a_million_jobs,
);

async fn twenty_thousand_jobs(backend: Backend) {
    churn(backend, 20_000, 1).await;
}

async fn soak_a_million_jobs(backend: Backend) {
    churn(backend, 1_000_000, 2).await;
}

/// Unsettled jobs are topped up to this many, so that urgent ones never stop coming.
const BACKLOG: usize = 500;
/// A job is starved if more jobs than this settle while it waits. It is overdue after `BACKLOG` + 256 turns, and the
/// whole backlog may be overdue before it, at one turn in eight; the rest allows for cancellations and jobs in flight.
/// A job on a worker can be overtaken without limit, by the whim of the operating system, so only the queue counts.
const STARVED: usize = 14 * BACKLOG;

struct Record {
    control: JobControl,
    group: usize,
    was_cancelled: bool,
    deliveries: u8,
}

struct Churn {
    pool: Pool,
    random: Random,
    groups: [Group; 64],
    records: Vec<Record>,
    /// The first record that may still be unsettled.
    oldest: usize,
    settled: usize,
    total: usize,
    longest_wait: usize,
    done: Option<Completer<()>>,
}

async fn churn(backend: Backend, total: usize, seed: u64) {
    // One worker runs jobs in the order in which they leave the queue, so waits there measure the scheduler alone.
    for workers in [1, 2] {
        let (pool, (done, finished)) = (pool(backend, workers), completion());
        let churn = Rc::new(RefCell::new(Churn {
            pool: pool.clone(),
            random: Random(seed),
            groups: std::array::from_fn(|_| Group::unique()),
            records: Vec::new(),
            oldest: 0,
            settled: 0,
            total,
            longest_wait: 0,
            done: Some(done),
        }));
        top_up(&churn);
        finished.await.unwrap();
        until(|| pool.stats().in_flight == 0).await;

        let (churn, stats) = (churn.borrow(), pool.stats());
        assert!(churn.records.len() == total && churn.records.iter().all(|record| record.deliveries == 1));
        assert_eq!((stats.completed + stats.cancelled, stats.failed, stats.queued), (total as u64, 0, [0; 5]));
        assert!(stats.cancelled > total as u64 / 50 && stats.completed > total as u64 / 2, "{stats:?}");
        assert!(workers > 1 || churn.longest_wait < STARVED, "a job waited for {} others", churn.longest_wait);
    }
}

fn top_up(shared: &Rc<RefCell<Churn>>) {
    let churn = &mut *shared.borrow_mut();
    while churn.records.len() < churn.total.min(churn.settled + BACKLOG) {
        let (id, group, shared) = (churn.records.len(), churn.random.below(64), shared.clone());
        let options = JobOptions {
            priority: Priority::ALL[churn.random.below(5)],
            key: churn.random.below(1000) as f32,
            group: Some(churn.groups[group]),
            delivery: if churn.random.below(64) == 0 { Delivery::Frame } else { Delivery::Immediate },
        };
        let control = churn.pool.run_then(Echo(id as u32), options, move |outcome| {
            shared.borrow_mut().settle(id, outcome, options.delivery);
            top_up(&shared);
        });
        churn.records.push(Record { control, group, was_cancelled: false, deliveries: 0 });
        churn.meddle();
    }
}

impl Churn {
    /// Meddles only with recent jobs, which leaves the old ones to the scheduler's mercy.
    fn meddle(&mut self) {
        let recent = self.records.len() - 1 - self.random.below(self.records.len().min(BACKLOG));
        let record = &mut self.records[recent];
        match self.random.below(2000) {
            0..200 => {
                record.was_cancelled |= !record.control.is_settled();
                record.control.cancel();
            }
            200..600 => record.control.set_priority(Priority::ALL[self.random.below(5)], self.random.below(9) as f32),
            600 => {
                let group = record.group;
                for record in self.records[self.oldest..].iter_mut().filter(|record| record.group == group) {
                    record.was_cancelled |= !record.control.is_settled();
                }
                self.pool.cancel_group(self.groups[group]);
            }
            _ => {}
        }
    }

    fn settle(&mut self, id: usize, outcome: Result<u32, JobError>, delivery: Delivery) {
        let record = &mut self.records[id];
        let expected = if record.was_cancelled { Err(JobError::Cancelled) } else { Ok(id as u32) };
        // A wrong outcome fails the count at the end; a panic here would only be reported.
        record.deliveries += if outcome == expected { 1 } else { 100 };
        if delivery == Delivery::Immediate {
            self.longest_wait = self.longest_wait.max(self.records.len() - id);
        }
        while self.records.get(self.oldest).is_some_and(|record| record.deliveries > 0) {
            self.oldest += 1;
        }
        self.settled += 1;
        if let Some(done) = self.done.take_if(|_| self.settled == self.total) {
            done.complete(());
        }
    }
}
