//! Fitted trees, and what they predict.

use ndarray::{Array2, ArrayView2};

use crate::math::softmax;
use crate::trees::binning::{BinnedColumns, Features};
use crate::trees::grow::Tree;
use crate::trees::objective::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub features: Features,
    pub outcomes: Vec<Outcome>,
    /// Whether the outputs are means, and not their logits.
    pub is_linear: bool,
    /// The outputs of all outcomes, before any tree.
    pub start: Vec<f64>,
    /// What a step of 1 adds. Whole steps keep files small, and their sums exact.
    pub unit: f64,
    /// Each with its steps, leaves by outputs.
    pub trees: Vec<(Tree, Vec<i16>)>,
}

impl Ensemble {
    pub fn outputs(&self) -> usize {
        self.start.len()
    }

    /// Keeps the steps of the first `rounds` trees for each outcome.
    pub(super) fn keep(&mut self, rounds: &[usize]) {
        self.trees
            .truncate(rounds.iter().copied().max().unwrap_or(0));
        let mut first = 0;
        for (outcome, &rounds) in self.outcomes.iter().zip(rounds) {
            for (_, steps) in &mut self.trees[rounds..] {
                let leaves = steps.chunks_mut(self.start.len());
                leaves.for_each(|leaf| leaf[first..][..outcome.outputs()].fill(0));
            }
            first += outcome.outputs();
        }
    }

    pub fn rounds(&self) -> usize {
        self.trees.len()
    }

    /// Rows by outputs: the steps of each row's leaves, added up.
    fn sums(&self, columns: &BinnedColumns, rows: usize) -> Vec<i64> {
        /// Fewer rows than this cannot keep the processor busy, so trees descend together instead.
        const FEW_ROWS: usize = 4;
        const INTERLEAVED_TREES: usize = 64;
        let outputs = self.outputs();
        let add = |sums: &mut [i64], steps: &[i16], leaf: u32| {
            let steps = &steps[leaf as usize * outputs..][..outputs];
            (sums.iter_mut().zip(steps)).for_each(|(sum, &step)| *sum += i64::from(step));
        };
        let mut sums = vec![0; rows * outputs];
        if rows < FEW_ROWS {
            let mut leaves = [0; INTERLEAVED_TREES];
            for (row, sums) in sums.chunks_exact_mut(outputs).enumerate() {
                for trees in self.trees.chunks(INTERLEAVED_TREES) {
                    Tree::route_one(
                        trees.iter().map(|(tree, _)| tree),
                        columns,
                        row,
                        &mut leaves,
                    );
                    (trees.iter().zip(leaves))
                        .for_each(|((_, steps), leaf)| add(sums, steps, leaf));
                }
            }
        } else {
            let mut leaves = vec![0; rows];
            for (tree, steps) in &self.trees {
                tree.route(columns, 0, &mut leaves);
                let rows = sums.chunks_exact_mut(outputs).zip(&leaves);
                rows.for_each(|(sums, &leaf)| add(sums, steps, leaf));
            }
        }
        sums
    }

    /// Rows by outputs: the probabilities of lying above each threshold or of each class, and the
    /// standardised numbers.
    pub fn predict(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let rows = x.nrows();
        let columns = BinnedColumns::new(&self.features, x, &Vec::from_iter(0..rows));
        self.link(&self.sums(&columns, rows))
    }

    /// The same, from rows by the sums of their steps.
    pub(super) fn link(&self, sums: &[i64]) -> Array2<f64> {
        let (rows, outputs) = (sums.len() / self.outputs(), self.outputs());
        let output = |(row, at)| self.start[at] + self.unit * sums[row * outputs + at] as f64;
        let mut all = Array2::from_shape_fn((rows, outputs), output);
        for row in all.rows_mut() {
            let mut rest = row.into_slice().expect("the layout is standard");
            for &outcome in &self.outcomes {
                let own = rest
                    .split_off_mut(..outcome.outputs())
                    .expect("it was validated");
                match outcome {
                    Outcome::Real => {}
                    _ if self.is_linear => own.iter_mut().for_each(|p| *p = p.clamp(0.0, 1.0)),
                    Outcome::Ranks(_) => {
                        own.iter_mut().for_each(|z| *z = 1.0 / (1.0 + (-*z).exp()))
                    }
                    Outcome::Classes(_) => _ = softmax(own),
                }
            }
        }
        all
    }

    /// Whether a value that was read from a file can predict rows of this many columns.
    pub fn validate(&self, columns: usize) -> bool {
        let outputs = self.start.len();
        let counts = self.outcomes.iter().map(|outcome| outcome.outputs());
        outputs > 0
            && counts.fold(0, usize::saturating_add) == outputs
            && self.features.validate(columns)
            && self.trees.iter().all(|(tree, steps)| {
                tree.validate(self.features.count()) && steps.len() == tree.leaves * outputs
            })
    }
}
