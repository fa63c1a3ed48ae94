//! `multinomial`: softmax regression, which ignores the order of the ranks.

use super::baseline::{Baseline, BaselineSpec};
use super::penalised_loss::{InterceptsAndReadout, ScoreLoss};
use crate::contract::requirements::needs_labels;
use crate::contract::{RankedRows, Training, register};
use crate::learners::linear::predictor::Readout;
use crate::math::softmax;

register!(|context| Baseline::new(&MULTINOMIAL, context));

static MULTINOMIAL: BaselineSpec = BaselineSpec {
    name: "multinomial",
    check: |data, _| needs_labels(data),
    loss,
};

fn loss(training: &Training, balanced: bool) -> Box<dyn ScoreLoss> {
    let rows = training.ranked_rows(balanced);
    Box::new(CrossEntropy {
        probabilities: vec![0.0; rows.masses.len() * rows.of_row.len()],
        rows,
    })
}

struct CrossEntropy {
    rows: RankedRows,
    /// Ranks by rows.
    probabilities: Vec<f64>,
}

impl ScoreLoss for CrossEntropy {
    fn outputs(&self) -> usize {
        self.rows.masses.len()
    }

    fn start(&self) -> Vec<f64> {
        self.rows.masses.iter().map(|mass| mass.ln()).collect()
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        let (n, k) = (self.rows.weights.len(), self.outputs());
        let (mut loss, mut logits) = (0.0, vec![0.0; k]);
        for (row, (&truth, weight)) in self.rows.of_row.iter().zip(&self.rows.weights).enumerate() {
            for (rank, logit) in logits.iter_mut().enumerate() {
                *logit = at[rank * n + row] + at[k * n + rank];
            }
            let own = logits[truth];
            loss += weight * (softmax(&mut logits) - own);
            for (rank, &p) in logits.iter().enumerate() {
                self.probabilities[rank * n + row] = p;
                for place in [rank * n + row, k * n + rank] {
                    gradient[place] += weight * (p - f64::from(rank == truth));
                    diagonal[place] += weight * p * (1.0 - p);
                }
            }
        }
        // Adding one number to every intercept changes nothing, so hold the last one still.
        diagonal[k * n + k - 1] = 0.0;
        loss
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        let (n, k) = (self.rows.weights.len(), self.outputs());
        let (scores, intercepts) = direction.split_at(k * n);
        let ranks = || {
            self.probabilities
                .chunks(n)
                .zip(scores.chunks(n))
                .zip(intercepts)
        };
        let mut means = vec![0.0; n];
        for ((probabilities, scores), intercept) in ranks() {
            for ((mean, p), score) in means.iter_mut().zip(probabilities).zip(scores) {
                *mean += p * (score + intercept);
            }
        }
        let (on_scores, on_intercepts) = out.split_at_mut(k * n);
        let outs = on_scores.chunks_mut(n).zip(on_intercepts);
        for (((p, scores), intercept), (terms, total)) in ranks().zip(outs) {
            for row in 0..n {
                terms[row] =
                    self.rows.weights[row] * p[row] * (scores[row] + intercept - means[row]);
            }
            *total = ndarray::aview1(terms).sum();
        }
    }

    fn readout(&self, offsets: &[f64]) -> InterceptsAndReadout {
        let readout = Readout::Softmax(self.rows.ranks.clone());
        (offsets.to_vec().into(), readout)
    }
}
