//! Grows the shape of one tree, depth first.

use super::histograms::Histograms;
use super::node::{Node, Split};
use super::partition::Span;
use super::tree::{Preorder, Tree};
use super::{best_cuts, categories, random_cuts};
use crate::math::Random;
use crate::trees::binning::Codes;
use crate::trees::chunk::CHUNK;
use crate::trees::objective::{Channel, Pair, halves};

/// A gain must exceed the parent's by more than rounding could.
const ROUNDING: f32 = 1.0 + 1e-6;

/// How one tree grows.
#[derive(Clone, Copy)]
pub struct Growth {
    pub has_best_cuts: bool,
    pub depth: usize,
    /// A smaller node is not split.
    pub fewest_rows: usize,
    /// The chance of each row to shape the tree, and of each feature to be tried at a node.
    pub row_share: f64,
    pub column_share: f64,
    pub ridge: f64,
    pub smoothing: f64,
}

pub struct Grower<'a> {
    pub codes: &'a Codes,
    pub channels: &'a [Channel],
    pub growth: Growth,
}

/// Over a node's rows.
struct Sums {
    /// For each channel.
    totals: Vec<Pair>,
    histograms: Option<Histograms>,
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
        let histograms = || Histograms::new(self.codes, self.channels, rows);
        let histograms = (self.growth.has_best_cuts && self.codes.numeric > 0).then(histograms);
        let total = |channel: &Channel| rows.iter().map(|&row| channel.pairs[row as usize]).sum();
        let totals = match &histograms {
            Some(histograms) => histograms.totals(self.codes),
            None => self.channels.iter().map(total).collect(),
        };
        Sums { totals, histograms }
    }

    /// Only the smaller child's rows are read: the larger has what is left of the parent's sums.
    fn divide(&self, mut parent: Sums, left: &[u32], right: &[u32]) -> [Sums; 2] {
        let is_left_smaller = left.len() < right.len();
        let smaller = self.sums(if is_left_smaller { left } else { right });
        (parent.totals.iter_mut().zip(&smaller.totals)).for_each(|(total, part)| *total -= part);
        if let (Some(all), Some(part)) = (&mut parent.histograms, &smaller.histograms) {
            all.subtract(part, self.codes);
        }
        match is_left_smaller {
            true => [smaller, parent],
            false => [parent, smaller],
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
        Sums { totals, histograms }: &Sums,
        random: &mut Random,
    ) -> Option<Split> {
        let node = &Node {
            rows,
            totals,
            codes: self.codes,
            channels: self.channels,
            column_share: self.growth.column_share,
        };
        let mut best = match histograms {
            Some(histograms) => best_cuts::search(node, histograms, random),
            None => random_cuts::search(node, random),
        };
        for feature in self.codes.numeric..self.codes.tops.len() {
            if random.uniform() < self.growth.column_share
                && let Some(split) = categories::search(node, feature, random)
                && best.as_ref().is_none_or(|best| split.gain > best.gain)
            {
                best = Some(split);
            }
        }
        let unsplit = self.channels.iter().zip(totals).map(|(channel, &total)| {
            let (gradient, hessian) = halves(total);
            channel.gain(gradient, hessian)
        });
        let unsplit = ROUNDING * unsplit.sum::<f32>();
        best.filter(|split| split.gain > unsplit)
    }
}
