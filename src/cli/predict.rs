//! `rankbench predict`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ndarray::Axis;

use super::terminal;
use crate::data::TargetKind;
use crate::io::{self, InputError, Reading, output};
use crate::learners::NamedModel;
use crate::report;

const EXAMPLES: &str = "\
Examples:
  rankbench predict grades.json applicants.csv
  rankbench predict grades.json applicants.xlsx --out predictions.csv
  rankbench predict shop.json items.csv --score bought=1,clicks=0.1";

/// Predict new rows with a saved model, as CSV
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file that `fit` wrote
    model: PathBuf,
    /// A table with the model's columns, in any order; its other columns are passed through
    data: PathBuf,
    /// The CSV file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Sort the rows, best first, by this weighted sum of the targets' expected values
    #[arg(long, value_name = "TARGET=WEIGHT,...", value_delimiter = ',', value_parser = weight)]
    score: Vec<(String, f64)>,
    #[command(flatten)]
    reading: Reading,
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
    let named = io::load_model(&args.model)?;
    let weights = resolve(&args.model, &named, &args.score)?;
    if let Some(out) = &args.out {
        output::spare_inputs(out, &[args.model.clone(), args.data.clone()])?;
    }
    let columns: Vec<_> = named.columns.iter().chain(&named.task).cloned().collect();
    let table = io::read_features(&args.data, &columns, &args.reading)?;
    table.warnings.iter().for_each(terminal::warn);

    let (x, tasks) = table.x.view().split_at(Axis(1), named.columns.len());
    let unknown = named.tasks().len();
    let task = |&cell: &f64| {
        if cell.is_nan() {
            unknown
        } else {
            cell as usize
        }
    };
    let tasks: Vec<usize> = tasks.iter().map(task).collect();
    let rows: Vec<usize> = (0..x.nrows()).collect();
    let predictions = (named.model).predict(x.as_standard_layout().view(), &tasks, &rows);
    let overflows = |&row: &usize| predictions.iter().any(|one| !one.scores[row].is_finite());
    if let Some(row) = rows.into_iter().find(overflows) {
        let error = InputError::new(&args.data, "the model's score overflows");
        Err(error
            .at(format!("data row {}", row + 1))
            .remedy("check that row for huge numbers"))?;
    }

    let csv = report::predictions(&named, &table.others, &predictions, &weights);
    match &args.out {
        Some(out) => output::write_output(out, &csv)?,
        None => terminal::print(csv)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The position of each target that `--score` names, with its weight.
fn resolve(
    path: &Path,
    named: &NamedModel,
    weights: &[(String, f64)],
) -> Result<Vec<(usize, f64)>, InputError> {
    let names: Vec<&str> = named.targets.iter().map(|target| &*target.name).collect();
    let mut resolved: Vec<(usize, f64)> = Vec::new();
    for (name, weight) in weights {
        let refuse = |cause: &str, remedy: &str| {
            Err(InputError::new(path, format!("--score names '{name}'{cause}")).remedy(remedy))
        };
        let exact = names.iter().position(|other| other == name);
        let alike = names
            .iter()
            .position(|other| other.to_lowercase() == name.to_lowercase());
        let Some(target) = exact.or(alike) else {
            let remedy = format!("its targets are {}", names.join(", "));
            return refuse(", which the model does not predict", &remedy);
        };
        let shape = named.model.targets[target];
        if shape.kind == TargetKind::Class && shape.labels > 2 {
            let remedy = "leave it out, or fit it as an ordinal target";
            return refuse(", whose classes have no order", remedy);
        }
        if resolved.iter().any(|&(other, _)| other == target) {
            return refuse(" twice", "give each target one weight");
        }
        resolved.push((target, *weight));
    }
    Ok(resolved)
}
