//! Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006): the mean of deep trees with
//! random cuts, each fitted to the targets themselves.

use serde::Serialize;

use super::boosting::{Boosting, CutStrategy};
use super::builder::{EnsembleBuilder, Problem};
use super::fitted::Ensemble;
use crate::math::Random;
use crate::trees::grow::TreeParams;

/// Only keeps a leaf without weight from dividing by 0.
const L2_PENALTY: f64 = 0.01;

/// With monotone constraints: the sum of the learning rates, the largest one, and the greatest
/// depth.
const ALL_STEPS: f64 = 8.0;
const LARGEST_STEP: f64 = 0.3;
const MONOTONE_DEPTH: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Forest {
    pub rounds: usize,
    pub depth: usize,
    pub column_share: f64,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            rounds: 100,
            depth: 24,
            column_share: 0.7,
        }
    }
}

impl Forest {
    /// A monotone constraint ties unlike leaves together, the more the deeper the tree. Averaging
    /// keeps that bias, so with constraints each tree is fitted to the residuals of the earlier
    /// ones.
    fn as_boosting(&self) -> Boosting {
        Boosting {
            rounds: self.rounds,
            depth: self.depth.min(MONOTONE_DEPTH),
            learning_rate: LARGEST_STEP.min(ALL_STEPS / self.rounds as f64),
            column_share: self.column_share,
            cuts: CutStrategy::Random,
            ..Boosting::default()
        }
    }

    pub fn fit(&self, problem: Problem, random: &mut Random) -> Ensemble {
        if !problem.table.monotone.is_empty() {
            return self.as_boosting().fit(problem, random).0;
        }
        let mut builder = EnsembleBuilder::new(problem, 1.0 / self.rounds as f64, true);
        let params = TreeParams {
            has_best_cuts: false,
            uses_shortlist: false,
            depth: self.depth,
            min_samples_split: TreeParams::min_samples_split_for(problem.train_len),
            row_share: 1.0,
            column_share: self.column_share,
            l2: L2_PENALTY,
            smoothing: 0.0,
        };
        let gain_weights = vec![Some(1.0); problem.objectives.len()];
        for round in 1..=self.rounds {
            crate::control::cancel::checkpoint();
            builder.add_tree(params, &gain_weights, random);
            problem.progress.set_done(round as f64 / self.rounds as f64);
            if problem.progress.is_past_deadline() {
                builder.ensemble.unit *= self.rounds as f64 / round as f64;
                break;
            }
        }
        builder.ensemble
    }
}
