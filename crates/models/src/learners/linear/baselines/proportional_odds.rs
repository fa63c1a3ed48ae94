//! `pom` in the usual case, with a penalty and the logit link: [`Link::interval`] as a loss of the
//! rows' scores, which needs no Hessian.

use super::all_threshold::log_odds_readout;
use super::baseline::BaselineSpec;
use super::penalised_loss::{InterceptsAndReadout, ScoreLoss};
use crate::contract::RankedRows;
use crate::contract::requirements::needs_order;
use crate::ordinal::Link;

pub static PROPORTIONAL_ODDS: BaselineSpec = BaselineSpec {
    name: "pom",
    check: |data, _| needs_order(data),
    loss: |training, balanced| {
        Box::new(IntervalLoss {
            rows: training.ranked_rows(balanced),
            curvatures: Vec::new(),
        })
    },
};

struct IntervalLoss {
    rows: RankedRows,
    /// Each row's weighted second derivatives: in its lower end, across the two, and in its upper.
    curvatures: Vec<[f64; 3]>,
}

impl ScoreLoss for IntervalLoss {
    fn start(&self) -> Vec<f64> {
        Link::Logit.thresholds(&self.rows.masses).collect()
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        let n = self.rows.of_row.len();
        let (scores, thresholds) = at.split_at(n);
        let mut loss = 0.0;
        self.curvatures.clear();
        for (row, (&rank, weight)) in self.rows.of_row.iter().zip(&self.rows.weights).enumerate() {
            let cuts = [rank.wrapping_sub(1), rank];
            let ends = cuts.map(|cut| Some(thresholds.get(cut)? - scores[row]));
            let interval = Link::Logit.interval(ends);
            let [[lower, across], [_, upper]] = interval.curvatures;
            loss += weight * interval.loss;
            gradient[row] = -weight * (interval.slopes[0] + interval.slopes[1]);
            diagonal[row] = weight * ((lower + across) + (upper + across));
            for end in (0..2).filter(|&end| ends[end].is_some()) {
                gradient[n + cuts[end]] += weight * interval.slopes[end];
                diagonal[n + cuts[end]] += weight * interval.curvatures[end][end];
            }
            (self.curvatures).push([lower, across, upper].map(|curvature| weight * curvature));
        }
        loss
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        let n = self.rows.of_row.len();
        // The two outer ends have no curvature, so any threshold may stand there.
        let cuts = [&[0.0], &direction[n..], &[0.0]].concat();
        let mut on_cuts = vec![0.0; cuts.len()];
        let rows = self.rows.of_row.iter().zip(&self.curvatures);
        for (((&rank, [lower, across, upper]), score), out) in rows.zip(direction).zip(&mut *out) {
            let (a, b) = (cuts[rank] - score, cuts[rank + 1] - score);
            let (on_lower, on_upper) = (lower * a + across * b, across * a + upper * b);
            on_cuts[rank] += on_lower;
            on_cuts[rank + 1] += on_upper;
            *out = -(on_lower + on_upper);
        }
        out[n..].copy_from_slice(&on_cuts[1..cuts.len() - 1]);
    }

    fn readout(&self, offsets: &[f64]) -> InterceptsAndReadout {
        log_odds_readout(&self.rows, offsets)
    }
}
