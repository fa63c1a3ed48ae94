//! `rankbench explain`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_report::{Explanation, folder};
use rankbench_tables::fault::InputError;
use rankbench_tables::model_file;

use super::reading::ReadingFlags;
use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench fit wine.yaml --out wine.json
  rankbench explain wine.json --out wine-features
  rankbench explain wine.json --out wine-features --data held-out.csv";

/// Show what a model has learned, and which columns it relies on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file that `fit` wrote
    model: PathBuf,
    /// The folder for the tables and plots
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A table with the model's columns and targets, to measure each column's importance on
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    flags: ReadingFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let named = model_file::load_model(&args.model)?;
    let importance = (args.data.iter())
        .map(|data| rankbench_report::importance(&named, data, &args.flags.reading()));
    let importance = importance.collect::<Result<Vec<_>, _>>()?;
    let parts = rankbench_report::explain(&named)
        .into_iter()
        .chain(importance);
    let explanation = parts.reduce(Explanation::and).ok_or_else(|| {
        let cause = format!("'{}' has no linear weights to explain", named.method);
        InputError::new(&args.model, cause)
            .remedy("add --data FILE, to measure the importance of each column")
    })?;
    let inputs: Vec<PathBuf> = args.data.into_iter().chain([args.model]).collect();
    folder::write_explanation(&args.out, &explanation.files, &inputs)?;
    explanation.warnings.iter().for_each(terminal::warn);
    terminal::print(format!(
        "{}wrote {}\n",
        explanation.terminal,
        args.out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
