//! Runs jobs on this machine's threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Instant;

use rankbench_models::model::Record;

use super::cache::{Cache, CacheKey};
use super::evaluate::evaluate;
use super::event::{Observer, RunEvent};
use super::job::{Job, Workload};
use super::outcome::Seconds;
use super::state::RunState;
use super::time_left::{TimeLeft, each_method_first};
use crate::plan::Plan;
use crate::plan::memory::MemoryEstimate;

/// Is handed each evaluation as soon as it ends: its key, its result and its seconds.
pub(super) type Sink<'a> = &'a (dyn Fn(CacheKey, Result<Record, String>, Seconds) + Sync);

/// Computes the missing jobs. A cache that cannot be written costs only a warning.
pub fn run(state: &mut RunState<'_>, cache: Option<&Cache>, observer: Observer<'_>) {
    let (plan, jobs) = (state.plan, state.missing_jobs());
    let transient = state.transient();
    let (state, warned) = (Mutex::new(state), Once::new());
    let keep = |key, result: Result<Record, String>, seconds| {
        if let (Some(cache), Ok(record)) = (cache, &result)
            && !transient.contains(&key)
            && let Err(error) = cache.put(key, record, seconds)
        {
            let warning = format!("some jobs are not cached, and will be fitted again: {error}");
            warned.call_once(|| observer(RunEvent::Warning(warning)));
        }
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        state.record(key, (result, Some(seconds)));
    };
    execute(
        plan,
        &jobs,
        MemoryEstimate::of(plan).room_for_jobs(),
        &keep,
        observer,
    );
}

/// Runs `jobs` in order on the rayon pool, at most `workers` at a time.
pub(super) fn execute(
    plan: &Plan,
    jobs: &[Job],
    workers: usize,
    sink: Sink<'_>,
    observer: Observer<'_>,
) {
    observer(RunEvent::Started(Workload::of(jobs)));
    observer(RunEvent::Left(None));
    let time_left = Mutex::new(TimeLeft::new(
        jobs,
        workers.min(rayon::current_num_threads()),
    ));
    let jobs = each_method_first(jobs);
    let next = AtomicUsize::new(0);
    // Unlike the pieces of a parallel iterator, a broadcast cannot be stolen by a thread that waits
    // inside a fit. A thread that finds no job left goes back to the pool and helps the others' fits.
    rayon::broadcast(|context| {
        while context.index() < workers
            && let Some(&job) = jobs.get(next.fetch_add(1, Ordering::Relaxed))
        {
            rankbench_models::control::cancel::checkpoint();
            let (start, count) = (Instant::now(), job.evaluations.len());
            let mut seconds = Seconds::default();
            let results = catch_panic(count, || {
                let results = evaluate(plan, job, &mut seconds).into_iter();
                results
                    .map(|one| one.map_err(|error| error.to_string()))
                    .collect()
            });
            seconds.wall = start.elapsed().as_secs_f64();
            for (evaluation, result) in job.evaluations.iter().zip(results) {
                sink(evaluation.key, result, seconds.divided_by(count));
            }
            observer(RunEvent::Advanced(Workload::of(std::slice::from_ref(job))));
            let mut time_left = time_left.lock().unwrap_or_else(PoisonError::into_inner);
            observer(RunEvent::Left(time_left.after(job, seconds.wall)));
        }
    });
}

/// A panic fails the `count` evaluations of its own job and no others.
fn catch_panic<T>(
    count: usize,
    job: impl FnOnce() -> Vec<Result<T, String>>,
) -> Vec<Result<T, String>> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied());
        let failure = format!("internal error: {}", message.unwrap_or("a panic"));
        (0..count).map(|_| Err(failure.clone())).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_of_a_job_becomes_its_failure() {
        let results = catch_panic::<()>(2, || rayon::join(Vec::new, || panic!("row {}", 7)).0);
        assert_eq!(results, vec![Err("internal error: row 7".to_owned()); 2]);
        assert_eq!(catch_panic(1, || vec![Ok(3)]), [Ok(3)]);
    }
}
