//! Trained networks, and which of their outputs belong to which target.

use ndarray::{Axis, s};

use super::readout::NetworkReadout;
use crate::contract::{ModelShape, Predictor, RowBatch};
use crate::decide::RawPrediction;
use crate::neural::{Network, Perceptron};

#[derive(Clone, Debug, PartialEq)]
pub struct Networks {
    /// One, or with `weighting: separate` one for each head.
    pub networks: Vec<Network>,
    /// In their place, in a model from file 1 or 2.
    pub perceptrons: Vec<Perceptron>,
    /// One for each target. They take the networks' outputs in turn.
    pub readouts: Vec<NetworkReadout>,
}

impl Predictor for Networks {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let networks = self.networks.iter().map(|one| one.predict(batch.x));
        let parts =
            Vec::from_iter(networks.chain(self.perceptrons.iter().map(|one| one.predict(batch.x))));
        let parts: Vec<_> = parts.iter().map(|part| part.view()).collect();
        let outputs = ndarray::concatenate(Axis(1), &parts).expect("each part has the rows of x");
        let mut end = 0;
        let predictions = self.readouts.iter().map(|readout| {
            let start = end;
            end += readout.outputs();
            readout.predict(outputs.slice(s![.., start..end]))
        });
        predictions.collect()
    }

    fn validate(&self, ModelShape { width, targets, .. }: ModelShape) -> bool {
        self.readouts.len() == targets.len()
            && (self.readouts.iter().zip(targets)).all(|(readout, &shape)| readout.validate(shape))
            && self.networks.iter().all(|network| network.validate(width))
            && self
                .perceptrons
                .iter()
                .all(|network| network.validate(width))
            && (self.networks.iter().map(Network::outputs))
                .chain(self.perceptrons.iter().map(Perceptron::outputs))
                .sum::<usize>()
                == self
                    .readouts
                    .iter()
                    .map(NetworkReadout::outputs)
                    .sum::<usize>()
    }
}
