//! Runs the missing jobs as a Slurm job array over a shared file system.
//!
//! Shards only fill the cache, and the results are then made from it as in a local run. All state
//! is in files, so the process that waits can be stopped and another can take its place.

mod commands;
mod error;
mod shard;
mod submission;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use commands::{JobId, JobState};
pub use error::SlurmError;
pub use shard::run_shard;
use submission::Submission;
pub use submission::{SlurmOptions, set_launcher};

use super::cache::{Cache, CacheKey};
use super::event::{Observer, RunEvent};
use super::job;
use super::job::Workload;
use super::state::RunState;

/// Arrays in a row that may finish nothing before the run is abandoned.
const MAX_STALLED_ROUNDS: usize = 3;
/// Polls are a tenth of the time waited so far apart, within these bounds, to spare the controller.
const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));
/// How long `squeue` may keep failing, as when the controller restarts.
const SQUEUE_TIMEOUT: Duration = Duration::from_secs(600);
/// Many rounds of the backfill scheduler, which starts a job whose account only seems invalid.
const ACCOUNT_PATIENCE: Duration = Duration::from_secs(300);

pub enum SlurmOutcome {
    /// No job is missing.
    Complete,
    /// The missing jobs are in the queue.
    Detached,
    /// Shards keep dying, for this reason.
    Abandoned(String),
}

pub fn run(
    state: &mut RunState<'_>,
    cache: &Cache,
    options: &SlurmOptions<'_>,
    observer: Observer<'_>,
) -> Result<SlurmOutcome, SlurmError> {
    let sets_array = |option: &&String| option.starts_with("--array") || option.starts_with("-a");
    if let Some(option) = options.sbatch.iter().find(sets_array) {
        return Err(SlurmError::OwnOption(option.clone()));
    }
    let (mut queued, mut ended) = (Vec::new(), Vec::new());
    for (submission, id) in Submission::for_keys(cache, &RunState::new(state.plan).missing())? {
        match id.status()? {
            JobState::Gone => ended.push(submission),
            _ => queued.push((submission, id)),
        }
    }
    collect(state, cache, &ended);
    let mut stalled = 0;
    while let missing = state.missing()
        && !missing.is_empty()
    {
        if stalled == MAX_STALLED_ROUNDS {
            return Ok(SlurmOutcome::Abandoned(why_abandoned(state, &ended)));
        }
        let mut unclaimed = missing.clone();
        for (submission, id) in &queued {
            observer(RunEvent::Note(format!(
                "Slurm job {id} is already in the queue"
            )));
            unclaimed.retain(|key| submission.shards.iter().all(|keys| !keys.contains(key)));
        }
        if !unclaimed.is_empty() {
            let again = ended
                .iter()
                .any(|s| s.keys().any(|key| unclaimed.contains(key)));
            queued.push(submit(state, unclaimed, cache, options, again, observer)?);
        }
        if options.detach {
            return Ok(SlurmOutcome::Detached);
        }
        wait(state, cache, &queued, options, observer)?;
        ended.extend(queued.drain(..).map(|(submission, _)| submission));
        collect(state, cache, &ended);
        let progressed = state.missing().len() < missing.len();
        stalled = if progressed { 0 } else { stalled + 1 };
    }
    ended.into_iter().for_each(Submission::remove);
    Ok(SlurmOutcome::Complete)
}

fn submit(
    state: &RunState<'_>,
    keys: BTreeSet<CacheKey>,
    cache: &Cache,
    options: &SlurmOptions<'_>,
    again: bool,
    observer: Observer<'_>,
) -> Result<(Submission, JobId), SlurmError> {
    let count = state.jobs_for(keys.clone()).len();
    let limit = commands::array_limit(options.sbatch)
        .unwrap_or(usize::MAX)
        .max(1);
    let mut size = options.shards.min(limit).min(count);
    let (submission, id) = loop {
        let shards = job::shards(state.jobs_for(keys.clone()), size);
        match Submission::submit(state.plan, &shards, cache, options) {
            // Each task of an array counts against the limit on submitted jobs.
            Err(SlurmError::TooManyJobs(_)) if size > 1 => size /= 2,
            outcome => break outcome?,
        }
    };
    let retry = if again {
        "some shards died; retrying: "
    } else {
        ""
    };
    let capped = match options.shards.min(count) {
        wanted if wanted.min(limit) > size => ", to keep within your limit on submitted jobs",
        wanted if wanted > limit => ", the most that an array may hold",
        _ => "",
    };
    observer(RunEvent::Note(format!(
        "{retry}submitted Slurm job {id} (jobs: {count}, shards: {size}{capped}); logs are in {}",
        submission.folder.display()
    )));
    Ok((submission, id))
}

