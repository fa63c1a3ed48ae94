//! What one task of the array does on its node.

use std::path::Path;
use std::sync::OnceLock;

use rankbench_models::model::Record;
use rankbench_tables::fault::InputError;

use super::submission::Submission;
use crate::plan::Plan;
use crate::plan::memory::Needs;
use crate::runner::cache::Key;
use crate::runner::ledger::Ledger;
use crate::runner::{Event, Observer, local};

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
    let (ledger, mut keys) = (Ledger::new(plan), submission.shards[index].clone());
    if !keys.is_subset(&ledger.missing()) {
        let cause = "the spec, its data or the program has changed since this was submitted";
        return Err(InputError::new(folder, cause).remedy("run the command again"));
    }
    let (transient, own) = (ledger.transient(), submission.records());
    let home = |key: Key| {
        if transient.contains(&key) {
            &own
        } else {
            &cache
        }
    };
    keys.retain(|&key| home(key).get(key).is_none());

    let first_error = OnceLock::new();
    let hand_back = |key, result: Result<Record, String>, seconds| {
        let written = match result {
            Ok(record) => home(key).put(key, &record, seconds),
            Err(cause) => submission.report_failure(key, &cause),
        };
        if let Err(error) = written {
            first_error.get_or_init(|| error);
        }
    };
    let needs = Needs {
        results: 0.0,
        ..Needs::of(plan)
    };
    let (jobs, threads) = (ledger.jobs_for(keys), rayon::current_num_threads());
    observer(Event::Note(format!(
        "shard {index}: jobs: {}, threads: {threads}",
        jobs.len()
    )));
    local::execute(plan, &jobs, needs.room_for_jobs(), &hand_back, observer);
    first_error.into_inner().map_or(Ok(()), Err)
}
