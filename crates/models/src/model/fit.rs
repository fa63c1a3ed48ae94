//! From rows of a data set to a model.

use super::inference::standard_errors;
use super::named::Model;
use crate::contract::{FitError, Notes, Settings};
use crate::control::{FitReport, Status};
use crate::selection::{Lesson, Selected, select};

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
pub fn fit(lesson: Lesson, methods: &[&[Settings]]) -> Vec<Result<Trained, FitError>> {
    let Lesson {
        data, rows, asked, ..
    } = lesson;
    let finish = |selected: Selected, candidates: &[Settings]| {
        let mut model = Model::new(data, &candidates[selected.chosen], selected.pipeline);
        if asked.is_empty() {
            model.standard_errors = standard_errors(&model, data, rows).unwrap_or_default();
        }
        Trained {
            model,
            chosen: selected.chosen,
            report: selected.report,
            notes: selected.notes,
            inner_scores: selected.inner_scores,
            unconverged_inner_fits: selected.unconverged_inner_fits,
        }
    };
    let all = select(lesson, methods).into_iter().zip(methods);
    all.map(|(selected, candidates)| Ok(finish(selected?, candidates)))
        .collect()
}

impl Trained {
    /// For the owner of a model that is kept. `candidates` are those that it was chosen from.
    pub fn warnings(&self, candidates: &[Settings]) -> Vec<String> {
        let advice = candidates[self.chosen].advice();
        let stopped = (self.report.status != Status::Converged)
            .then(|| format!("the fit stopped before it converged; {advice}"));
        self.notes.warnings.iter().cloned().chain(stopped).collect()
    }
}
