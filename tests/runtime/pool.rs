use crate::{
    jobs::*,
    support::{Log, builder, pool, until},
};
use endless_terrain::runtime::{
    Backend, Buffer, Delivery, Dispatcher, Group, JobError, JobOptions, Priority, Scheduler, Ticket,
};
use std::sync::{Arc, atomic::Ordering};
use wasm_bindgen_test::wasm_bindgen_test;

on_every_backend!(
    jobs_run_where_the_stats_say,
    buffers_travel_both_ways,
    short_and_long_values_cross_intact,
    recycling_never_mixes_results_up,
    priority_then_key_then_arrival,
    cancelling_settles_once_and_spares_the_rest,
    a_running_job_can_be_cancelled,
    errors_reach_the_caller,
    a_resource_is_sent_once_and_outlives_its_handle,
    messages_and_progress_come_before_the_outcome,
    work_in_flight_is_bounded,
    the_scheduler_is_pluggable,
    the_timeline_shows_every_worker,
    switching_back_end_loses_nothing,
    a_callback_may_use_the_pool,
    the_pool_ends_after_its_last_user,
);

fn ranked(priority: Priority, key: f32) -> JobOptions {
    JobOptions { priority, key, ..JobOptions::default() }
}

async fn jobs_run_where_the_stats_say(backend: Backend) {
    IS_MAIN_THREAD.set(true);
    let pool = pool(backend, 2);
    let place = pool.run(IsOnMainThread).await;
    assert_eq!(place, Ok((backend == Backend::Inline, backend == Backend::Rayon)));
    assert!(IS_MAIN_THREAD.get(), "the await resumes on the main thread");

    let stats = pool.stats();
    assert_eq!((stats.backend, stats.completed), (backend, 1), "{}", stats.reason);
    assert_eq!(stats.workers, if backend == Backend::Inline { 0 } else { 2 });
}

async fn buffers_travel_both_ways(backend: Backend) {
    let pool = pool(backend, 2);
    let input = Buffer::from_slice(&[1.0f32, 2.0, 3.0]);
    let (doubled, label, zeroes) = pool.run(Scale(input.clone(), 2.0)).await.unwrap();
    assert_eq!((doubled.to_vec::<f32>(), &*label, zeroes.to_vec::<u8>()), (vec![2.0, 4.0, 6.0], "scaled", vec![0; 3]));

    let (chained, ..) = pool.run(Scale(doubled.clone(), 10.0)).await.unwrap();
    assert_eq!(*chained.as_slice::<f32>(), [20.0, 40.0, 60.0]);
    assert_eq!((input.to_vec::<f32>()[0], doubled.to_vec::<f32>()[0]), (1.0, 2.0), "the caller's clones are intact");
    #[cfg(target_arch = "wasm32")]
    assert_eq!(js_sys::Float32Array::new(&chained.into_js()).to_vec(), [20.0, 40.0, 60.0]);

    assert_eq!(pool.run(Scale(Buffer::default(), 1.0)).await.unwrap().0.byte_len(), 0);
}

/// A web worker's short messages take another form than its long ones.
async fn short_and_long_values_cross_intact(backend: Backend) {
    let pool = pool(backend, 1);
    for len in (0..300).step_by(7).chain([200_000]) {
        let bytes: Vec<u8> = (0..=255).rev().cycle().take(len).collect();
        assert_eq!(pool.run(EchoBytes(bytes.clone())).await, Ok(bytes));
    }
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen_test]
fn dropped_array_buffers_are_reused_and_kept_ones_are_not() {
    let filled = |value: u8| Buffer::from_slice(&[value; 5000]);
    let lent = filled(1).lend_to_js(Clone::clone);
    let kept = filled(2).into_js();
    assert!(js_sys::Object::is(&lent, &kept));
    assert!(!js_sys::Object::is(&kept, &filled(3).into_js()));
    assert_eq!(js_sys::Uint8Array::new(&kept).to_vec(), [2; 5000]);
}

async fn recycling_never_mixes_results_up(backend: Backend) {
    let (pool, mut kept) = (pool(backend, 2), Vec::new());
    for round in 0..30 {
        let submit = |index| pool.run(Scale(Buffer::from_slice(&[1.0f32; 4096]), (round * 8 + index) as f32));
        for (index, job) in (0..8).map(submit).collect::<Vec<_>>().into_iter().enumerate() {
            let (values, _, zeroes) = job.await.unwrap();
            assert_eq!(zeroes.to_vec::<u8>(), [0; 4096]);
            kept.extend((index % 2 == 0).then_some((round * 8 + index, values)));
        }
    }
    assert!(kept.iter().all(|(factor, values)| values.to_vec::<f32>() == [*factor as f32; 4096]));
}

