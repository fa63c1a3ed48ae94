//! `rankbench explain`

use std::path::PathBuf;
use std::process::ExitCode;

use super::terminal;
use crate::io::{self, InputError, output};
use crate::learners::DEFAULT;
use crate::report;

const EXAMPLES: &str = "\
Examples:
  rankbench fit wine.yaml --out wine.json
  rankbench explain wine.json --out wine-features";

/// Show the features that a model has learned, and which tasks use them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file that `fit` wrote
    model: PathBuf,
    /// The folder for the tables and heat maps
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let named = io::load_model(&args.model)?;
    let explanation = report::explain(&named).ok_or_else(|| {
        let cause = format!("'{}' has no linear weights to explain", named.method);
        InputError::new(&args.model, cause).remedy(format!(
            "fit a linear learner, such as {DEFAULT}, to columns that vary"
        ))
    })?;
    output::write_explanation(&args.out, &explanation.files, &[args.model])?;
    explanation.warnings.iter().for_each(terminal::warn);
    terminal::print(format!(
        "{}wrote {}\n",
        explanation.terminal,
        args.out.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
