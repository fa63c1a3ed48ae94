//! Chooses a candidate by inner folds, and refits it on all training rows.

use std::borrow::Cow;

use super::named::Model;
use crate::contract::{FitError, Notes, OutOfFold, Pipeline, Settings, Size};
use crate::control::{FitReport, Progress};
use crate::data::Dataset;
use crate::learners::{self, Fold, FoldFit};
use crate::math::Seed;
use crate::prepare::encode::{EncoderOptions, Encoders, EncodingCost};
use crate::selection::{CandidateScore, Criterion, InnerFolds, Tuning};

/// What to learn from, and how to choose among a method's candidates.
#[derive(Clone, Copy)]
pub struct FitContext<'a> {
    pub data: &'a Dataset,
    pub rows: &'a [usize],
    /// The only rows that the model will predict, or none if it is to be saved.
    pub test_rows: &'a [usize],
    pub tuning: Tuning,
    pub seed: Seed,
    pub progress: &'a Progress<'a>,
}

/// A method's final model, and how it was chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Trained {
    pub model: Model,
    /// A position among the method's candidates.
    pub chosen: usize,
    pub report: FitReport,
    pub notes: Notes,
    /// The mean inner-fold score of each candidate. Empty without tuning.
    pub inner_scores: Vec<Option<f64>>,
    pub unconverged_inner_fits: usize,
}

/// What tuning found for one method.
#[derive(Clone, Debug)]
pub struct Choice {
    /// A position among the method's candidates.
    pub chosen: usize,
    /// The mean inner-fold score of each candidate. Empty without tuning.
    pub inner_scores: Vec<Option<f64>>,
    pub unconverged_inner_fits: usize,
}

impl FitContext<'_> {
    fn weighted_rows(&self) -> Vec<usize> {
        let rows = self.rows.iter().copied();
        rows.filter(|&row| self.data.weight(row) > 0.0).collect()
    }
}

/// Chooses among each method's candidates: by their scores on the `validation` rows, or without
/// any, on inner folds.
pub fn tune(
    context: FitContext,
    methods: &[&[Settings]],
    validation: &[usize],
) -> Vec<Result<Choice, FitError>> {
    let (data, rows) = (context.data, &context.weighted_rows());
    if rows.is_empty() {
        return vec![Err(FitError::NoRows); methods.len()];
    }
    let unit = data.mean_weight(rows);
    let scaled = Vec::from_iter(methods.iter().map(|grid| learners::relative_to(grid, unit)));
    let grids = &Vec::from_iter(scaled.iter().map(Vec::as_slice));
    let criterion = &Criterion::new(data, context.tuning.metric);
    let inner = InnerFolds {
        data,
        methods: grids,
        criterion,
        validation,
        seed: context.seed,
    };
    let choose = |(grid, scores): (&&[Settings], Vec<CandidateScore>)| {
        let mut inner_scores = Vec::from_iter(scores.iter().map(|one| one.score));
        let eligible = Vec::from_iter((0..grid.len()).filter(|&at| scores[at].error.is_none()));
        let Some(chosen) = criterion.choose(grid, &inner_scores, &eligible) else {
            let error = scores.into_iter().find_map(|one| one.error);
            return Err(error.expect("a method has a candidate, and so it has failed"));
        };
        inner_scores.retain(|_| grid.len() > 1);
        Ok(Choice {
            chosen,
            inner_scores,
            unconverged_inner_fits: scores.iter().map(|one| one.unconverged).sum(),
        })
    };
    let scores = inner.run(rows, context.tuning.folds, context.progress);
    grids.iter().zip(scores).map(choose).collect()
}

pub(crate) type Selected = Result<(Trained, Option<OutOfFold>), FitError>;

/// As [`fit`](super::fit), but uncalibrated, and with the learner's own out-of-fold predictions.
pub(crate) fn select(context: FitContext, methods: &[&[Settings]]) -> Vec<Selected> {
    // Together, k inner folds train on k - 1 times the rows.
    let tuned = methods.iter().map(|grid| grid.len()).filter(|&len| len > 1);
    let inner_fits = (tuned.sum::<usize>() * (context.tuning.folds - 1)) as f64;
    let share = inner_fits / (inner_fits + methods.len() as f64);
    let choices = tune(
        FitContext {
            progress: &context.progress.part(share).with_time_share(share),
            ..context
        },
        methods,
        &[],
    );
    fit_chosen(context, methods, choices, 1.0 - share)
}

/// The second half of [`select`], which counts as this `share` of the progress.
pub(super) fn fit_chosen(
    context: FitContext,
    methods: &[&[Settings]],
    choices: Vec<Result<Choice, FitError>>,
    share: f64,
) -> Vec<Selected> {
    let (data, rows) = (context.data, &context.weighted_rows());
    let mut refits = Refits {
        context: FitContext { rows, ..context },
        encoded: None,
        done: Vec::new(),
    };
    let finish = |(choice, candidates): (Result<Choice, FitError>, &&[Settings])| {
        let choice = choice?;
        let scaled = &learners::relative_to(candidates, data.mean_weight(rows))[choice.chosen];
        let (encoders, refit) = refits.get(scaled, share / methods.len() as f64)?;
        let pipeline = Pipeline {
            encoders,
            scores_by_gain: data.queries.is_some(),
            ..refit.pipeline(data, scaled.decision())
        };
        let trained = Trained {
            model: Model::new(data, rows, &candidates[choice.chosen], pipeline),
            chosen: choice.chosen,
            report: refit.fit.report,
            notes: refit.fit.notes,
            inner_scores: choice.inner_scores,
            unconverged_inner_fits: choice.unconverged_inner_fits,
        };
        Ok((trained, refit.fit.out_of_fold))
    };
    choices.into_iter().zip(methods).map(finish).collect()
}

type Refit = Result<(Encoders, FoldFit), FitError>;

/// The fits on all training rows, cached so that methods share them.
struct Refits<'a> {
    context: FitContext<'a>,
    /// Only the latest encoded table is kept, since each is as large as the data.
    encoded: Option<(EncoderOptions, (Encoders, Cow<'a, Dataset>))>,
    done: Vec<(Settings, Refit)>,
}

impl Refits<'_> {
    /// A new fit counts as this `share` of the progress.
    fn get(&mut self, settings: &Settings, share: f64) -> Refit {
        let settings = settings.fit_part();
        if let Some((_, known)) = self.done.iter().find(|done| done.0 == settings) {
            return known.clone();
        }
        let FitContext {
            data,
            rows,
            test_rows,
            seed,
            ..
        } = self.context;
        let options = settings.encoder_options();
        let progress = self.context.progress.part(share);
        self.encoded.take_if(|(other, _)| *other != options);
        let (_, (encoders, data)) = self.encoded.get_or_insert_with(|| {
            let encoding = EncodingCost::of(&data.frame, options.mode).cost * rows.len() as f64;
            let fitting = settings.cost(Size::new(data, rows.len(), 1));
            let progress = &progress.part(encoding / (encoding + fitting).max(1.0));
            let encoded = Encoders::fit_transform(data, rows, test_rows, &options, seed, progress);
            (options, encoded)
        });
        let progress = &progress.part(1.0 - progress.done());
        let fold = Fold {
            data,
            rows,
            validation: &[],
            test_rows,
            seed,
            progress,
        };
        let refit = fold.fit(&settings).map(|fit| (encoders.clone(), fit));
        self.done.push((settings, refit.clone()));
        refit
    }
}
