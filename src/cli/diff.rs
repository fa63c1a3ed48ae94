//! `rankbench diff`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_report::diff;
use rankbench_report::diff::Tolerances;

use super::{FAILURE, terminal};

const EXAMPLES: &str = "\
Examples:
  rankbench diff results/oao trial/oao      Two result folders
  rankbench diff HEAD results/oao           A folder against its last commit
  rankbench diff main results --markdown    Every experiment in it, for a pull request
  rankbench diff v1.0:results/oao trial     Another path in a revision
  rankbench diff results rerun --across-machines
  rankbench diff old new --abs gap=1e-5 --rel objective=1e-5 --ignore iterations

Two numbers agree if they differ by at most ABS plus REL times the larger. A NAME is a column or a
metric, and for --ignore also a file. Verdicts are compared whatever the tolerances.

Exit status: 0 no difference; 1 a difference; 2 bad input.";

/// Show which results differ between two folders, or a folder and a git revision
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A result folder, a folder of them, or a git revision of the other argument
    old: PathBuf,
    /// The same, for the newer results
    new: PathBuf,
    /// The absolute tolerance, for everything or for one name; may be repeated [default: 1e-9]
    #[arg(long, value_name = "[NAME=]X", value_parser = tolerance, allow_negative_numbers = true)]
    abs: Vec<(Option<String>, f64)>,
    /// The relative tolerance, likewise [default: 1e-6]
    #[arg(long, value_name = "[NAME=]X", value_parser = tolerance, allow_negative_numbers = true)]
    rel: Vec<(Option<String>, f64)>,
    /// Do not compare these, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Also allow what another processor's rounding changes, in networks too
    #[arg(long)]
    across_machines: bool,
    /// Write Markdown
    #[arg(long)]
    markdown: bool,
    /// The most differences to list for each file, the largest first
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
}

pub(super) fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|x: &f64| x.is_finite() && *x >= 0.0);
    number.ok_or("give a number of 0 or more, such as 0.01 or 1e-6")
}

fn tolerance(text: &str) -> Result<(Option<String>, f64), &'static str> {
    Ok(match text.rsplit_once('=') {
        Some((name, number)) => (Some(name.to_owned()), non_negative(number)?),
        None => (None, non_negative(text)?),
    })
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let tolerances = Tolerances {
        absolute: args.abs,
        relative: args.rel,
        ignored: args.ignore,
        across_machines: args.across_machines,
    };
    let changes = diff::between(&args.old, &args.new, &tolerances)?;
    terminal::print(if args.markdown {
        changes.markdown(args.limit)
    } else {
        changes.terminal(args.limit)
    })?;
    Ok(if changes.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::from(FAILURE)
    })
}
