//! `rankbench compare`

use std::path::PathBuf;
use std::process::ExitCode;

use super::terminal;
use crate::experiment::DEFAULT_ROPE;
use crate::io::manifest::{Command, Manifest};
use crate::io::output::ResultFolder;
use crate::io::{self, Reading};
use crate::metrics;
use crate::report::{self, Question};

const EXAMPLES: &str = "\
Examples:
  rankbench compare table.csv --metric error --lower-is-better --out comparison
  rankbench compare results/oao/scores.csv --metric mae --test-fraction 0.3 --rope 0.02 --out wider

A wide table has a row for each data set and a column for each method. A long one has the columns
dataset, method and value, and may have split and metric.";

/// Test and plot scores from any tool
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scores, as CSV, TSV, xlsx or Parquet
    table: PathBuf,
    /// What the scores measure; in a table with a column 'metric', the rows to use
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    metric: String,
    /// Lower scores are better [default: as for rankbench's metric of that name, or else higher]
    #[arg(long)]
    lower_is_better: bool,
    /// Higher scores are better, whatever the name
    #[arg(long, conflicts_with = "lower_is_better")]
    higher_is_better: bool,
    /// Differences up to this are practically equivalent
    #[arg(long, value_name = "X", default_value_t = DEFAULT_ROPE, value_parser = super::diff::non_negative)]
    rope: f64,
    /// The share of the rows that each split tests on, for the tests within a data set
    #[arg(long, value_name = "X", value_parser = fraction)]
    test_fraction: Option<f64>,
    /// The folder for the results
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let fraction = text.parse().ok().filter(|&x| x > 0.0 && x < 1.0);
    fraction.ok_or("give a number between 0 and 1, such as 0.1 for ten folds")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(folder) = args.table.parent() {
        Manifest::in_folder(folder)?;
    }
    let (rows, warnings) = io::read_scores(&args.table, &args.metric, &args.reading)?;
    warnings.iter().for_each(terminal::warn);
    let known = args
        .metric
        .to_lowercase()
        .split(':')
        .next()
        .and_then(metrics::find);
    if known.is_none() && !args.lower_is_better && !args.higher_is_better {
        terminal::note(
            "taking higher scores to be better; if they are errors, add --lower-is-better",
        );
    }
    let question = Question {
        metric: &args.metric,
        lower_is_better: args.lower_is_better
            || (!args.higher_is_better && known.is_some_and(|metric| metric.lower_is_better)),
        rope: args.rope,
        test_fraction: args.test_fraction,
    };
    let report = report::compare(&args.table, &rows, &question)?;
    let folder = ResultFolder::open(args.out, Command::Compare, &[args.table])?;
    let removed = folder.replace(&report.manifest, &report.files)?;
    terminal::print(&report.terminal)?;
    report.warnings.iter().for_each(terminal::warn);
    if !removed.is_empty() {
        terminal::warn(format_args!(
            "this replaces an earlier comparison, and removed its {}",
            removed.join(", ")
        ));
    }
    terminal::note(format_args!("wrote {}", folder.path().display()));
    Ok(ExitCode::SUCCESS)
}
