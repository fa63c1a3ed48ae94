//! What one job does: it tunes, and then fits and predicts under each seed.

use rankbench_models::contract::{Complexity, FitError, Settings};
use rankbench_models::control::{Progress, Stopwatch};
use rankbench_models::data::Dataset;
use rankbench_models::model::{self, Calibrate, Choice, FitContext, Record};

use super::job::{self, Evaluation, Job};
use super::outcome::Seconds;
use crate::plan::Plan;

/// A result for each of the job's evaluations. Their processor time is added to `seconds`.
pub fn evaluate(plan: &Plan, job: &Job, seconds: &mut Seconds) -> Vec<Result<Record, FitError>> {
    let stopwatch = Stopwatch::start();
    let mut progress = Progress::new(None);
    progress.stopwatch = Some(&stopwatch);
    let first = job.evaluations[0];
    let dataset = &plan.datasets[first.dataset];
    let (data, split) = (&*dataset.data, &dataset.splits[first.split]);
    let of_saved = |one: &Evaluation| plan.saved.record(one.method, one.dataset, &split.test);
    if let Some(records) = job.evaluations.iter().map(of_saved).collect() {
        seconds.predict += stopwatch.lap().seconds;
        return records;
    }
    let context = FitContext {
        data,
        rows: &split.train,
        test_rows: &split.test,
        tuning: plan.tuning(),
        seed: job::seed(plan, first.split),
        progress: &progress,
    };
    let methods = job.evaluations.iter().map(|one| &plan.methods[one.method]);
    let grids = Vec::from_iter(methods.map(|method| &method.candidates[..]));
    let choices = model::tune(context, &grids, dataset.validation_rows(first.split));
    let tuning = stopwatch.lap().seconds;
    if grids.iter().any(|grid| grid.len() > 1) {
        seconds.tune += tuning;
    }

    let calibrate = match plan.measures_ranges() {
        true => Calibrate::Always,
        false => Calibrate::Never,
    };
    let mut fits = vec![Vec::new(); grids.len()];
    for number in 0..plan.seeds {
        let due = |at: usize| {
            let choice = choices[at].as_ref().ok()?;
            let is_due = number == 0 || uses_randomness(&grids[at][choice.chosen], data);
            is_due.then(|| (at, grids[at], choice.clone()))
        };
        let (places, methods, chosen): (Vec<_>, Vec<_>, Vec<_>) =
            (0..grids.len()).filter_map(due).collect();
        let seed = context.seed.of_fit(number);
        let models = model::refit(FitContext { seed, ..context }, &methods, chosen, calibrate);
        let lap = stopwatch.lap();
        for (at, trained) in places.into_iter().zip(models) {
            fits[at].push(trained.map(|trained| Record::new(trained, data, &split.test)));
        }
        seconds.fit += lap.seconds - lap.predicting;
        seconds.predict += lap.predicting + stopwatch.lap().seconds;
    }
    let joined = |(choice, fits): (Result<Choice, _>, _)| choice.and_then(|_| record(fits));
    choices.into_iter().zip(fits).map(joined).collect()
}

/// A linear model has one optimum, unless the encoders draw folds or projections for its columns.
fn uses_randomness(settings: &Settings, data: &Dataset) -> bool {
    let is_encoded = (data.frame.columns.iter()).any(|column| column.derived_width() > 0);
    match settings.complexity() {
        Complexity::Constant => false,
        Complexity::Classical | Complexity::Linear => is_encoded,
        Complexity::Flexible | Complexity::Combined => true,
    }
}

/// If one seed fails, so does the split: a mean over the others would flatter the method.
fn record(fits: Vec<Result<Record, FitError>>) -> Result<Record, FitError> {
    let mut fits = fits.into_iter().collect::<Result<Vec<_>, _>>()?;
    let first = fits.remove(0);
    Ok(Record {
        reseeded: fits,
        ..first
    })
}
