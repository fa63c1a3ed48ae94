//! `learner: network`: a head for each target, or for each binary task of a decomposition.

mod readout;
#[cfg(test)]
mod tests;

use ndarray::{ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use super::{Decision, Fit, FitError, Predictor, Settings, TargetShape, Training, voted};
use crate::data::{Dataset, TargetKind};
use crate::metrics::Prediction;
use crate::neural::{self, Network, Weighting};
use crate::ordinal::{Decomposition, Ranks};
use crate::random::Purpose;
use readout::Readout;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Networks {
    /// One, or with `weighting: separate` one for each head.
    networks: Vec<Network>,
    /// One for each target. They take the networks' outputs in turn.
    readouts: Vec<Readout>,
}

/// A decomposition splits up every ordinal target, and a class target that stands alone.
fn decomposition_of(settings: &Settings, data: &Dataset, target: usize) -> Option<Decomposition> {
    settings
        .decomposition
        .filter(|_| match data.targets[target].kind {
            TargetKind::Ordinal => true,
            TargetKind::Class => data.targets.len() == 1,
            TargetKind::Real => false,
        })
}

pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    if let Some(groups) = &data.tasks {
        return Err(format!(
            "a network has no head for each group of rows; use `learner: mtl-feat`, or replace \
             `task` with `categorical: [{}]`",
            groups.column
        ));
    }
    let decomposes = |target| decomposition_of(settings, data, target).is_some();
    if settings.decomposition.is_some() && !(0..data.targets.len()).any(decomposes) {
        return Err(
            "no target is ordinal, so none can be decomposed; remove `decomposition`".into(),
        );
    }
    if data.targets.len() == 1 {
        voted::check(settings, data)?;
    }
    match &settings.network.weighting {
        Weighting::Fixed(weights) => check_weights(weights, settings, data),
        _ => Ok(()),
    }
}

fn check_weights(
    weights: &[(String, f64)],
    settings: &Settings,
    data: &Dataset,
) -> Result<(), String> {
    let names: Vec<&str> = data
        .targets
        .iter()
        .map(|target| target.name.as_str())
        .collect();
    let own = || {
        weights
            .iter()
            .filter(|(name, _)| names.contains(&name.as_str()))
    };
    if settings.decomposition.is_some() {
        Err(
            "fixed weights name targets, and a decomposition's heads are binary tasks; use \
             `weighting: uncertainty`, `equal` or `separate`"
                .into(),
        )
    } else if own().count() == 0 {
        Err(format!(
            "`weighting` names none of the targets; name one of {}",
            names.join(", ")
        ))
    } else if own().filter(|(_, weight)| *weight == 0.0).count() == names.len() {
        Err("every target has the weight 0; give one a weight above 0".into())
    } else {
        Ok(())
    }
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    path.iter()
        .map(|settings| fit_one(training, settings))
        .collect()
}

fn fit_one(training: &Training, settings: &Settings) -> Result<Fit, FitError> {
    let data = training.data;
    let values: Vec<Vec<f64>> = (0..data.targets.len())
        .map(|target| training.values(target).collect())
        .collect();
    let (mut readouts, mut objectives) = (Vec::new(), Vec::new());
    for (index, (target, values)) in data.targets.iter().zip(&values).enumerate() {
        if values.iter().all(|value| value.is_nan()) {
            return Err(FitError(format!(
                "'{}' is missing in every training row; remove it from `targets`, or train on \
                 more rows",
                target.name
            )));
        }
        let decomposition = decomposition_of(settings, data, index);
        let (readout, heads) = Readout::new(target, values, decomposition, data.targets.len() > 1);
        let label_weights = readout
            .ranks()
            .filter(|_| settings.weights_rows())
            .map(label_weights);
        objectives.extend(heads.into_iter().map(|(name, head)| neural::Objective {
            name,
            head,
            values,
            label_weights: label_weights.clone(),
        }));
        readouts.push(readout);
    }
    let trained = neural::train(
        training.matrix().view(),
        &objectives,
        &crate::data::Splitter::new(data, training.rows),
        &settings.network,
        training.seed.stream(Purpose::Network),
    )
    .map_err(|diverged| FitError(diverged.to_string()))?;
    Ok(Fit {
        predictor: Predictor::Network(Networks {
            networks: trained.networks,
            readouts,
        }),
        report: trained.report,
        histories: trained.histories,
    })
}

/// For each label, the weight that makes the present ones count equally.
fn label_weights(ranks: &Ranks) -> Vec<f64> {
    let mut weights = vec![0.0; ranks.total];
    for (&label, weight) in ranks.present.iter().zip(ranks.balanced_weights()) {
        weights[label] = weight;
    }
    weights
}

impl Networks {
    /// A prediction of the prepared rows for each target.
    pub fn predict(
        &self,
        x: ArrayView2<f64>,
        targets: &[TargetShape],
        decision: Decision,
    ) -> Vec<Prediction> {
        let parts: Vec<_> = self
            .networks
            .iter()
            .map(|network| network.predict(x))
            .collect();
        let parts: Vec<_> = parts.iter().map(|part| part.view()).collect();
        let outputs = ndarray::concatenate(Axis(1), &parts).expect("each part has the rows of x");
        let mut end = 0;
        let predictions = self.readouts.iter().zip(targets).map(|(readout, target)| {
            let start = end;
            end += readout.outputs();
            readout.predict(outputs.slice(s![.., start..end]), target.kind, decision)
        });
        predictions.collect()
    }

    /// Whether a value that was read from a file fits the rest of its model.
    pub fn is_sound(&self, width: usize, targets: &[TargetShape]) -> bool {
        self.readouts.len() == targets.len()
            && (self.readouts.iter().zip(targets)).all(|(readout, &shape)| readout.is_sound(shape))
            && self.networks.iter().all(|network| network.is_sound(width))
            && self.networks.iter().map(Network::outputs).sum::<usize>()
                == self.readouts.iter().map(Readout::outputs).sum::<usize>()
    }
}
