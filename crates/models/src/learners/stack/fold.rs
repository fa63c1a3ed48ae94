//! One member on one fold.

use ndarray::Array2;

use crate::contract::{self, Context, FitError, Pipeline, Settings, Training};
use crate::data::{Dataset, Frame, Split, Target};
use crate::learners::{Fold, paths};

#[derive(Clone)]
pub struct FoldModel {
    pub pipeline: Pipeline,
    /// If it stopped early, the settings that train as long without validation rows.
    pub refit_settings: Option<Settings>,
}

/// A model for each of `candidates`, from a split's training rows. It may stop on the test rows.
pub fn fit_fold(
    training: &Training,
    candidates: &[Settings],
    split: &Split,
) -> Vec<Result<FoldModel, FitError>> {
    let test_rows = [&split.test[..], training.test_rows].concat();
    let fold = Fold {
        data: training.data,
        rows: &split.train,
        validation: &split.test,
        test_rows: &test_rows,
        seed: training.seed,
        progress: training.progress,
    };
    let paths = paths(candidates);
    let mut models = vec![Err(FitError::NoRows); candidates.len()];
    for (path, fits) in paths
        .iter()
        .zip(fold.fit_paths(paths.iter().map(|path| &path.fits[..])))
    {
        for &(candidate, at) in &path.uses {
            let settings = &candidates[candidate];
            models[candidate] = fits[at].clone().map(|one| FoldModel {
                pipeline: one.pipeline(fold.data, settings.decision()),
                refit_settings: settings.refit_at_best_iteration(&one.fit),
            });
        }
    }
    models
}

/// Fits a calibrator from a score to probabilities. `None` for unordered classes.
pub fn proportional_odds(
    training: &Training,
    target: &Target,
    rows: &[usize],
    scores: Vec<f64>,
) -> Option<Pipeline> {
    /// Only keeps the slope finite where the score separates the ranks.
    const GAMMA: f64 = 0.01;
    let values: Vec<f64> = rows.iter().map(|&row| target.values[row]).collect();
    let train: Vec<usize> = (0..rows.len()).filter(|&at| !values[at].is_nan()).collect();
    let data = Dataset {
        weights: Some(training.relative_weights(rows)),
        ..Dataset::new(
            Frame::of_numbers(Array2::from_shape_vec((rows.len(), 1), scores).ok()?),
            vec![Target {
                name: target.name.clone(),
                kind: target.kind,
                labels: target.labels.clone(),
                values,
            }],
        )
    };
    let pom = contract::find("pom", Context::default())?.with("gamma", GAMMA);
    pom.check(&data).ok().filter(|()| !train.is_empty())?;
    let fold = Fold {
        data: &data,
        rows: &train,
        validation: &[],
        test_rows: &[],
        seed: training.seed,
        progress: &training.progress.part(0.0),
    };
    Some(fold.fit(&pom).ok()?.pipeline(&data, pom.decision()))
}
