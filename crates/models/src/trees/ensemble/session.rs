//! An ensemble while it grows, one tree at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::fitted::Ensemble;
use crate::math::Random;
use crate::trees::binning::{Codes, Features, Table};
use crate::trees::chunk::CHUNK;
use crate::trees::grow::{Grower, Growth};
use crate::trees::objective::{Channel, Head, Objective, Outcome, newton_step};

/// A Newton step is stored as a whole number of these parts, so it is at most 32.
const PARTS_OF_A_STEP: f64 = 1024.0;
/// Each tree is shaped by at most this many of a target's classes, drawn anew.
const MOST_CLASSES: usize = 4;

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
}

pub struct Session {
    pub ensemble: Ensemble,
    pub heads: Vec<Head>,
    codes: Codes,
    trained: usize,
    leaf_of: Vec<u32>,
    // Each tree fills these anew. They are kept, since fresh pages are mapped by one thread alone.
    derivatives: Vec<[f32; 2]>,
    channels: Vec<Channel>,
    sample: Vec<u32>,
    room: Vec<u32>,
}

impl Session {
    /// Each tree adds `rate` times its steps. In a forest, no tree sees what the others did.
    pub fn new(problem: Problem, rate: f64, is_forest: bool) -> Self {
        let Problem {
            table,
            rows,
            trained,
            ..
        } = problem;
        let features = Features::fit(table, &rows[..trained]);
        let head = |objective| Head::new(objective, rows, problem.weights, trained, is_forest);
        let heads: Vec<Head> = problem.objectives.iter().map(head).collect();
        Self {
            codes: Codes::new(&features, table.x, rows, trained),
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
            derivatives: vec![[0.0; 2]; trained],
            channels: Vec::new(),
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
        self.fill_channels(growth.ridge, worths, random);
        self.draw_sample(growth.row_share, random);
        let grower = Grower {
            codes: &self.codes,
            channels: &self.channels,
            growth,
        };
        let tree = grower.grow(&self.sample, &mut self.room, random.next_u64());
        let stride = self.codes.stride;
        (self
            .leaf_of
            .par_chunks_mut(CHUNK)
            .zip(self.codes.by_row.par_chunks(CHUNK * stride)))
        .for_each(|(leaves, codes)| tree.route(codes, stride, leaves));

        let (width, unit) = (self.ensemble.start.len(), self.ensemble.unit);
        let (mut all, mut first) = (vec![0; tree.leaves * width], 0);
        for (head, worth) in self.heads.iter_mut().zip(worths) {
            let outputs = head.outcome.outputs();
            if worth.is_some() {
                let sums = head.leaf_sums(&self.sample, &self.leaf_of, tree.leaves);
                let steps = steps(sums, head.outcome, growth);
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

    /// Thresholds move the same way, so their gradients are summed. Classes and targets do not, so
    /// their gains are.
    fn fill_channels(&mut self, ridge: f64, worths: &[Option<f64>], random: &mut Random) {
        let mut earlier = std::mem::take(&mut self.channels);
        let largest = worths
            .iter()
            .flatten()
            .fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        for (head, worth) in self.heads.iter().zip(worths) {
            let Some(worth) = worth else { continue };
            let (mut outputs, mut worth) = (vec![None], worth / largest);
            if let Outcome::Classes(classes) = head.outcome {
                outputs = (0..classes).map(Some).collect();
                random.shuffle(&mut outputs);
                outputs.truncate(MOST_CLASSES);
                worth *= classes as f64 / outputs.len() as f64;
            }
            for output in outputs {
                head.summed_derivatives(output, &mut self.derivatives);
                let mut channel = earlier.pop().unwrap_or_default();
                channel.refill(&self.derivatives, ridge as f32, worth);
                self.channels.push(channel);
            }
        }
    }

    /// Each training row with the chance `share`, ascending.
    fn draw_sample(&mut self, share: f64, random: &mut Random) {
        let (rows, all) = (self.trained as u32, &mut self.sample);
        all.clear();
        all.extend(0..rows);
        if share < 1.0 {
            let (bound, mut kept) = ((share * u64::MAX as f64) as u64, 0);
            for row in 0..rows {
                all[kept] = row;
                kept += usize::from(random.next_u64() < bound);
            }
            all.truncate(kept);
        }
    }
}

/// From the sums of each leaf and output to its step, in whole parts.
fn steps(mut sums: Vec<[f64; 2]>, outcome: Outcome, growth: Growth) -> Vec<i16> {
    let outputs = outcome.outputs();
    let (ridge, smoothing) = match outcome {
        // Twice the thresholds are half as far apart, and each holds half the Hessian.
        Outcome::Ranks(_) => (
            growth.ridge / outputs as f64,
            growth.smoothing * (outputs * outputs) as f64,
        ),
        _ => (growth.ridge, 0.0),
    };
    (sums.chunks_mut(outputs)).for_each(|leaf| newton_step(leaf, ridge, smoothing));
    let whole = |&[step, _]: &[f64; 2]| (step * PARTS_OF_A_STEP + 0.5f64.copysign(step)) as i16;
    sums.iter().map(whole).collect()
}
