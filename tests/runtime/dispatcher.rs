use crate::support::Log;
use endless_terrain::runtime::{Abandoned, Dispatcher, ManualClock, completion};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};
use wasm_bindgen_test::wasm_bindgen_test;

const MS: Duration = Duration::from_millis(1);

fn manual<T>() -> (Dispatcher, ManualClock, Log<T>) {
    let clock = ManualClock::new();
    (Dispatcher::manual(clock.clone()), clock, Log::new())
}

#[wasm_bindgen_test(unsupported = test)]
fn post_runs_at_once_and_post_next_waits() {
    let (dispatcher, _, log) = manual();
    dispatcher.post_next(log.task("next"));
    dispatcher.post(log.task("now"));
    assert_eq!(log.take(), ["now"]);
    dispatcher.drain();
    assert_eq!(log.take(), ["next"]);
    assert!(dispatcher.is_idle());
}

#[wasm_bindgen_test(unsupported = test)]
fn local_and_remote_posts_share_one_order() {
    let (dispatcher, ..) = manual::<()>();
    let (remote, order) = (dispatcher.remote(), Arc::new(Mutex::new(Vec::new())));
    let task = |number| {
        let order = order.clone();
        move || order.lock().unwrap().push(number)
    };
    dispatcher.post_next(task(1));
    remote.post_next(task(2));
    dispatcher.post_next(task(3));
    remote.post(task(0));
    dispatcher.drain();
    assert_eq!(*order.lock().unwrap(), [0, 1, 2, 3]);
}

