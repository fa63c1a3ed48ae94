//! `rankbench check`

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_models::data::{Dataset, Grouping, Kind, Target, TargetKind};
use rankbench_models::metrics;
use rankbench_models::prepare::encode;
use rankbench_study::plan::{Plan, PlannedDataset, memory};
use rankbench_study::runner::Ledger;
use rankbench_study::{outside, plan};
use rankbench_tables::fault::counted;
use rankbench_tables::parse;

use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench check experiments/oao.yaml
  rankbench check experiments/*.yaml";

/// The most column names in one list, and the most categories of one column.
const SHOWN_NAMES: usize = 100;
const SHOWN_CATEGORIES: usize = 8;

/// Validate a spec and its data, and show how they are read, without fitting anything
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The YAML specs to check
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    for spec in &args.specs {
        let (plan, warnings) = plan::load(spec, None)?;
        let mut text = String::new();
        describe(&mut text, &plan)?;
        terminal::print(text)?;
        warnings.iter().for_each(terminal::warn);
        let code = plan.methods.iter().map(|m| outside::preview(&m.candidates));
        (code.flat_map(|all| all.into_values().flatten())).for_each(terminal::warn);
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(out: &mut String, plan: &Plan) -> fmt::Result {
    for variants in plan
        .datasets
        .chunk_by(|a, b| a.family == b.family && a.hash == b.hash)
    {
        let data = &variants[0].data;
        let names: Vec<&str> = variants.iter().map(|d| d.name.as_str()).collect();
        let mut features = counted(data.frame.columns.len(), "feature");
        if data.prepared_width() != data.frame.columns.len() {
            write!(features, " ({} after encoding)", data.prepared_width())?;
        }
        writeln!(
            out,
            "{}: {} rows, {features}",
            names.join(", "),
            data.rows()
        )?;
        describe_columns(out, data)?;
        describe_features(out, data, plan)?;
        for (column, reason) in &variants[0].left_out {
            writeln!(
                out,
                "  left out     {column}: it {reason}; `keep` makes it a feature"
            )?;
        }
        for dataset in variants {
            writeln!(out, "  splits       {}", describe_splits(dataset))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "methods")?;
    let lengths = plan
        .methods
        .iter()
        .map(|method| method.name.chars().count());
    let width = lengths.max().unwrap_or(0);
    for method in &plan.methods {
        let settings = method.settings().map(|(key, values)| match &values[..] {
            [value] => format!("{key}={value}"),
            _ => format!("{key}=tuned({})", values.join(", ")),
        });
        let settings: Vec<String> = settings.collect();
        writeln!(out, "  {:width$}  {}", method.name, settings.join(" "))?;
        for code in outside::preview(&method.candidates).keys() {
            writeln!(out, "  {:width$}  would run {code}", "")?;
        }
    }
    let grids = plan.methods.iter().map(|method| method.candidates.len());
    if let Some(largest) = grids.max().filter(|&size| size > 1) {
        let (folds, mut metric) = (plan.tune_folds, plan.tune_metric.clone());
        let mut targets = plan
            .datasets
            .iter()
            .flat_map(|d| (0..d.data.targets.len()).map(|at| (&d.data, at)));
        if metrics::find(&metric).is_some_and(|m| targets.any(|(data, at)| !m.applies(data, at))) {
            metric += " (or a target's own loss, where that does not suit)";
        }
        writeln!(
            out,
            "tuning: up to {largest} candidates, by {metric} on {folds} inner folds"
        )?;
    }
    writeln!(out, "metrics: {}", plan.metrics.join(", "))?;
    let needs = memory::Needs::of(plan);
    let (held, fit) = (
        memory::in_words(needs.data + needs.results),
        memory::in_words(needs.job),
    );
    writeln!(
        out,
        "memory: about {held}, and up to {fit} for each running job"
    )?;
    writeln!(
        out,
        "{}: {}, {}, {}",
        plan.name,
        counted(plan.datasets.len(), "data set"),
        counted(plan.methods.len(), "method"),
        counted(Ledger::new(plan).missing_jobs().len(), "job"),
    )
}

fn describe_columns(out: &mut String, data: &Dataset) -> fmt::Result {
    for target in &data.targets {
        writeln!(out, "  target       {}", describe_target(target))?;
    }
    if let Some(column) = &data.tasks {
        let tasks = counted(column.names.len(), "task");
        writeln!(out, "  task         {}: {tasks}", column.column)?;
    }
    for (role, grouping) in [("group", &data.groups), ("query", &data.queries)] {
        if let Some(Grouping { column, names, .. }) = grouping {
            writeln!(
                out,
                "  {role:12} {column}: {}",
                counted(names.len(), "value")
            )?;
        }
    }
    if let Some(weights) = &data.weights {
        let least = weights.iter().copied().fold(f64::INFINITY, f64::min);
        let most = weights.iter().copied().fold(0.0, f64::max);
        writeln!(out, "  weights      from {least} to {most}")?;
    }
    Ok(())
}

fn describe_features(out: &mut String, data: &Dataset, plan: &Plan) -> fmt::Result {
    let mut encoder_options = Vec::from_iter(
        plan.methods
            .iter()
            .map(|method| method.candidates[0].encoder_options()),
    );
    encoder_options.dedup();
    let (mut numeric, mut others) = (Vec::new(), Vec::new());
    for (at, column) in data.frame.columns.iter().enumerate() {
        let cells = data.frame.cells.column(at);
        let name = format!("{}{}", column.name, missing(cells.iter()));
        let order = data
            .conventions
            .ordered
            .get(&column.name)
            .filter(|order| !order.is_empty());
        let how = parse::how_read(column, &data.conventions);
        others.push(match (&column.kind, order) {
            (kind, _) if let Some(how) = how => {
                let kind = match kind {
                    Kind::Number => "numeric",
                    Kind::Date => "date",
                    _ => "categorical",
                };
                format!("{kind:12} {name}: {how}")
            }
            (Kind::Number, None) => {
                numeric.push(name);
                continue;
            }
            (Kind::Number, Some(order)) => {
                let levels = Vec::from_iter(order.iter().map(|level| level.join("+")));
                format!(
                    "ordered      {name}: {}",
                    abridged(&levels, SHOWN_CATEGORIES)
                )
            }
            (Kind::Category(labels), _) => format!(
                "categorical  {name}: {}",
                abridged(labels, SHOWN_CATEGORIES)
            ),
            (Kind::Date, _) => format!("date         {name}"),
            (Kind::Text(texts), _) => format!(
                "text         {name}: {}",
                counted(texts.len(), "different text")
            ),
        });
        let ways = encoder_options
            .iter()
            .filter_map(|encoder_options| encode::describe(&data.frame, at, encoder_options));
        let ways = Vec::from_iter(BTreeSet::from_iter(ways));
        others.extend(
            (!ways.is_empty()).then(|| format!("{:12} encoded as {}", "", ways.join("; or as "))),
        );
    }
    if !numeric.is_empty() {
        writeln!(out, "  numeric      {}", abridged(&numeric, SHOWN_NAMES))?;
    }
    others.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn describe_target(target: &Target) -> String {
    let known = || {
        target
            .values
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
    };
    let name = format!("{}{}", target.name, missing(target.values.iter()));
    let (kind, separator) = match target.kind {
        TargetKind::Ordinal => ("ranks", " < "),
        TargetKind::Class => ("classes", ", "),
        TargetKind::Real => {
            let (least, most) = (
                known().fold(f64::NAN, f64::min),
                known().fold(f64::NAN, f64::max),
            );
            return format!("{name}: real, from {least} to {most}");
        }
    };
    let mut counts = vec![0usize; target.labels.len()];
    known().for_each(|label| counts[label as usize] += 1);
    let labels = target.labels.iter().zip(&counts);
    let labels: Vec<String> = labels
        .map(|(label, rows)| format!("{label} ({rows})"))
        .collect();
    format!(
        "{name}: {} {kind}, {}",
        labels.len(),
        labels.join(separator)
    )
}

fn describe_splits(dataset: &PlannedDataset) -> String {
    let range = |sizes: Vec<usize>| match (sizes.iter().min(), sizes.iter().max()) {
        (Some(least), Some(most)) if least < most => format!("{least} to {most}"),
        (least, _) => least.unwrap_or(&0).to_string(),
    };
    let splits = &dataset.splits;
    let train = range(splits.iter().map(|split| split.train.len()).collect());
    let test = range(splits.iter().map(|split| split.test.len()).collect());
    format!("{}, of {train} training and {test} test rows", splits.len())
}

fn missing<'a>(cells: impl Iterator<Item = &'a f64>) -> String {
    match cells.filter(|cell| cell.is_nan()).count() {
        0 => String::new(),
        count => format!(" ({count} missing)"),
    }
}

fn abridged(names: &[String], most: usize) -> String {
    match names.len() > most {
        true => format!(
            "{} and {} more",
            names[..most].join(", "),
            names.len() - most
        ),
        false => names.join(", "),
    }
}
