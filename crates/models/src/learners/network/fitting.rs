//! From training rows to objectives, encoded inputs and trained networks.

use super::predictor::Networks;
use super::readout::NetworkReadout;
use crate::contract::{Fit, FitError, Training};
use crate::data::{Split, Splitter};
use crate::math::{Purpose, Random};
use crate::neural::{self, NetworkSettings, PiecewiseLinear, TrainingData};
use crate::ordinal::{Decomposition, Ranks};

/// The share of the rows that is set aside to decide when to stop.
const VALIDATION_SHARE: f64 = 0.15;

/// Each target has its decomposition, or none.
pub fn train(
    training: &Training,
    settings: &NetworkSettings,
    decompositions: &[Option<Decomposition>],
    balances: bool,
) -> Result<Fit, FitError> {
    training.needs_values()?;
    let data = training.data;
    let rows = [training.rows, training.validation].concat();
    let values: Vec<Vec<f64>> = (data.targets.iter())
        .map(|target| rows.iter().map(|&row| target.values[row]).collect())
        .collect();
    let (mut readouts, mut objectives) = (Vec::new(), Vec::new());
    for (index, values) in values.iter().enumerate() {
        let (readout, heads) = NetworkReadout::new(training, index, decompositions[index]);
        let mut weights = training.relative_weights(&rows);
        if let Some(ranks) = readout.ranks().filter(|_| balances) {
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
    // A stack's folds have one seed, and must not all start alike.
    let reseed = |mut random: Random, &row: &usize| Random::new(random.next_u64() ^ row as u64);
    let mut random =
        (training.validation.iter()).fold(training.seed.stream(Purpose::Network), reseed);
    let stops_itself = training.validation.is_empty() && settings.patience > 0;
    let split = match stops_itself {
        true => Splitter::new(data, &rows).early_stopping(VALIDATION_SHARE, &mut random),
        false => Split {
            train: (0..training.rows.len()).collect(),
            test: (training.rows.len()..rows.len()).collect(),
        },
    };
    let fill =
        |at: usize, out: &mut [f64]| training.inputs.fill(data.frame.cells.view(), rows[at], out);
    let encoding = match settings.hidden[..] {
        [] => PiecewiseLinear::identity(training.width()),
        _ => PiecewiseLinear::fit(
            &fill,
            training.rows.len(),
            training.width(),
            settings.pieces,
        ),
    };
    let inputs = TrainingData {
        encoding: &encoding,
        values: &encoding.values(&fill, rows.len()),
        objectives: &objectives,
        rows: &split,
        finishes_on_all_rows: stops_itself,
    };
    let trained = neural::train(inputs, settings, random, training.progress)?;
    let networks = Networks {
        networks: trained.networks,
        perceptrons: Vec::new(),
        readouts,
    };
    let mut fit = Fit::new(networks, trained.report);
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
