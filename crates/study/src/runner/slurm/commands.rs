//! Slurm's own commands: `sbatch`, `squeue` and `scontrol`.

use std::fmt;
use std::num::NonZero;
use std::path::Path;
use std::process::{Command, Stdio};

use super::error::SlurmError;

/// A job array, as `sbatch --parsable` names it: `123`, or `123;cluster`.
#[derive(Clone, Debug, PartialEq)]
pub struct JobId {
    number: u64,
    cluster: Option<String>,
}

impl JobId {
    /// Some sites' `sbatch` prints a notice first, or replies in a sentence.
    pub fn parse(output: &str) -> Option<Self> {
        output.lines().rev().find_map(|line| {
            let line = line.trim().trim_start_matches("Submitted batch job ");
            let line = line.replace(" on cluster ", ";");
            let mut parts = line.splitn(2, ';');
            Some(Self {
                number: parts.next()?.parse().ok()?,
                cluster: parts.next().map(str::to_owned),
            })
        })
    }

    pub fn status(&self) -> Result<JobState, SlurmError> {
        let number = self.number.to_string();
        let arguments = ["--format=%F|%r".to_owned(), format!("--jobs={number}")];
        match squeue(&arguments, self.cluster.as_deref()) {
            Ok(listing) => Ok(JobState::of(&listing, &number)),
            // Slurm forgets a job some minutes after it ends.
            Err(SlurmError::Refused { message, .. }) if message.contains("Invalid job id") => {
                Ok(JobState::Gone)
            }
            Err(error) => Err(error),
        }
    }

    /// The job in the queue that runs `script`, for when `sbatch` gave no answer.
    pub fn running(script: &Path, clusters: Option<&str>) -> Result<Option<Self>, SlurmError> {
        let listing = squeue(&["--format=%F|%o".to_owned(), "--me".to_owned()], clusters)?;
        Ok(listing.lines().find_map(|line| {
            let (number, _) = line
                .split_once('|')
                .filter(|parts| Path::new(parts.1.trim()) == script)?;
            Some(Self {
                number: number.trim().parse().ok()?,
                cluster: clusters.map(str::to_owned),
            })
        }))
    }
}

/// Of a whole array.
#[derive(Clone, Debug, PartialEq)]
pub enum JobState {
    Gone,
    /// Some task runs, or waits its turn.
    Queued,
    /// Every task waits, for this reason, until someone acts.
    Held(String),
    /// Slurm does not know the account. 23.11 says so of sound jobs too, until it starts them.
    InvalidAccount,
    /// No task can ever start, for this reason.
    Unschedulable(String),
}

impl JobState {
    /// The reasons are those of squeue's manual.
    fn of(listing: &str, number: &str) -> Self {
        const HOPELESS: [&str; 9] = [
            "DependencyNeverSatisfied",
            "PartitionTimeLimit",
            "PartitionNodeLimit",
            "PartitionConfig",
            "BadConstraints",
            "QOSMin",
            "MaxMemPerLimit",
            "InvalidQOS",
            "NotAllowed",
        ];
        const HELD: [&str; 6] = [
            "Held",
            "held",
            "JobHold",
            "ReservationDeleted",
            "PartitionDown",
            "PartitionInactive",
        ];
        let lines = listing
            .lines()
            .map(|line| line.split_once('|').unwrap_or((line, "")));
        let reasons: Vec<&str> = lines
            .filter(|line| line.0.trim() == number)
            .map(|line| line.1.trim())
            .collect();
        let is_unschedulable = |reason: &&str| {
            HOPELESS.iter().any(|word| reason.contains(word))
                || ["PerJob", "PerNode"]
                    .iter()
                    .any(|limit| reason.contains("Max") && reason.contains(limit))
        };
        let is_stuck = |reason: &&str| {
            is_unschedulable(reason) || HELD.iter().any(|word| reason.contains(word))
        };
        match reasons.first() {
            None => Self::Gone,
            Some(&first) if reasons.iter().all(is_unschedulable) => {
                Self::Unschedulable(first.to_owned())
            }
            Some(&first) if reasons.iter().all(is_stuck) => Self::Held(first.to_owned()),
            Some(_) if reasons.iter().all(|&one| one == "InvalidAccount") => Self::InvalidAccount,
            Some(_) => Self::Queued,
        }
    }
}

