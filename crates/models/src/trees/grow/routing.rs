//! Finds the leaves of rows, in the way that is quickest for their number and the tree's size.

use std::hint::select_unpredictable;

use super::tree::{BinSet, Tree, is_within};
use crate::math::simd::vectorized;
use crate::trees::binning::BinnedColumns;

/// Rows that are routed together, while their codes stay in the cache.
const INTERLEAVED: usize = 256;
/// A sweep reads a run of codes for every split, and a short run would wait for memory.
const SWEPT: usize = 4096;

impl Tree {
    /// Writes the leaves of the rows from `first` on.
    pub fn route(&self, columns: &BinnedColumns, first: usize, leaves: &mut [u32]) {
        // Vectors test a range or a small set on many rows at once, but a large set on one.
        let large_sets = self.sets.iter().filter(|set| set.as_small().is_none());
        let is_small = self.leaves <= 256 && large_sets.count() <= 2 * self.depth;
        let step = if is_small { SWEPT } else { INTERLEAVED };
        for (batch, leaves) in leaves.chunks_mut(step).enumerate() {
            match is_small && leaves.len() >= 32 {
                true => self.sweep(columns, first + batch * step, leaves),
                false => self.descend(columns, first + batch * step, leaves),
            }
        }
    }

    /// Writes the leaf of one row in each tree. The trees descend side by side, so that none waits
    /// for its nodes to come from memory.
    pub fn route_one<'a>(
        trees: impl Iterator<Item = &'a Self> + Clone,
        columns: &BinnedColumns,
        row: usize,
        leaves: &mut [u32],
    ) {
        leaves.fill(0);
        for _ in 0..trees.clone().map(|tree| tree.depth).max().unwrap_or(0) {
            for (at, tree) in leaves.iter_mut().zip(trees.clone()) {
                *at = tree.child(*at, columns, row);
            }
        }
        for (at, tree) in leaves.iter_mut().zip(trees) {
            *at = tree.nodes[*at as usize].number;
        }
    }

    /// Where a row goes from the node `at`.
    #[inline(always)]
    fn child(&self, at: u32, columns: &BinnedColumns, row: usize) -> u32 {
        let node = &self.nodes[at as usize];
        let code = columns.code(row, node.feature as usize);
        let goes_left = match !self.sets.is_empty() && node.has_set {
            true => self.sets[node.number as usize].contains(code),
            false => is_within(code, node.low, node.high),
        };
        at + select_unpredictable(goes_left, 1, node.right)
    }

    /// Moves all rows down by a level at a time.
    fn descend(&self, columns: &BinnedColumns, first: usize, leaves: &mut [u32]) {
        leaves.fill(0);
        for _ in 0..self.depth {
            for (row, at) in (first..).zip(leaves.iter_mut()) {
                *at = self.child(*at, columns, row);
            }
        }
        (leaves.iter_mut()).for_each(|at| *at = self.nodes[*at as usize].number);
    }

    /// Tests all rows at every split. A row is marked with the leftmost leaf that it can still
    /// reach.
    fn sweep(&self, columns: &BinnedColumns, first: usize, leaves: &mut [u32]) {
        let marks = &mut [0u8; SWEPT][..leaves.len()];
        let mut passed = 0u8;
        vectorized!(_isa => {
            for node in &self.nodes {
                if node.right == 0 {
                    passed = passed.wrapping_add(1);
                    continue;
                }
                // A subtree of n leaves has 2n - 1 nodes.
                let (own, right) = (passed, passed + (node.right / 2) as u8);
                let codes = &columns.of(node.feature as usize)[first..][..marks.len()];
                let set = node.has_set.then(|| self.sets[node.number as usize]);
                let (sides, low, high) = ([own, right], node.low, node.high);
                match (set, set.and_then(BinSet::as_small)) {
                    (_, Some(bits)) => mark(marks, codes, sides, |code| (code < 32) & (bits >> (code % 32) & 1 == 1)),
                    (Some(set), _) => mark(marks, codes, sides, |code| set.contains(code)),
                    _ => mark(marks, codes, sides, |code| is_within(code, low, high)),
                }
            }
            for (leaf, &mark) in leaves.iter_mut().zip(&*marks) {
                *leaf = mark.into();
            }
        })
    }
}

/// Of the rows that are marked `left`, those that do not go left get the mark `right`.
#[inline(always)]
fn mark(marks: &mut [u8], codes: &[u8], [left, right]: [u8; 2], goes_left: impl Fn(u8) -> bool) {
    for (mark, &code) in marks.iter_mut().zip(codes) {
        *mark = select_unpredictable((*mark == left) & !goes_left(code), right, *mark);
    }
}
