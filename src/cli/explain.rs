//! `rankbench explain`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_report::folder;
use rankbench_tables::model_file;
use rankbench_tables::schema::Origin;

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
    /// The folder for explanation.html, and its tables and plots
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A table with the model's columns and targets, to measure each column's importance on
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    flags: ReadingFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = model_file::load_model(&args.model)?;
    let measured = (args.data.as_ref()).map(|data| {
        rankbench_report::importance(&model, &Origin::File(data.clone()), &args.flags.reading())
    });
    let explanation = rankbench_report::explain(&model, measured.transpose()?);
    let (text, warnings) = (explanation.text(), explanation.warnings.clone());
    let inputs: Vec<PathBuf> = args.data.into_iter().chain([args.model]).collect();
    folder::write_explanation(&args.out, &explanation.files(&model), &inputs)?;
    warnings.iter().for_each(terminal::warn);
    let page = args.out.join("explanation.html");
    terminal::print(format!("{text}\nwrote {}\n", page.display()))?;
    Ok(ExitCode::SUCCESS)
}
