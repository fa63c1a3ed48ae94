//! The result of one method on one split.

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::named::Model;
use super::select::Trained;
use crate::contract::Notes;
use crate::control::FitReport;
use crate::data::Dataset;
use crate::learners::LearnedFeatures;
use crate::metrics::Prediction;

/// Keeps the predictions, so that a new metric or plot refits nothing.
///
/// Packed studies store it by its fields' names, so a new field takes `#[serde(default)]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A position among the method's candidates.
    pub chosen: usize,
    /// The mean inner-fold score of each candidate, in their order. Empty without tuning.
    pub inner_scores: Vec<Option<f64>>,
    /// Fits in inner folds that failed or did not converge.
    pub unconverged_inner_fits: usize,
    /// The final fit.
    pub fit: FitReport,
    /// For each target, on the split's test rows.
    pub predictions: Vec<Prediction>,
    pub notes: Notes,
    /// The leading learned features, if the data set has a true subspace to compare them with.
    pub subspace: Option<Array2<f64>>,
    /// The fits of the chosen candidate under each further seed.
    #[serde(default)]
    pub reseeded: Vec<Record>,
}

impl Record {
    /// Predicts the test `rows`.
    pub fn new(trained: Trained, data: &Dataset, rows: &[usize]) -> Self {
        let predictions = trained
            .model
            .predict(&data.frame, data.task_of_rows(), rows);
        Self {
            predictions: trained.model.calibrated(predictions),
            subspace: (data.true_subspace.as_ref())
                .and_then(|truth| subspace(&trained.model, truth.ncols())),
            chosen: trained.chosen,
            inner_scores: trained.inner_scores,
            unconverged_inner_fits: trained.unconverged_inner_fits,
            fit: trained.report,
            notes: trained.notes,
            reseeded: Vec::new(),
        }
    }

    /// Of a model that was not fitted here.
    pub fn without_fit(predictions: Vec<Prediction>) -> Self {
        Self {
            chosen: 0,
            inner_scores: Vec::new(),
            unconverged_inner_fits: 0,
            fit: FitReport::DIRECT,
            predictions,
            notes: Notes::default(),
            subspace: None,
            reseeded: Vec::new(),
        }
    }

    /// The fit under each seed, this one first.
    pub fn by_seed(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(&self.reseeded)
    }
}

/// Fits each method to a split's training rows, and predicts its test rows.
#[cfg(test)]
pub fn evaluate(
    data: &Dataset,
    split: &crate::data::Split,
    methods: &[&[crate::contract::Settings]],
    tuning: crate::selection::Tuning,
    seed: crate::math::Seed,
    calibrate: super::Calibrate,
) -> Vec<Result<Record, crate::contract::FitError>> {
    let context = super::FitContext {
        data,
        rows: &split.train,
        test_rows: &split.test,
        tuning,
        seed,
        progress: &crate::control::Progress::new(None),
    };
    let all = super::fit(context, methods, calibrate).into_iter();
    all.map(|one| Ok(Record::new(one?, data, &split.test)))
        .collect()
}

/// An orthonormal basis, in the data's own units, of the leading learned features.
fn subspace(model: &Model, dimensions: usize) -> Option<Array2<f64>> {
    let factors = Array1::from(model.pipeline.inputs.preprocessor()?.factors()?);
    let weights = &model.linear()?.task_weights() * &factors.insert_axis(Axis(1));
    let mut basis = LearnedFeatures::of(weights.view())?.directions;
    basis.slice_axis_inplace(Axis(1), (..dimensions.min(basis.ncols())).into());
    Some(basis.as_standard_layout().into_owned())
}
