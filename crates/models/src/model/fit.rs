//! From rows of a data set to a model.

use std::time::Instant;

use super::calibrate::{self, Calibrate};
use super::named::Model;
use super::select::{Choice, FitContext, Selected, Trained, fit_chosen, select};
use super::summary::TrainingSummary;
use crate::contract::{FitError, Settings};
use crate::control::Status;

/// A model for each method, which is a grid of candidates that all suit the data. Methods share the
/// fits that they have in common, and each gets the model that it would get alone.
pub fn fit(
    context: FitContext,
    methods: &[&[Settings]],
    calibrate: Calibrate,
) -> Vec<Result<Trained, FitError>> {
    calibrated(context, methods, calibrate, |context| {
        select(context, methods)
    })
}

/// The same, for methods that [`tune`](super::tune) has made these `choices` for.
pub fn refit(
    context: FitContext,
    methods: &[&[Settings]],
    choices: Vec<Choice>,
    calibrate: Calibrate,
) -> Vec<Result<Trained, FitError>> {
    let choices = choices.into_iter().map(Ok).collect();
    calibrated(context, methods, calibrate, |context| {
        fit_chosen(context, methods, choices, 1.0)
    })
}

fn calibrated(
    context: FitContext,
    methods: &[&[Settings]],
    calibrate: Calibrate,
    select: impl FnOnce(FitContext) -> Vec<Selected>,
) -> Vec<Result<Trained, FitError>> {
    let (start, share) = (Instant::now(), calibrate.share_of_work(context, methods));
    let all = select(FitContext {
        progress: &context.progress.part(1.0 - share),
        ..context
    });
    let (took, progress) = (start.elapsed(), &context.progress.part(share));
    let context = FitContext {
        progress,
        ..context
    };
    let finish = |(selected, candidates): (Selected, &&[Settings])| {
        let (mut trained, own_folds) = selected?;
        let ranged = trained.check_probabilities(context, calibrate)?;
        let is_saved = context.test_rows.is_empty() && calibrate != Calibrate::Never;
        let mut tested = match own_folds {
            _ if ranged.is_empty() && !is_saved => None,
            Some(own) => Some(vec![calibrate::decided(&trained.model, context, own)]),
            None if calibrate.may_refit(context, candidates) => {
                calibrate::cross_validated(context, &candidates[trained.chosen], took)
            }
            None => None,
        };
        if let Some(tested) = &mut tested {
            calibrate::on_folds(&mut trained.model, context.data, &ranged, tested);
        }
        if is_saved {
            let tested = tested.as_deref().unwrap_or_default();
            trained.model.training = Some(TrainingSummary::new(&trained.model, context, tested));
        }
        Ok(trained)
    };
    all.into_iter().zip(methods).map(finish).collect()
}

/// The targets that have labels, and for which the model gives no probabilities.
fn targets_without_probabilities(model: &Model, context: FitContext) -> Vec<usize> {
    // An external method can only predict its test rows.
    let data = context.data;
    let row = *context.test_rows.first().unwrap_or(&context.rows[0]);
    let one = model.predict(&data.frame, data.task_of_rows(), &[row]);
    let lacks =
        |&at: &usize| !data.targets[at].labels.is_empty() && one[at].probabilities.is_none();
    (0..one.len()).filter(lacks).collect()
}

impl Trained {
    /// Costs and ranges of ranks need probabilities. Gives the targets that are to have ranges.
    fn check_probabilities(
        &mut self,
        context: FitContext,
        calibrate: Calibrate,
    ) -> Result<Vec<usize>, FitError> {
        let (model, warnings) = (&self.model, &mut self.notes.warnings);
        let lacking = targets_without_probabilities(model, context);
        if !lacking.is_empty() && model.costs.is_some() {
            let fault = model.lacks_probabilities("choosing by `costs`");
            // In an experiment it is still compared, and `cost` measures the choices that it makes.
            match context.test_rows {
                [] => return Err(fault.into()),
                _ => warnings.push(format!("{}, so it predicts as without them", fault.cause)),
            }
        }
        if !lacking.is_empty() && calibrate == Calibrate::Always {
            warnings.push(model.lacks_probabilities("a range of ranks").cause);
        }
        let has_range = |at: &usize| {
            calibrate != Calibrate::Never
                && model.pipeline.targets[*at].is_ordered()
                && !lacking.contains(at)
        };
        Ok((0..model.targets.len()).filter(has_range).collect())
    }

    /// Warnings for whoever saves the model. `candidates` are those that it was chosen from.
    pub fn warnings(&self, candidates: &[Settings]) -> Vec<String> {
        let advice = candidates[self.chosen].advice();
        let stopped = (self.report.status != Status::Converged)
            .then(|| format!("the fit stopped before it converged; {advice}"));
        self.notes.warnings.iter().cloned().chain(stopped).collect()
    }
}