async fn priority_then_key_then_arrival(backend: Backend) {
    let (pool, log) = (pool(backend, 1), Log::new());
    let submit = |value, priority, key| pool.run_then(Echo(value), ranked(priority, key), log.sink());
    submit(7, Priority::Lowest, 0.0);
    submit(4, Priority::Normal, 5.0);
    submit(5, Priority::Normal, 5.0);
    let demoted = submit(8, Priority::Highest, 0.0);
    submit(3, Priority::Normal, -1.0);
    submit(6, Priority::Low, -9.0);
    let promoted = submit(0, Priority::Lowest, 0.0);
    submit(2, Priority::High, 1e9);
    submit(1, Priority::Highest, 2.0);
    promoted.set_priority(Priority::Highest, 1.0);
    demoted.set_priority(Priority::Lowest, 1.0);
    assert_eq!(pool.stats().queued, [2, 1, 3, 1, 2]);

    until(|| log.len() == 9).await;
    assert_eq!(log.take(), (0..9).map(Ok).collect::<Vec<_>>());
}

async fn cancelling_settles_once_and_spares_the_rest(backend: Backend) {
    let (pool, log, group) = (pool(backend, 2), Log::new(), Group::unique());
    let grouped = JobOptions { group: Some(group), ..JobOptions::default() };
    let single = pool.run_then(Echo(0), JobOptions::default(), log.sink());
    let members = [pool.run_with(Echo(1), grouped), pool.run_with(Echo(2), grouped)];
    let other = pool.run_with(Echo(3), JobOptions { group: Some(Group::unique()), ..grouped });
    drop(pool.run(Echo(4)));

    single.cancel();
    single.cancel();
    pool.cancel_group(group);
    assert!(single.is_settled() && !other.is_settled());
    assert_eq!(log.len(), 0, "cancelling does not call back from within the call");

    let successor = pool.run(Echo(5));
    single.cancel();
    for member in members {
        assert_eq!(member.await, Err(JobError::Cancelled));
    }
    assert_eq!((other.await, successor.await), (Ok(3), Ok(5)));
    until(|| log.len() > 0).await;
    assert_eq!(log.take(), [Err(JobError::Cancelled)]);
    assert_eq!((pool.stats().completed, pool.stats().cancelled), (2, 4));
}

async fn a_running_job_can_be_cancelled(backend: Backend) {
    let (pool, begun) = (pool(backend, 1), Log::<()>::new());
    // Inline, nothing else runs until the job returns, so it has settled by then.
    let job = pool.run(Spin(if backend == Backend::Inline { 1.0 } else { f64::INFINITY }));
    job.on_message(begun.sink());
    until(|| begun.len() > 0).await;
    job.cancel();
    assert_eq!(job.await, if backend == Backend::Inline { Ok(()) } else { Err(JobError::Cancelled) });
    assert_eq!(pool.run(Echo(1)).await, Ok(1), "the only worker is free again");
}

async fn errors_reach_the_caller(backend: Backend) {
    let pool = pool(backend, 1);
    assert_eq!(pool.run(Misbehave::Fail).await, Err(JobError::Failed("no such file".into())));
    let error = pool.run(Unregistered).await.unwrap_err();
    assert!(error.message().contains("`Unregistered` is not registered"), "{error}");
    assert_eq!((pool.stats().failed, pool.stats().restarts), (2, 0));
}

async fn a_resource_is_sent_once_and_outlives_its_handle(backend: Backend) {
    let (pool, table) = (pool(backend, 1), Arc::new(Table::new(&[10, 20, 30])));
    let shared = pool.share(table.clone());
    let id = shared.id();
    assert_eq!(pool.run(Lookup(id, 0)).await, Ok(10));
    let queued = [pool.run(Lookup(id, 1)), pool.run(Lookup(id, 2))];
    drop(shared);
    let [second, third] = queued;
    assert_eq!((second.await, third.await), (Ok(20), Ok(30)));

    let has_own_memory = cfg!(target_arch = "wasm32") && backend != Backend::Inline;
    assert_eq!(table.times_sent.load(Ordering::Relaxed), u32::from(has_own_memory));
    until(|| Arc::strong_count(&table) == 1).await;
    assert!(pool.run(Lookup(id, 0)).await.unwrap_err().message().contains("keep its `Shared`"));
}

async fn messages_and_progress_come_before_the_outcome(backend: Backend) {
    let pool = pool(backend, 2);
    for delivery in [Delivery::Frame, Delivery::Immediate] {
        let (log, progress) = (Log::new(), Log::new());
        let (on_done, on_message) = (log.task((99, "done".to_owned())), log.sink());
        let job = pool.run_then(Count(4), JobOptions { delivery, ..JobOptions::default() }, |_| on_done());
        job.on_message(on_message);
        job.on_progress(progress.sink());
        until(|| log.len() == 5).await;
        assert_eq!(log.take().iter().map(|(number, _)| *number).collect::<Vec<u32>>(), [0, 1, 2, 3, 99]);
        assert_eq!(progress.take()[0], 0.25);
    }
}

async fn work_in_flight_is_bounded(backend: Backend) {
    let (pool, in_flight) = (pool(backend, 2), Log::new());
    for value in 0..2000 {
        let (pool_inside, note) = (pool.clone(), in_flight.sink());
        let options = JobOptions { delivery: Delivery::Immediate, ..JobOptions::default() };
        pool.run_then(Echo(value), options, move |_| note(pool_inside.stats().in_flight));
    }
    until(|| in_flight.len() == 2000).await;
    let most = in_flight.take().into_iter().max().unwrap();
    assert!((1..=256).contains(&most), "{most} jobs were in flight");
}

