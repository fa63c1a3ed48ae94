//! `rankbench run`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use rankbench_study::outside;
use rankbench_study::plan::{self, Plan};
use rankbench_study::runner::{Cache, RunEvent, slurm};
use rankbench_tables::fault::InputError;

use super::progress::ProgressBar;
use super::{FAILURE, interrupt, terminal, threads};
use crate::experiment::{self, Experiment, RunOptions, RunOutcome};
use crate::progress::{self, ProgressTracker};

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
    /// Test each method against this one, in place of all pairs
    #[arg(long, value_name = "METHOD")]
    reference: Option<String>,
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
    for (spec, experiment) in args.specs.iter().zip(&experiments) {
        if !run_one(spec, experiment, cache.as_ref(), &args)? {
            status = ExitCode::from(FAILURE);
        }
    }
    Ok(status)
}

/// Tells whether all went well.
fn run_one(
    spec: &Path,
    experiment: &Experiment,
    cache: Option<&Cache>,
    args: &Args,
) -> anyhow::Result<bool> {
    let start = Instant::now();
    let options = RunOptions {
        cache,
        slurm: args.slurm.then(|| slurm::SlurmOptions {
            spec,
            shards: args.shards.get(),
            most_running: args.max_running,
            cpus: args.jobs,
            sbatch: &args.sbatch,
            detach: args.detach,
        }),
        predictions: args.predictions,
    };
    let mut methods = experiment.plan.methods.iter();
    let has_estimate = !args.slurm && !methods.any(|method| outside::is_within(&method.candidates));
    let progress = ProgressBar::new(ProgressTracker::of_run());
    let run = experiment.run(&options, &|event| {
        if let (RunEvent::Started(work), true) = (&event, has_estimate) {
            let length = progress::roughly(work.seconds(rayon::current_num_threads()));
            progress.show(RunEvent::Note(format!("this is expected to take {length}")));
        }
        progress.show(event);
    });
    drop(progress);
    let (report, failures) = match run? {
        RunOutcome::Finished(report, failures) => (report, failures),
        RunOutcome::Detached => {
            terminal::note(
                "run the same command to collect; without --detach it waits for the jobs",
            );
            return Ok(true);
        }
        RunOutcome::Abandoned(reason) => {
            terminal::note(format_args!("error: {reason}"));
            return Ok(false);
        }
    };
    interrupt::deferred(|| experiment.publish(&report))?;
    terminal::print(&report.terminal)?;
    report.warnings.iter().for_each(terminal::warn);
    for failure in &failures {
        terminal::note(format_args!("error: {failure}"));
    }
    if let Some(folder) = &experiment.folder {
        let (path, seconds) = (folder.path().display(), start.elapsed().as_secs_f64());
        terminal::note(format_args!("wrote {path} in {seconds:.1} s"));
    }
    Ok(failures.is_empty())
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
fn load(args: &Args) -> Result<Vec<Experiment>, InputError> {
    let mut plans: Vec<(Plan, Vec<String>, Option<usize>)> = Vec::new();
    for spec in &args.specs {
        super::fetch::data_of(spec)?;
        let (mut plan, warnings) = plan::load(spec, args.seed)?;
        let reference = experiment::reference(&plan, args.reference.as_deref(), spec)?;
        plan.find_code(spec)?;
        if plans.iter().any(|(other, ..)| other.name == plan.name) {
            let cause = format!("an earlier spec is also named '{}'", plan.name);
            let remedy = "give each its own `name`, or their results would replace each other";
            return Err(InputError::new(spec, cause).remedy(remedy));
        }
        warnings.iter().for_each(terminal::warn);
        plans.push((plan, warnings, reference));
    }
    let experiment = |(plan, warnings, reference): (Plan, _, _)| {
        let out = match &args.out {
            Some(out) if args.specs.len() == 1 => out.clone(),
            Some(out) => out.join(&plan.name),
            None => Path::new("results").join(&plan.name),
        };
        Experiment::new(plan, warnings, Some(out), reference)
    };
    plans.into_iter().map(experiment).collect()
}