fn squeue(arguments: &[String], clusters: Option<&str>) -> Result<String, SlurmError> {
    let mut squeue = Command::new("squeue");
    squeue.arg("--noheader").args(arguments);
    squeue.args(clusters.map(|names| format!("--clusters={names}")));
    // These are the user's filters, and would hide our tasks.
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
            squeue.env_remove(name);
        }
    }
    output(&mut squeue)
}

/// Where `options`, or else the environment, send a job.
pub fn clusters(options: &[String]) -> Option<String> {
    let flags = ["--clusters", "--cluster", "-M"];
    value_of(&flags, options, &["SBATCH_CLUSTERS", "SLURM_CLUSTERS"])
}

/// For a job with several partitions, `squeue` gives the reason of the last one that was tried.
pub fn may_pass(reason: &str, options: &[String]) -> bool {
    let partitions = value_of(&["--partition", "-p"], options, &["SBATCH_PARTITION"]);
    partitions.is_some_and(|names| names.contains(',')) && !reason.contains("Dependency")
}

/// What `sbatch` takes for an option: the last of its spellings, or else a variable.
fn value_of(flags: &[&str], options: &[String], variables: &[&str]) -> Option<String> {
    let named = |(at, option): (usize, &String)| {
        let rest = flags.iter().find_map(|flag| option.strip_prefix(flag))?;
        match rest {
            "" => options.get(at + 1).cloned(),
            _ if !option.starts_with("--") => Some(rest.trim().to_owned()),
            _ => rest.strip_prefix('=').map(str::to_owned),
        }
    };
    let from_environment = || variables.iter().find_map(|name| std::env::var(name).ok());
    let given = options.iter().enumerate().rev().find_map(named);
    given.or_else(from_environment)
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        (self.cluster.iter()).try_for_each(|cluster| write!(f, ";{cluster}"))
    }
}

/// Submits `script` as an array of `tasks` tasks, which log to `N.log` in the folder `logs`.
pub fn submit(
    script: &Path,
    logs: &Path,
    tasks: usize,
    most_running: Option<NonZero<usize>>,
    options: &[String],
) -> Result<JobId, SlurmError> {
    let mut sbatch = Command::new("sbatch");
    sbatch.arg("--parsable");
    let throttle = most_running.map(|most| format!("%{most}"));
    sbatch.arg(format!(
        "--array=0-{}{}",
        tasks - 1,
        throttle.unwrap_or_default()
    ));
    sbatch.arg(format!("--output={}", log_pattern(logs)));
    let printed = output(sbatch.args(options).arg(script))?;
    let id = JobId::parse(&printed).ok_or_else(|| SlurmError::Refused {
        program: "sbatch".to_owned(),
        message: format!("it printed no job id, but {:?}", printed.trim()),
    })?;
    Ok(JobId {
        cluster: id.cluster.or_else(|| clusters(options)),
        ..id
    })
}

/// Slurm expands `%` anywhere in the path, and a backslash turns that off for the whole of it.
fn log_pattern(folder: &Path) -> String {
    match folder.to_str().filter(|folder| !folder.contains('\\')) {
        Some(folder) => format!("{}/%a.log", folder.replace('%', "%%")),
        None => "/dev/null".to_owned(),
    }
}

/// The most tasks that this cluster allows in an array, if it tells.
pub fn array_limit(options: &[String]) -> Option<usize> {
    let mut scontrol = Command::new("scontrol");
    scontrol.args(clusters(options).map(|names| format!("--clusters={names}")));
    let config = output(scontrol.args(["show", "config"])).ok()?;
    array_limit_in(&config)
}

