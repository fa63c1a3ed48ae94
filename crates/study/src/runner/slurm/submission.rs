//! One job array's folder in the cache: all that its shards and whoever collects them need.
//!
//! ```text
//! job.sh      the batch script
//! rankbench   a copy of the program, so that a new build does not break the waiting shards
//! unanswered  there if sbatch timed out: the job may exist all the same. It names the clusters
//! shards      the cache keys that each shard is to compute
//! job-id      written once sbatch has answered
//! N.log       what shard N printed
//! failed/KEY  why an evaluation failed; kept only until the run is collected
//! .rankbench  the records that must not serve a later run; kept as long
//! ```

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rankbench_tables::fault::InputError;
use rankbench_tables::write::write_atomically;

use super::commands;
use super::commands::JobId;
use super::error::SlurmError;
use crate::plan::Plan;
use crate::runner::cache::{Cache, CacheKey};
use crate::runner::job::Job;

const FOLDER: &str = "slurm";
const LOG_LINES: usize = 10;

static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

/// The words that start rankbench, where this process is not the program itself.
pub fn set_launcher(words: Vec<OsString>) {
    LAUNCHER.get_or_init(|| words);
}

pub struct SlurmOptions<'a> {
    pub spec: &'a Path,
    pub shards: usize,
    pub most_running: Option<NonZero<usize>>,
    /// For each shard.
    pub cpus: Option<u16>,
    pub sbatch: &'a [String],
    pub detach: bool,
}

pub struct Submission {
    pub folder: PathBuf,
    pub shards: Vec<BTreeSet<CacheKey>>,
}

impl Submission {
    pub fn open(folder: &Path) -> Option<Self> {
        let shards = postcard::from_bytes(&fs::read(folder.join("shards")).ok()?).ok()?;
        let folder = folder.to_owned();
        Some(Self { folder, shards })
    }

    /// The arrays not yet collected that were to compute any of `keys`.
    pub fn for_keys(
        cache: &Cache,
        keys: &BTreeSet<CacheKey>,
    ) -> Result<Vec<(Self, JobId)>, SlurmError> {
        let entries = fs::read_dir(cache.root().join(FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let all = entries.filter_map(|entry| Self::open(&std::path::absolute(entry.path()).ok()?));
        let mut found = Vec::new();
        for submission in all.filter(|submission| submission.keys().any(|key| keys.contains(key))) {
            found.extend(submission.id()?.map(|id| (submission, id)));
        }
        Ok(found)
    }

    fn id(&self) -> Result<Option<JobId>, SlurmError> {
        let read = |name| fs::read_to_string(self.folder.join(name));
        match (read("job-id"), read("unanswered")) {
            (Ok(id), _) => Ok(JobId::parse(&id)),
            (_, Ok(clusters)) => JobId::running(
                &self.folder.join("job.sh"),
                Some(&*clusters).filter(|c| !c.is_empty()),
            ),
            _ => Ok(None),
        }
    }

    pub fn submit(
        plan: &Plan,
        shards: &[Vec<Job>],
        cache: &Cache,
        options: &SlurmOptions<'_>,
    ) -> Result<(Self, JobId), SlurmError> {
        let keys = |jobs: &Vec<Job>| {
            let evaluations = jobs.iter().flat_map(|job| &job.evaluations);
            evaluations.map(|evaluation| evaluation.key).collect()
        };
        let shards: Vec<BTreeSet<CacheKey>> = shards.iter().map(keys).collect();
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
        let answer = commands::submit(
            &script,
            &folder,
            shards.len(),
            options.most_running,
            &arguments,
        );
        let submission = Self { folder, shards };
        let id = match answer {
            Err(error @ SlurmError::Unanswered { .. }) => {
                scratch.disable_cleanup(true);
                let clusters = commands::clusters(options.sbatch).unwrap_or_default();
                write_atomically(&submission.folder.join("unanswered"), clusters.as_bytes())?;
                submission.id().ok().flatten().ok_or(error)?
            }
            answer => answer?,
        };
        scratch.disable_cleanup(true);
        write_atomically(&submission.folder.join("job-id"), id.to_string().as_bytes())?;
        Ok((submission, id))
    }

    /// The cache that this submission lies in.
    pub fn cache(&self) -> Result<Cache, InputError> {
        Cache::open(self.folder.ancestors().nth(3).unwrap_or(Path::new(".")))
    }

    /// For the records that stay out of the cache.
    pub fn records(&self) -> Cache {
        Cache::within(&self.folder)
    }

    pub fn keys(&self) -> impl Iterator<Item = &CacheKey> {
        self.shards.iter().flatten()
    }

    pub fn report_failure(&self, key: CacheKey, cause: &str) -> Result<(), InputError> {
        write_atomically(&self.folder.join(format!("failed/{key}")), cause.as_bytes())
    }

    pub fn failures(&self) -> impl Iterator<Item = (CacheKey, String)> {
        let folder = self.folder.join("failed");
        let keys = CacheKey::listed_in(&folder).into_iter();
        keys.filter_map(move |key| {
            Some((key, fs::read_to_string(folder.join(key.to_string())).ok()?))
        })
    }

    /// The end of the log of the first shard that left any of `missing` undone.
    pub fn end_of_log(&self, missing: &BTreeSet<CacheKey>) -> Option<String> {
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
    let mut words = match LAUNCHER.get() {
        Some(launcher) => launcher.clone(),
        None => {
            let copy = folder.join("rankbench");
            // This link still leads to the running program after a build has replaced its file.
            fs::copy("/proc/self/exe", &copy)
                .or_else(|_| fs::copy(std::env::current_exe()?, &copy))?;
            vec![copy.into()]
        }
    };
    words.extend([
        "shard".into(),
        std::path::absolute(spec)?.into(),
        seed.to_string().into(),
        folder.into(),
    ]);
    let command = shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()));
    let command = command.map_err(std::io::Error::other)?;
    Ok([
        b"#!/bin/sh\nexec ",
        &command[..],
        b" \"$SLURM_ARRAY_TASK_ID\"\n",
    ]
    .concat())
}
