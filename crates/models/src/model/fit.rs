//! From rows of a data set to a model.

use std::time::Instant;

use super::calibrate::{self, Calibrate};
use super::named::Model;
use crate::contract::{FitError, Notes, Settings};
use crate::control::{FitReport, Status};
use crate::selection::{FitContext, Selected, select};

/// A method's final model, and how it came about.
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

/// A model for each method, which is a grid of candidates that all suit the data. Methods share the
/// fits that they have in common, and each gets the model that it would get alone.
pub fn fit(
    context: FitContext,
    methods: &[&[Settings]],
    calibrate: Calibrate,
) -> Vec<Result<Trained, FitError>> {
    let (start, share) = (Instant::now(), calibrate.share_of_work(context, methods));
    let all = select(
        FitContext {
            progress: &context.progress.part(1.0 - share),
            ..context
        },
        methods,
    );
    let (took, progress) = (start.elapsed(), &context.progress.part(share));
    let context = FitContext {
        progress,
        ..context
    };
    let finish = |(selected, candidates): (Result<Selected, FitError>, &&[Settings])| {
        let mut selected = selected?;
        let own_folds = selected.out_of_fold.take();
        let mut trained = Trained::new(context, selected, candidates);
        let ranged = trained.admit(context, calibrate)?;
        let tested = match own_folds {
            _ if ranged.is_empty() => None,
            Some(own) => Some(vec![calibrate::decided(&trained.model, context, own)]),
            None if calibrate.may_refit(context, candidates) => {
                calibrate::cross_validated(context, &candidates[trained.chosen], took)
            }
            None => None,
        };
        if let Some(tested) = tested {
            calibrate::on_folds(&mut trained.model, context.data, &ranged, tested);
        }
        Ok(trained)
    };
    all.into_iter().zip(methods).map(finish).collect()
}

/// Among those that have labels.
fn targets_without_probabilities(model: &Model, context: FitContext) -> Vec<usize> {
    // An outside method can answer only for the rows that it was asked about.
    let (data, row) = (
        context.data,
        *context.test_rows.first().unwrap_or(&context.rows[0]),
    );
    let one = model.predict(&data.frame, data.task_of_rows(), &[row]);
    let is_bare =
        |&at: &usize| !data.targets[at].labels.is_empty() && one[at].probabilities.is_none();
    (0..one.len()).filter(is_bare).collect()
}

impl Trained {
    fn new(context: FitContext, selected: Selected, candidates: &[Settings]) -> Self {
        Self {
            model: Model::new(context, &candidates[selected.chosen], selected.pipeline),
            chosen: selected.chosen,
            report: selected.report,
            notes: selected.notes,
            inner_scores: selected.inner_scores,
            unconverged_inner_fits: selected.unconverged_inner_fits,
        }
    }

    /// Costs and ranges of ranks need probabilities. Gives the targets that are to have ranges.
    fn admit(&mut self, context: FitContext, calibrate: Calibrate) -> Result<Vec<usize>, FitError> {
        let (model, warnings) = (&self.model, &mut self.notes.warnings);
        let bare = targets_without_probabilities(model, context);
        if !bare.is_empty() && model.costs.is_some() {
            let fault = model.lacks_probabilities("choosing by `costs`");
            // In an experiment it is still a rival, and `cost` measures the choices that it makes.
            match context.test_rows {
                [] => return Err(fault.into()),
                _ => warnings.push(format!("{}, so it predicts as without them", fault.cause)),
            }
        }
        if !bare.is_empty() && calibrate == Calibrate::Always {
            warnings.push(model.lacks_probabilities("a range of ranks").cause);
        }
        let has_range = |at: &usize| {
            calibrate != Calibrate::Never
                && model.pipeline.targets[*at].is_ordered()
                && !bare.contains(at)
        };
        Ok((0..model.targets.len()).filter(has_range).collect())
    }

    /// For the owner of a model that is kept. `candidates` are those that it was chosen from.
    pub fn warnings(&self, candidates: &[Settings]) -> Vec<String> {
        let advice = candidates[self.chosen].advice();
        let stopped = (self.report.status != Status::Converged)
            .then(|| format!("the fit stopped before it converged; {advice}"));
        self.notes.warnings.iter().cloned().chain(stopped).collect()
    }
}
