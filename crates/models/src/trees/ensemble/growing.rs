//! An ensemble while it grows, one tree at a time.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::channels::Channels;
use super::fitted::Ensemble;
use super::shortlist::Shortlist;
use super::steps::{PARTS_OF_A_STEP, steps};
use crate::control::Progress;
use crate::math::Random;
use crate::trees::binning::{Codes, Features, Table};
use crate::trees::chunk::CHUNK;
use crate::trees::grow::{Grower, Growth, neighbours};
use crate::trees::objective::{Head, Objective};

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub table: Table<'a>,
    /// At least one, and each with an output.
    pub objectives: &'a [Objective],
    /// The training rows, and then any that are held out.
    pub rows: &'a [usize],
    pub trained: usize,
    /// For each of `rows`, about 1 on average.
    pub weights: &'a [f64],
    /// Once it is late, no tree but the first is begun.
    pub progress: &'a Progress<'a>,
}

pub struct Growing {
    pub ensemble: Ensemble,
    pub heads: Vec<Head>,
    codes: Codes,
    shortlist: Shortlist,
    trained: usize,
    leaf_of: Vec<u32>,
    // Each tree fills these anew. They are kept, since fresh pages are mapped by one thread alone.
    channels: Channels,
    sample: Vec<u32>,
    room: Vec<u32>,
}

impl Growing {
    /// Each tree adds `rate` times its steps. In a forest, no tree sees what the others did.
    pub fn new(problem: Problem, rate: f64, is_forest: bool) -> Self {
        let Problem {
            table,
            rows,
            trained,
            ..
        } = problem;
        let head = |objective| Head::new(objective, rows, problem.weights, trained, is_forest);
        let bin = || {
            let features = Features::fit(table, &rows[..trained]);
            (Codes::new(&features, table, rows, trained), features)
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
                unit: rate / PARTS_OF_A_STEP,
                trees: Vec::new(),
            },
            heads,
            trained,
            leaf_of: vec![0; rows.len()],
            channels: Channels::new(trained),
            sample: Vec::new(),
            room: Vec::new(),
        }
    }

    /// Where the training rows and the held-out ones are among each head's.
    pub fn rows(&self) -> (Range<usize>, Range<usize>) {
        (0..self.trained, self.trained..self.leaf_of.len())
    }

    /// `worths` has the factor on each head's gains, or `None` for one that learns no more.
    pub fn add_tree(&mut self, growth: Growth, worths: &[Option<f64>], random: &mut Random) {
        let of_rows = Random::new(random.next_u64());
        rayon::join(
            || self.channels.refill(&self.heads, worths, growth, random),
            || draw_sample(&mut self.sample, self.trained, growth.row_share, of_rows),
        );
        let is_narrow =
            growth.is_narrow && (!growth.has_best_cuts || self.shortlist.suffices(&self.codes));
        let grower = Grower {
            codes: &self.codes,
            bundles: match is_narrow {
                true => self.shortlist.bundles(&self.codes),
                false => &self.codes.bundles,
            },
            channels: &self.channels.all,
            growth,
            is_notable: Vec::from_iter(self.codes.tops.iter().map(|_| AtomicBool::new(false))),
        };
        let tree = grower.grow(&self.sample, &mut self.room, random.next_u64());
        if !is_narrow {
            let is_notable = grower.is_notable.into_iter().map(AtomicBool::into_inner);
            self.shortlist.note(&tree, is_notable);
        }
        let chunks = self.leaf_of.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, leaves)| tree.route(&self.codes.columns, chunk * CHUNK, leaves));

        let pairs = neighbours(&tree, &self.codes.trends, self.codes.tops.len());
        let (width, unit) = (self.ensemble.start.len(), self.ensemble.unit);
        let (mut all, mut first) = (vec![0; tree.leaves * width], 0);
        for (head, worth) in self.heads.iter_mut().zip(worths) {
            let outputs = head.outcome.outputs();
            if worth.is_some() {
                let sums = head.leaf_sums(&self.sample, &self.leaf_of, tree.leaves);
                let steps = steps(sums, head.outcome, growth, &pairs);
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

/// Each of so many rows with the chance `share`, ascending.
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
