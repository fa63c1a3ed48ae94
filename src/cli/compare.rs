//! `rankbench compare`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rankbench_report::folder::ResultFolder;
use rankbench_report::folder::manifest::Command;
use rankbench_report::score_table::{Dimension, ScoreColumns};
use rankbench_report::{CompareOptions, score_table};

use super::reading::ReadingFlags;
use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench compare table.csv --metric error --lower-is-better --out comparison
  rankbench compare results/ours results/theirs --reference auto --out both
  rankbench compare runs.csv --dataset task --method model --value test_mae --claims claims.yaml -o x

A wide table has a row for each data set and a column for each method. A long one has columns that
name the data set and the method, and perhaps the split and the metric, beside those of its scores.";

/// Test and plot scores from any tool
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tables of scores (CSV, TSV, xlsx or Parquet) or result folders
    #[arg(required = true, value_name = "TABLE")]
    tables: Vec<PathBuf>,
    /// What the scores measure, or which of several metrics to use; may be repeated [default: all]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    metric: Vec<String>,
    /// A YAML list of claims to judge, or a spec that has some
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// Test each method against this one, in place of all pairs
    #[arg(long, value_name = "METHOD")]
    reference: Option<String>,
    /// Lower scores are better, for a metric whose name does not tell
    #[arg(long)]
    lower_is_better: bool,
    /// Higher scores are better, for a metric whose name does not tell
    #[arg(long, conflicts_with = "lower_is_better")]
    higher_is_better: bool,
    /// Compare result folders even where their data differ under one name
    #[arg(long)]
    allow_other_data: bool,
    /// Differences up to this are practically equivalent [default: 0.01]
    #[arg(long, value_name = "X", value_parser = super::diff::non_negative)]
    rope: Option<f64>,
    /// The share of the rows that each split tests on, for the tests within a data set [default:
    /// what a result folder recorded]
    #[arg(long, value_name = "X", value_parser = fraction)]
    test_fraction: Option<f64>,
    /// The folder for the results
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    flags: ReadingFlags,
}

/// Which column holds what, where the names do not tell.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading the tables")]
struct Columns {
    /// The column that names the data sets
    #[arg(long, value_name = "COL")]
    dataset: Option<String>,
    /// The column that names the methods
    #[arg(long, value_name = "COL")]
    method: Option<String>,
    /// A column of scores; may be repeated, for several metrics
    #[arg(long, value_name = "COL")]
    value: Vec<String>,
    /// A column that names the splits; may be repeated, as for repeat and fold
    #[arg(long, value_name = "COL")]
    split: Vec<String>,
    /// What the columns of scores stand for [default: methods, or metrics in a long table]
    #[arg(long, value_name = "WHAT", value_parser = dimension())]
    columns: Option<Dimension>,
    /// Name each method after its table too, as in before/pom and after/pom
    #[arg(long)]
    prefix: bool,
}

impl From<Columns> for ScoreColumns {
    fn from(flags: Columns) -> Self {
        Self {
            dataset: flags.dataset,
            method: flags.method,
            value: flags.value,
            split: flags.split,
            columns: flags.columns,
            prefix: flags.prefix,
        }
    }
}

fn dimension() -> impl TypedValueParser<Value = Dimension> {
    PossibleValuesParser::new(["methods", "datasets", "splits", "metrics"]).map(|name| match &*name
    {
        "methods" => Dimension::Methods,
        "datasets" => Dimension::Datasets,
        "splits" => Dimension::Splits,
        _ => Dimension::Metrics,
    })
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let fraction = text.parse().ok().filter(|&x| x > 0.0 && x < 1.0);
    fraction.ok_or("give a number between 0 and 1, such as 0.1 for ten folds")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let read = score_table::read_scores(
        &args.tables,
        &args.metric,
        &args.columns.into(),
        &args.flags.reading(),
    )?;
    let tables = read.sources.iter().map(|source| source.table.clone());
    let inputs: Vec<PathBuf> = tables.chain(args.claims.clone()).collect();
    let options = CompareOptions {
        lower_is_better: (args.lower_is_better || args.higher_is_better)
            .then_some(args.lower_is_better),
        rope: args.rope,
        test_fraction: args.test_fraction,
        claims: args.claims.as_deref(),
        reference: args.reference.as_deref(),
        allows_other_data: args.allow_other_data,
    };
    let report = rankbench_report::compare(read, &options)?;
    let folder = ResultFolder::open(args.out, Command::Compare, &inputs)?;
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
