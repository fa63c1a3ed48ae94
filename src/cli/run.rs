//! `rankbench run`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use super::progress::{self, Progress};
use super::{FAILURE, interrupt, terminal, threads};
use crate::experiment::{self, Plan};
use crate::io::manifest::Command;
use crate::io::output::ResultFolder;
use crate::io::{InputError, counted};
use crate::report;
use crate::runner::slurm::{self, Ending};
use crate::runner::{self, Cache, Ledger, Work, local};

const EXAMPLES: &str = "\
Examples:
  rankbench run experiments/oao.yaml          Write results/oao
  rankbench run a.yaml b.yaml --out trial     Write trial/a and trial/b
  rankbench run a.yaml --seed 2 --out seed-2  The same experiment on other splits
  rankbench run a.yaml --slurm --shards 50 --sbatch=--time=2:00:00

Finished jobs are cached, so after an interruption or an edit the same command fits only what is
missing.";

/// Run experiments and write their tables, tests and plots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The YAML specs of the experiments
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// The folder for the results [default: results/NAME]; several specs write to DIR/NAME
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The most threads to use [default: one for each CPU]; with --slurm, the CPUs of each shard
    #[arg(long, short, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=threads::MAX_THREADS))]
    jobs: Option<u16>,
    /// Use this seed in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also write predictions.csv, with what each method said of each test row
    #[arg(long)]
    predictions: bool,
    /// Fit everything anew, neither reading the cache nor adding to it
    #[arg(long)]
    no_cache: bool,
    /// Keep the cache in DIR/.rankbench
    #[arg(long, value_name = "DIR", default_value = ".")]
    cache: PathBuf,
    /// Fit the missing jobs as a Slurm job array; the nodes must share this file system
    #[arg(long, help_heading = "Slurm")]
    slurm: bool,
    /// The number of tasks in the array
    #[arg(
        long,
        value_name = "N",
        default_value = "16",
        requires = "slurm",
        help_heading = "Slurm"
    )]
    shards: NonZero<usize>,
    /// The most tasks of the array that may run at once
    #[arg(long, value_name = "N", requires = "slurm", help_heading = "Slurm")]
    max_running: Option<NonZero<usize>>,
    /// One argument for sbatch, such as --sbatch=--time=2:00:00; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    #[arg(requires = "slurm", help_heading = "Slurm")]
    sbatch: Vec<String>,
    /// Submit and return; the same command collects the results once the jobs are done
    #[arg(
        long,
        requires = "slurm",
        conflicts_with = "no_cache",
        help_heading = "Slurm"
    )]
    detach: bool,
}

struct Experiment<'a> {
    spec: &'a Path,
    plan: Plan,
    /// The warnings from reading the spec.
    notices: Vec<String>,
    folder: ResultFolder,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // Under Slurm, --jobs is meant for the shards, which may have more CPUs than this machine.
    threads::start(args.jobs.filter(|_| !args.slurm))?;
    let experiments = load(&args)?;
    let cache = open_cache(&args)?;
    interrupt::watch(match (&cache, args.no_cache, args.slurm) {
        (_, true, true) => "the shards go on until you stop them with scancel",
        (_, false, true) => {
            "the shards go on; the same command collects them, and scancel stops them"
        }
        (Some(_), ..) => "the finished jobs are cached; run the same command to carry on",
        (None, ..) => "earlier results are untouched",
    })?;
    let mut status = ExitCode::SUCCESS;
    for experiment in &experiments {
        if !run_one(experiment, cache.as_ref(), &args)? {
            status = ExitCode::from(FAILURE);
        }
    }
    Ok(status)
}

/// Tells whether all went well.
fn run_one(
    experiment: &Experiment<'_>,
    cache: Option<&Cache>,
    args: &Args,
) -> anyhow::Result<bool> {
    let start = Instant::now();
    let mut ledger = resume(&experiment.plan, cache);
    let progress = Progress::new();
    let observer = |event| progress.show(event);
    let ending = match cache {
        Some(cache) if args.slurm => {
            let options = slurm::Options {
                spec: experiment.spec,
                shards: args.shards.get(),
                most_running: args.max_running,
                cpus: args.jobs,
                sbatch: &args.sbatch,
                detach: args.detach,
            };
            slurm::run(&mut ledger, cache, &options, &observer)?
        }
        _ => {
            announce_length(&ledger);
            local::run(&mut ledger, cache, &observer);
            Ending::Complete
        }
    };
    drop(progress);
    match ending {
        Ending::Complete => publish(experiment, ledger, args.predictions, start),
        Ending::Detached => {
            terminal::note(
                "run the same command to collect; without --detach it waits for the jobs",
            );
            Ok(true)
        }
        Ending::Abandoned(reason) => {
            terminal::note(format_args!("error: {reason}"));
            Ok(false)
        }
    }
}

