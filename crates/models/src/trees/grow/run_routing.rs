//! Finds the leaves of whole runs of a walk. The rows of a run descend together until a split parts
//! them, and most splits do not.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::tree::{Tree, is_within};
use crate::trees::binning::{BinnedRuns, RUN, RunCodes};

/// A run, and the mask of those of its rows that have reached a node.
type Reached = (usize, u64);

pub struct RunRouter<'a> {
    runs: &'a BinnedRuns,
    /// Every row of every run.
    whole: Vec<Reached>,
    /// What has reached the current node, after what has reached those that wait.
    reached: Vec<Reached>,
    /// Right children, each with its part of `reached`.
    waiting: Vec<(usize, Range<usize>)>,
}

impl<'a> RunRouter<'a> {
    pub fn new(runs: &'a BinnedRuns) -> Self {
        let all = |&rows: &usize| u64::MAX >> (RUN - rows);
        Self {
            runs,
            whole: runs.lengths.iter().map(all).enumerate().collect(),
            reached: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Begins at the root of `tree`, which [`next_leaf`](Self::next_leaf) must then be given.
    pub fn start(&mut self, tree: &Tree) {
        let count = self.whole.len();
        let room = self.reached.len().max(count * (tree.depth + 1));
        self.reached.resize(room, (0, 0));
        self.reached[..count].copy_from_slice(&self.whole);
        self.waiting.push((0, 0..count));
    }

    /// The number of the next leaf that any row reaches, and those rows.
    #[inline(always)]
    pub fn next_leaf(&mut self, tree: &Tree) -> Option<(usize, &[Reached])> {
        let (mut at, mut own) = self.waiting.pop()?;
        loop {
            let node = tree.nodes[at];
            if node.right == 0 {
                return Some((node.number as usize, &self.reached[own]));
            }
            let (feature, part) = (node.feature as usize, own.clone());
            let (left, right) = if node.has_set {
                let set = &tree.sets[node.number as usize];
                self.partition(feature, part, |code| set.contains(code))
            } else {
                self.partition(feature, part, |code| is_within(code, node.low, node.high))
            };
            let right = (at + node.right as usize, own.start..own.start + right);
            if left == 0 {
                (at, own) = right;
                continue;
            } else if !right.1.is_empty() {
                self.waiting.push(right);
            }
            (at, own) = (at + 1, own.end..own.end + left);
        }
    }

    /// Keeps the rows that go right at the start of `part`, and writes those that go left after its
    /// end. Gives the number of runs on the left and on the right.
    #[inline(always)]
    fn partition(
        &mut self,
        feature: usize,
        part: Range<usize>,
        goes_left: impl Fn(u8) -> bool + Copy,
    ) -> (usize, usize) {
        let (own, after) = self.reached[part.start..].split_at_mut(part.len());
        match &self.runs.codes[feature] {
            RunCodes::Two(runs) => partition_by(own, after, |run| {
                let ([first, second], mask) = runs[run];
                select_unpredictable(goes_left(first), !mask, 0)
                    | select_unpredictable(goes_left(second), mask, 0)
            }),
            RunCodes::Listed(runs) => {
                partition_by(own, after, |run| mask_of(&runs[run], goes_left))
            }
        }
    }
}

/// `going_left` gives the mask of a run's rows that do.
#[inline(always)]
fn partition_by(
    own: &mut [Reached],
    after: &mut [Reached],
    going_left: impl Fn(usize) -> u64,
) -> (usize, usize) {
    let (mut lefts, mut rights) = (0, 0);
    for at in 0..own.len() {
        let (run, rows) = own[at];
        let left = rows & going_left(run);
        // Writing both sides always avoids a branch that cannot be predicted.
        (after[lefts], own[rights]) = ((run, left), (run, rows ^ left));
        lefts += usize::from(left != 0);
        rights += usize::from(left != rows);
    }
    (lefts, rights)
}

/// A bit for each code that passes a test.
#[inline(always)]
fn mask_of(codes: &[u8; RUN], test: impl Fn(u8) -> bool) -> u64 {
    /// Multiplying by it gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (mut flags, mut mask) = ([0; RUN], 0);
    for (flag, &code) in flags.iter_mut().zip(codes) {
        *flag = u8::from(test(code));
    }
    for (at, &bytes) in flags.as_chunks().0.iter().enumerate() {
        mask |= u64::from_le_bytes(bytes).wrapping_mul(GATHER) >> 56 << (8 * at);
    }
    mask
}
