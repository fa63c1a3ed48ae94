//! `rankbench shard`, which the batch script of `run --slurm` starts on a node.

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_study::plan;
use rankbench_study::runner::slurm;

use super::progress::ProgressBar;
use super::threads;

/// Fit one shard of a Slurm job array; `run --slurm` starts this for you
#[derive(clap::Args)]
pub struct Args {
    spec: PathBuf,
    seed: u64,
    submission: PathBuf,
    index: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    threads::start(None)?;
    let plan = plan::load_for_shard(&args.spec, args.seed)?;
    let progress = ProgressBar::new(crate::progress::ProgressTracker::of_run());
    slurm::run_shard(&plan, &args.submission, args.index, &|event| {
        progress.show(event)
    })?;
    Ok(ExitCode::SUCCESS)
}
