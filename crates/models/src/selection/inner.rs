//! Scores every candidate of every method on inner folds, fitting nothing twice.

use rayon::prelude::*;

use super::criterion::{Criterion, Scores, mean};
use crate::contract::{FitError, RowBatch, Settings, Size};
use crate::control::{Progress, Status};
use crate::data::{Dataset, Split, Splitter, TargetShape};
use crate::decide::{DecideOptions, choose_cheapest};
use crate::learners::{self, Fold, FoldFit, distinct};
use crate::math::{Purpose, Seed};
use crate::prepare::Preprocessing;
use crate::prepare::encode::{EncoderOptions, Encoders};

/// Folds run in parallel between these numbers of training cells. Smaller ones finish too soon to
/// gain, and larger ones would hold too many copies and use threads themselves.
const PARALLEL_CELLS: std::ops::Range<usize> = 20_000..5_000_000;
/// A fit of this many operations is worth a thread however few its cells.
const PARALLEL_COST: f64 = 2e7;

/// Paths with equal options share the encoding and the preprocessing of a fold.
type FeatureOptions = (EncoderOptions, Option<Preprocessing>);

/// One candidate's result over all folds.
#[derive(Clone, Debug, Default)]
pub struct CandidateScore {
    pub score: Option<f64>,
    /// Fits that failed or did not converge.
    pub unconverged: usize,
    pub error: Option<FitError>,
}

/// One candidate's scores on one fold, and whether its fit converged.
type FoldScore = Result<(Scores, bool), FitError>;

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
        for learners::GammaPath { fits, uses } in learners::paths(candidates) {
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
    /// If there are any, they are the test rows of the only fold.
    pub validation: &'a [usize],
    pub seed: Seed,
}

impl InnerFolds<'_> {
    /// The score of each candidate of each method, from `rows` alone.
    pub fn run(
        &self,
        rows: &[usize],
        folds: usize,
        progress: &Progress,
    ) -> Vec<Vec<CandidateScore>> {
        let paths = shared_paths(self.methods);
        let folds = if paths.is_empty() {
            Vec::new()
        } else if !self.validation.is_empty() {
            let (train, test) = (rows.to_vec(), self.validation.to_vec());
            vec![Split { train, test }]
        } else {
            let random = &mut self.seed.stream(Purpose::InnerFolds);
            Splitter::new(self.data, rows).folds(folds, random)
        };
        let groups = distinct(
            paths
                .iter()
                .map(|path| (path.fits[0].encoder_options(), path.fits[0].preprocessing())),
        );
        let units: Vec<_> = (folds.iter())
            .flat_map(|fold| groups.iter().map(move |options| (fold, options)))
            .collect();
        let run = |&(fold, (options, members)): &(&Split, &(FeatureOptions, Vec<usize>)),
                   time: f64| {
            let progress = progress
                .part(1.0 / units.len() as f64)
                .with_time_share(time);
            self.run_fold(
                fold,
                options,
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
        let mut fold_scores: Vec<Vec<Vec<FoldScore>>> = self.methods.iter().map(empty).collect();
        for (method, candidate, score) in results.into_iter().flatten() {
            fold_scores[method][candidate].push(score);
        }
        fold_scores
            .iter()
            .map(|method| mean_scores(method))
            .collect()
    }

    fn is_worth_threads(&self, rows: usize, paths: &[SharedPath]) -> bool {
        let cells = rows * self.data.frame.columns.len();
        let size = Size::new(self.data, rows, 1);
        let any_slow = paths
            .iter()
            .any(|path| path.fits[0].cost(size) > PARALLEL_COST);
        PARALLEL_CELLS.contains(&cells) || (any_slow && cells < PARALLEL_CELLS.start)
    }

    /// Encodes and preprocesses the fold once for all of these paths.
    fn run_fold(
        &self,
        fold: &Split,
        (options, _): &FeatureOptions,
        paths: &[&SharedPath],
        progress: &Progress,
    ) -> Vec<(usize, usize, FoldScore)> {
        let (rows, test_rows, seed) = (&fold.train[..], &fold.test[..], self.seed);
        let (encoders, data) =
            Encoders::fit_transform(self.data, rows, test_rows, options, seed, progress);
        let (data, targets) = (&*data, &TargetShape::all(self.data));
        let fold = Fold {
            data,
            rows,
            validation: &[],
            test_rows,
            seed,
            progress,
        };
        // Made after the first fit, when the learner has freed its copy of the training rows.
        let mut test_x = None;
        let mut score = |FoldFit { inputs, fit }: &FoldFit, settings: &Settings| {
            let transform = || inputs.of_all(encoders.transform(&self.data.frame, test_rows));
            let batch = RowBatch {
                x: test_x.get_or_insert_with(transform).view(),
                rows: test_rows,
                tasks: data.task_of_rows(),
                targets,
            };
            let options = DecideOptions {
                decision: &settings.decision(),
                probabilities: self.criterion.needs_probabilities() || data.costs.is_some(),
                scores_by_gain: data.queries.is_some(),
            };
            let mut predictions = fit.predictor.decide_all(batch, options);
            choose_cheapest(&mut predictions, data.costs.as_ref());
            let scores = self.criterion.scores(test_rows, &predictions);
            (scores, fit.report.status == Status::Converged)
        };
        let mut results = Vec::new();
        for (path, fits) in paths
            .iter()
            .zip(fold.fit_paths(paths.iter().map(|path| &path.fits[..])))
        {
            for &(method, candidate, at) in &path.uses {
                let (fit, settings) = (fits[at].as_ref(), &self.methods[method][candidate]);
                let result = fit.map(|fit| score(fit, settings)).map_err(Clone::clone);
                results.push((method, candidate, result));
            }
        }
        results
    }
}

/// Each candidate's mean over the folds whose score is defined, by one metric for all of them.
/// One failure disqualifies a candidate.
fn mean_scores(candidates: &[Vec<FoldScore>]) -> Vec<CandidateScore> {
    let mut all = candidates.iter().flatten().flatten();
    let uses_fallback = all.any(|(scores, _)| scores.needs_fallback);
    let mean_score = |folds: &Vec<FoldScore>| {
        let error = folds.iter().find_map(|fold| fold.as_ref().err()).cloned();
        let scores = folds
            .iter()
            .flatten()
            .filter_map(|(scores, _)| match uses_fallback {
                true => scores.fallback,
                false => scores.wanted,
            });
        let converged = folds.iter().flatten().filter(|(_, converged)| *converged);
        CandidateScore {
            score: mean(scores).filter(|_| error.is_none()),
            unconverged: folds.len() - converged.count(),
            error,
        }
    };
    candidates.iter().map(mean_score).collect()
}
