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

use commands::{JobId, Status};
pub use error::SlurmError;
pub use shard::run_shard;
use submission::Submission;
pub use submission::{Options, set_launcher};

use super::cache::{Cache, Key};
use super::event::{Event, Observer};
use super::job;
use super::job::Work;
use super::ledger::Ledger;

/// Arrays in a row that may finish nothing before the run is abandoned.
const FRUITLESS_ROUNDS: usize = 3;
/// Polls are a tenth of the time waited so far apart, within these bounds, to spare the controller.
const POLL_INTERVALS: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));
/// How long `squeue` may keep failing, as when the controller restarts.
const SQUEUE_PATIENCE: Duration = Duration::from_secs(600);

pub enum Ending {
    /// The ledger lacks nothing.
    Complete,
    /// The missing jobs are in the queue.
    Detached,
    /// Shards keep dying, for this reason.
    Abandoned(String),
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
    for (submission, id) in Submission::concerning(cache, &Ledger::new(ledger.plan).missing())? {
        match id.status()? {
            Status::Gone => ended.push(submission),
            _ => queued.push((submission, id)),
        }
    }
    collect(ledger, cache, &ended);
    let mut fruitless = 0;
    while let missing = ledger.missing()
        && !missing.is_empty()
    {
        if fruitless == FRUITLESS_ROUNDS {
            return Ok(Ending::Abandoned(why_abandoned(ledger, &ended)));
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
        wait(ledger, cache, &queued, options, observer)?;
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
    let count = ledger.jobs_for(keys.clone()).len();
    let limit = commands::array_limit(options.sbatch)
        .unwrap_or(usize::MAX)
        .max(1);
    let mut size = options.shards.min(limit).min(count);
    let (submission, id) = loop {
        let shards = job::shards(ledger.jobs_for(keys.clone()), size);
        match Submission::submit(ledger.plan, &shards, cache, options) {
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
    observer(Event::Note(format!(
        "{retry}submitted Slurm job {id} (jobs: {count}, shards: {size}{capped}); logs are in {}",
        submission.folder.display()
    )));
    Ok((submission, id))
}

/// Follows the cache until the arrays have left the queue.
fn wait(
    ledger: &Ledger<'_>,
    cache: &Cache,
    queued: &[(Submission, JobId)],
    options: &Options<'_>,
    observer: Observer<'_>,
) -> Result<(), SlurmError> {
    let mut jobs = ledger.missing_jobs();
    observer(Event::Started(Work::of(&jobs)));
    let (start, mut last_answer) = (Instant::now(), Instant::now());
    let mut told = BTreeSet::new();
    let mut warn_once = |warning: String| {
        if told.insert(warning.clone()) {
            observer(Event::Warning(warning));
        }
    };
    loop {
        std::thread::sleep((start.elapsed() / 10).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1));
        let answers: Result<Vec<Status>, _> = queued.iter().map(|(_, id)| id.status()).collect();
        let mut cached = cache.keys();
        cached.extend(queued.iter().flat_map(|(one, _)| one.records().keys()));
        let done = jobs.extract_if(.., |job| {
            job.evaluations.iter().all(|e| cached.contains(&e.key))
        });
        observer(Event::Advanced(Work::of(&Vec::from_iter(done))));
        let answers = match answers {
            Err(error @ SlurmError::Unanswered { .. })
                if last_answer.elapsed() < SQUEUE_PATIENCE =>
            {
                warn_once(format!(
                    "squeue gets no answer, so this goes on asking: {}",
                    first_line(&error)
                ));
                continue;
            }
            answers => answers?,
        };
        last_answer = Instant::now();
        if answers.iter().all(|status| *status == Status::Gone) {
            return Ok(());
        }
        for (status, id) in answers
            .into_iter()
            .zip(queued.iter().map(|(_, id)| id.to_string()))
        {
            match status {
                Status::Hopeless(reason) if commands::may_pass(&reason, options.sbatch) => {
                    warn_once(format!(
                        "one of the partitions cannot take Slurm job {id} ({reason}), so it waits for another; `scancel` stops it"
                    ))
                }
                Status::Hopeless(reason) => return Err(SlurmError::Hopeless { id, reason }),
                Status::Held(reason) => warn_once(format!(
                    "Slurm job {id} will not start by itself: {reason}; `scontrol release` frees a held job, and `scancel` stops it"
                )),
                Status::Queued | Status::Gone => {}
            }
        }
    }
}

fn first_line(error: &SlurmError) -> String {
    error.to_string().lines().take(1).collect()
}

fn collect(ledger: &mut Ledger<'_>, cache: &Cache, ended: &[Submission]) {
    ledger.restore(cache);
    ended.iter().for_each(|one| ledger.restore(&one.records()));
    for (key, cause) in ended.iter().flat_map(Submission::failures) {
        ledger.record(key, (Err(cause), None));
    }
}

fn why_abandoned(ledger: &Ledger<'_>, ended: &[Submission]) -> String {
    let (missing, jobs) = (ledger.missing(), ledger.missing_jobs().len());
    let log = ended.iter().rev().find_map(|s| s.end_of_log(&missing));
    format!(
        "{FRUITLESS_ROUNDS} arrays in a row finished none of the last {jobs} jobs, so no results \
         were written. {}\n  help: if shards run out of time or memory, ask for more, as in \
         --sbatch=--time=8:00:00 --sbatch=--mem=16G; the program, the spec, the data and the cache \
         must all be on a file system that the nodes share",
        log.unwrap_or_default()
    )
}
