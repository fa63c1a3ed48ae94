//! `rankbench verify`

use std::path::PathBuf;
use std::process::ExitCode;

use super::progress::ProgressBar;
use super::{FAILURE, interrupt, terminal, threads};
use crate::progress::ProgressTracker;
use crate::study;

const EXAMPLES: &str = "\
Examples:
  rankbench verify study.zip           Runs none of the study's code
  rankbench verify study.zip --refit   Runs its methods too, so use it only if you trust them

Exit status: 0 no difference; 1 a difference; 2 bad input.";

/// Compute a packed study's scores, tests, tables and pages again, and name each file that differs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A zip file that `pack` wrote, or its unpacked folder
    study: PathBuf,
    /// Also fit again, which runs the study's code, and compare as `diff --across-machines` does
    #[arg(long)]
    refit: bool,
    /// The most threads to use [default: one for each CPU]
    #[arg(long, short, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=threads::MAX_THREADS))]
    jobs: Option<u16>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    threads::start(args.jobs)?;
    interrupt::watch("the study is untouched")?;
    let progress = ProgressBar::new(ProgressTracker::of_run());
    let found = study::verify(&args.study, args.refit, &|event| progress.show(event));
    drop(progress);
    let found = found?;
    terminal::print(found.to_string())?;
    Ok(ExitCode::from(if found.differences.is_empty() {
        0
    } else {
        FAILURE
    }))
}