/// Shards hand their records back through a cache, so Slurm cannot do without one.
fn open_cache(args: &Args) -> Result<Option<Cache>, InputError> {
    match (args.no_cache, args.slurm) {
        (true, false) => Ok(None),
        (true, true) => Cache::temporary(&args.cache).map(Some),
        (false, true) => Cache::open(&args.cache).map(Some),
        (false, false) => Ok(Cache::open(&args.cache)
            .inspect_err(|error| terminal::warn(format_args!("running without a cache: {error}")))
            .ok()),
    }
}

/// Loads every spec before any is run, so that a mistake in the last costs no time.
fn load(args: &Args) -> Result<Vec<Experiment<'_>>, InputError> {
    let mut plans: Vec<(Plan, Vec<String>)> = Vec::new();
    for spec in &args.specs {
        let (mut plan, warnings) = experiment::load(spec, args.seed)?;
        plan.find_code(spec)?;
        if plans.iter().any(|(other, _)| other.name == plan.name) {
            let cause = format!("an earlier spec is also named '{}'", plan.name);
            let remedy = "give each its own `name`, or their results would replace each other";
            return Err(InputError::new(spec, cause).remedy(remedy));
        }
        warnings.iter().for_each(terminal::warn);
        plans.push((plan, warnings));
    }
    let mut experiments = Vec::new();
    for (spec, (plan, notices)) in args.specs.iter().zip(plans) {
        let path = match &args.out {
            Some(out) if args.specs.len() == 1 => out.clone(),
            Some(out) => out.join(&plan.name),
            None => Path::new("results").join(&plan.name),
        };
        let folder = ResultFolder::open(path, Command::Run, &plan.inputs)?;
        experiments.push(Experiment {
            spec,
            plan,
            notices,
            folder,
        });
    }
    Ok(experiments)
}

/// Takes what the cache has, and says what is left.
fn resume<'a>(plan: &'a Plan, cache: Option<&Cache>) -> Ledger<'a> {
    let mut ledger = Ledger::new(plan);
    let all = ledger.missing_jobs().len();
    if let Some(cache) = cache {
        ledger.restore(cache);
    }
    let missing = ledger.missing_jobs().len();
    terminal::note(format_args!(
        "{}: {}, {}, {} ({} cached, {missing} to fit)",
        plan.name,
        counted(plan.datasets.len(), "data set"),
        counted(plan.methods.len(), "method"),
        counted(all, "job"),
        all - missing,
    ));
    ledger
}

fn announce_length(ledger: &Ledger<'_>) {
    let seconds = Work::of(&ledger.missing_jobs()).seconds(rayon::current_num_threads());
    let length = progress::roughly(seconds);
    terminal::note(format_args!("this is expected to take {length}"));
}

/// Writes and prints the results. Tells whether every job succeeded.
fn publish(
    experiment: &Experiment<'_>,
    ledger: Ledger<'_>,
    predictions: bool,
    start: Instant,
) -> anyhow::Result<bool> {
    let Experiment { plan, folder, .. } = experiment;
    let outcomes = ledger.into_outcomes();
    let mut report = report::render(plan, &outcomes, &experiment.notices);
    (report.files).extend(predictions.then(|| report::test_predictions(plan, &outcomes)));
    interrupt::deferred(|| folder.replace(&report.manifest, &report.files))?;
    terminal::print(&report.terminal)?;
    report.warnings.iter().for_each(terminal::warn);
    let failures = runner::failures(plan, &outcomes);
    for failure in &failures {
        terminal::note(format_args!("error: {failure}"));
    }
    let (path, seconds) = (folder.path().display(), start.elapsed().as_secs_f64());
    terminal::note(format_args!("wrote {path} in {seconds:.1} s"));
    Ok(failures.is_empty())
}
