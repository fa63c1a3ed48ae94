//! Grows the shape of one tree, depth first.

use std::sync::atomic::{AtomicBool, Ordering};

use super::partition::NodeRows;
use super::split::{SplitContext, SplitInfo};
use super::sums::NodeSums;
use super::tree::{Preorder, Tree};
use super::{best_cuts, categories, random_cuts};
use crate::math::Random;
use crate::trees::binning::{BinnedData, Bundle};
use crate::trees::chunk::CHUNK;
use crate::trees::objective::{Channel, unpack};

/// A gain must exceed the parent's by more than rounding could.
const ROUNDING: f32 = 1.0 + 1e-6;

/// The best of ten thousand cuts of noise seldom gains this many times what one does.
const SIGNIFICANCE: f32 = 25.0;

/// How one tree grows.
#[derive(Clone, Copy)]
pub struct TreeParams {
    pub has_best_cuts: bool,
    /// Whether cuts are tried only on the features that earlier trees used most.
    pub uses_shortlist: bool,
    pub depth: usize,
    /// A smaller node is not split.
    pub min_samples_split: usize,
    /// The probability that a row is used for the tree, and that a feature is tried at a node.
    pub row_share: f64,
    pub column_share: f64,
    pub l2: f64,
    pub smoothing: f64,
}

impl TreeParams {
    /// The `min_samples_split` that keeps a tree to a few thousand leaves, however deep it is.
    pub fn min_samples_split_for(rows: usize) -> usize {
        const FEWEST: usize = 3;
        const LEAST_SHARE: f64 = 5e-4;
        FEWEST.max((LEAST_SHARE * rows as f64) as usize)
    }
}

pub struct Grower<'a> {
    pub codes: &'a BinnedData,
    /// The numeric features that cuts are tried on.
    pub bundles: &'a [Bundle],
    pub channels: &'a [Channel],
    pub params: TreeParams,
    /// For each feature, whether a split on it has gained more than noise could.
    pub is_significant: Vec<AtomicBool>,
}

impl Grower<'_> {
    /// `buffer` is reused between trees, to avoid page faults.
    pub fn grow(&self, rows: &[u32], buffer: &mut Vec<u32>, seed: u64) -> Tree {
        let mut preorder = Vec::new();
        let sums = self.sums(rows);
        buffer.resize(2 * rows.len(), 0);
        let (copy, spare) = buffer.split_at_mut(rows.len());
        copy.copy_from_slice(rows);
        self.descend(
            NodeRows { rows: copy, spare },
            sums,
            self.params.depth,
            seed,
            &mut preorder,
        );
        Tree::new(&preorder).expect("every split has two children")
    }

    fn sums(&self, rows: &[u32]) -> NodeSums {
        let numeric = self.params.has_best_cuts.then_some(self.bundles);
        NodeSums::new(self.codes, numeric, self.channels, rows)
    }

    /// Only the smaller child's rows are read: the larger has what is left of the parent's sums.
    fn divide(&self, parent: NodeSums, left: &[u32], right: &[u32]) -> [NodeSums; 2] {
        if left.len() < right.len() {
            let left = self.sums(left);
            let right = parent.without(&left);
            [left, right]
        } else {
            let right = self.sums(right);
            [parent.without(&right), right]
        }
    }

    /// Each node has a seed of its own, so that subtrees can grow in parallel.
    fn descend(&self, span: NodeRows, sums: NodeSums, depth: usize, seed: u64, out: &mut Preorder) {
        let random = &mut Random::new(seed);
        let is_open = depth > 0 && span.rows.len() >= self.params.min_samples_split;
        let Some(split) = is_open
            .then(|| self.search(span.rows, &sums, random))
            .flatten()
        else {
            return out.push(None);
        };
        out.push(Some((split.feature as u32, split.rule)));
        if depth == 1 {
            return out.extend([None, None]);
        }
        let is_large = span.rows.len() > CHUNK / 2;
        let [left, right] = span.partition(self.codes.columns.of(split.feature), split.rule);
        let [of_left, of_right] = self.divide(sums, left.rows, right.rows);
        let seeds = [random.next_u64(), random.next_u64()];
        if is_large {
            let mut later = Vec::new();
            rayon::join(
                || self.descend(left, of_left, depth - 1, seeds[0], out),
                || self.descend(right, of_right, depth - 1, seeds[1], &mut later),
            );
            out.append(&mut later);
        } else {
            self.descend(left, of_left, depth - 1, seeds[0], out);
            self.descend(right, of_right, depth - 1, seeds[1], out);
        }
    }

    fn search(
        &self,
        rows: &[u32],
        NodeSums {
            totals,
            numbers,
            categories,
        }: &NodeSums,
        random: &mut Random,
    ) -> Option<SplitInfo> {
        let unsplit = self.channels.iter().zip(totals).map(|(channel, &total)| {
            let (gradient, hessian) = unpack(total);
            channel.gain(gradient, hessian)
        });
        let unsplit: f32 = unsplit.sum();
        let node = &SplitContext {
            rows,
            totals,
            codes: self.codes,
            channels: self.channels,
            column_share: self.params.column_share,
        };
        let mut best = match numbers {
            Some(histograms) => best_cuts::search(node, self.bundles, histograms, random),
            None => random_cuts::search(node, self.bundles, random),
        };
        categories::search(node, categories, &mut best, random);
        let best = best.filter(|split| split.gain > ROUNDING * unsplit)?;
        let noise: f32 = self.channels.iter().map(|channel| channel.noise).sum();
        if best.gain - unsplit > SIGNIFICANCE * noise {
            self.is_significant[best.feature].store(true, Ordering::Relaxed);
        }
        Some(best)
    }
}
