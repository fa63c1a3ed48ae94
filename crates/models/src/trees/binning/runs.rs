//! Walks as the trees see them: runs of up to 64 rows, so that a bit mask can stand for any of them.

use ndarray::ArrayView2;

use super::bins::{Bins, MISSING};
use super::columns::BinnedColumns;
use super::features::Features;
use crate::contract::Walk;

pub const RUN: usize = u64::BITS as usize;

pub struct BinnedRuns {
    /// The rows of each run.
    pub lengths: Vec<usize>,
    /// For each feature.
    pub codes: Vec<RunCodes>,
}

/// One feature's codes in each run.
pub enum RunCodes {
    /// No run has more than two. The rows of its mask have the second.
    Two(Vec<([u8; 2], u64)>),
    /// The code of each row.
    Listed(Vec<[u8; RUN]>),
}

impl BinnedRuns {
    /// `starts` has the start of each walk.
    pub fn new(features: &Features, walks: &[Walk], starts: ArrayView2<f64>) -> Self {
        // For each column, the rows at which it changes, counted as if every run were full.
        let mut changes = vec![(Vec::new(), Vec::new()); starts.ncols()];
        let (mut lengths, mut walk_of_run) = (Vec::new(), Vec::new());
        for (at, walk) in walks.iter().enumerate() {
            for change in &walk.changes {
                changes[change.column]
                    .0
                    .push(lengths.len() * RUN + change.row);
                changes[change.column].1.push(change.value);
            }
            for first in (0..walk.rows).step_by(RUN) {
                lengths.push(RUN.min(walk.rows - first));
                walk_of_run.push((first == 0).then_some(at));
            }
        }
        let starts = BinnedColumns::new(features, starts, &Vec::from_iter(0..walks.len()));
        let of_feature = |(feature, (column, bins)): (usize, &(usize, Bins))| {
            let (rows, values) = &changes[*column];
            let mut codes = vec![MISSING; values.len()];
            bins.encode(values, &mut codes);
            let mut changes = rows.iter().zip(codes).peekable();
            let (mut all, mut code) = (RunCodes::Two(Vec::with_capacity(lengths.len())), MISSING);
            for (run, started) in walk_of_run.iter().enumerate() {
                code = started.map_or(code, |walk| starts.code(walk, feature));
                all.push(code);
                while let Some((row, new)) = changes.next_if(|change| change.0 / RUN == run) {
                    code = new;
                    all.change(run, row % RUN, code);
                }
            }
            all
        };
        let codes = features.0.iter().enumerate().map(of_feature).collect();
        Self { lengths, codes }
    }
}

impl RunCodes {
    /// Adds a run, whose rows all have this code.
    fn push(&mut self, code: u8) {
        match self {
            Self::Two(runs) => runs.push(([code; 2], 0)),
            Self::Listed(runs) => runs.push([code; RUN]),
        }
    }

    /// Gives `code` to the rows of a run from `first` on.
    fn change(&mut self, run: usize, first: usize, code: u8) {
        let runs = match self {
            Self::Two(runs) => runs,
            Self::Listed(runs) => return runs[run][first..].fill(code),
        };
        let ((codes, mask), later) = (&mut runs[run], u64::MAX << first);
        if code == codes[0] {
            *mask &= !later;
        } else if code == codes[1] || *mask & !later == 0 {
            (codes[1], *mask) = (code, *mask | later);
        } else {
            let listed = |(codes, mask): &([u8; 2], u64)| {
                std::array::from_fn(|row| codes[(mask >> row & 1) as usize])
            };
            *self = Self::Listed(runs.iter().map(listed).collect());
            self.change(run, first, code);
        }
    }
}
