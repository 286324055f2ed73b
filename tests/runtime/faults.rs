use crate::{jobs::*, support::pool};
use endless_terrain::runtime::{Backend, JobError, Pool};

on_every_backend!(a_panicking_job_fails_alone);

/// Runs `culprit` in the midst of harmless jobs, which must all succeed, and gives the text of its crash.
async fn crash_among_innocents(pool: &Pool, culprit: Misbehave) -> String {
    // Once both types are known to be quick, they share workers.
    pool.run(Echo(0)).await.unwrap();
    let before: Vec<_> = (0..20).map(|value| pool.run(Echo(value))).collect();
    let culprit = pool.run(culprit);
    let after: Vec<_> = (20..40).map(|value| pool.run(Echo(value))).collect();
    for (value, job) in (0..).zip(before.into_iter().chain(after)) {
        assert_eq!(job.await, Ok(value));
    }
    let Err(JobError::Crashed(text)) = culprit.await else { panic!("the culprit did not crash") };
    assert_eq!(pool.run(Echo(1)).await, Ok(1));
    text
}

async fn a_panicking_job_fails_alone(backend: Backend) {
    let pool = pool(backend, 2);
    let text = crash_among_innocents(&pool, Misbehave::Panic).await;
    assert!(text.starts_with("job `Misbehave` killed its worker twice"), "{text}");

    let has_own_memory = cfg!(target_arch = "wasm32") && backend != Backend::Inline;
    // Inline on wasm the panic's text goes to the test harness's hook.
    assert!(text.contains("on purpose") || cfg!(target_arch = "wasm32") && !has_own_memory, "{text}");
    let stats = pool.stats();
    assert_eq!((stats.backend, stats.failed, stats.restarts), (backend, 1, if has_own_memory { 2 } else { 0 }));
}

#[cfg(target_arch = "wasm32")]
mod web {
    use super::*;
    use crate::support::builder;
    use endless_terrain::runtime::Dispatcher;
    use std::time::Duration;
    use wasm_bindgen_test::wasm_bindgen_test;

    const BEST: Backend = if cfg!(feature = "rayon-hub") { Backend::Rayon } else { Backend::Workers };

    #[wasm_bindgen_test]
    async fn a_job_that_hangs_its_worker_twice_fails_alone() {
        let pool = builder(BEST, 2).patience(Duration::from_millis(400)).build(&Dispatcher::install());
        let text = crash_among_innocents(&pool, Misbehave::Hang).await;
        assert!(text.ends_with("killed its worker twice: the worker went silent"), "{text}");
    }

    #[wasm_bindgen_test]
    async fn a_long_job_that_checks_in_is_not_taken_for_dead() {
        let pool = builder(BEST, 1).patience(Duration::from_millis(1500)).build(&Dispatcher::install());
        assert_eq!(pool.run(Spin(2000.0)).await, Ok(()));
        assert_eq!(pool.stats().restarts, 0);
    }

    #[wasm_bindgen_test]
    async fn workers_that_cannot_start_step_down_with_the_cause() {
        let pool = builder(BEST, 2).entry("misspelt").build(&Dispatcher::install());
        assert_eq!(pool.run(Echo(3)).await, Ok(3));
        let stats = pool.stats();
        assert_eq!(stats.backend, Backend::Inline);
        assert!(stats.reason.contains("not workers: ") && stats.reason.ends_with("no export named misspelt"));
    }
}
