//! `rank-svm`: the squared hinge max(0, 1 - f_high + f_low)^2 on every pair of rows of different
//! rank or, where there are queries, every such pair within a query.
//!
//! No pair is ever built. With the rows sorted by score, the partners that are within the margin
//! of a row are a prefix of that order, so running sums by rank give the loss and its derivatives.

use ndarray::array;

use super::baseline::{Baseline, BaselineSpec};
use super::penalised_loss::{InterceptsAndReadout, ScoreLoss};
use crate::contract::requirements::needs_order;
use crate::contract::{RankedRows, Training, register};
use crate::learners::linear::predictor::Readout;
use crate::ordinal::Cuts;

register!(|context| Baseline::new(&RANK_SVM, context));

static RANK_SVM: BaselineSpec = BaselineSpec {
    name: "rank-svm",
    check: |data, _| needs_order(data),
    loss,
};

fn loss(training: &Training, balanced: bool) -> Box<dyn ScoreLoss> {
    let rows = training.ranked_rows(balanced);
    let queries = training.data.queries.as_ref();
    let entry = |(row, &rank): (usize, &usize)| ScoredRow {
        row,
        rank,
        query: queries.map_or(0, |queries| queries.of_row[training.rows[row]]),
        // A query of weight 2 is that query twice, so its pairs weigh 2 and not 4.
        weight: match queries {
            Some(_) => rows.weights[row] / training.data.weight(training.rows[row]).sqrt(),
            None => rows.weights[row],
        },
        score: 0.0,
    };
    Box::new(PairwiseHinge {
        sorted: rows.of_row.iter().enumerate().map(entry).collect(),
        degrees: Vec::new(),
        rows,
    })
}

#[derive(Clone, Copy)]
struct ScoredRow {
    row: usize,
    rank: usize,
    query: usize,
    /// A pair weighs the product of its rows' weights.
    weight: f64,
    score: f64,
}

struct PairwiseHinge {
    rows: RankedRows,
    /// By query, and then by the scores of the last evaluation.
    sorted: Vec<ScoredRow>,
    /// For each row, the weight of its pairs that are within the margin.
    degrees: Vec<f64>,
}

impl PairwiseHinge {
    /// Adds to `out`, for each row, the weighted sum of `value` over its partners within the
    /// margin: those of higher rank, and then those of lower rank.
    fn add_partners(&self, value: impl Fn(usize) -> f64, factors: [f64; 2], out: &mut [f64]) {
        let mut sums = vec![0.0; self.rows.masses.len()];
        for query in self.sorted.chunk_by(|a, b| a.query == b.query) {
            sums.fill(0.0);
            let mut rising = query.iter().peekable();
            for low in query {
                while let Some(high) = rising.next_if(|high| high.score - low.score < 1.0) {
                    let term = high.weight * value(high.row);
                    sums[..high.rank].iter_mut().for_each(|sum| *sum += term);
                }
                out[low.row] += factors[0] * low.weight * sums[low.rank];
            }
            sums.fill(0.0);
            let mut falling = query.iter().rev().peekable();
            for high in query.iter().rev() {
                while let Some(low) = falling.next_if(|low| high.score - low.score < 1.0) {
                    let term = low.weight * value(low.row);
                    sums[low.rank + 1..].iter_mut().for_each(|sum| *sum += term);
                }
                out[high.row] += factors[1] * high.weight * sums[high.rank];
            }
        }
    }

    /// The cut between the ranks up to `below` and the rest that misplaces the least weight.
    /// Together these cuts minimise the absolute error on the training rows.
    fn best_cut(&self, by_score: &[ScoredRow], below: usize) -> f64 {
        let ties: Vec<_> = by_score.chunk_by(|a, b| a.score == b.score).collect();
        let (mut change, mut best) = (0.0, (0.0, by_score[0].score - 1.0));
        for (i, tie) in ties.iter().enumerate() {
            for entry in *tie {
                change +=
                    self.rows.weights[entry.row] * if entry.rank > below { 1.0 } else { -1.0 };
            }
            if change < best.0 {
                let score = tie[0].score;
                let next = ties.get(i + 1).map_or(score + 2.0, |next| next[0].score);
                best = (change, score.midpoint(next));
            }
        }
        best.1
    }
}

impl ScoreLoss for PairwiseHinge {
    fn start(&self) -> Vec<f64> {
        Vec::new()
    }

    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64 {
        for entry in &mut self.sorted {
            entry.score = at[entry.row];
        }
        (self.sorted).sort_by(|a, b| a.query.cmp(&b.query).then(a.score.total_cmp(&b.score)));
        self.add_partners(|_| 1.0, [2.0, 2.0], diagonal);
        self.degrees.clear();
        self.degrees
            .extend(diagonal.iter().map(|twice| twice / 2.0));

        // On these pairs the loss is a quadratic: their weight + slope.f + f'Hf / 2.
        let dot = |a: &[f64]| a.iter().zip(at).map(|(a, f)| a * f).sum::<f64>();
        self.hessian_product(at, gradient);
        let quadratic = dot(gradient);
        self.add_partners(|_| 1.0, [2.0, -2.0], gradient);
        (self.degrees.iter().sum::<f64>() / 2.0 + dot(gradient) - quadratic / 2.0).max(0.0)
    }

    fn hessian_product(&self, direction: &[f64], out: &mut [f64]) {
        for ((out, degree), step) in out.iter_mut().zip(&self.degrees).zip(direction) {
            *out = 2.0 * degree * step;
        }
        self.add_partners(|row| direction[row], [-2.0, -2.0], out);
    }

    fn readout(&self, _: &[f64]) -> InterceptsAndReadout {
        let gaps = 0..self.rows.masses.len() - 1;
        let mut by_score = self.sorted.clone();
        by_score.sort_by(|a, b| a.score.total_cmp(&b.score));
        let cuts = Cuts {
            ranks: self.rows.ranks.clone(),
            thresholds: gaps.map(|below| self.best_cut(&by_score, below)).collect(),
            log_odds: false,
        };
        (array![0.0], Readout::Cuts(cuts))
    }
}
