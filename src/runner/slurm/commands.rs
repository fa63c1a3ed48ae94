//! Slurm's own commands: `sbatch`, `squeue` and `scontrol`.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::SlurmError;

/// A job array, as `sbatch --parsable` names it: `123`, or `123;cluster`.
#[derive(Clone, Debug, PartialEq)]
pub struct JobId {
    number: u64,
    cluster: Option<String>,
}

impl JobId {
    /// Some sites' `sbatch` prints a notice first.
    pub fn parse(output: &str) -> Option<Self> {
        output.lines().rev().find_map(|line| {
            let mut parts = line.trim().splitn(2, ';');
            Some(Self {
                number: parts.next()?.parse().ok()?,
                cluster: parts.next().map(str::to_owned),
            })
        })
    }

    /// Whether any task of the array still waits or runs.
    pub fn is_queued(&self) -> Result<bool, SlurmError> {
        let number = self.number.to_string();
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--format=%F", &format!("--jobs={number}")]);
        squeue.args(self.cluster.iter().map(|name| format!("--clusters={name}")));
        // These are the user's filters, and would hide our tasks.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(name);
            }
        }
        match output(&mut squeue) {
            Ok(listing) => Ok(listing.lines().any(|line| line.trim() == number)),
            // Slurm forgets a job some minutes after it ends.
            Err(SlurmError::Refused { message, .. }) if message.contains("Invalid job id") => {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }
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
    options: &[String],
) -> Result<JobId, SlurmError> {
    let mut sbatch = Command::new("sbatch");
    sbatch.arg("--parsable");
    sbatch.arg(format!("--array=0-{}", tasks - 1));
    sbatch.arg(format!("--output={}", log_pattern(logs)));
    let printed = output(sbatch.args(options).arg(script))?;
    JobId::parse(&printed).ok_or_else(|| SlurmError::Refused {
        program: "sbatch".to_owned(),
        message: format!("it printed no job id, but {:?}", printed.trim()),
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
pub fn array_limit() -> Option<usize> {
    let config = output(Command::new("scontrol").args(["show", "config"])).ok()?;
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
            Err(SlurmError::Refused { program, message })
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
    fn the_array_limit_is_the_lower_of_two_settings() {
        let size = "MaxArraySize            = 1001\nMaxJobCount             = 10000\n";
        assert_eq!(array_limit_in(size), Some(1001));
        let both = format!("{size}SchedulerParameters = defer,max_array_tasks=50,bf_continue\n");
        assert_eq!(array_limit_in(&both), Some(50));
        assert_eq!(array_limit_in(""), None);
    }
}
