//! Why Slurm could not be used.

use rankbench_tables::fault::InputError;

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
    #[error(
        "{program} got no answer from Slurm: {message}\n  help: the job may be in the queue all the same. Run the same command later; it looks for the job before it submits another"
    )]
    Unanswered { program: String, message: String },
    #[error(
        "sbatch failed, since you have as many jobs in the queue as you may: {0}\n  help: run the same command when some have ended"
    )]
    TooManyJobs(String),
    #[error(
        "Slurm job {id} can never start: {reason}\n  help: stop it with `scancel`, and run again with --sbatch options that the cluster can grant"
    )]
    Unschedulable { id: String, reason: String },
    #[error("--sbatch cannot take '{0}'\n  help: the array is set with --shards and --max-running")]
    OwnOption(String),
    #[error("cannot prepare the batch script")]
    Paths(#[from] std::io::Error),
    #[error(transparent)]
    Input(#[from] InputError),
}
