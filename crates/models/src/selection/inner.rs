//! Scores every candidate of every method on inner folds, fitting nothing twice.

use rayon::prelude::*;

use super::criterion::{Criterion, Scores, mean};
use crate::contract::{FitError, RowBatch, Settings, Size, Training};
use crate::control::{Progress, Status};
use crate::data::{Dataset, Split, Splitter, TargetShape};
use crate::decide::{DecideOptions, choose_cheapest};
use crate::learners;
use crate::learners::distinct;
use crate::math::{Purpose, Seed};
use crate::prepare::encode::{EncoderOptions, Encoders};
use crate::prepare::{Inputs, Preprocessing};

/// Folds run side by side between these numbers of training cells. Smaller ones are over too soon,
/// and larger ones would hold too many copies and use threads themselves.
const PARALLEL_CELLS: std::ops::Range<usize> = 20_000..5_000_000;
/// A fit of this many operations is worth a thread however few its cells.
const PARALLEL_COST: f64 = 2e7;

/// Paths that agree in this share the preparation of a fold.
type Reading = (EncoderOptions, Option<Preprocessing>);

/// How one candidate fared on all folds.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub score: Option<f64>,
    /// Fits that failed or did not converge.
    pub unconverged: usize,
    pub error: Option<FitError>,
}

/// How one candidate fared on one fold: its scores, and whether its fit converged.
type Attempt = Result<(Scores, bool), FitError>;

/// A path that several methods may share.
struct SharedPath {
    fits: Vec<Settings>,
    /// A method, one of its candidates, and the position in `fits` that serves it.
    uses: Vec<(usize, usize, usize)>,
}

/// Two methods share a path only if it is the whole of each one's own, since a fit's last digits
/// depend on where it started.
fn shared_paths(methods: &[&[Settings]]) -> Vec<SharedPath> {
    let mut shared: Vec<SharedPath> = Vec::new();
    for (method, candidates) in methods.iter().enumerate().filter(|(_, all)| all.len() > 1) {
        for learners::Path { fits, uses } in learners::paths(candidates) {
            let uses = uses
                .iter()
                .map(|&(candidate, fit)| (method, candidate, fit));
            match shared.iter_mut().find(|path| path.fits == fits) {
                Some(path) => path.uses.extend(uses),
                None => shared.push(SharedPath {
                    fits,
                    uses: uses.collect(),
                }),
            }
        }
    }
    shared
}

pub struct InnerFolds<'a> {
    pub data: &'a Dataset,
    pub methods: &'a [&'a [Settings]],
    pub criterion: &'a Criterion<'a>,
    pub seed: Seed,
}

