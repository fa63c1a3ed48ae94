//! `pom` and `logistic-at`: one score f, and a threshold between each two ranks.
//!
//! All-threshold regression pays a logistic loss at every threshold for being on its wrong side.
//! Proportional odds gives a row between thresholds a < b the likelihood
//! sigmoid(b - f) - sigmoid(a - f) = sigmoid(b - f) sigmoid(f - a) (1 - exp(a - b)):
//! the same loss at those two thresholds alone, plus a barrier that keeps them apart.

use std::ops::Range;

use ndarray::array;

use super::baseline::{Baseline, Objective};
use super::newton::{Reading, ScoreLoss};
use crate::contract::requirements::needs_order;
use crate::contract::{RankedRows, Training, register};
use crate::learners::linear::predictor::Readout;
use crate::math::sigmoid_in_place;
use crate::ordinal::Cuts;

/// `pom` in the usual case: with a penalty and the logit link.
pub static PROPORTIONAL_ODDS: Objective = Objective {
    name: "pom",
    check: |data, _| needs_order(data),
    loss: |training, balanced| loss(training, balanced, true),
};

register!(|context| Baseline::new(&ALL_THRESHOLD, context));

static ALL_THRESHOLD: Objective = Objective {
    name: "logistic-at",
    check: |data, _| needs_order(data),
    loss: |training, balanced| loss(training, balanced, false),
};

fn loss(training: &Training, balanced: bool, proportional_odds: bool) -> Box<dyn ScoreLoss> {
    Box::new(ThresholdLoss {
        rows: training.ranked_rows(balanced),
        proportional_odds,
        curvatures: Vec::new(),
        barrier_curvatures: Vec::new(),
    })
}

struct ThresholdLoss {
    rows: RankedRows,
    proportional_odds: bool,
    /// Of each row's loss at each of its thresholds, row after row.
    curvatures: Vec<f64>,
    /// Between each threshold and the next.
    barrier_curvatures: Vec<f64>,
}

impl ThresholdLoss {
    /// The thresholds at which a row of this rank pays.
    fn reach(&self, rank: usize) -> Range<usize> {
        let count = self.rows.masses.len() - 1;
        match self.proportional_odds {
            true => rank.saturating_sub(1)..count.min(rank + 1),
            false => 0..count,
        }
    }

    fn barrier(&mut self, cuts: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        self.barrier_curvatures.clear();
        let mut loss = 0.0;
        for (t, (pair, mass)) in cuts.windows(2).zip(&self.rows.masses[1..]).enumerate() {
            let distance = pair[1] - pair[0];
            if distance <= 0.0 {
                return f64::INFINITY;
            }
            loss -= mass * (-(-distance).exp_m1()).ln();
            let push = distance.exp_m1().recip();
            let curvature = mass * push * (1.0 + push);
            gradient[t] += mass * push;
            gradient[t + 1] -= mass * push;
            diagonal[t] += curvature;
            diagonal[t + 1] += curvature;
            self.barrier_curvatures.push(curvature);
        }
        loss
    }
}

impl ScoreLoss for ThresholdLoss {
    fn start(&self) -> Vec<f64> {
        let masses = &self.rows.masses;
        let log_odds = |t: usize| {
            let (below, above) = masses.split_at(t);
            (below.iter().sum::<f64>() / above.iter().sum::<f64>()).ln()
        };
        (1..masses.len()).map(log_odds).collect()
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        let n = self.rows.of_row.len();
        let (scores, cuts) = at.split_at(n);
        // Sigmoids of absolute margins are at least a half, so their product has a safe log.
        let mut buffer = std::mem::take(&mut self.curvatures);
        buffer.clear();
        for (&rank, score) in self.rows.of_row.iter().zip(scores) {
            buffer.extend(cuts[self.reach(rank)].iter().map(|cut| (score - cut).abs()));
        }
        sigmoid_in_place(&mut buffer);

        let mut loss = 0.0;
        let mut terms = buffer.iter_mut();
        for (row, &rank) in self.rows.of_row.iter().enumerate() {
            let weight = self.rows.weights[row];
            let (mut product, mut shortfall) = (1.0, 0.0);
            for (t, term) in self.reach(rank).zip(&mut terms) {
                let side = if rank > t { 1.0 } else { -1.0 };
                let (margin, sure) = (side * (scores[row] - cuts[t]), *term);
                product *= sure;
                shortfall += (-margin).max(0.0);
                let pull = weight * side * if margin > 0.0 { 1.0 - sure } else { sure };
                *term = weight * sure * (1.0 - sure);
                gradient[row] -= pull;
                gradient[n + t] += pull;
                diagonal[row] += *term;
                diagonal[n + t] += *term;
            }
            loss += weight * (shortfall - f64::ln(product));
        }
        self.curvatures = buffer;
        if self.proportional_odds {
            loss += self.barrier(cuts, &mut gradient[n..], &mut diagonal[n..]);
        }
        loss
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        let n = self.rows.of_row.len();
        let (scores, cuts) = direction.split_at(n);
        let (on_scores, on_cuts) = out.split_at_mut(n);
        let mut curvatures = self.curvatures.iter();
        for (row, &rank) in self.rows.of_row.iter().enumerate() {
            let mut sum = 0.0;
            for (t, curvature) in self.reach(rank).zip(&mut curvatures) {
                let force = curvature * (scores[row] - cuts[t]);
                sum += force;
                on_cuts[t] -= force;
            }
            on_scores[row] = sum;
        }
        for (t, curvature) in self.barrier_curvatures.iter().enumerate() {
            let force = curvature * (cuts[t + 1] - cuts[t]);
            on_cuts[t] -= force;
            on_cuts[t + 1] += force;
        }
    }

    fn reading(&self, offsets: &[f64]) -> Reading {
        let cuts = Cuts {
            ranks: self.rows.ranks.clone(),
            thresholds: offsets.to_vec(),
            log_odds: true,
        };
        (array![0.0], Readout::Cuts(cuts))
    }
}
