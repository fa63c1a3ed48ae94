//! `rankbench init`

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use rankbench_study::plan;
use rankbench_tables::dataset::Proposal;
use rankbench_tables::fault::{InputError, listed, yaml, yaml_list};
use rankbench_tables::schema::infer::ranks::Unranked;
use rankbench_tables::schema::{Level, Source};
use rankbench_tables::{dataset, write};

use super::budget::InitProtocol;
use super::reading::ReadingFlags;
use super::terminal;
use crate::progress::roughly;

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
    /// A table: CSV, TSV, space-separated, Parquet, Feather, JSON Lines, xlsx, ARFF, Stata, SPSS or LIBSVM [default: bundled data sets]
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
    let mut table = None;
    if let Some((data, target)) = args.data.as_deref().zip(args.target.as_deref()) {
        let mut proposal =
            Proposal::new(data, target, &args.flags.reading()).map_err(with_flags)?;
        // Once rows are grouped by their query, the user who asked may prove to hold several.
        for _ in 0..2 {
            let loaded = dataset::load(&proposal.source).map_err(with_flags)?;
            proposal.adopt(&loaded.data, &loaded.findings);
            if loaded.findings.repeated.is_none() {
                break;
            }
        }
        announce(&proposal);
        table = Some((proposal, path_from(&spec, data)?));
    }
    let proposal = table.as_ref().map(|(proposal, _)| proposal);
    let metrics = match proposal.is_some_and(|proposal| proposal.source.query.is_some()) {
        true => "[ndcg@10, map, mae, rps]",
        false => "[mae, mze, c-index, rps]",
    };
    let entries = |asks| match &table {
        Some((proposal, path)) => entry(proposal, path, asks),
        None => Ok(BUNDLED_ENTRIES.to_owned()),
    };
    // The entries go in last, since they hold the user's words.
    let text = |protocol: InitProtocol, entries: &str| {
        let text = TEMPLATE
            .replace("METRICS", metrics)
            .replace("PROTOCOL", &protocol.lines());
        text.replacen("  - ENTRIES\n", entries, 1)
    };
    let answered = entries(false)?;
    let planned = plan::load_text(&spec, &text(InitProtocol::SMALLEST, &answered), &[], None);
    // A spec that will not run here, for want of memory say, is still worth editing.
    let (protocol, seconds) = match planned {
        Ok((plan, warnings)) => {
            warnings.iter().for_each(terminal::warn);
            let protocol = InitProtocol::affordable(&plan);
            let seconds = protocol.seconds(&plan);
            (protocol, Some(seconds))
        }
        Err(error) => {
            terminal::warn(format_args!(
                "the spec needs an edit before it runs: {}",
                error.cause
            ));
            (InitProtocol::USUAL, None)
        }
    };
    write::write_output(&spec, text(protocol, &entries(true)?).as_bytes())?;
    if write::is_standard_output(&spec) {
        return Ok(ExitCode::SUCCESS);
    }
    let shown = spec.to_string_lossy();
    let next = match proposal.is_some_and(|proposal| proposal.question.is_some()) {
        true => "Answer its TO DO, and then run it",
        false => "Run it",
    };
    let length = seconds.map(|seconds| format!("That will take {}.\n", roughly(seconds)));
    terminal::print(format!(
        "Wrote {shown}. {next} with: rankbench run {}\n{}",
        shlex::try_quote(&shown)?,
        length.unwrap_or_default()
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
    if let Some((unranked, cause)) = &proposal.question {
        let key = if *unranked == Unranked::NoOrder {
            "levels"
        } else {
            "missing` or `levels"
        };
        terminal::warn(format_args!(
            "{cause}: the spec will not run until you set `{key}`"
        ));
    } else {
        for (_, levels) in &source.levels {
            let order = levels.concat().join(" < ");
            terminal::note(format_args!(
                "The ranks are {order}: check `levels` in the spec."
            ));
        }
        for (_, codes) in &source.missing {
            terminal::note(format_args!(
                "The spec leaves out the rows with {}, which is no answer.",
                listed(codes)
            ));
        }
    }
    for (key, column, _) in roles(source) {
        terminal::note(format_args!(
            "The spec has `{key}: {}`, and says why.",
            yaml(column)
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
}

/// Each key that names a column, with the column and the reason.
fn roles(source: &Source) -> impl Iterator<Item = (&'static str, &String, &'static str)> {
    let roles = [
        (
            "group",
            &source.group,
            "its values repeat, so no split parts their rows",
        ),
        (
            "query",
            &source.query,
            "rows are ranked within each of its values",
        ),
        (
            "weight",
            &source.weight,
            "it is named like weights; if it is a feature, list it under `keep`",
        ),
        (
            "counts",
            &source.counts,
            "this is a cross table, so a row stands for that many cases",
        ),
    ];
    roles
        .into_iter()
        .filter_map(|(key, column, why)| Some((key, column.as_ref()?, why)))
}

/// The lines that give the target its ranks. If it `asks`, an open question is left open.
fn ranks(proposal: &Proposal, asks: bool) -> Vec<String> {
    let source = &proposal.source;
    let missing = |codes: &[String]| {
        format!(
            "missing: {{{}: {}}}",
            yaml(&source.targets[0].0),
            yaml_list(codes)
        )
    };
    let levels = |labels: &[String]| format!("levels: {}", yaml_list(labels));
    let codes = source.missing.first().map_or(&[][..], |(_, codes)| codes);
    let no_answer = (!codes.is_empty()).then(|| missing(codes) + "  # no answer, and so no rank");
    match proposal.question.as_ref().filter(|_| asks) {
        Some((Unranked::NoOrder, _)) => Vec::from_iter(no_answer.into_iter().chain([
            "# TO DO: put these in order, lowest first, and remove the # before `levels`.".into(),
            format!("# {}", levels(&proposal.labels)),
        ])),
        Some(_) => vec![
            "# TO DO: remove the # before `missing` if these are codes for no answer, or else before `levels`.".into(),
            format!("# {}", missing(codes)),
            format!("# {}", levels(&proposal.labels)),
        ],
        None => {
            let order = |(_, order): &(_, Vec<Level>)| levels(&order.concat()) + "  # lowest first; every score depends on it";
            let bins = |bins| format!("bins: {bins}  # the target is real-valued, so its quantiles make the ranks");
            Vec::from_iter(source.levels.iter().map(order).chain(source.bins.map(bins)).chain(no_answer))
        }
    }
}

fn entry(proposal: &Proposal, path: &Path, asks: bool) -> anyhow::Result<String> {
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
    ranks(proposal, asks).into_iter().try_for_each(&mut line)?;
    for (key, column, why) in roles(source) {
        line(format!("{key}: {}  # {why}", yaml(column)))?;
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
    line("# categorical: [postcode]  # for numbers that are codes; text needs no entry".into())?;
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
