//! `rankbench check`

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rankbench_models::data::{Kind, Target, TargetKind};
use rankbench_models::metrics;
use rankbench_models::prepare::encode;
use rankbench_study::plan::{Plan, PlannedDataset, memory};
use rankbench_study::runner::RunState;
use rankbench_study::{outside, plan};
use rankbench_tables::fault::counted;
use rankbench_tables::schema::{ColumnKind, ColumnSchema, DecidedBy, Role};

use super::terminal;

const EXAMPLES: &str = "\
Examples:
  rankbench check experiments/oao.yaml
  rankbench check experiments/*.yaml";

/// The most column names in one list.
const SHOWN_NAMES: usize = 100;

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
        if super::fetch::preview(spec)? {
            terminal::note(
                "the data, and all that depends on it, can be checked once a run has fetched it",
            );
            continue;
        }
        let (plan, warnings) = plan::preview(spec)?;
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
        describe_schema(out, &variants[0], plan)?;
        for dataset in variants {
            writeln!(
                out,
                "  {:8}  splits       {}",
                "spec",
                describe_splits(dataset)
            )?;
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
            _ => format!("{key}=tuned({})", method.tuned_over(key, &values)),
        });
        let settings: Vec<String> = settings.collect();
        writeln!(out, "  {:width$}  {}", method.name, settings.join(" "))?;
        for code in outside::preview(&method.candidates).keys() {
            writeln!(out, "  {:width$}  would run {code}", "")?;
        }
    }
    let grids = plan.methods.iter().map(|method| method.candidates.len());
    if let Some(largest) = grids.max().filter(|&size| size > 1) {
        let (rows, mut metric) = (plan.tuning_rows(), plan.tune_metric.clone());
        let mut targets = plan
            .datasets
            .iter()
            .flat_map(|d| (0..d.data.targets.len()).map(|at| (&d.data, at)));
        if metrics::find(&metric).is_some_and(|m| targets.any(|(data, at)| !m.applies(data, at))) {
            metric += " (or a target's own loss, where that does not suit)";
        }
        writeln!(
            out,
            "tuning: up to {largest} candidates, by {metric} on {rows}"
        )?;
    }
    if plan.seeds > 1 {
        writeln!(
            out,
            "seeds: {} for each method that uses randomness",
            plan.seeds
        )?;
    }
    writeln!(out, "metrics: {}", plan.metrics.join(", "))?;
    let jobs = RunState::new(plan).missing_jobs();
    let jobs = jobs
        .iter()
        .map(|job| plan.datasets[job.evaluations[0].dataset].repeats);
    let needs = memory::MemoryEstimate::of(plan);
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
        counted(jobs.sum(), "job"),
    )
}

/// A line for each column, but one for all those of plain numbers, and for all that are unused
/// for one reason. Each line starts with who decided it.
fn describe_schema(out: &mut String, dataset: &PlannedDataset, plan: &Plan) -> fmt::Result {
    let (data, frame) = (&dataset.data, &dataset.data.frame);
    let options = plan
        .methods
        .iter()
        .map(|method| method.candidates[0].encoder_options());
    let mut options = Vec::from_iter(options);
    options.dedup();
    let (mut targets, mut features) = (data.targets.iter(), 0..);
    let mut gaps = vec![0; frame.columns.len()];
    for row in frame.cells.rows() {
        (gaps.iter_mut().zip(row)).for_each(|(count, cell)| *count += usize::from(cell.is_nan()));
    }
    let (mut lines, mut lists) = (Vec::new(), BTreeMap::<_, Vec<String>>::new());
    let line = |heading: &str, text: String, source: DecidedBy| {
        format!("  {:8}  {heading:12} {text}", source.name())
    };
    let with_note = |text: String, note: &str| {
        if note.is_empty() {
            text
        } else {
            format!("{text}: {note}")
        }
    };
    for column @ ColumnSchema { name, source, .. } in &dataset.schema.columns {
        let note = column.note();
        match column.role {
            Role::Target(_) => {
                let target = targets.next().expect("the schema has the data's targets");
                writeln!(out, "{}", line("target", describe_target(target), *source))?;
            }
            Role::Feature => {
                let at = features.next().unwrap_or_default();
                let name = format!("{name}{}", missing(gaps[at]));
                if column.kind == ColumnKind::Number {
                    lists
                        .entry(("numeric", *source, note))
                        .or_default()
                        .push(name);
                    continue;
                }
                let note = match &frame.columns[at].kind {
                    Kind::Text(texts) => counted(texts.len(), "different text"),
                    _ => note,
                };
                lines.push(line(column.kind_name(), with_note(name, &note), *source));
                let ways = options
                    .iter()
                    .filter_map(|options| encode::describe(data, at, options));
                let ways = Vec::from_iter(BTreeSet::from_iter(ways)).join("; or as ");
                lines.extend((!ways.is_empty()).then(|| format!("  {:22} encoded as {ways}", "")));
            }
            Role::Unused => lists
                .entry(("left out", *source, note))
                .or_default()
                .push(name.clone()),
            role => {
                let note = data
                    .weights
                    .as_deref()
                    .filter(|_| role == Role::Weight)
                    .map_or(note, span);
                writeln!(
                    out,
                    "{}",
                    line(role.name(), with_note(name.clone(), &note), *source)
                )?;
            }
        }
    }
    for ((heading, source, note), names) in lists {
        let more =
            (names.len() > SHOWN_NAMES).then(|| format!(" and {} more", names.len() - SHOWN_NAMES));
        let names = names[..names.len().min(SHOWN_NAMES)].join(", ") + &more.unwrap_or_default();
        let text = line(heading, with_note(names, &note), source);
        match heading {
            "numeric" => writeln!(out, "{text}")?,
            _ => lines.push(text),
        }
    }
    lines.extend((dataset.schema.copies()).map(|(text, source)| line("copies", text, source)));
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn span(values: &[f64]) -> String {
    let end = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(f64::NAN, pick);
    format!("from {} to {}", end(f64::min), end(f64::max))
}

fn describe_target(target: &Target) -> String {
    let known = || {
        target
            .values
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
    };
    let name = format!(
        "{}{}",
        target.name,
        missing(target.values.len() - known().count())
    );
    let (kind, separator) = match target.kind {
        TargetKind::Ordinal => ("ranks", " < "),
        TargetKind::Class => ("classes", ", "),
        TargetKind::Real => return format!("{name}: real, {}", span(&target.values)),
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
    let validation = match dataset.validation.is_empty() {
        true => String::new(),
        false => format!(
            ", {} validation",
            range(dataset.validation.iter().map(Vec::len).collect())
        ),
    };
    format!(
        "{}, of {train} training{validation} and {test} test rows",
        splits.len() * dataset.repeats
    )
}

fn missing(count: usize) -> String {
    match count {
        0 => String::new(),
        count => format!(" ({count} missing)"),
    }
}
