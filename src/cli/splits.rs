//! `rankbench splits`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_study::plan;

use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench splits grades.yaml > splits.csv

The columns are dataset,split,row,role. A row is counted from 1 among the file's data rows, and its
role is train, validation or test. A row that a split does not use is not listed.";

/// Print the rows that each split trains and tests on, as CSV
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The YAML spec of the experiment
    spec: PathBuf,
    /// Use this seed in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    super::fetch::data_of(&args.spec)?;
    let (plan, warnings) = plan::load(&args.spec, args.seed)?;
    warnings.iter().for_each(terminal::warn);
    rankbench_report::splits(&plan).try_for_each(terminal::print)?;
    Ok(ExitCode::SUCCESS)
}
