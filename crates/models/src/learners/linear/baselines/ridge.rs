//! `ridge`: least squares on the ranks' positions, rounded; or on a real target as it is.

use super::baseline::{Baseline, BaselineSpec};
use super::penalised_loss::{InterceptsAndReadout, ScoreLoss};
use crate::contract::requirements::{can_balance, needs_order, only_kind};
use crate::contract::{Training, Unsupported, register};
use crate::data::{Dataset, TargetKind};
use crate::learners::linear::predictor::Readout;

register!(|context| Baseline::new(&RIDGE, context));

static RIDGE: BaselineSpec = BaselineSpec {
    name: "ridge",
    check,
    loss,
};

fn check(data: &Dataset, balanced: bool) -> Result<(), Unsupported> {
    match only_kind(data)? {
        TargetKind::Real => can_balance(balanced, data),
        _ => needs_order(data),
    }
}

fn loss(training: &Training, balanced: bool) -> Box<dyn ScoreLoss> {
    let weights = if balanced {
        training.ranked_rows(true).weights
    } else {
        training.weights().collect()
    };
    let y = training.values(0).collect();
    Box::new(SquaredError { y, weights })
}

struct SquaredError {
    y: Vec<f64>,
    weights: Vec<f64>,
}

impl ScoreLoss for SquaredError {
    fn start(&self) -> Vec<f64> {
        let total: f64 = self.y.iter().zip(&self.weights).map(|(y, w)| y * w).sum();
        vec![total / self.weights.iter().sum::<f64>()]
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        let (n, mut loss) = (self.y.len(), 0.0);
        for (row, (y, weight)) in self.y.iter().zip(&self.weights).enumerate() {
            let residual = at[row] + at[n] - y;
            loss += weight * residual * residual;
            for place in [row, n] {
                gradient[place] += 2.0 * weight * residual;
                diagonal[place] += 2.0 * weight;
            }
        }
        loss
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        let n = self.y.len();
        for (row, weight) in self.weights.iter().enumerate() {
            out[row] = 2.0 * weight * (direction[row] + direction[n]);
        }
        out[n] = out[..n].iter().sum();
    }

    fn readout(&self, offsets: &[f64]) -> InterceptsAndReadout {
        (offsets.to_vec().into(), Readout::Number)
    }
}