impl InnerFolds<'_> {
    /// For each method, a trial for each candidate, from `rows` alone.
    pub fn run(&self, rows: &[usize], folds: usize, progress: &Progress) -> Vec<Vec<Trial>> {
        let paths = shared_paths(self.methods);
        let folds = if paths.is_empty() {
            Vec::new()
        } else {
            let random = &mut self.seed.stream(Purpose::InnerFolds);
            Splitter::new(self.data, rows).folds(folds, random)
        };
        let preprocessings = distinct(
            paths
                .iter()
                .map(|path| (path.fits[0].encoder_options(), path.fits[0].preprocessing())),
        );
        let units: Vec<_> = (folds.iter())
            .flat_map(|fold| {
                preprocessings
                    .iter()
                    .map(move |preprocessing| (fold, preprocessing))
            })
            .collect();
        let run = |&(fold, (preprocessing, members)): &(&Split, &(Reading, Vec<usize>)),
                   time: f64| {
            let progress = progress
                .part(1.0 / units.len() as f64)
                .with_time_share(time);
            self.run_fold(
                fold,
                preprocessing,
                &Vec::from_iter(members.iter().map(|&path| &paths[path])),
                &progress,
            )
        };
        let rounds = units.len().div_ceil(rayon::current_num_threads());
        let results: Vec<_> = match self.is_worth_threads(rows.len(), &paths) {
            true => (units.par_iter().with_max_len(1))
                .map(|unit| run(unit, 1.0 / rounds as f64))
                .collect(),
            false => (units.iter().zip((1..=units.len()).rev()))
                .map(|(unit, left)| run(unit, 1.0 / left as f64))
                .collect(),
        };

        let empty = |candidates: &&[Settings]| vec![Vec::new(); candidates.len()];
        let mut attempts: Vec<Vec<Vec<Attempt>>> = self.methods.iter().map(empty).collect();
        for (method, candidate, attempt) in results.into_iter().flatten() {
            attempts[method][candidate].push(attempt);
        }
        attempts.iter().map(|method| pool(method)).collect()
    }

    fn is_worth_threads(&self, rows: usize, paths: &[SharedPath]) -> bool {
        let cells = rows * self.data.frame.columns.len();
        let size = Size::new(self.data, rows, 1);
        let any_slow = paths
            .iter()
            .any(|path| path.fits[0].cost(size) > PARALLEL_COST);
        PARALLEL_CELLS.contains(&cells) || (any_slow && cells < PARALLEL_CELLS.start)
    }

    /// Prepares the fold once for all of these paths.
    fn run_fold(
        &self,
        fold: &Split,
        (encoder_options, preprocessing): &Reading,
        paths: &[&SharedPath],
        progress: &Progress,
    ) -> Vec<(usize, usize, Attempt)> {
        let (encoders, data) = Encoders::fit(
            self.data,
            &fold.train,
            &fold.test,
            encoder_options,
            self.seed,
            progress,
        );
        let data = &*data;
        let inputs = match Inputs::fit(data, &fold.train, *preprocessing, self.seed)
            .ok_or(FitError::Overflow)
        {
            Ok(inputs) => inputs,
            Err(error) => {
                let failed = |&(method, candidate, _)| (method, candidate, Err(error.clone()));
                return paths
                    .iter()
                    .flat_map(|path| &path.uses)
                    .map(failed)
                    .collect();
            }
        };
        let training = Training {
            data,
            rows: &fold.train,
            validation: &[],
            test_rows: &fold.test,
            inputs: &inputs,
            seed: self.seed,
            progress,
        };
        let targets = TargetShape::all(data);
        let mut held_out = None;
        let mut attempts = Vec::new();
        for (path, left) in paths.iter().zip((1..=paths.len()).rev()) {
            let progress = &progress
                .part(1.0 / paths.len() as f64)
                .with_time_share(1.0 / left as f64);
            let fits = learners::fit_path(
                &Training {
                    progress,
                    ..training
                },
                &path.fits,
            );
            // Only now, when the learner has freed its copy of the training rows.
            let x = held_out.get_or_insert_with(|| {
                inputs.of_all(encoders.encode(&self.data.frame, &fold.test))
            });
            for &(method, candidate, fit) in &path.uses {
                let attempt = fits[fit].as_ref().map_err(Clone::clone).map(|fit| {
                    let batch = RowBatch {
                        x: x.view(),
                        rows: &fold.test,
                        tasks: data.task_of_rows(),
                        targets: &targets,
                    };
                    let options = DecideOptions {
                        decision: &self.methods[method][candidate].decision(),
                        probabilities: self.criterion.needs_probabilities() || data.costs.is_some(),
                        scores_by_gain: data.queries.is_some(),
                    };
                    let mut predictions = fit.predictor.decide_all(batch, options);
                    choose_cheapest(&mut predictions, data.costs.as_ref());
                    let scores = self.criterion.scores(&fold.test, &predictions);
                    (scores, fit.report.status == Status::Converged)
                });
                attempts.push((method, candidate, attempt));
            }
        }
        attempts
    }
}

/// Each candidate's mean over the folds whose score is defined, by one metric for all of them.
/// One failure disqualifies a candidate.
fn pool(candidates: &[Vec<Attempt>]) -> Vec<Trial> {
    let mut all = candidates.iter().flatten().flatten();
    let by_stand_in = all.any(|(scores, _)| scores.needs_stand_in);
    let trial = |folds: &Vec<Attempt>| {
        let error = folds.iter().find_map(|fold| fold.as_ref().err()).cloned();
        let scores = folds
            .iter()
            .flatten()
            .filter_map(|(scores, _)| match by_stand_in {
                true => scores.stand_in,
                false => scores.wanted,
            });
        let converged = folds.iter().flatten().filter(|(_, converged)| *converged);
        Trial {
            score: mean(scores).filter(|_| error.is_none()),
            unconverged: folds.len() - converged.count(),
            error,
        }
    };
    candidates.iter().map(trial).collect()
}
