//! `logistic-at`: one score, and a threshold between each two ranks. A row pays a logistic loss
//! at every threshold for being on its wrong side.

use ndarray::array;

use super::baseline::{Baseline, BaselineSpec};
use super::penalised_loss::{InterceptsAndReadout, ScoreLoss};
use crate::contract::requirements::needs_order;
use crate::contract::{RankedRows, register};
use crate::learners::linear::predictor::Readout;
use crate::math::sigmoid_in_place;
use crate::ordinal::{Cuts, Link};

register!(|context| Baseline::new(&ALL_THRESHOLD, context));

static ALL_THRESHOLD: BaselineSpec = BaselineSpec {
    name: "logistic-at",
    check: |data, _| needs_order(data),
    loss: |training, balanced| {
        Box::new(ThresholdLoss {
            rows: training.ranked_rows(balanced),
            curvatures: Vec::new(),
        })
    },
};

struct ThresholdLoss {
    rows: RankedRows,
    /// Of each row's loss at each threshold, row after row.
    curvatures: Vec<f64>,
}

impl ScoreLoss for ThresholdLoss {
    fn start(&self) -> Vec<f64> {
        Link::Logit.thresholds(&self.rows.masses).collect()
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        let n = self.rows.of_row.len();
        let (scores, cuts) = at.split_at(n);
        // Sigmoids of absolute margins are at least a half, so their product has a safe log.
        let mut buffer = std::mem::take(&mut self.curvatures);
        buffer.clear();
        for score in scores {
            buffer.extend(cuts.iter().map(|cut| (score - cut).abs()));
        }
        sigmoid_in_place(&mut buffer);

        let mut loss = 0.0;
        let mut terms = buffer.iter_mut();
        for (row, &rank) in self.rows.of_row.iter().enumerate() {
            let weight = self.rows.weights[row];
            let (mut product, mut shortfall) = (1.0, 0.0);
            for (t, term) in (0..cuts.len()).zip(&mut terms) {
                let side = if rank > t { 1.0 } else { -1.0 };
                let (margin, likelier) = (side * (scores[row] - cuts[t]), *term);
                product *= likelier;
                shortfall += (-margin).max(0.0);
                let slope = weight
                    * side
                    * if margin > 0.0 {
                        1.0 - likelier
                    } else {
                        likelier
                    };
                *term = weight * likelier * (1.0 - likelier);
                gradient[row] -= slope;
                gradient[n + t] += slope;
                diagonal[row] += *term;
                diagonal[n + t] += *term;
            }
            loss += weight * (shortfall - f64::ln(product));
        }
        self.curvatures = buffer;
        loss
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        let n = self.rows.of_row.len();
        let (scores, cuts) = direction.split_at(n);
        let (on_scores, on_cuts) = out.split_at_mut(n);
        let mut curvatures = self.curvatures.iter();
        for row in 0..n {
            let mut sum = 0.0;
            for (t, curvature) in (0..cuts.len()).zip(&mut curvatures) {
                let term = curvature * (scores[row] - cuts[t]);
                sum += term;
                on_cuts[t] -= term;
            }
            on_scores[row] = sum;
        }
    }

    fn readout(&self, offsets: &[f64]) -> InterceptsAndReadout {
        log_odds_readout(&self.rows, offsets)
    }
}

/// The score less a threshold is the log-odds of a rank above it.
pub fn log_odds_readout(rows: &RankedRows, thresholds: &[f64]) -> InterceptsAndReadout {
    let cuts = Cuts {
        ranks: rows.ranks.clone(),
        thresholds: thresholds.to_vec(),
        log_odds: true,
    };
    (array![0.0], Readout::Cuts(cuts))
}
