//! `rankbench evaluate`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_report::folder;
use rankbench_tables::model_file;
use rankbench_tables::schema::Origin;

use super::reading::ReadingFlags;
use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench evaluate grades.json june.csv --out june
  rankbench evaluate grades.json june.csv --out june --by country --by sex";

/// Judge a saved model on new rows, and write its model card
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file that `fit` wrote
    model: PathBuf,
    /// A table with the model's columns. Without its target, only the drift is measured
    data: PathBuf,
    /// The folder for evaluation.html, metrics.csv and drift.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also score each value of this column by itself; may be repeated
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    #[command(flatten)]
    flags: ReadingFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = model_file::load_model(&args.model)?;
    let origin = Origin::File(args.data.clone());
    let card = rankbench_report::evaluate(&model, &origin, &args.flags.reading(), &args.by)?;
    folder::write_evaluation(&args.out, &card.files, &[args.model, args.data])?;
    card.warnings.iter().for_each(terminal::warn);
    let page = args.out.join(rankbench_report::CARD_PAGE);
    terminal::print(format!("{}\nwrote {}\n", card.terminal, page.display()))?;
    Ok(ExitCode::SUCCESS)
}
