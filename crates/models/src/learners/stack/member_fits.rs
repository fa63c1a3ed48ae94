//! One member on the stack's folds: its models and their out-of-fold predictions.

use ndarray::Array2;

use super::fold::{FoldModel, fit_fold, proportional_odds};
use super::predictor::{StackMember, means};
use crate::contract::{FitError, Member, Settings, Training};
use crate::data::{Split, Target, TargetKind};
use crate::metrics::Prediction;

/// A fold's model, and its predictions of that fold's test rows.
pub type FoldResult = (FoldModel, Vec<Prediction>);

pub struct MemberFits<'a> {
    pub member: &'a Member,
    /// For each candidate, what each fold so far gave; or its first failure.
    pub candidates: Vec<Result<Vec<FoldResult>, FitError>>,
    /// What its first fold took. It is measured only under a deadline.
    pub seconds: f64,
}

/// A member's best candidate.
pub struct BestCandidate<'a> {
    pub member: &'a Member,
    pub candidate: usize,
    pub part: StackMember,
    /// That candidate, set to train as long as it did on its first fold.
    pub refit_settings: Option<Settings>,
    pub seconds: f64,
    /// For each target, its out-of-fold predictions.
    pub means: Vec<Array2<f64>>,
    /// For each target, the tested rows by its outputs, scaled so that their squares sum to the loss.
    pub errors: Vec<Array2<f64>>,
}

impl BestCandidate<'_> {
    /// The logarithm of the loss, averaged over the targets.
    pub fn ln_loss(&self) -> f64 {
        let of_target =
            |errors: &Array2<f64>| errors.fold(f64::MIN_POSITIVE, |sum, e| sum + e * e).ln();
        self.errors.iter().map(of_target).sum::<f64>() / self.errors.len() as f64
    }
}

impl<'a> MemberFits<'a> {
    pub fn new(member: &'a Member) -> Self {
        Self {
            member,
            candidates: vec![Ok(Vec::new()); member.candidates.len()],
            seconds: 0.0,
        }
    }

    pub fn has_a_model(&self) -> bool {
        self.candidates.iter().any(Result::is_ok)
    }

    pub fn run(&self, training: &Training, split: &Split) -> Vec<Result<FoldResult, FitError>> {
        let test = |model: FoldModel| {
            let predictions = model.pipeline.predict_rows(training.data, &split.test);
            let is_finite = |one: &Prediction| {
                let probabilities = one.probabilities.iter().flatten();
                probabilities.chain(&one.scores).all(|v| v.is_finite())
            };
            match predictions.iter().all(is_finite) {
                true => Ok((model, predictions)),
                false => Err(FitError::Overflow),
            }
        };
        let models = fit_fold(training, &self.member.candidates, split).into_iter();
        models.map(|model| model.and_then(test)).collect()
    }

    pub fn add(&mut self, fold: Vec<Result<FoldResult, FitError>>) {
        for (so_far, result) in self.candidates.iter_mut().zip(fold) {
            match (&mut *so_far, result) {
                (Ok(folds), Ok(tested)) => folds.push(tested),
                (Ok(_), Err(error)) => *so_far = Err(error),
                (Err(_), _) => {}
            }
        }
    }

    /// `rows` are the test rows of the folds so far. The error is the first, if all have failed.
    pub fn best(&self, training: &Training, rows: &[usize]) -> Result<BestCandidate<'a>, FitError> {
        let evaluate = |(candidate, folds): (usize, &Result<Vec<FoldResult>, FitError>)| {
            let folds = folds.as_ref().map_err(Clone::clone)?;
            let mut part = StackMember {
                models: folds.iter().map(|fold| fold.0.pipeline.clone()).collect(),
                ..StackMember::default()
            };
            let (mut errors, mut all_means) = (Vec::new(), Vec::new());
            for (at, target) in training.data.targets.iter().enumerate() {
                let predictions = || folds.iter().map(|fold| &fold.1[at]);
                let needs_calibrator = target.kind != TargetKind::Real
                    && predictions().any(|p| p.probabilities.is_none());
                let scores = predictions().flat_map(|prediction| prediction.scores.clone());
                let calibrator = needs_calibrator
                    .then(|| proportional_odds(training, target, rows, scores.collect()))
                    .flatten();
                let parts: Vec<_> = predictions()
                    .map(|p| means(p, calibrator.as_ref(), target.labels.len()))
                    .collect();
                let parts: Vec<_> = parts.iter().map(|part| part.view()).collect();
                let all = ndarray::concatenate(ndarray::Axis(0), &parts).expect("they are as wide");
                errors.push(into_errors(all.clone(), training, target, rows));
                all_means.push(all);
                part.calibrators.push(calibrator);
            }
            Ok(BestCandidate {
                member: self.member,
                candidate,
                part,
                refit_settings: folds[0].0.refit_settings.clone(),
                seconds: self.seconds,
                means: all_means,
                errors,
            })
        };
        let all = self.candidates.iter().enumerate().map(evaluate);
        let best = all.reduce(|best, other| match (&best, &other) {
            (Ok(a), Ok(b)) if b.ln_loss() < a.ln_loss() => other,
            (Err(_), Ok(_)) => other,
            _ => best,
        });
        best.expect("a method has a candidate")
    }
}

/// The terms of the ranked probability score, of the Brier score, or of the squared error.
fn into_errors(
    mut means: Array2<f64>,
    training: &Training,
    target: &Target,
    rows: &[usize],
) -> Array2<f64> {
    let largest = rows.iter().fold(f64::MIN_POSITIVE, |most, &row| {
        most.max(target.values[row].abs())
    });
    let weights = training.relative_weights(rows);
    for ((mut errors, &row), weight) in means.rows_mut().into_iter().zip(rows).zip(weights) {
        match (target.values[row], target.kind) {
            (truth, _) if truth.is_nan() => errors.fill(0.0),
            (truth, TargetKind::Real) => errors[0] = errors[0] / largest - truth / largest,
            (truth, _) => errors[truth as usize] -= 1.0,
        }
        if target.kind == TargetKind::Ordinal {
            errors.accumulate_axis_inplace(ndarray::Axis(0), |&below, here| *here += below);
        }
        errors *= weight.sqrt();
    }
    means
}
