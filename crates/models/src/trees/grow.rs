//! Grows the shape of one tree, depth first.

use super::best_cuts::Histograms;
use super::codes::Codes;
use super::gradients::{Channel, Pair, halves};
use super::session::Growth;
use super::tree::{Preorder, Rule, Tree, is_within};
use super::{CHUNK, best_cuts, categories, random_cuts};
use crate::math::Random;

/// A gain must exceed the parent's by more than rounding could.
const ROUNDING: f32 = 1.0 + 1e-6;

pub struct Grower<'a> {
    pub codes: &'a Codes,
    pub channels: &'a [Channel],
    pub growth: Growth,
}

pub struct Node<'a> {
    pub rows: &'a [u32],
    /// For each channel.
    pub totals: &'a [Pair],
}

pub struct Split {
    pub feature: usize,
    pub rule: Rule,
    /// Of both sides together.
    pub gain: f32,
}

/// A node's rows, and as much room to sort them in.
struct Span<'a> {
    rows: &'a mut [u32],
    spare: &'a mut [u32],
}

impl Grower<'_> {
    /// `room` is any vector, which is kept so that no tree pays for fresh pages.
    pub fn grow(&self, rows: &[u32], room: &mut Vec<u32>, seed: u64) -> Tree {
        let mut preorder = Vec::new();
        let histograms = self.growth.has_best_cuts.then(|| self.histograms(rows));
        room.resize(2 * rows.len(), 0);
        let (copy, spare) = room.split_at_mut(rows.len());
        copy.copy_from_slice(rows);
        self.descend(
            Span { rows: copy, spare },
            histograms,
            self.growth.depth,
            seed,
            &mut preorder,
        );
        Tree::new(&preorder).expect("every fork has two children")
    }

    fn histograms(&self, rows: &[u32]) -> Histograms {
        Histograms::new(self.codes, self.channels, rows)
    }

    /// Each node has a seed of its own, so that subtrees can grow side by side.
    fn descend(
        &self,
        span: Span,
        histograms: Option<Histograms>,
        depth: usize,
        seed: u64,
        out: &mut Preorder,
    ) {
        let random = &mut Random::new(seed);
        let is_open = depth > 0 && span.rows.len() >= self.growth.fewest_rows;
        let Some(split) = is_open
            .then(|| self.search(span.rows, histograms.as_ref(), random))
            .flatten()
        else {
            return out.push(None);
        };
        out.push(Some((split.feature as u32, split.rule)));
        if depth == 1 {
            return out.extend([None, None]);
        }
        let is_large = span.rows.len() > CHUNK;
        let [left, right] = self.partition(span, &split);
        let (mut of_left, mut of_right) = (None, None);
        if let Some(mut larger) = histograms {
            let is_left_smaller = left.rows.len() < right.rows.len();
            let smaller = self.histograms(if is_left_smaller {
                left.rows
            } else {
                right.rows
            });
            larger.subtract(&smaller, self.codes);
            (of_left, of_right) = match is_left_smaller {
                true => (Some(smaller), Some(larger)),
                false => (Some(larger), Some(smaller)),
            };
        }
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
        histograms: Option<&Histograms>,
        random: &mut Random,
    ) -> Option<Split> {
        let total = |channel: &Channel| rows.iter().map(|&row| channel.pairs[row as usize]).sum();
        let totals: Vec<Pair> = match histograms {
            Some(histograms) if self.codes.numeric > 0 => histograms.totals(self.codes),
            _ => self.channels.iter().map(total).collect(),
        };
        let node = &Node {
            rows,
            totals: &totals,
        };
        let mut best = match histograms {
            Some(histograms) => best_cuts::search(self, node, histograms, random),
            None => random_cuts::search(self, node, random),
        };
        for feature in self.codes.numeric..self.codes.tops.len() {
            if random.uniform() < self.growth.column_share
                && let Some(split) = categories::search(self, node, feature, random)
                && best.as_ref().is_none_or(|best| split.gain > best.gain)
            {
                best = Some(split);
            }
        }
        let unsplit = self.channels.iter().zip(&totals).map(|(channel, &total)| {
            let (gradient, hessian) = halves(total);
            channel.gain(gradient, hessian)
        });
        let unsplit = ROUNDING * unsplit.sum::<f32>();
        best.filter(|split| split.gain > unsplit)
    }

    /// Keeps the rows of each side in order, so that they are read forwards.
    fn partition<'a>(&self, Span { rows, spare }: Span<'a>, split: &Split) -> [Span<'a>; 2] {
        let column = &self.codes.by_feature[split.feature];
        let lefts = match split.rule {
            Rule::Range(low, high) => sort(rows, spare, &|row| is_within(column[row], low, high)),
            Rule::Set(set) => sort(rows, spare, &|row| set.contains(column[row])),
        };
        let (rows, spare) = (rows.split_at_mut(lefts), spare.split_at_mut(lefts));
        [
            Span {
                rows: rows.0,
                spare: spare.0,
            },
            Span {
                rows: rows.1,
                spare: spare.1,
            },
        ]
    }
}

/// Moves the rows that go left to the front, without a branch, and counts them.
fn sort(rows: &mut [u32], spare: &mut [u32], goes_left: &(impl Fn(usize) -> bool + Sync)) -> usize {
    if rows.len() > 3 * CHUNK && rayon::current_num_threads() > 1 {
        let half = rows.len() / 2;
        let ((a, b), spare) = (rows.split_at_mut(half), spare.split_at_mut(half));
        let (first, second) = rayon::join(
            || sort(a, spare.0, goes_left),
            || sort(b, spare.1, goes_left),
        );
        rows[first..half + second].rotate_right(second);
        return first + second;
    }
    let mut lefts = 0;
    for at in 0..rows.len() {
        let row = rows[at];
        (rows[lefts], spare[at - lefts]) = (row, row);
        lefts += usize::from(goes_left(row as usize));
    }
    let rights = rows.len() - lefts;
    rows[lefts..].copy_from_slice(&spare[..rights]);
    lefts
}
