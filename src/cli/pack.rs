//! `rankbench pack`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_study::runner::Cache;

use super::progress::ProgressBar;
use super::{FAILURE, interrupt, terminal, threads};
use crate::progress::ProgressTracker;
use crate::study::{self, PackOptions};

const EXAMPLES: &str = "\
Examples:
  rankbench pack paper.yaml --out study.zip                  All that a reviewer needs
  rankbench pack paper.yaml --out study.zip --without-data   For data that you may not share

It fits only what the cache lacks. `rankbench verify` checks the file.";

/// Write a spec, its data, its methods and its results into one file that anyone can verify
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The YAML spec of the experiment
    spec: PathBuf,
    /// The zip file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Keep the data's checksums, and neither the data, its labels nor the predictions
    #[arg(long)]
    without_data: bool,
    /// The most threads to use [default: one for each CPU]
    #[arg(long, short, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=threads::MAX_THREADS))]
    jobs: Option<u16>,
    /// Use this seed in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Test each method against this one, in place of all pairs
    #[arg(long, value_name = "METHOD")]
    reference: Option<String>,
    /// Fit everything anew, neither reading the cache nor adding to it
    #[arg(long)]
    no_cache: bool,
    /// Keep the cache in DIR/.rankbench
    #[arg(long, value_name = "DIR", default_value = ".")]
    cache: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    threads::start(args.jobs)?;
    super::fetch::data_of(&args.spec)?;
    let cache = (!args.no_cache)
        .then(|| Cache::open(&args.cache))
        .transpose()?;
    interrupt::watch("no study was written")?;
    let options = PackOptions {
        out: &args.out,
        seed: args.seed,
        reference: args.reference.as_deref(),
        cache: cache.as_ref(),
        without_data: args.without_data,
    };
    let progress = ProgressBar::new(ProgressTracker::of_run());
    let failures = study::pack(&args.spec, &options, &|event| progress.show(event));
    drop(progress);
    let failures = failures?;
    for failure in &failures {
        terminal::note(format_args!("error: {failure}"));
    }
    terminal::note(format_args!("wrote {}", args.out.display()));
    Ok(ExitCode::from(if failures.is_empty() {
        0
    } else {
        FAILURE
    }))
}
