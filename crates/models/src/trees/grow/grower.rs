//! Grows the shape of one tree, depth first.

use std::sync::atomic::{AtomicBool, Ordering};

use super::node::{Node, Split};
use super::partition::Span;
use super::sums::Sums;
use super::tree::{Preorder, Tree};
use super::{best_cuts, categories, random_cuts};
use crate::math::Random;
use crate::trees::binning::{Bundle, Codes};
use crate::trees::chunk::CHUNK;
use crate::trees::objective::{Channel, halves};

/// A gain must exceed the parent's by more than rounding could.
const ROUNDING: f32 = 1.0 + 1e-6;

/// The best of ten thousand cuts of noise seldom gains this many times what one does.
const BEYOND_NOISE: f32 = 25.0;

/// How one tree grows.
#[derive(Clone, Copy)]
pub struct Growth {
    pub has_best_cuts: bool,
    /// Whether cuts are tried only on the features that earlier trees used most.
    pub is_narrow: bool,
    pub depth: usize,
    /// A smaller node is not split.
    pub fewest_rows: usize,
    /// The chance of each row to shape the tree, and of each feature to be tried at a node.
    pub row_share: f64,
    pub column_share: f64,
    pub ridge: f64,
    pub smoothing: f64,
}

impl Growth {
    /// The fewest that keep a tree to some thousand leaves, however deep it is.
    pub fn fewest_rows_among(rows: usize) -> usize {
        const FEWEST: usize = 3;
        const LEAST_SHARE: f64 = 5e-4;
        FEWEST.max((LEAST_SHARE * rows as f64) as usize)
    }
}

pub struct Grower<'a> {
    pub codes: &'a Codes,
    /// The numeric features that cuts are tried on.
    pub bundles: &'a [Bundle],
    pub channels: &'a [Channel],
    pub growth: Growth,
    /// For each feature, whether a split on it has gained more than noise could.
    pub is_notable: Vec<AtomicBool>,
}

impl Grower<'_> {
    /// `room` is any vector, which is kept so that no tree pays for fresh pages.
    pub fn grow(&self, rows: &[u32], room: &mut Vec<u32>, seed: u64) -> Tree {
        let mut preorder = Vec::new();
        let sums = self.sums(rows);
        room.resize(2 * rows.len(), 0);
        let (copy, spare) = room.split_at_mut(rows.len());
        copy.copy_from_slice(rows);
        self.descend(
            Span { rows: copy, spare },
            sums,
            self.growth.depth,
            seed,
            &mut preorder,
        );
        Tree::new(&preorder).expect("every fork has two children")
    }

    fn sums(&self, rows: &[u32]) -> Sums {
        let numeric = self.growth.has_best_cuts.then_some(self.bundles);
        Sums::new(self.codes, numeric, self.channels, rows)
    }

    /// Only the smaller child's rows are read: the larger has what is left of the parent's sums.
    fn divide(&self, parent: Sums, left: &[u32], right: &[u32]) -> [Sums; 2] {
        if left.len() < right.len() {
            let left = self.sums(left);
            let right = parent.without(&left);
            [left, right]
        } else {
            let right = self.sums(right);
            [parent.without(&right), right]
        }
    }

    /// Each node has a seed of its own, so that subtrees can grow side by side.
    fn descend(&self, span: Span, sums: Sums, depth: usize, seed: u64, out: &mut Preorder) {
        let random = &mut Random::new(seed);
        let is_open = depth > 0 && span.rows.len() >= self.growth.fewest_rows;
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
        Sums {
            totals,
            numbers,
            categories,
        }: &Sums,
        random: &mut Random,
    ) -> Option<Split> {
        let unsplit = self.channels.iter().zip(totals).map(|(channel, &total)| {
            let (gradient, hessian) = halves(total);
            channel.gain(gradient, hessian)
        });
        let unsplit: f32 = unsplit.sum();
        let node = &Node {
            rows,
            totals,
            codes: self.codes,
            channels: self.channels,
            column_share: self.growth.column_share,
        };
        let mut best = match numbers {
            Some(histograms) => best_cuts::search(node, self.bundles, histograms, random),
            None => random_cuts::search(node, self.bundles, random),
        };
        categories::search(node, categories, &mut best, random);
        let best = best.filter(|split| split.gain > ROUNDING * unsplit)?;
        let noise: f32 = self.channels.iter().map(|channel| channel.noise).sum();
        if best.gain - unsplit > BEYOND_NOISE * noise {
            self.is_notable[best.feature].store(true, Ordering::Relaxed);
        }
        Some(best)
    }
}
