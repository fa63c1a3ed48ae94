//! `learner: network`: a head for each target, or for each binary task of a decomposition.

pub(super) mod predictor;
pub(super) mod readout;
#[cfg(test)]
mod tests;

use predictor::Networks;
use readout::Readout;
use serde::Serialize;

use super::linear::voted;
use crate::contract::suits::can_weigh;
use crate::contract::{
    Context, Fit, FitError, Key, Learner, Range, SIZES, Size, Training, Unsuited, register,
};
use crate::data::{Dataset, Split, Splitter, TargetKind};
use crate::decide::Decision;
use crate::math::Purpose;
use crate::neural;
use crate::neural::{NetworkSettings, Weighting};
use crate::ordinal::{Decomposition, Ranks};
use crate::prepare::Recipe;

register!(Network::new);

/// The share of the rows that is set aside to decide when to stop.
const VALIDATION_SHARE: f64 = 0.15;

#[derive(Clone, Debug, Serialize)]
pub struct Network {
    /// `None` for a head for each target.
    pub decomposition: Option<Decomposition>,
    pub decision: Decision,
    pub standardize: bool,
    pub training: NetworkSettings,
}

impl Network {
    pub fn new(context: Context) -> Self {
        Self {
            decomposition: None,
            decision: Decision::default(),
            standardize: context.standardize,
            training: NetworkSettings::default(),
        }
    }

    /// A decomposition splits up every ordinal target, and a class target that stands alone.
    fn decomposition_of(&self, data: &Dataset, target: usize) -> Option<Decomposition> {
        self.decomposition
            .filter(|_| match data.targets[target].kind {
                TargetKind::Ordinal => true,
                TargetKind::Class => data.targets.len() == 1,
                TargetKind::Real => false,
            })
    }

    /// The units of each layer, from the inputs to the outputs.
    fn layers(&self, size: Size) -> Vec<f64> {
        let hidden = self.training.hidden.iter().map(|&units| units as f64);
        let (outputs, _) = voted::task_counts(self.decomposition, size);
        let layers = [size.features()].into_iter().chain(hidden);
        layers.chain([outputs]).collect()
    }

    fn weight_count(&self, size: Size) -> f64 {
        let layers = self.layers(size);
        layers.windows(2).map(|pair| pair[0] * pair[1]).sum()
    }
}

impl Learner for Network {
    fn name(&self) -> &'static str {
        "network"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let training = &mut self.training;
        let mut keys = Vec::from(voted::keys(
            &mut self.decomposition,
            &mut self.decision.voting,
        ));
        keys.extend([
            Key::flag("balanced", &mut self.decision.balanced),
            Key::flag("standardize", &mut self.standardize),
            Key::layers("hidden", &mut training.hidden),
            Key::weighting(&mut training.weighting),
            Key::flag("scale_targets", &mut training.scale_targets),
            Key::count("epochs", &mut training.epochs, SIZES),
            Key::count("batch_size", &mut training.batch_size, SIZES),
            Key::number(
                "learning_rate",
                &mut training.learning_rate,
                Range::POSITIVE,
            ),
            Key::count("patience", &mut training.patience, SIZES),
            Key::number(
                "weight_decay",
                &mut training.weight_decay,
                Range::NOT_NEGATIVE,
            ),
            Key::flag("averaging", &mut training.averaging),
        ]);
        keys
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsuited> {
        if let Some(tasks) = &data.tasks {
            let column = &tasks.column;
            return Err(Unsuited::new(
                "a network has no head for each value of `task`",
                format!(
                    "use `learner: mtl-feat`, or replace `task` with `categorical: [{column}]`"
                ),
            ));
        }
        let Some(decomposition) = self.decomposition else {
            return can_weigh(&self.training.weighting, data);
        };
        if (0..data.targets.len()).all(|target| self.decomposition_of(data, target).is_none()) {
            let cause = "no target is ordinal, so none can be decomposed";
            return Err(Unsuited::new(cause, "remove `decomposition`"));
        }
        if data.targets.len() == 1 {
            voted::check(decomposition, data)?;
        }
        match self.training.weighting {
            Weighting::Fixed(_) => Err(Unsuited::new(
                "fixed weights name targets, and a decomposition's heads are binary tasks",
                "use `weighting: uncertainty`, `equal` or `separate`",
            )),
            _ => Ok(()),
        }
    }

    fn recipe(&self) -> Option<Recipe> {
        Some(Recipe {
            standardize: self.standardize,
            rbf: None,
        })
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        train(self, training)
    }

    fn decision(&self) -> Decision {
        self.decision
    }

    fn forget_decision(&mut self) {
        self.decision = self.decision.fit_part();
    }

    fn cost(&self, size: Size) -> f64 {
        // Forward and back take three products, and stopping early saves about two thirds.
        self.training.epochs as f64 * size.rows * 2.0 * self.weight_count(size)
    }

    fn memory(&self, size: Size) -> f64 {
        let layers = self.layers(size);
        let batch = size.rows.min(self.training.batch_size as f64);
        let rows = size.rows * (size.features() + layers[layers.len() - 1]);
        let activations = 2.0 * batch * layers.iter().sum::<f64>();
        Size::NUMBER * (rows + 5.0 * self.weight_count(size) + activations)
    }

    fn advice(&self) -> &'static str {
        "more `epochs` help a network"
    }
}

fn train(network: &Network, training: &Training) -> Result<Fit, FitError> {
    training.needs_values()?;
    let data = training.data;
    let rows = [training.rows, training.validation].concat();
    let values: Vec<Vec<f64>> = (data.targets.iter())
        .map(|target| rows.iter().map(|&row| target.values[row]).collect())
        .collect();
    let (mut readouts, mut objectives) = (Vec::new(), Vec::new());
    for (index, values) in values.iter().enumerate() {
        let (readout, heads) = Readout::new(training, index, network.decomposition_of(data, index));
        let mut weights = training.relative_weights(&rows);
        if let Some(ranks) = readout.ranks().filter(|_| network.decision.weights_rows()) {
            let of_label = label_weights(ranks);
            let known = weights
                .iter_mut()
                .zip(values)
                .filter(|(_, value)| !value.is_nan());
            known.for_each(|(weight, &label)| *weight *= of_label[label as usize]);
        }
        objectives.extend(heads.into_iter().map(|(name, head)| neural::Objective {
            name,
            head,
            values,
            weights: Some(weights.clone()),
        }));
        readouts.push(readout);
    }
    let mut random = training.seed.stream(Purpose::Network);
    let split = match training.validation {
        [] => Splitter::new(data, &rows).early_stopping(VALIDATION_SHARE, &mut random),
        _ => Split {
            train: (0..training.rows.len()).collect(),
            test: (training.rows.len()..rows.len()).collect(),
        },
    };
    let x = training.inputs.matrix(data.frame.cells.view(), &rows);
    let trained = neural::train(x.view(), &objectives, &split, &network.training, random)?;
    let networks = trained.networks;
    let mut fit = Fit::new(Networks { networks, readouts }, trained.report);
    fit.notes.histories = trained.histories;
    Ok(fit)
}

/// For each label, the weight that makes the present ones count equally.
fn label_weights(ranks: &Ranks) -> Vec<f64> {
    let mut weights = vec![0.0; ranks.total];
    for (&label, weight) in ranks.present.iter().zip(ranks.balanced_weights()) {
        weights[label] = weight;
    }
    weights
}
