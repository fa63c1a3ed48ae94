//! An ensemble while it grows, one tree at a time.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::channels::Channels;
use super::fitted::Ensemble;
use super::shortlist::Shortlist;
use super::steps::{STEP_RESOLUTION, steps};
use crate::control::Progress;
use crate::math::Random;
use crate::trees::binning::{BinnedData, Features, Table};
use crate::trees::chunk::CHUNK;
use crate::trees::grow::{Grower, TreeParams, neighbours};
use crate::trees::objective::{TargetState, TreeTarget};

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub table: Table<'a>,
    /// At least one, and each with an output.
    pub objectives: &'a [TreeTarget],
    /// The training rows, and then any that are held out.
    pub rows: &'a [usize],
    pub train_len: usize,
    /// For each of `rows`, about 1 on average.
    pub weights: &'a [f64],
    /// After the deadline, no tree but the first is begun.
    pub progress: &'a Progress<'a>,
}

pub struct EnsembleBuilder {
    pub ensemble: Ensemble,
    pub heads: Vec<TargetState>,
    codes: BinnedData,
    shortlist: Shortlist,
    train_len: usize,
    leaf_of: Vec<u32>,
    // Buffers that are reused, since page faults on fresh memory do not run in parallel.
    channels: Channels,
    sample: Vec<u32>,
    buffer: Vec<u32>,
}

impl EnsembleBuilder {
    /// Each tree adds `rate` times its steps. In a forest, no tree sees what the others did.
    pub fn new(problem: Problem, rate: f64, is_forest: bool) -> Self {
        let Problem {
            table,
            rows,
            train_len,
            ..
        } = problem;
        let head =
            |objective| TargetState::new(objective, rows, problem.weights, train_len, is_forest);
        let bin = || {
            let features = Features::fit(table, &rows[..train_len]);
            (BinnedData::new(&features, table, rows, train_len), features)
        };
        let ((codes, features), heads) =
            rayon::join(bin, || Vec::from_iter(problem.objectives.iter().map(head)));
        Self {
            shortlist: Shortlist::new(&codes),
            codes,
            ensemble: Ensemble {
                features,
                outcomes: heads.iter().map(|head| head.outcome).collect(),
                is_linear: is_forest,
                start: heads.iter().flat_map(|head| head.start.clone()).collect(),
                unit: rate / STEP_RESOLUTION,
                trees: Vec::new(),
            },
            heads,
            train_len,
            leaf_of: vec![0; rows.len()],
            channels: Channels::new(train_len),
            sample: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Where the training rows and the held-out ones are among each head's.
    pub fn rows(&self) -> (Range<usize>, Range<usize>) {
        (0..self.train_len, self.train_len..self.leaf_of.len())
    }

    /// `gain_weights` has the factor on each head's gains, or `None` for one that learns no more.
    pub fn add_tree(
        &mut self,
        params: TreeParams,
        gain_weights: &[Option<f64>],
        random: &mut Random,
    ) {
        let of_rows = Random::new(random.next_u64());
        rayon::join(
            || {
                self.channels
                    .refill(&self.heads, gain_weights, params, random)
            },
            || draw_sample(&mut self.sample, self.train_len, params.row_share, of_rows),
        );
        let uses_shortlist = params.uses_shortlist
            && (!params.has_best_cuts || self.shortlist.suffices(&self.codes));
        let grower = Grower {
            codes: &self.codes,
            bundles: match uses_shortlist {
                true => self.shortlist.bundles(&self.codes),
                false => &self.codes.bundles,
            },
            channels: &self.channels.all,
            params,
            is_significant: Vec::from_iter(
                self.codes.max_codes.iter().map(|_| AtomicBool::new(false)),
            ),
        };
        let tree = grower.grow(&self.sample, &mut self.buffer, random.next_u64());
        if !uses_shortlist {
            let is_significant = grower
                .is_significant
                .into_iter()
                .map(AtomicBool::into_inner);
            self.shortlist.note(&tree, is_significant);
        }
        let chunks = self.leaf_of.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, leaves)| tree.route(&self.codes.columns, chunk * CHUNK, leaves));

        let pairs = neighbours(&tree, &self.codes.monotone, self.codes.max_codes.len());
        let (width, unit) = (self.ensemble.start.len(), self.ensemble.unit);
        let (mut all, mut first) = (vec![0; tree.leaves * width], 0);
        for (head, gain_weight) in self.heads.iter_mut().zip(gain_weights) {
            let outputs = head.outcome.outputs();
            if gain_weight.is_some() {
                let sums = head.leaf_sums(&self.sample, &self.leaf_of, tree.leaves);
                let steps = steps(sums, head.outcome, params, &pairs);
                for (all, own) in all.chunks_mut(width).zip(steps.chunks(outputs)) {
                    all[first..first + outputs].copy_from_slice(own);
                }
                if !self.ensemble.is_linear {
                    let moves = steps.iter().map(|&step| (f64::from(step) * unit) as f32);
                    head.advance(&Vec::from_iter(moves), &self.leaf_of);
                }
            }
            first += outputs;
        }
        self.ensemble.trees.push((tree, all));
    }
}

/// Samples each row with the probability `share`, in ascending order.
fn draw_sample(sample: &mut Vec<u32>, rows: usize, share: f64, mut random: Random) {
    if share >= 1.0 && sample.len() == rows {
        return;
    }
    // One random number serves four rows.
    sample.resize(rows, 0);
    let (bound, mut bits, mut kept) = ((share * 65536.0).ceil() as u64, 0, 0);
    for row in 0..rows {
        bits = if row % 4 == 0 {
            random.next_u64()
        } else {
            bits >> 16
        };
        sample[kept] = row as u32;
        kept += usize::from(bits & 0xFFFF < bound);
    }
    sample.truncate(kept);
}
