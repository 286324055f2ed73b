//! The native pool and dispatcher, beside bare `std::sync::mpsc` channels as the floor.

use endless_terrain::runtime::{Buffer, Dispatcher, Job, JobContext, JobError, Pool};
use serde::{Deserialize, Serialize};
use std::{
    collections::VecDeque,
    hint::black_box,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    task::Poll,
    thread,
    time::{Duration, Instant},
};

const WORKERS: usize = 2;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fill {
    len: usize,
    busy_micros: u64,
}

impl Fill {
    fn work(self) {
        if self.busy_micros > 0 {
            let end = Instant::now() + Duration::from_micros(self.busy_micros);
            while Instant::now() < end {}
        }
    }
}

impl Job for Fill {
    const NAME: &'static str = "fill";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        self.work();
        let mut bytes = cx.buffer::<u8>(self.len);
        bytes.as_mut_slice().fill(1u8);
        Ok(bytes)
    }
}

fn per_second(count: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    count as f64 / start.elapsed().as_secs_f64()
}

/// The median of each measure. They take turns, so that a slow spell of the machine falls on all.
fn take_turns<const N: usize>(measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let mut rounds: [_; 5] = std::array::from_fn(|_| measures.map(|measure| measure()));
    std::array::from_fn(|index| {
        rounds.sort_by(|a, b| a[index].total_cmp(&b[index]));
        rounds[rounds.len() / 2][index]
    })
}

/// Jobs a second with `width` of them outstanding.
fn through_pool(pool: &Pool, job: Fill, width: usize, count: usize) -> f64 {
    per_second(count, || {
        pool.dispatcher().block_on(async {
            let mut outstanding: VecDeque<_> = (0..width).map(|_| pool.run(job)).collect();
            for sent in width..count + width {
                black_box(outstanding.pop_front().unwrap().await.unwrap());
                outstanding.extend((sent < count).then(|| pool.run(job)));
            }
        });
    })
}

fn through_channels(job: Fill, width: usize, count: usize) -> f64 {
    let (reply, replies) = mpsc::channel();
    let workers: [_; WORKERS] = std::array::from_fn(|_| {
        let ((request, requests), reply) = (mpsc::channel(), reply.clone());
        thread::spawn(move || {
            requests.iter().try_for_each(|job: Fill| {
                job.work();
                reply.send(vec![1u8; job.len])
            })
        });
        request
    });
    per_second(count, || {
        for sent in 0..count + width {
            if sent >= width {
                black_box(replies.recv().unwrap());
            }
            if sent < count {
                workers[sent % WORKERS].send(job).unwrap();
            }
        }
    })
}

/// Posts a second from another thread: through the dispatcher, and as boxed closures through a channel.
fn posts(dispatcher: &Dispatcher, count: usize) -> (f64, f64) {
    let ran = Arc::new(AtomicUsize::new(0));
    let task = |ran: &Arc<AtomicUsize>| {
        let ran = ran.clone();
        move || _ = ran.fetch_add(1, Relaxed)
    };
    let (remote, counter) = (dispatcher.remote(), ran.clone());
    let dispatched = per_second(count, || {
        thread::spawn(move || (0..count).for_each(|_| remote.post(task(&counter))));
        dispatcher.block_on(std::future::poll_fn(|_| {
            if ran.load(Relaxed) == count { Poll::Ready(()) } else { Poll::Pending }
        }));
    });
    let (sender, receiver) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
    let channelled = per_second(count, || {
        thread::spawn(move || (0..count).try_for_each(|_| sender.send(Box::new(task(&ran))).ok()));
        receiver.iter().for_each(|task| task());
    });
    (dispatched, channelled)
}

fn main() {
    let dispatcher = Dispatcher::install();
    let [pool, inline] = [WORKERS, 0].map(|count| Pool::builder().register::<Fill>().workers(count).build(&dispatcher));

    println!("### Native jobs through {WORKERS} threads\n");
    println!(
        "| Job | Round trip, µs | Channels, µs | Jobs a second, 256 outstanding | Channels | Of channels | Inline pool |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let job = |len, busy_micros| Fill { len, busy_micros };
    for (label, job, count) in
        [("small", job(4, 0), 100_000), ("5 µs of work", job(4, 5), 20_000), ("64 kB result", job(65536, 0), 20_000)]
    {
        let [trip, floor_trip, rate, floor, alone] = take_turns([
            &|| 1e6 / through_pool(&pool, job, 1, 2000),
            &|| 1e6 / through_channels(job, 1, 2000),
            &|| through_pool(&pool, job, 256, count),
            &|| through_channels(job, 256, count),
            &|| through_pool(&inline, job, 256, count),
        ]);
        let share = rate / floor;
        println!("| {label} | {trip:.1} | {floor_trip:.1} | {rate:.0} | {floor:.0} | {share:.2}× | {alone:.0} |");
    }

    println!("\n### Native small jobs, all queued at once\n\n| Jobs | ns each |\n| --- | --- |");
    for count in [10_000, 100_000, 1_000_000] {
        let [rate] = take_turns([&|| through_pool(&pool, job(4, 0), count, count)]);
        println!("| {count} | {:.0} |", 1e9 / rate);
    }

    let (rate, floor) = posts(&dispatcher, 2_000_000);
    println!("\n### Native posts from another thread\n");
    println!("| Dispatcher, millions a second | Channel of closures | Of the channel |\n| --- | --- | --- |");
    println!("| {:.2} | {:.2} | {:.2}× |\n", rate / 1e6, floor / 1e6, rate / floor);
}
