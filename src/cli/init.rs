//! `rankbench init`

use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use rankbench_study::plan;
use rankbench_tables::dataset::Proposal;
use rankbench_tables::fault::InputError;
use rankbench_tables::write;

use super::budget::InitProtocol;
use super::reading::ReadingFlags;
use super::{init_entry, terminal};
use crate::progress::roughly;

const EXAMPLES: &str = "\
Examples:
  rankbench init                             Write experiment.yaml, on bundled data
  rankbench init grades.csv --target grade   Write grades.yaml, on your own";

const TEMPLATE: &str = include_str!("init.yaml");
/// One of these ends it.
const METHODS: &str = include_str!("init_methods.yaml");
const METHODS_OF_RATINGS: &str = include_str!("init_methods_of_ratings.yaml");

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
        let proposal = Proposal::new(data, target, &args.flags.reading())?;
        announce(&proposal);
        table = Some((proposal, path_from(&spec, data)?));
    }
    let proposal = table.as_ref().map(|(proposal, _)| proposal);
    let (methods, metrics) = match proposal.map(|proposal| &proposal.source) {
        Some(source) if source.query.is_some() => (METHODS, "[ndcg@10, map, mae, rps]"),
        Some(source) if source.user.is_some() => {
            (METHODS_OF_RATINGS, "[rank-rmse, ndcg@10, mae, rps]")
        }
        _ => (METHODS, "[mae, mze, c-index, rps]"),
    };
    let entries = |asks| match &table {
        Some((proposal, path)) => {
            let path = path
                .to_str()
                .context("a spec cannot name a path that is not UTF-8: rename it");
            path.map(|path| init_entry::text(proposal, path, asks))
        }
        None => Ok(BUNDLED_ENTRIES.to_owned()),
    };
    // The entries go in last, since they hold the user's words.
    let text = |protocol: InitProtocol, entries: &str| {
        let text = [TEMPLATE, methods]
            .concat()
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
            if proposal.is_none_or(|proposal| proposal.questions.is_empty()) {
                terminal::warn(format_args!(
                    "the spec needs an edit before it runs: {}",
                    error.cause
                ));
            }
            (InitProtocol::USUAL, None)
        }
    };
    write::write_output(&spec, text(protocol, &entries(true)?).as_bytes())?;
    if write::is_standard_output(&spec) {
        return Ok(ExitCode::SUCCESS);
    }
    let shown = spec.to_string_lossy();
    let next = match proposal.is_some_and(|proposal| !proposal.questions.is_empty()) {
        true => "Answer each TO DO in it, and then run it",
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

fn announce(proposal: &Proposal) {
    for line in &proposal.lines {
        terminal::note(match line.key {
            "levels" => format!(
                "The ranks are {}: check `levels` in the spec.",
                line.items.join(" < ")
            ),
            _ => format!("The spec has `{line}`: {}.", line.reason),
        });
    }
    for question in &proposal.questions {
        terminal::warn(format_args!("TO DO: {}", question.error));
    }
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
