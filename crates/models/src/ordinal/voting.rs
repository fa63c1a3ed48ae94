//! From the margins of binary tasks to a rank.

use std::hint::select_unpredictable;

use ndarray::{Array2, ArrayView1, Axis, azip};
use serde::Serialize;

use super::decomposition::Decomposition;
use super::distribution::TIE;
use super::ranks::Ranks;
use crate::math::simd::vectorized;

/// How the binary tasks decide on a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Voting {
    /// Each task gives one vote to every rank on the side that it picks.
    Standard,
    /// Each task shares one vote between its sides by its probability.
    Weighted,
    /// The median of the rank probabilities.
    Posterior,
}

/// The binary tasks of one fit. Its methods take margins as tasks by rows, so that the loops run
/// along the rows, and each row sees the same arithmetic whatever its neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeMatrix {
    pub decomposition: Decomposition,
    pub ranks: Ranks,
}

impl CodeMatrix {
    pub fn new(decomposition: Decomposition, ranks: Ranks) -> Self {
        Self {
            decomposition,
            ranks,
        }
    }

    /// Present ranks by tasks.
    pub fn code(&self) -> Array2<i8> {
        self.decomposition.code(self.ranks.present.len())
    }

    pub fn tasks(&self) -> usize {
        let ranks = self.ranks.present.len();
        match self.decomposition {
            Decomposition::OneAgainstAll => ranks,
            Decomposition::OneAgainstOne => ranks * ranks.saturating_sub(1) / 2,
            Decomposition::Threshold => ranks.saturating_sub(1),
        }
    }

    /// Each names its +1 side first. `labels` are those of all ranks.
    pub fn task_names(&self, labels: &[String]) -> Vec<String> {
        let name = |sides: ArrayView1<i8>| {
            let highest = |side: i8| {
                let index = sides.iter().rposition(|&other| other == side);
                &labels[self.ranks.present[index.unwrap_or(0)]]
            };
            match self.decomposition {
                Decomposition::OneAgainstAll => format!("{} vs rest", highest(1)),
                Decomposition::OneAgainstOne => format!("{} vs {}", highest(1), highest(-1)),
                Decomposition::Threshold => format!("above {}", highest(-1)),
            }
        };
        self.code().columns().into_iter().map(name).collect()
    }

    pub fn validate(&self, labels: usize) -> bool {
        self.ranks.validate(labels)
    }

    /// Each row's rank by standard voting. `probabilities` are the sigmoids of the margins.
    pub fn standard(&self, margins: &Array2<f64>, probabilities: &Array2<f64>) -> Vec<f64> {
        let code = self.code();
        let votes = tally(&code, margins, |margin| f64::from(margin > 0.0));
        let mut totals = tally(&code, probabilities, |probability| probability);
        // The weighted totals decide only among the ranks with the most votes.
        let max = votes.fold_axis(Axis(0), f64::MIN, |&max, &count| max.max(count));
        azip!((rank in totals.rows_mut(), counts in votes.rows()) {
            azip!((total in rank, &count in counts, &max in &max) {
                *total = if count < max { f64::MIN } else { *total };
            });
        });
        self.winners(&totals)
    }

    /// Each row's rank by weighted voting.
    pub fn weighted(&self, probabilities: &Array2<f64>) -> Vec<f64> {
        self.winners(&tally(&self.code(), probabilities, |probability| {
            probability
        }))
    }

    /// The largest total of each row; ties go to the lower rank.
    fn winners(&self, totals: &Array2<f64>) -> Vec<f64> {
        let mut best = vec![f64::NEG_INFINITY; totals.ncols()];
        let mut winners = vec![self.ranks.present[0] as f64; totals.ncols()];
        let totals = totals.as_slice().expect("a tally is row-major");
        let by_rank = self
            .ranks
            .present
            .iter()
            .zip(totals.chunks(best.len().max(1)));
        vectorized!(_isa => for (&rank, totals) in by_rank {
            for ((best, winner), &total) in best.iter_mut().zip(&mut winners).zip(totals) {
                let ahead = total > *best + TIE;
                (*winner, *best) = (select_unpredictable(ahead, rank as f64, *winner), select_unpredictable(ahead, total, *best));
            }
        });
        winners
    }
}

/// Present ranks by rows: what each rank gets when every task gives `share` of its vote to its
/// +1 side and the remainder to its -1 side.
fn tally(code: &Array2<i8>, outputs: &Array2<f64>, share: impl Fn(f64) -> f64) -> Array2<f64> {
    let ((ranks, tasks), rows) = (code.dim(), outputs.ncols());
    let outputs = outputs.as_standard_layout();
    let outputs = outputs.as_slice().expect("the layout is standard");
    let mut totals = vec![0.0; ranks * rows];
    let code = code.as_slice().expect("a code is row-major");
    vectorized!(_isa => for (rank, totals) in totals.chunks_mut(rows.max(1)).enumerate() {
        for (task, &side) in code[rank * tasks..][..tasks].iter().enumerate() {
            if side == 0 {
                continue;
            }
            let (base, sign) = (f64::from(side < 0), f64::from(side));
            for (total, &output) in totals.iter_mut().zip(&outputs[task * rows..]) {
                *total += base + sign * share(output);
            }
        }
    });
    Array2::from_shape_vec((ranks, rows), totals).expect("it was made in this shape")
}