#[wasm_bindgen_test(unsupported = test)]
fn work_posted_during_a_drain_waits_for_the_next() {
    let (dispatcher, _, log) = manual();
    let (inner, later) = (dispatcher.clone(), log.task("later"));
    dispatcher.post_next(move || {
        inner.post_next(later);
        inner.drain();
    });
    dispatcher.post_next(log.task("same drain"));
    dispatcher.drain();
    assert_eq!(log.take(), ["same drain"]);
    dispatcher.drain();
    assert_eq!(log.take(), ["later"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_drain_stops_at_its_budget_and_always_gets_somewhere() {
    let (dispatcher, clock, log) = manual();
    for number in 0..5 {
        let (clock, task) = (clock.clone(), log.task(number));
        dispatcher.post_next(move || {
            clock.advance(2 * MS);
            task();
        });
    }
    dispatcher.request_frame({
        let task = log.task(99);
        |_| task()
    });
    dispatcher.set_budget(5 * MS);
    dispatcher.drain();
    assert_eq!(log.take(), [0, 1, 2, 99], "the frame is drawn although tasks remain");
    dispatcher.set_budget(Duration::ZERO);
    dispatcher.drain();
    assert_eq!(log.take(), [3]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_failed_task_is_reported_and_the_rest_run() {
    let (dispatcher, _, log) = manual::<String>();
    let report = log.sink();
    dispatcher.on_error(move |failure| report(failure.into()));
    dispatcher.post_next(|| Err("returned"));
    dispatcher.post_next(|| -> () { panic!("on purpose") });
    dispatcher.post_next(log.task("survivor".into()));
    dispatcher.spawn(async { Err("from a task") });
    dispatcher.drain();
    dispatcher.drain();

    let entries = log.take();
    assert_eq!([&entries[0], &entries[2], &entries[3]], ["returned", "survivor", "from a task"]);
    assert!(entries[1].contains(if cfg!(target_arch = "wasm32") { "unreachable" } else { "on purpose" }));
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen_test]
fn a_javascript_exception_is_reported_too() {
    let (dispatcher, _, log) = manual::<String>();
    let report = log.sink();
    dispatcher.on_error(move |failure| report(failure.into()));
    dispatcher.post(|| -> () { wasm_bindgen::throw_str("thrown") });
    assert_eq!(log.take(), ["Error: thrown"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_frame_callback_runs_once_with_the_time() {
    let (dispatcher, clock, log) = manual();
    let (inner, first, second) = (dispatcher.clone(), log.sink(), log.sink());
    dispatcher.request_frame(move |time| {
        first(time);
        inner.request_frame(second);
    });
    for _ in 0..3 {
        clock.advance(16 * MS);
        dispatcher.drain();
    }
    assert_eq!(log.take(), [16.0, 32.0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn next_frame_takes_exactly_one_drain() {
    let (dispatcher, _, log) = manual();
    let (inner, note) = (dispatcher.clone(), log.sink());
    dispatcher.spawn(async move {
        for _ in 0..3 {
            note(inner.frame());
            inner.next_frame().await;
        }
    });
    (0..5).for_each(|_| dispatcher.drain());
    assert_eq!(log.take(), [1, 2, 3]);
}

#[wasm_bindgen_test(unsupported = test)]
fn sleepers_wake_by_the_injected_clock_in_order() {
    let (dispatcher, clock, log) = manual();
    for (name, ms) in [("late", 30), ("first", 10), ("second", 10)] {
        let (sleep, task) = (dispatcher.sleep(ms * MS), log.task(name));
        dispatcher.spawn(async {
            sleep.await;
            task();
        });
    }
    for (ms, expected) in [(0, &[][..]), (9, &[]), (1, &["first", "second"]), (100, &["late"])] {
        clock.advance(ms * MS);
        dispatcher.drain();
        assert_eq!(log.take(), expected);
        assert!(dispatcher.is_idle());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_dropped_sleep_leaves_no_timer() {
    let (dispatcher, clock, _) = manual::<()>();
    dispatcher.spawn(futures_lite::future::or(dispatcher.sleep(MS), async {}));
    dispatcher.drain();
    clock.advance(MS);
    assert!(dispatcher.is_idle());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_completion_settles_with_a_value_or_as_abandoned() {
    let (dispatcher, _, log) = manual();
    let ((kept, first), (dropped, second), note) = (completion(), completion(), log.sink());
    dispatcher.spawn(async move {
        note(first.await);
        note(second.await);
    });
    dispatcher.drain();
    assert_eq!(log.len(), 0);
    kept.complete(5);
    drop(dropped);
    dispatcher.drain();
    assert_eq!(log.take(), [Ok(5), Err(Abandoned)]);
}

async_test!(the_installed_dispatcher_outlives_its_users, async {
    let (completer, done) = completion();
    Dispatcher::install().post_next(|| completer.complete("ran"));
    assert_eq!(done.await, Ok("ran"));

    let dispatcher = Dispatcher::current().unwrap();
    let start = dispatcher.now_ms();
    dispatcher.sleep(5 * MS).await;
    assert!(dispatcher.now_ms() - start >= 5.0);
});

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen_test]
async fn work_goes_on_while_animation_frames_stop() {
    let (dispatcher, frames) = (Dispatcher::install(), Log::new());
    let script = "const real = requestAnimationFrame, held = [];
        requestAnimationFrame = (callback) => held.push(callback);
        return () => { requestAnimationFrame = real; for (const callback of held) real(callback); }";
    let (completer, shown) = completion();
    dispatcher.request_frame(|_| completer.complete(()));
    shown.await.unwrap();
    let show_again = js_sys::Function::from(js_sys::Function::new_no_args(script).call0(&0.into()).unwrap());

    dispatcher.request_frame(frames.sink());
    dispatcher.next_frame().await;
    dispatcher.sleep(MS).await;
    let (pool, outcomes) = (crate::jobs::builder().workers(1).build(&dispatcher), Log::new());
    pool.run_then(crate::jobs::Echo(1), Default::default(), outcomes.sink());
    crate::support::until(|| outcomes.len() == 1).await;
    assert_eq!(frames.len(), 0, "nothing is drawn meanwhile");

    show_again.call0(&0.into()).unwrap();
    crate::support::until(|| frames.len() == 1).await;
}

#[cfg(all(target_arch = "wasm32", feature = "rayon-hub"))]
mod shared_memory {
    use super::*;
    use endless_terrain::runtime::web::worker::{WasmWorker, init_thread_pool, post_to_parent};
    use js_sys::Array;
    use wasm_bindgen::prelude::*;

    /// Runs in a worker, because a page must not share its memory.
    #[wasm_bindgen]
    pub async fn post_from_a_rayon_thread() {
        wasm_bindgen_futures::JsFuture::from(init_thread_pool(1)).await.unwrap();
        let remote = Dispatcher::install().remote();
        rayon::spawn(move || {
            // By then the dispatcher is idle, and only the post can wake it.
            std::thread::sleep(50 * MS);
            let (owner, was_main) = (remote.clone(), remote.is_main_thread());
            remote.post(move || post_to_parent(&Array::of2(&was_main.into(), &owner.is_main_thread().into())));
        });
    }

    #[wasm_bindgen_test]
    async fn another_thread_posts_and_wakes_the_owner() {
        let log = Log::new();
        let _worker = WasmWorker::spawn("post_from_a_rayon_thread", Box::new(log.sink()));
        crate::support::until(|| log.len() > 0).await;
        assert_eq!(Array::from(&log.take().remove(0).unwrap()).to_vec(), [JsValue::FALSE, JsValue::TRUE]);
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod threads {
    use super::*;
    use std::{sync::mpsc, thread};

    #[test]
    fn asking_too_early_says_what_to_do() {
        let error = thread::spawn(|| Dispatcher::current().err()).join().unwrap().unwrap();
        assert!(error.to_string().contains("call `Dispatcher::install()`"));
    }

    #[test]
    fn other_threads_post_in_order_and_wake_the_owner() {
        let (dispatcher, (sender, receiver)) = (Dispatcher::install(), mpsc::channel());
        for poster in 0..4 {
            let (remote, sender) = (dispatcher.remote(), sender.clone());
            thread::spawn(move || {
                for number in 0..1000 {
                    let sender = sender.clone();
                    remote.post(move || sender.send((poster, number, thread::current().id())));
                }
            });
        }
        let mut next = [0; 4];
        // Nothing but the posts wakes this future.
        dispatcher.block_on(std::future::poll_fn(|_| {
            for (poster, number, ran_on) in receiver.try_iter() {
                assert_eq!((number, ran_on), (next[poster], thread::current().id()));
                next[poster] += 1;
            }
            if next == [1000; 4] { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
        }));
    }
}
