//! Chooses a candidate by inner folds, and refits it on all training rows.

use std::borrow::Cow;

use super::criterion::Criterion;
use super::inner::{InnerFolds, Trial};
use crate::contract::{Fit, FitError, Notes, OutOfFold, Pipeline, Settings, Size, Training};
use crate::control::{FitReport, Progress};
use crate::data::{Dataset, TargetShape};
use crate::learners;
use crate::math::Seed;
use crate::metrics::Metric;
use crate::prepare::Inputs;
use crate::prepare::encode::{EncoderOptions, Encoders, EncodingCost};

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub folds: usize,
    /// A target that it does not suit is tuned on the usual loss of its kind.
    pub metric: &'static Metric,
}

/// What to learn from, and how to choose among a method's candidates.
#[derive(Clone, Copy)]
pub struct FitContext<'a> {
    pub data: &'a Dataset,
    pub rows: &'a [usize],
    /// The only rows that the model will be asked about, or none if it is to be kept.
    pub test_rows: &'a [usize],
    pub tuning: Tuning,
    pub seed: Seed,
    pub progress: &'a Progress<'a>,
}

/// A method's final model, and how it came about.
#[derive(Clone, Debug, PartialEq)]
pub struct Selected {
    pub pipeline: Pipeline,
    /// A position among the method's candidates.
    pub chosen: usize,
    pub report: FitReport,
    pub notes: Notes,
    pub out_of_fold: Option<OutOfFold>,
    /// The mean inner-fold score of each candidate. Empty without tuning.
    pub inner_scores: Vec<Option<f64>>,
    pub unconverged_inner_fits: usize,
}

/// A model for each method, which is a grid of candidates that all suit the data, from the lesson's rows.
/// Methods share the fits that they have in common, and each gets the model that it would get alone.
pub fn select(context: FitContext, methods: &[&[Settings]]) -> Vec<Result<Selected, FitError>> {
    let FitContext {
        data,
        rows,
        test_rows,
        tuning,
        seed,
        progress,
    } = context;
    let rows: &Vec<usize> = &(rows.iter().copied().filter(|&row| data.weight(row) > 0.0)).collect();
    if rows.is_empty() {
        return vec![Err(FitError::NoRows); methods.len()];
    }
    let unit = data.mean_weight(rows);
    let scaled = Vec::from_iter(methods.iter().map(|grid| learners::relative_to(grid, unit)));
    let methods = &Vec::from_iter(scaled.iter().map(Vec::as_slice));
    // In whole fits: the inner folds together train on all rows, one time fewer than their number.
    let grids = methods
        .iter()
        .map(|grid| grid.len())
        .filter(|&count| count > 1);
    let inner_fits = (grids.sum::<usize>() * (tuning.folds - 1)) as f64;
    let share = inner_fits / (inner_fits + methods.len() as f64);
    let criterion = Criterion::new(data, tuning.metric);
    let inner = InnerFolds {
        data,
        methods,
        criterion: &criterion,
        seed,
    };
    let trials = inner.run(
        rows,
        tuning.folds,
        &progress.part(share).with_time_share(share),
    );

    let mut refits = Vec::new();
    // Only the latest encoded table is held, since each is as large as the data.
    let mut encoded: Option<(EncoderOptions, (Encoders, Cow<Dataset>))> = None;
    let finish = |(candidates, trials): (&&[Settings], Vec<Trial>)| {
        let mut inner_scores: Vec<_> = trials.iter().map(|trial| trial.score).collect();
        let eligible: Vec<usize> = (0..trials.len())
            .filter(|&i| trials[i].error.is_none())
            .collect();
        let Some(winner) = criterion.choose(candidates, &inner_scores, &eligible) else {
            let error = trials.into_iter().find_map(|trial| trial.error);
            return Err(error.expect("a method has a candidate, and so it has failed"));
        };
        if candidates.len() == 1 {
            inner_scores.clear();
        }

        let settings = &candidates[winner];
        let key = settings.fit_part();
        let known = refits.iter().position(|(other, _)| *other == key);
        let refit = known.unwrap_or_else(|| {
            let encoder_options = key.encoder_options();
            encoded.take_if(|(other, _)| *other != encoder_options);
            let progress = &progress.part((1.0 - share) / methods.len() as f64);
            let encoding =
                EncodingCost::of(&data.frame, encoder_options.mode).cost * rows.len() as f64;
            let fitting = key.cost(Size::new(data, rows.len(), 1));
            let encode = || {
                let progress = &progress.part(encoding / (encoding + fitting).max(1.0));
                (
                    encoder_options.clone(),
                    Encoders::fit(data, rows, test_rows, &encoder_options, seed, progress),
                )
            };
            let (_, (encoders, data)) = encoded.get_or_insert_with(encode);
            let result = refit(
                data,
                rows,
                test_rows,
                &key,
                seed,
                &progress.part(1.0 - progress.done()),
            );
            refits.push((
                key,
                result.map(|(inputs, fit)| (encoders.clone(), inputs, fit)),
            ));
            refits.len() - 1
        });
        let (encoders, inputs, fit) = refits[refit].1.clone()?;
        Ok(Selected {
            pipeline: Pipeline {
                targets: TargetShape::all(data),
                encoders,
                inputs,
                predictor: fit.predictor,
                decision: settings.decision(),
                scores_by_gain: data.queries.is_some(),
            },
            chosen: winner,
            report: fit.report,
            notes: fit.notes,
            out_of_fold: fit.out_of_fold,
            inner_scores,
            unconverged_inner_fits: trials.iter().map(|trial| trial.unconverged).sum(),
        })
    };
    methods.iter().zip(trials).map(finish).collect()
}

fn refit(
    data: &Dataset,
    rows: &[usize],
    test_rows: &[usize],
    settings: &Settings,
    seed: Seed,
    progress: &Progress,
) -> Result<(Inputs, Fit), FitError> {
    let inputs =
        Inputs::fit(data, rows, settings.preprocessing(), seed).ok_or(FitError::Overflow)?;
    let training = Training {
        data,
        rows,
        validation: &[],
        test_rows,
        inputs: &inputs,
        seed,
        progress,
    };
    let fit = learners::fit_path(&training, std::slice::from_ref(settings)).remove(0)?;
    Ok((inputs, fit))
}
