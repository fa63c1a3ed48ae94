//! `rankbench fit`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rankbench_models::contract::FitError;
use rankbench_models::model::Trained;
use rankbench_study::plan::{Method, Plan};
use rankbench_study::{plan, runner};
use rankbench_tables::fault::InputError;
use rankbench_tables::{fault, model_file, write};

use super::progress::ProgressBar;
use super::{FAILURE, terminal, threads};
use crate::progress::{self, ProgressTracker};

const EXAMPLES: &str = "\
Examples:
  rankbench fit grades.yaml --out grades.json
  rankbench fit experiments/tocuco.yaml --dataset car --method flagship --out car.json";

/// Tune and train one method on one data set, less any fixed test rows, and save the model
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The YAML spec
    spec: PathBuf,
    /// Which data set, if the spec has several
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// Which method, if the spec has several; `rankbench check` lists their names
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Replaces the spec's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Return the best model that there is after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<f64>,
    /// Threads [default: one for each CPU]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=threads::MAX_THREADS))]
    jobs: Option<u16>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds > 0.0 && seconds.is_finite());
    number.ok_or("write a number of seconds above 0, such as 60")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let progress = progress::start(args.time_limit);
    threads::start(args.jobs)?;
    super::fetch::data_of(&args.spec)?;
    let (plan, warnings) = plan::load_to_fit(&args.spec, args.seed)?;
    let names = plan.datasets.iter().map(|dataset| dataset.name.as_str());
    let dataset = &plan.datasets[pick(&args.spec, "dataset", names.collect(), args.dataset)?];
    let names = plan.methods.iter().map(|method| method.name.as_str());
    let method = &plan.methods[pick(&args.spec, "method", names.collect(), args.method)?];
    write::spare_inputs(&args.out, &plan.inputs)?;
    warnings.iter().for_each(terminal::warn);

    let bar = ProgressBar::new(ProgressTracker::of_fit(progress.clone()));
    let trained = runner::train(&plan, dataset, method, &progress);
    drop(bar);
    let trained = match trained {
        Ok(trained) => trained,
        Err(FitError::Unsupported(fault)) => {
            Err(InputError::new(&args.spec, fault.cause).remedy(fault.remedy))?
        }
        Err(error) => {
            terminal::note(format_args!(
                "error: {} failed on {}: {error}",
                method.name, dataset.name
            ));
            return Ok(ExitCode::from(FAILURE));
        }
    };
    trained
        .warnings(&method.candidates)
        .iter()
        .for_each(terminal::warn);
    let details = describe(&plan, method, &trained);
    model_file::save_model(&args.out, &trained.model)?;
    let (rows, out) = (
        fault::counted(runner::training_rows(dataset).len(), "row"),
        args.out.display(),
    );
    let summary = format!(
        "{} on {rows} of {}\n{details}wrote {out}",
        method.name, dataset.name
    );
    match write::is_standard_output(&args.out) {
        true => terminal::note(summary),
        false => terminal::print(summary + "\n")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn pick(
    spec: &Path,
    flag: &str,
    names: Vec<&str>,
    wanted: Option<String>,
) -> Result<usize, InputError> {
    let cause = match wanted {
        None if names.len() == 1 => return Ok(0),
        None => format!("a model has one {flag}, and the spec has {}", names.len()),
        Some(wanted) => match names.iter().position(|&name| name == wanted) {
            Some(position) => return Ok(position),
            None => format!("the spec has no {flag} '{wanted}'"),
        },
    };
    let remedy = format!("give --{flag} one of: {}", names.join(", "));
    Err(InputError::new(spec, cause).remedy(remedy))
}

fn describe(plan: &Plan, method: &Method, trained: &Trained) -> String {
    let mut text = String::new();
    let chosen = Method {
        candidates: vec![method.candidates[trained.chosen].clone()],
        ..method.clone()
    };
    let settings = chosen
        .settings()
        .map(|(key, values)| format!(" {key}={}", values[0]));
    text += &format!("  settings  {}\n", settings.collect::<String>());
    if !trained.inner_scores.is_empty() {
        let (count, rows) = (method.candidates.len(), plan.tuning_rows());
        text += &format!("  tuning     the best of {count} candidates on {rows}\n");
    }
    if let Some(objective) = trained.report.objective {
        let gap = trained.report.gap.map(|gap| format!(", gap {gap:.1e}"));
        text += &format!("  objective  {objective:.6}{}\n", gap.unwrap_or_default());
    }
    text
}