fn array_limit_in(config: &str) -> Option<usize> {
    let number_after = |label: &str| {
        let rest = config.split_once(label)?.1.trim_start_matches([' ', '=']);
        rest.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let limits = ["MaxArraySize", "max_array_tasks"].into_iter();
    limits.filter_map(number_after).min()
}

fn output(command: &mut Command) -> Result<String, SlurmError> {
    let program = command.get_program().to_string_lossy().into_owned();
    match command.stdin(Stdio::null()).output() {
        Err(cause) => Err(SlurmError::Missing { program, cause }),
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        }
        Ok(output) => {
            let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
            Err(
                if says(&[
                    "timed out",
                    "Unable to contact",
                    "Zero Bytes were transmitted",
                ]) {
                    SlurmError::Unanswered { program, message }
                } else if says(&["MaxSubmit", "GrpSubmit"]) {
                    SlurmError::TooManyJobs(message)
                } else {
                    SlurmError::Refused { program, message }
                },
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_id_is_found_after_a_notice_and_keeps_its_cluster() {
        let id = JobId::parse("Maintenance on Monday\n4711;north\n").unwrap();
        assert_eq!((id.number, id.cluster.as_deref()), (4711, Some("north")));
        assert_eq!(JobId::parse(&id.to_string()), Some(id));
        assert_eq!(JobId::parse("usage: sbatch"), None);
    }

    #[test]
    fn an_array_is_stuck_only_if_all_of_its_tasks_are() {
        let status = |listing| JobState::of(listing, "7");
        assert_eq!(status("CLUSTER: north\n77|None\n"), JobState::Gone);
        assert_eq!(status("7|None\n7|JobHeldUser\n"), JobState::Queued);
        assert_eq!(status("7|QOSMaxJobsPerUserLimit\n"), JobState::Queued);
        assert_eq!(
            status("7|JobHeldAdmin\n"),
            JobState::Held("JobHeldAdmin".into())
        );
        assert_eq!(status("7|InvalidAccount\n"), JobState::InvalidAccount);
        for reason in [
            "QOSMaxWallDurationPerJobLimit",
            "QOSMinCpuNotSatisfied",
            "QOSMinGRES",
            "MaxMemPerLimit",
        ] {
            assert_eq!(
                JobState::of(&format!("7|{reason}"), "7"),
                JobState::Unschedulable(reason.into())
            );
        }
    }

    #[test]
    fn the_cluster_is_read_from_any_spelling_of_its_option() {
        for options in [
            &["--clusters=north"][..],
            &["-M", "north"],
            &["-Mnorth", "--cluster-constraint=x"],
        ] {
            let options: Vec<String> = options.iter().map(|&option| option.to_owned()).collect();
            assert_eq!(clusters(&options).as_deref(), Some("north"));
        }
    }

    #[test]
    fn a_limit_of_one_partition_among_several_is_no_reason_to_give_up() {
        let passes = |reason, option: &str| may_pass(reason, &[option.to_owned()]);
        assert!(passes("PartitionTimeLimit", "--partition=long,short"));
        assert!(passes("PartitionNodeLimit", "-plong,short"));
        assert!(!passes("PartitionTimeLimit", "--partition=short"));
        assert!(!passes("DependencyNeverSatisfied", "-plong,short"));
    }

    #[test]
    fn the_array_limit_is_the_lower_of_two_settings() {
        let size = "MaxArraySize            = 1001\nMaxJobCount             = 10000\n";
        assert_eq!(array_limit_in(size), Some(1001));
        let both = format!("{size}SchedulerParameters = defer,max_array_tasks=50,bf_continue\n");
        assert_eq!(array_limit_in(&both), Some(50));
        assert_eq!(array_limit_in(""), None);
    }
}
