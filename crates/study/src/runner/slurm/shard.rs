//! What one task of the array does on its node.

use std::path::Path;
use std::sync::OnceLock;

use rankbench_models::model::Record;
use rankbench_tables::fault::InputError;

use super::submission::Submission;
use crate::plan::Plan;
use crate::plan::memory::MemoryEstimate;
use crate::runner::cache::CacheKey;
use crate::runner::state::RunState;
use crate::runner::{Observer, RunEvent, local};

/// Computes shard `index` of the submission in `folder` into the cache that holds it.
pub fn run_shard(
    plan: &Plan,
    folder: &Path,
    index: usize,
    observer: Observer<'_>,
) -> Result<(), InputError> {
    let Some(submission) = Submission::open(folder).filter(|s| index < s.shards.len()) else {
        let error = InputError::new(folder, format!("there is no shard {index} here"));
        return Err(error
            .remedy("the nodes must see the cache; put it on a shared file system with --cache"));
    };
    let cache = submission.cache()?;
    let (state, mut keys) = (RunState::new(plan), submission.shards[index].clone());
    if !keys.is_subset(&state.missing()) {
        let cause = "the spec, its data or the program has changed since this was submitted";
        return Err(InputError::new(folder, cause).remedy("run the command again"));
    }
    let (transient, own) = (state.transient(), submission.records());
    let cache_for = |key: CacheKey| {
        if transient.contains(&key) {
            &own
        } else {
            &cache
        }
    };
    keys.retain(|&key| cache_for(key).get(key).is_none());

    let first_error = OnceLock::new();
    let hand_back = |key, result: Result<Record, String>, seconds| {
        let written = match result {
            Ok(record) => cache_for(key).put(key, &record, seconds),
            Err(cause) => submission.report_failure(key, &cause),
        };
        if let Err(error) = written {
            first_error.get_or_init(|| error);
        }
    };
    let needs = MemoryEstimate {
        results: 0.0,
        ..MemoryEstimate::of(plan)
    };
    let (jobs, threads) = (state.jobs_for(keys), rayon::current_num_threads());
    observer(RunEvent::Note(format!(
        "shard {index}: jobs: {}, threads: {threads}",
        jobs.len()
    )));
    local::execute(plan, &jobs, needs.room_for_jobs(), &hand_back, observer);
    first_error.into_inner().map_or(Ok(()), Err)
}
