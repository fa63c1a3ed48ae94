//! `rankbench init`

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use rankbench_study::plan;
use rankbench_tables::fault::{InputError, yaml, yaml_list};
use rankbench_tables::survey::Proposal;
use rankbench_tables::{dataset, survey, write};

use super::reading::ReadingFlags;
use super::{budget, terminal};

const EXAMPLES: &str = "\
Examples:
  rankbench init                             Write experiment.yaml, on bundled data
  rankbench init grades.csv --target grade   Write grades.yaml, on your own";

const TEMPLATE: &str = include_str!("init.yaml");

const BUNDLED_ENTRIES: &str =
    "  - era                          # `rankbench datasets` lists the bundled ones
  - esl
  - {bundled: auto-mpg, bins: 5} # a real target, cut into ranks at its quantiles
  # - {path: grades.csv, target: grade, levels: [low, medium, high], drop: [id]}
";

/// Write a study that compares five methods, as a commented spec that runs as it is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table: CSV, TSV, space-separated, Parquet, xlsx, ARFF, Stata, SPSS or LIBSVM [default: bundled data sets]
    #[arg(requires = "target")]
    data: Option<PathBuf>,
    /// The column to predict
    #[arg(long, value_name = "COLUMN", requires = "data")]
    target: Option<String>,
    /// The spec to write, which must not exist yet [default: DATA's name with .yaml, here]
    #[arg(long, value_name = "SPEC")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: ReadingFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let stem = args.data.as_deref().and_then(Path::file_stem);
    let named = || {
        format!(
            "{}.yaml",
            stem.map_or("experiment".into(), |s| s.to_string_lossy())
        )
    };
    let spec = args.out.unwrap_or_else(|| named().into());
    if write::would_replace(&spec) {
        let error = InputError::new(&spec, "it exists already, and init overwrites nothing");
        return Err(error.remedy("choose another name with --out").into());
    }
    let (entries, has_queries) = match args.data.as_deref().zip(args.target.as_deref()) {
        Some((data, target)) => {
            let proposal =
                survey::propose(data, target, &args.flags.reading()).map_err(with_flags)?;
            let loaded = dataset::load(&proposal.source).map_err(with_flags)?;
            loaded.warnings.iter().for_each(terminal::warn);
            announce(&proposal);
            (
                entry(&proposal, &path_from(&spec, data)?)?,
                proposal.source.query.is_some(),
            )
        }
        None => (BUNDLED_ENTRIES.to_owned(), false),
    };
    let metrics = if has_queries {
        "[ndcg@10, map, mae]"
    } else {
        "[mae, mze, c-index]"
    };
    let text = |protocol: &str| {
        // The entries go in last, since they hold the user's words.
        let text = TEMPLATE
            .replace("METRICS", metrics)
            .replace("PROTOCOL", protocol);
        text.replacen("  - ENTRIES\n", &entries, 1)
    };
    // A spec that will not run here, for want of memory say, is still worth editing.
    let protocol = match plan::load_text(&spec, &text(&budget::protocol(1, None)), &[], None) {
        Ok((plan, _)) => budget::affordable_protocol(&plan),
        Err(error) => {
            terminal::warn(format_args!(
                "the spec needs an edit before it runs: {}",
                error.cause
            ));
            budget::protocol(budget::FEWEST_SPLITS, None)
        }
    };
    write::write_output(&spec, text(&protocol).as_bytes())?;
    if write::is_standard_output(&spec) {
        return Ok(ExitCode::SUCCESS);
    }
    let shown = spec.to_string_lossy();
    terminal::print(format!(
        "Wrote {shown}. Run it with: rankbench run {}\n",
        shlex::try_quote(&shown)?
    ))?;
    Ok(ExitCode::SUCCESS)
}

/// Remedies speak of a spec's keys, and there is no spec yet.
fn with_flags(mut error: InputError) -> InputError {
    for key in ["encoding", "sheet", "decimal"] {
        let as_flag = |remedy: String| remedy.replace(&format!("`{key}: "), &format!("`--{key} "));
        error.remedy = error.remedy.map(as_flag);
    }
    error
}

fn announce(proposal: &Proposal) {
    let source = &proposal.source;
    for (_, levels) in &source.levels {
        let order = levels.concat().join(" < ");
        terminal::warn(format_args!(
            "the order {order} is a guess: check `levels` in the spec"
        ));
    }
    if let Some(bins) = source.bins {
        terminal::note(format_args!(
            "The target is real-valued, so the spec cuts it into {bins} bins."
        ));
    }
    if !source.drop.is_empty() {
        terminal::note(format_args!(
            "The spec drops {}, and says why.",
            yaml_list(&source.drop)
        ));
    }
    if !source.categorical.is_empty() {
        let columns = yaml_list(&source.categorical);
        terminal::warn(format_args!(
            "the spec reads {columns}, with numbers and text, as categories"
        ));
    }
}

fn entry(proposal: &Proposal, path: &Path) -> anyhow::Result<String> {
    let source = &proposal.source;
    let path = path
        .to_str()
        .context("a spec cannot name a path that is not UTF-8: rename it")?;
    let mut text = format!(
        "  - path: {}  # a relative path starts from this file\n",
        yaml(path)
    );
    let mut line = |line: String| writeln!(text, "    {line}");
    line(format!("target: {}", yaml(&source.targets[0].0)))?;
    for (_, levels) in &source.levels {
        line(
            "# CHECK THIS ORDER, lowest first. It is a guess, and every score depends on it."
                .into(),
        )?;
        line(format!("levels: {}", yaml_list(&levels.concat())))?;
    }
    if let Some(bins) = source.bins {
        line(format!(
            "bins: {bins}  # the target is real-valued, so its quantiles make the ranks"
        ))?;
    }
    if let Some(column) = &source.group {
        line(format!(
            "group: {}  # its values repeat, so no split parts their rows",
            yaml(column)
        ))?;
    }
    if let Some(column) = &source.query {
        line(format!(
            "query: {}  # rows are ranked within each of its values",
            yaml(column)
        ))?;
    }
    if source.headerless {
        line("header: false".into())?;
    }
    if !source.drop.is_empty() {
        line("drop:".into())?;
    }
    for (column, reason) in source.drop.iter().zip(&proposal.reasons_to_drop) {
        line(format!("  - {}  # {reason}", yaml(column)))?;
    }
    line(match source.categorical.as_slice() {
        [] => "# categorical: [postcode]  # for numbers that are codes; text needs no entry".into(),
        columns => format!(
            "categorical: {}  # these mix numbers and text",
            yaml_list(columns)
        ),
    })?;
    let decimal = source.decimal.map(String::from);
    for (key, value) in [
        ("format", &source.format.map(|_| "libsvm".to_owned())),
        ("encoding", &source.encoding),
        ("sheet", &source.sheet),
        ("decimal", &decimal),
    ] {
        if let Some(value) = value {
            line(format!("{key}: {}", yaml(value)))?;
        }
    }
    Ok(text)
}

/// The way to `data` from the spec's folder, which is made if need be. An absolute path stays.
fn path_from(spec: &Path, data: &Path) -> anyhow::Result<PathBuf> {
    let folder = spec
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let Some(folder) = folder.filter(|_| data.is_relative()) else {
        return Ok(data.to_owned());
    };
    let folder = std::fs::create_dir_all(folder)
        .and_then(|()| folder.canonicalize())
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let data = std::path::absolute(data)?;
    let shared = folder
        .components()
        .zip(data.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    Ok(up.chain(data.components().skip(shared)).collect())
}
