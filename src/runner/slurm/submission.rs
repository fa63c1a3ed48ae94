//! One job array's folder in the cache: all that its shards and whoever collects them need.
//!
//! ```text
//! job.sh      the batch script
//! shards      the cache keys that each shard is to compute
//! job-id      written once sbatch has answered
//! N.log       what shard N printed
//! failed/KEY  why an evaluation failed; kept only until the run is collected
//! ```

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::commands::{self, JobId};
use super::{Options, SlurmError};
use crate::experiment::Plan;
use crate::io::InputError;
use crate::io::output::write_atomically;
use crate::runner::cache::{Cache, Key};
use crate::runner::job::Job;

const FOLDER: &str = "slurm";
const LOG_LINES: usize = 10;

pub struct Submission {
    pub folder: PathBuf,
    pub shards: Vec<BTreeSet<Key>>,
}

impl Submission {
    pub fn open(folder: &Path) -> Option<Self> {
        let shards = postcard::from_bytes(&fs::read(folder.join("shards")).ok()?).ok()?;
        let folder = folder.to_owned();
        Some(Self { folder, shards })
    }

    /// The arrays not yet collected that were to compute any of `keys`.
    pub fn concerning(cache: &Cache, keys: &BTreeSet<Key>) -> Vec<(Self, JobId)> {
        let entries = fs::read_dir(cache.root().join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let with_id = |submission: Self| {
            let id = JobId::parse(&fs::read_to_string(submission.folder.join("job-id")).ok()?)?;
            Some((submission, id))
        };
        (entries.filter_map(|entry| Self::open(&entry.path())))
            .filter(|submission| submission.keys().any(|key| keys.contains(key)))
            .filter_map(with_id)
            .collect()
    }

    pub fn submit(
        plan: &Plan,
        shards: &[Vec<Job>],
        cache: &Cache,
        options: &Options<'_>,
    ) -> Result<(Self, JobId), SlurmError> {
        let keys = |jobs: &Vec<Job>| {
            let evaluations = jobs.iter().flat_map(|job| &job.evaluations);
            evaluations.map(|evaluation| evaluation.key).collect()
        };
        let shards: Vec<BTreeSet<Key>> = shards.iter().map(keys).collect();
        // It removes itself unless sbatch accepts the array.
        let mut scratch = cache.new_folder(FOLDER)?;
        let folder = std::path::absolute(scratch.path())?;
        let listing = postcard::to_stdvec(&shards).expect("keys are plain data");
        write_atomically(&folder.join("shards"), &listing)?;
        let script = folder.join("job.sh");
        write_atomically(&script, &batch_script(options.spec, plan.seed, &folder)?)?;

        let mut arguments = vec![format!("--job-name=rankbench-{}", plan.name)];
        arguments.extend(options.cpus.map(|cpus| format!("--cpus-per-task={cpus}")));
        arguments.extend_from_slice(options.sbatch);
        let id = commands::submit(&script, &folder, shards.len(), &arguments)?;
        scratch.disable_cleanup(true);
        write_atomically(&folder.join("job-id"), id.to_string().as_bytes())?;
        Ok((Self { folder, shards }, id))
    }

    /// The cache that this submission lies in.
    pub fn cache(&self) -> Result<Cache, InputError> {
        Cache::open(self.folder.ancestors().nth(3).unwrap_or(Path::new(".")))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.shards.iter().flatten()
    }

    pub fn report_failure(&self, key: Key, cause: &str) -> Result<(), InputError> {
        write_atomically(&self.folder.join(format!("failed/{key}")), cause.as_bytes())
    }

    pub fn failures(&self) -> impl Iterator<Item = (Key, String)> {
        let folder = self.folder.join("failed");
        let keys = Key::listed_in(&folder).into_iter();
        keys.filter_map(move |key| {
            Some((key, fs::read_to_string(folder.join(key.to_string())).ok()?))
        })
    }

    /// The end of the log of the first shard that left any of `missing` undone.
    pub fn last_words(&self, missing: &BTreeSet<Key>) -> Option<String> {
        let shard = self
            .shards
            .iter()
            .position(|keys| !keys.is_disjoint(missing))?;
        let log = self.folder.join(format!("{shard}.log"));
        let Ok(bytes) = fs::read(&log) else {
            return Some(format!("{} was never written", log.display()));
        };
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        let end = lines[lines.len().saturating_sub(LOG_LINES)..].join("\n    ");
        Some(format!("{} ends with:\n    {end}", log.display()))
    }

    /// What cannot be removed now, such as a log still open on NFS, does no harm.
    pub fn remove(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}

fn batch_script(spec: &Path, seed: u64, folder: &Path) -> std::io::Result<Vec<u8>> {
    let (program, spec) = (std::env::current_exe()?, std::path::absolute(spec)?);
    let seed = seed.to_string();
    let words: [&OsStr; 5] = [
        program.as_ref(),
        "shard".as_ref(),
        spec.as_ref(),
        seed.as_ref(),
        folder.as_ref(),
    ];
    let command = shlex::bytes::try_join(words.map(OsStr::as_encoded_bytes));
    let command = command.map_err(std::io::Error::other)?;
    Ok([
        b"#!/bin/sh\nexec ",
        &command[..],
        b" \"$SLURM_ARRAY_TASK_ID\"\n",
    ]
    .concat())
}
