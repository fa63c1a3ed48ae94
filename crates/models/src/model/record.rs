//! The result of one method on one split.

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::calibrate::Calibrate;
use super::fit::fit;
use super::named::Model;
use super::select::{FitContext, Trained};
use crate::contract::{FitError, Notes, Settings};
use crate::control::{FitReport, Progress};
use crate::data::{Dataset, Split};
use crate::learners::LearnedFeatures;
use crate::math::Seed;
use crate::metrics::{Calibrations, Prediction};
use crate::selection::Tuning;

/// Keeps the predictions, so that a new metric or plot refits nothing.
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
}

/// Fits each method to a split's training rows, and predicts its test rows.
pub fn evaluate(
    data: &Dataset,
    split: &Split,
    methods: &[&[Settings]],
    tuning: Tuning,
    seed: Seed,
    calibrate: Calibrate,
) -> Vec<Result<Record, FitError>> {
    let test = |trained: Trained| Record {
        predictions: predictions(&trained.model, data, &split.test),
        subspace: (data.true_subspace.as_ref())
            .and_then(|truth| subspace(&trained.model, truth.ncols())),
        chosen: trained.chosen,
        inner_scores: trained.inner_scores,
        unconverged_inner_fits: trained.unconverged_inner_fits,
        fit: trained.report,
        notes: trained.notes,
    };
    let context = FitContext {
        data,
        rows: &split.train,
        test_rows: &split.test,
        tuning,
        seed,
        progress: &Progress::new(None),
    };
    fit(context, methods, calibrate)
        .into_iter()
        .map(|one| one.map(test))
        .collect()
}

/// With the model's calibrations, from which ranges of any coverage follow.
fn predictions(model: &Model, data: &Dataset, rows: &[usize]) -> Vec<Prediction> {
    let mut predictions = model.predict(&data.frame, data.task_of_rows(), rows);
    for (prediction, calibration) in predictions.iter_mut().zip(&model.calibrations) {
        if let Some(calibration) = calibration {
            prediction.calibrations = Calibrations::one(calibration.clone(), rows.len());
        }
    }
    predictions
}

/// An orthonormal basis, in the data's own units, of the leading learned features.
fn subspace(model: &Model, dimensions: usize) -> Option<Array2<f64>> {
    let factors = Array1::from(model.pipeline.inputs.preprocessor()?.factors()?);
    let weights = &model.linear()?.task_weights() * &factors.insert_axis(Axis(1));
    let mut basis = LearnedFeatures::of(weights.view())?.directions;
    basis.slice_axis_inplace(Axis(1), (..dimensions.min(basis.ncols())).into());
    Some(basis.as_standard_layout().into_owned())
}
