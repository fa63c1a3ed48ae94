//! One member on one fold.

use ndarray::Array2;

use crate::contract;
use crate::contract::{Context, FitError, Pipeline, Settings, Training};
use crate::data::{Dataset, Frame, Split, Target, TargetShape};
use crate::learners::paths;
use crate::prepare::Inputs;

/// A model, and the settings that would train as long without held-out rows, if it stopped on some.
pub type Stopped = (Pipeline, Option<Settings>);

/// A model for each of `candidates`, from a split's training rows. It may stop on the test rows.
pub fn fit_fold(
    training: &Training,
    candidates: &[Settings],
    split: &Split,
) -> Vec<Result<Stopped, FitError>> {
    let (data, seed) = (training.data, training.seed);
    let test_rows = [&split.test[..], training.test_rows].concat();
    let mut models = vec![Err(FitError::NoRows); candidates.len()];
    let (paths, progress) = (paths::paths(candidates), training.progress);
    let count = paths.len() as f64;
    for (done, path) in paths.into_iter().enumerate() {
        let inputs = Inputs::fit(data, &split.train, path.fits[0].preprocessing(), seed)
            .ok_or(FitError::Overflow);
        let fits = inputs.map(|inputs| {
            let fold = Training {
                data,
                rows: &split.train,
                validation: &split.test,
                test_rows: &test_rows,
                inputs: &inputs,
                seed,
                progress: &progress
                    .part(1.0 / count)
                    .with_time_share(1.0 / (count - done as f64)),
            };
            (paths::fit_path(&fold, &path.fits), inputs)
        });
        for (candidate, fit) in path.uses {
            models[candidate] = fits
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|(fits, inputs)| {
                    let fit = fits[fit].clone()?;
                    let again = candidates[candidate].refit_at_best_iteration(&fit);
                    let model = Pipeline {
                        targets: TargetShape::all(data),
                        encoders: Default::default(),
                        inputs: inputs.clone(),
                        predictor: fit.predictor,
                        decision: candidates[candidate].decision(),
                        scores_by_gain: false,
                    };
                    Ok((model, again))
                });
        }
    }
    models
}

/// From a score to probabilities. `None` for unordered classes.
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
    let alone = Training {
        data: &data,
        test_rows: &[],
        progress: &training.progress.part(0.0),
        ..*training
    };
    fit_fold(
        &alone,
        &[pom],
        &Split {
            train,
            test: Vec::new(),
        },
    )
    .remove(0)
    .ok()
    .map(|(model, _)| model)
}
