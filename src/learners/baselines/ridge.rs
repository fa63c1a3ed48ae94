//! `ridge`: least squares on the ranks' positions, rounded; or on a real target as it is.

use super::newton::ScoreLoss;
use super::{Labelled, Reading};
use crate::data::{Dataset, TargetKind};
use crate::learners::linear::Readout;
use crate::learners::registry::{needs_order, only_kind};
use crate::learners::{Fit, FitError, Settings, Training};

pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    match only_kind(data)? {
        TargetKind::Real if settings.balanced => {
            Err("`balanced` needs ranks, and the target is real; remove it from the method".into())
        }
        TargetKind::Real => Ok(()),
        _ => needs_order(settings, data),
    }
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let weights = if path[0].weights_rows() {
        let rows = Labelled::new(training, &path[0]);
        rows.of_row.iter().map(|&rank| rows.weights[rank]).collect()
    } else {
        vec![1.0; training.rows.len()]
    };
    let y = training.values(0).collect();
    super::solve(training, path, &mut SquaredError { y, weights })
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

    fn reading(&self, offsets: &[f64]) -> Reading {
        (offsets.to_vec().into(), Readout::Number)
    }
}
