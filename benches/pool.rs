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
    time::Instant,
};

const WORKERS: usize = 2;

#[derive(Serialize, Deserialize)]
struct Fill(usize);

impl Job for Fill {
    const NAME: &'static str = "fill";
    type Output = Buffer;

    fn run(self, cx: &JobContext) -> Result<Buffer, JobError> {
        let mut bytes = cx.buffer::<u8>(self.0);
        bytes.as_mut_slice().fill(1u8);
        Ok(bytes)
    }
}

fn per_second(count: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    count as f64 / start.elapsed().as_secs_f64()
}

/// Jobs a second with `width` of them outstanding.
fn through_pool(pool: &Pool, len: usize, width: usize, count: usize) -> f64 {
    per_second(count, || {
        pool.dispatcher().block_on(async {
            let mut outstanding: VecDeque<_> = (0..width).map(|_| pool.run(Fill(len))).collect();
            for sent in width..count + width {
                black_box(outstanding.pop_front().unwrap().await.unwrap());
                outstanding.extend((sent < count).then(|| pool.run(Fill(len))));
            }
        });
    })
}

fn through_channels(len: usize, width: usize, count: usize) -> f64 {
    let (reply, replies) = mpsc::channel();
    let workers: [_; WORKERS] = std::array::from_fn(|_| {
        let ((request, requests), reply) = (mpsc::channel(), reply.clone());
        thread::spawn(move || requests.iter().try_for_each(|len| reply.send(vec![1u8; len])));
        request
    });
    per_second(count, || {
        for sent in 0..count + width {
            if sent >= width {
                black_box(replies.recv().unwrap());
            }
            if sent < count {
                workers[sent % WORKERS].send(len).unwrap();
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
    let pool = Pool::builder().register::<Fill>().workers(WORKERS).build(&dispatcher);
    through_pool(&pool, 0, 256, 10_000);

    println!("### Native jobs through {WORKERS} threads\n");
    println!("| Job | Round trip, µs | Channels, µs | Jobs a second, 256 outstanding | Channels | Of channels |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for (label, len, count) in [("small", 4, 300_000), ("64 kB result", 65536, 50_000)] {
        let (trip, floor_trip) = (1e6 / through_pool(&pool, len, 1, 10_000), 1e6 / through_channels(len, 1, 10_000));
        let (rate, floor) = (through_pool(&pool, len, 256, count), through_channels(len, 256, count));
        println!("| {label} | {trip:.1} | {floor_trip:.1} | {rate:.0} | {floor:.0} | {:.2}× |", rate / floor);
    }

    let (rate, floor) = posts(&dispatcher, 2_000_000);
    println!("\n### Native posts from another thread\n");
    println!("| Dispatcher, millions a second | Channel of closures | Of the channel |\n| --- | --- | --- |");
    println!("| {:.2} | {:.2} | {:.2}× |\n", rate / 1e6, floor / 1e6, rate / floor);
}