/// Follows the cache until the arrays have left the queue.
fn wait(
    state: &RunState<'_>,
    cache: &Cache,
    queued: &[(Submission, JobId)],
    options: &SlurmOptions<'_>,
    observer: Observer<'_>,
) -> Result<(), SlurmError> {
    let mut jobs = state.missing_jobs();
    observer(RunEvent::Started(Workload::of(&jobs)));
    let (start, mut last_reply) = (Instant::now(), Instant::now());
    let mut warned = BTreeSet::new();
    let mut warn_once = |warning: String| {
        if warned.insert(warning.clone()) {
            observer(RunEvent::Warning(warning));
        }
    };
    loop {
        std::thread::sleep((start.elapsed() / 10).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1));
        let states: Result<Vec<JobState>, _> = queued.iter().map(|(_, id)| id.status()).collect();
        let mut cached = cache.keys();
        cached.extend(queued.iter().flat_map(|(one, _)| one.records().keys()));
        let done = jobs.extract_if(.., |job| {
            job.evaluations.iter().all(|e| cached.contains(&e.key))
        });
        observer(RunEvent::Advanced(Workload::of(&Vec::from_iter(done))));
        let states = match states {
            Err(error @ SlurmError::Unanswered { .. }) if last_reply.elapsed() < SQUEUE_TIMEOUT => {
                warn_once(format!(
                    "squeue gets no answer, so this goes on asking: {}",
                    first_line(&error)
                ));
                continue;
            }
            states => states?,
        };
        last_reply = Instant::now();
        if states.iter().all(|status| *status == JobState::Gone) {
            return Ok(());
        }
        for (status, id) in states
            .into_iter()
            .zip(queued.iter().map(|(_, id)| id.to_string()))
        {
            match status {
                JobState::Unschedulable(reason) if commands::may_pass(&reason, options.sbatch) => {
                    warn_once(format!(
                        "one of the partitions cannot take Slurm job {id} ({reason}), so it waits for another; `scancel` stops it"
                    ))
                }
                JobState::Unschedulable(reason) => {
                    return Err(SlurmError::Unschedulable { id, reason });
                }
                JobState::Held(reason) => warn_once(format!(
                    "Slurm job {id} will not start by itself: {reason}; `scontrol release` frees a held job, and `scancel` stops it"
                )),
                JobState::InvalidAccount if start.elapsed() > ACCOUNT_PATIENCE => {
                    warn_once(format!(
                        "Slurm job {id} still waits with InvalidAccount; if the account is wrong, stop it with `scancel`, and give another with --sbatch=--account=NAME"
                    ))
                }
                JobState::InvalidAccount | JobState::Queued | JobState::Gone => {}
            }
        }
    }
}

fn first_line(error: &SlurmError) -> String {
    error.to_string().lines().take(1).collect()
}

fn collect(state: &mut RunState<'_>, cache: &Cache, ended: &[Submission]) {
    state.restore(cache);
    ended.iter().for_each(|one| state.restore(&one.records()));
    for (key, cause) in ended.iter().flat_map(Submission::failures) {
        state.record(key, (Err(cause), None));
    }
}

fn why_abandoned(state: &RunState<'_>, ended: &[Submission]) -> String {
    let (missing, jobs) = (state.missing(), state.missing_jobs().len());
    let log = ended.iter().rev().find_map(|s| s.end_of_log(&missing));
    format!(
        "{MAX_STALLED_ROUNDS} arrays in a row finished none of the last {jobs} jobs, so no results \
         were written. {}\n  help: if shards run out of time or memory, ask for more, as in \
         --sbatch=--time=8:00:00 --sbatch=--mem=16G; the program, the spec, the data and the cache \
         must all be on a file system that the nodes share",
        log.unwrap_or_default()
    )
}
