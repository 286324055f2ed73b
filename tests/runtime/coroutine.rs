use crate::support::Log;
use endless_terrain::runtime::{
    Coroutine, CoroutineError, Dispatcher, Resumed, RoundRobin, Status, Turn, Yielder, completion,
};
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn values_pass_both_ways() {
    let mut adder = Coroutine::new(|co, first: i32| async move {
        let second = co.yield_(first * 10).await;
        let third = co.yield_(first + second).await;
        Ok(format!("{first} {second} {third}"))
    });
    assert_eq!(adder.status(), Status::Fresh);
    assert_eq!(adder.resume(1).unwrap(), Resumed::Yielded(10));
    assert_eq!(adder.status(), Status::Suspended);
    assert_eq!(adder.resume(2).unwrap(), Resumed::Yielded(3));
    assert_eq!(adder.resume(3).unwrap(), Resumed::Returned("1 2 3".into()));
    assert!(matches!(adder.resume(4), Err(CoroutineError::Ended)));
    assert_eq!(adder.status(), Status::Finished);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_kind_of_failure_is_reported_once() {
    let mut failing = Coroutine::<u8>::new(|co, ()| async move {
        co.yield_("1".parse()?).await;
        co.yield_("x".parse()?).await;
        Ok(())
    });
    assert_eq!(failing.next().unwrap().unwrap(), 1);
    assert_eq!(failing.next().unwrap().unwrap_err().to_string(), "invalid digit found in string");
    assert!(failing.next().is_none() && failing.status() == Status::Failed);

    let mut panicking = Coroutine::<u8>::new(|_, ()| async { panic!("on purpose") });
    assert!(matches!(panicking.resume(()), Err(CoroutineError::Panicked(_))));
    assert_eq!(panicking.status(), Status::Failed);

    let mut stray = Coroutine::<u8>::new(|_, ()| std::future::pending());
    assert!(matches!(stray.resume(()), Err(CoroutineError::ForeignAwait)));
}

async fn permute(co: &Yielder<Vec<u8>>, items: &mut [u8], fixed: usize) {
    if fixed == items.len() {
        return co.yield_(items.to_vec()).await;
    }
    for index in fixed..items.len() {
        items.swap(fixed, index);
        Box::pin(permute(co, items, fixed + 1)).await;
        items.swap(fixed, index);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn recursive_calls_can_yield() {
    let permutations = |mut items: Vec<u8>| {
        Coroutine::new(|co, ()| async move {
            permute(&co, &mut items, 0).await;
            Ok(())
        })
        .map(Result::unwrap)
    };
    assert!(permutations(vec![1, 2, 3]).eq([[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 2, 1], [3, 1, 2]]));
    assert_eq!(permutations((0..6).collect()).collect::<std::collections::BTreeSet<_>>().len(), 720);
    assert_eq!(permutations((0..50).collect()).take(2).count(), 2, "only what is asked for is computed");
}

#[wasm_bindgen_test(unsupported = test)]
fn producer_filter_and_consumer_run_in_step() {
    let log = &Log::new();
    let producer = Coroutine::new(|co, ()| async move {
        for number in 1..=4 {
            log.push(format!("made {number}"));
            co.yield_(number).await;
        }
        Err::<(), _>("ran dry".into())
    });
    let filter = Coroutine::new(|co, ()| async move {
        for number in producer {
            if let even @ (2 | 4) = number? {
                co.yield_(even * 10).await;
            }
        }
        Ok(())
    });
    let mut consumer = Coroutine::<(), i32>::new(|co, mut number| async move {
        loop {
            log.push(format!("used {number}"));
            number = co.yield_(()).await;
        }
    });
    let outcome = filter.into_iter().try_for_each(|number| consumer.resume(number?).map(drop));
    assert_eq!(outcome.unwrap_err().to_string(), "ran dry");
    assert_eq!(log.take(), ["made 1", "made 2", "used 20", "made 3", "made 4", "used 40"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn dropping_a_suspended_coroutine_drops_what_it_holds() {
    let held = Rc::new(());
    let inside = held.clone();
    let mut coroutine = Coroutine::new(|co, ()| async move {
        co.yield_(()).await;
        Ok(inside)
    });
    coroutine.next();
    assert_eq!(Rc::strong_count(&held), 2);
    drop(coroutine);
    assert_eq!(Rc::strong_count(&held), 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn round_robin_takes_turns_past_blocked_and_failed_ones() {
    let (log, (completer, gate), mut runner) = (&Log::new(), completion(), RoundRobin::new());
    let blocked = runner.spawn(|co| async move { Ok(co.wait_for(gate).await?) });
    let failed = runner.spawn(|_| async { Err("broken".into()) });
    for name in ["a", "b"] {
        runner.spawn(move |co| async move {
            for _ in 0..2 {
                log.push(name);
                co.yield_(Turn::Advanced).await;
            }
            Ok(name)
        });
    }
    while runner.round() == Turn::Advanced {}
    assert_eq!((log.take(), runner.running()), (vec!["a", "b", "a", "b"], 1));
    assert!(runner.take_outcome(failed).unwrap().is_err() && runner.take_outcome(blocked).is_none());

    completer.complete("opened");
    runner.round();
    assert_eq!(runner.take_outcome(blocked).unwrap().unwrap(), "opened");
}

async_test!(round_robin_waits_for_jobs, async {
    let dispatcher = Dispatcher::install();
    let (pool, mut runner) = (&crate::jobs::builder().build(&dispatcher), RoundRobin::new());
    for value in 0..3 {
        runner.spawn(move |co| async move { Ok(co.wait_for(pool.run(crate::jobs::Echo(value))).await?) });
    }
    assert!(runner.run(&dispatcher).await.into_iter().map(Result::unwrap).eq(0..3));
});
