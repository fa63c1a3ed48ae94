//! Runs the missing jobs as a Slurm job array over a shared file system.
//!
//! Shards only fill the cache, and the results are then made from it as in a local run. All state
//! is in files, so the process that waits can be stopped and another can take its place.

mod commands;
mod shard;
mod submission;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use commands::JobId;
pub use shard::run_shard;
use submission::Submission;

use super::cache::{Cache, Key};
use super::job;
use super::{Event, Ledger, Observer};
use crate::io::InputError;

/// Arrays in a row that may finish nothing before the run is abandoned.
const FRUITLESS_ROUNDS: usize = 3;
/// Polls are a tenth of the time waited so far apart, within these bounds, to spare the controller.
const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));
/// How long `squeue` may keep failing, as when the controller restarts.
const SQUEUE_PATIENCE: Duration = Duration::from_secs(600);

pub struct Options<'a> {
    pub spec: &'a Path,
    pub shards: usize,
    /// For each shard.
    pub cpus: Option<u16>,
    pub sbatch: &'a [String],
    pub detach: bool,
}

pub enum Ending {
    /// The ledger lacks nothing.
    Complete,
    /// The missing jobs are in the queue.
    Detached,
    /// Shards keep dying, for this reason.
    Abandoned(String),
}

#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    #[error(
        "cannot start {program}: {cause}\n  help: run this on the cluster's login node, or leave out --slurm"
    )]
    Missing {
        program: String,
        cause: std::io::Error,
    },
    #[error(
        "{program} failed: {message}\n  help: check the --sbatch options and the cluster's state, then run the same command"
    )]
    Refused { program: String, message: String },
    #[error("--sbatch cannot take '{0}'\n  help: the array's size is set with --shards")]
    OwnOption(String),
    #[error("cannot find the paths for the batch script")]
    Paths(#[from] std::io::Error),
    #[error(transparent)]
    Input(#[from] InputError),
}

pub fn run(
    ledger: &mut Ledger<'_>,
    cache: &Cache,
    options: &Options<'_>,
    observer: Observer<'_>,
) -> Result<Ending, SlurmError> {
    let sets_array = |option: &&String| option.starts_with("--array") || option.starts_with("-a");
    if let Some(option) = options.sbatch.iter().find(sets_array) {
        return Err(SlurmError::OwnOption(option.clone()));
    }
    let (mut queued, mut ended) = (Vec::new(), Vec::new());
    for (submission, id) in Submission::concerning(cache, &Ledger::new(ledger.plan).missing()) {
        match id.is_queued()? {
            true => queued.push((submission, id)),
            false => ended.push(submission),
        }
    }
    collect(ledger, cache, &ended);
    let mut fruitless = 0;
    while let missing = ledger.missing()
        && !missing.is_empty()
    {
        if fruitless == FRUITLESS_ROUNDS {
            return Ok(Ending::Abandoned(obituary(ledger, &ended)));
        }
        let mut unclaimed = missing.clone();
        for (submission, id) in &queued {
            observer(Event::Note(format!(
                "Slurm job {id} is already in the queue"
            )));
            unclaimed.retain(|key| submission.shards.iter().all(|keys| !keys.contains(key)));
        }
        if !unclaimed.is_empty() {
            let again = ended
                .iter()
                .any(|s| s.keys().any(|key| unclaimed.contains(key)));
            queued.push(submit(ledger, unclaimed, cache, options, again, observer)?);
        }
        if options.detach {
            return Ok(Ending::Detached);
        }
        wait(ledger, cache, &queued, observer)?;
        ended.extend(queued.drain(..).map(|(submission, _)| submission));
        collect(ledger, cache, &ended);
        let progressed = ledger.missing().len() < missing.len();
        fruitless = if progressed { 0 } else { fruitless + 1 };
    }
    ended.into_iter().for_each(Submission::remove);
    Ok(Ending::Complete)
}

fn submit(
    ledger: &Ledger<'_>,
    keys: BTreeSet<Key>,
    cache: &Cache,
    options: &Options<'_>,
    again: bool,
    observer: Observer<'_>,
) -> Result<(Submission, JobId), SlurmError> {
    let jobs = ledger.jobs_for(keys);
    let count = jobs.len();
    let limit = commands::array_limit().unwrap_or(usize::MAX).max(1);
    let shards = job::shards(jobs, options.shards.min(limit));
    let (submission, id) = Submission::submit(ledger.plan, &shards, cache, options)?;
    let retry = if again {
        "some shards died; retrying: "
    } else {
        ""
    };
    let capped = match options.shards.min(count) > limit {
        true => ", the most that an array may hold",
        false => "",
    };
    observer(Event::Note(format!(
        "{retry}submitted Slurm job {id} (jobs: {count}, shards: {}{capped}); logs are in {}",
        shards.len(),
        submission.folder.display()
    )));
    Ok((submission, id))
}

/// Follows the cache until the arrays have left the queue.
fn wait(
    ledger: &Ledger<'_>,
    cache: &Cache,
    queued: &[(Submission, JobId)],
    observer: Observer<'_>,
) -> Result<(), SlurmError> {
    let mut jobs = ledger.missing_jobs();
    observer(Event::Started { jobs: jobs.len() });
    let (start, mut last_answer) = (Instant::now(), Instant::now());
    loop {
        std::thread::sleep((start.elapsed() / 10).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1));
        let answers: Result<Vec<bool>, _> = queued.iter().map(|(_, id)| id.is_queued()).collect();
        let (cached, before) = (cache.keys(), jobs.len());
        jobs.retain(|job| job.evaluations.iter().any(|e| !cached.contains(&e.key)));
        observer(Event::Advanced {
            jobs: before - jobs.len(),
        });
        match answers {
            Ok(answers) if !answers.contains(&true) => return Ok(()),
            Ok(_) => last_answer = Instant::now(),
            Err(SlurmError::Refused { .. }) if last_answer.elapsed() < SQUEUE_PATIENCE => {}
            Err(error) => return Err(error),
        }
    }
}

fn collect(ledger: &mut Ledger<'_>, cache: &Cache, ended: &[Submission]) {
    ledger.restore(cache);
    for (key, cause) in ended.iter().flat_map(Submission::failures) {
        ledger.record(key, (Err(cause), None));
    }
}

fn obituary(ledger: &Ledger<'_>, ended: &[Submission]) -> String {
    let (missing, jobs) = (ledger.missing(), ledger.missing_jobs().len());
    let log = ended.iter().rev().find_map(|s| s.last_words(&missing));
    format!(
        "{FRUITLESS_ROUNDS} arrays in a row finished none of the last {jobs} jobs, so no results \
         were written. {}\n  help: if shards run out of time or memory, ask for more, as in \
         --sbatch=--time=8:00:00 --sbatch=--mem=16G; the program, the spec, the data and the cache \
         must all be on a file system that the nodes share",
        log.unwrap_or_default()
    )
}