#[derive(Default)]
struct LastInFirstOut(Vec<usize>);

impl Scheduler for LastInFirstOut {
    fn push(&mut self, ticket: Ticket) {
        self.remove(ticket.slot);
        self.0.push(ticket.slot);
    }

    fn remove(&mut self, slot: usize) {
        self.0.retain(|&waiting| waiting != slot);
    }

    fn pop(&mut self) -> Option<usize> {
        self.0.pop()
    }
}

async fn the_scheduler_is_pluggable(backend: Backend) {
    let (pool, log) =
        (builder(backend, 1).scheduler(LastInFirstOut::default()).build(&Dispatcher::install()), Log::new());
    for value in 0..4 {
        pool.run_then(Echo(value), JobOptions::default(), log.sink());
    }
    until(|| log.len() == 4).await;
    assert_eq!(log.take(), [Ok(3), Ok(2), Ok(1), Ok(0)]);
}

async fn the_timeline_shows_every_worker(backend: Backend) {
    let (pool, dispatcher) = (pool(backend, 2), Dispatcher::install());
    pool.run(Echo(0)).await.unwrap();
    pool.record_timeline(true);
    let mut unseen = if backend == Backend::Inline { vec![0] } else { vec![0, 1] };
    while !unseen.is_empty() {
        let before = dispatcher.now_ms();
        let [first, second] = [pool.run(Spin(20.0)), pool.run(Spin(20.0))];
        first.await.and(second.await).unwrap();
        let spans = pool.take_timeline();
        assert_eq!(spans.len(), 2);
        for span in spans {
            assert!(span.name == "Spin" && span.worker < 2 && span.end_ms - span.start_ms >= 19.9, "{span:?}");
            // Each worker's clock is rounded on its own.
            assert!(before - 5.0 <= span.start_ms && span.end_ms <= dispatcher.now_ms() + 5.0, "{span:?}");
            unseen.retain(|&worker| worker != span.worker);
        }
    }
}

async fn switching_back_end_loses_nothing(backend: Backend) {
    let (pool, log) = (pool(backend, 2), Log::new());
    let table = pool.share(Arc::new(Table::new(&[7])));
    for round in 1..=4 {
        for _ in 0..500 {
            pool.run_then(Lookup(table.id(), 0), JobOptions::default(), log.sink());
        }
        pool.run_with(Echo(0), ranked(Priority::Highest, 0.0)).await.unwrap();
        pool.switch_to(Some(if round % 2 == 1 { Backend::Inline } else { backend }));
    }
    until(|| log.len() >= 2000).await;
    assert_eq!(log.take(), vec![Ok(7); 2000]);
    assert_eq!((pool.stats().backend, pool.stats().in_flight, pool.stats().queued), (backend, 0, [0; 5]));
}

async fn a_callback_may_use_the_pool(backend: Backend) {
    let (pool, log) = (pool(backend, 1), Log::new());
    let options = JobOptions { delivery: Delivery::Immediate, ..JobOptions::default() };
    let (inner, sink, table) = (pool.clone(), log.sink(), pool.share(Arc::new(Table::new(&[0, 42]))));
    pool.run_then(Echo(1), options, move |index| {
        inner.run_then(Lookup(table.id(), index.unwrap() as usize), options, sink);
    });
    until(|| log.len() == 1).await;
    assert_eq!(log.take(), [Ok(42)]);
}

async fn the_pool_ends_after_its_last_user(backend: Backend) {
    let pool = pool(backend, 1);
    let (weak, job) = (pool.downgrade(), pool.run(Echo(1)));
    drop(pool);
    assert_eq!(job.await, Ok(1), "an unsettled job keeps the pool alive");
    until(|| weak.peek(|_| ()).is_none()).await;
}

#[wasm_bindgen_test(unsupported = test)]
fn the_best_back_end_is_chosen_with_a_reason() {
    let stats = crate::jobs::builder().build(&Dispatcher::install()).stats();
    if cfg!(any(not(target_arch = "wasm32"), feature = "rayon-hub")) {
        assert_eq!((stats.backend, &*stats.reason), (Backend::Rayon, "threads can share memory here"));
    } else {
        assert_eq!(stats.backend, Backend::Workers);
        assert!(stats.reason.starts_with("not rayon: "), "{}", stats.reason);
    }
    #[cfg(not(target_arch = "wasm32"))]
    assert_eq!(stats.workers, std::thread::available_parallelism().unwrap().get());

    let stats = crate::jobs::builder().workers(0).build(&Dispatcher::install()).stats();
    assert_eq!((stats.backend, &*stats.reason), (Backend::Inline, "no workers were asked for"));
}

#[wasm_bindgen_test(unsupported = test)]
#[should_panic = "clashes with the registered job `Echo`"]
fn a_name_cannot_be_registered_twice() {
    drop(crate::jobs::builder().register::<Echo>());
}
