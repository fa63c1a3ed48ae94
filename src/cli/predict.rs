//! `rankbench predict`

use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_tables::fault::InputError;
use rankbench_tables::schema::Origin;
use rankbench_tables::{dataset, model_file, write};

use super::piped::TableFile;
use super::reading::ReadingFlags;
use super::{interrupt, terminal};
use crate::output::{OutputOptions, OutputTable};

const EXAMPLES: &str = "\
Examples:
  rankbench predict grades.json applicants.csv
  rankbench predict grades.json applicants.xlsx --out predictions.csv
  rankbench predict grades.json applicants.csv --coverage 0.9 --why pupils.csv
  rankbench predict grades.json applicants.csv --coverage 0.9 --each-rank
  rankbench predict shop.json items.csv --score bought=1,clicks=0.1
  zcat applicants.csv.gz | rankbench predict grades.json -";

/// Predict new rows with a saved model, as CSV
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file that `fit` wrote
    model: PathBuf,
    /// A table with the model's columns, in any order: a file, a pipe, or - for standard input. Its
    /// other columns are passed through
    data: PathBuf,
    /// The CSV file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Sort the rows (of each query), best first, by this weighted sum of the targets' expected
    /// values, and keep their ids, categories and texts. This holds all rows in memory
    #[arg(long, value_name = "TARGET=WEIGHT,...", value_delimiter = ',', value_parser = weight)]
    score: Vec<(String, f64)>,
    /// Add `low` and `high`: a range that holds the truth for this share of new rows, such as 0.9
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    coverage: Option<f64>,
    /// Make the range hold the truth for that share of the rows of every true rank, rare ones too
    #[arg(long, requires = "coverage")]
    each_rank: bool,
    /// Add `why:base` and `why:COLUMN`, which add up to `score`. FILE has the rows to compare
    /// with, such as the training data
    #[arg(long, value_name = "FILE")]
    why: Option<PathBuf>,
    #[command(flatten)]
    flags: ReadingFlags,
}

fn weight(text: &str) -> Result<(String, f64), String> {
    let parts = text.rsplit_once('=');
    let parsed = parts.and_then(|(name, weight)| Some((name.trim(), weight.trim().parse().ok()?)));
    match parsed {
        Some((name, weight)) if f64::is_finite(weight) => Ok((name.to_owned(), weight)),
        _ => Err("write a target and a number, as in bought=1,clicks=0.1".to_owned()),
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (model, reading) = (model_file::load_model(&args.model)?, args.flags.reading());
    let mut options = OutputOptions::new(&model, &args.score, args.coverage, args.each_rank)
        .map_err(|fault| InputError::new(&args.model, fault.cause).remedy(fault.remedy))?;
    if let Some(out) = &args.out {
        let inputs = [&args.model, &args.data].into_iter().chain(&args.why);
        write::spare_inputs(out, &Vec::from_iter(inputs.cloned()))?;
    }
    if let Some(path) = &args.why {
        let table = TableFile::new(path)?;
        let warnings =
            (options.read_background(&model, &Origin::File(table.path.clone()), &reading))
                .map_err(|error| anyhow::anyhow!(table.as_given(&error)))?;
        (warnings.iter()).for_each(|warning| terminal::warn(table.as_given(warning)));
    }
    interrupt::watch("no more predictions follow")?;
    let table = TableFile::new(&args.data)?;
    let mut spool = write::Spool::for_output(args.out.as_deref());
    let origin = Origin::File(table.path.clone());
    dataset::predict_in_batches(
        &model,
        &origin,
        &options.reading(&model, &reading),
        options.sorts(),
        |batch, predictions| {
            batch
                .warnings
                .iter()
                .for_each(|warning| terminal::warn(table.as_given(warning)));
            let output = OutputTable::new(&model, &batch, &predictions, &options);
            spool.add(&output.csv(batch.earlier == 0))
        },
    )
    .map_err(|error| anyhow::anyhow!(table.as_given(&error)))?;
    let csv = spool.into_content()?;
    match &args.out {
        None => terminal::print_from(csv)?,
        Some(out) if write::is_stream(out) => write::copy_to_output(out, csv)?,
        Some(out) => interrupt::deferred(|| write::copy_to_output(out, csv))?,
    }
    Ok(ExitCode::SUCCESS)
}
