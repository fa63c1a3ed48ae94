//! Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006): the mean of deep trees with
//! random cuts, each fitted to the targets themselves.

use serde::Serialize;

use super::boosting::{Boosting, Cuts};
use super::fitted::Ensemble;
use super::growing::{Growing, Problem};
use crate::math::Random;
use crate::trees::grow::Growth;

/// Only keeps a leaf without weight from dividing by 0.
const RIDGE: f64 = 0.01;

/// Under a monotone rule: the sum of the trees' steps, the largest step, and the greatest depth.
const ALL_STEPS: f64 = 8.0;
const LARGEST_STEP: f64 = 0.3;
const RULED_DEPTH: usize = 10;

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
    /// A monotone rule ties unlike leaves together, the more the deeper the tree. A mean of trees
    /// keeps that bias, so under a rule each tree is fitted to what the earlier ones left.
    fn in_turn(&self) -> Boosting {
        Boosting {
            rounds: self.rounds,
            depth: self.depth.min(RULED_DEPTH),
            learning_rate: LARGEST_STEP.min(ALL_STEPS / self.rounds as f64),
            column_share: self.column_share,
            cuts: Cuts::Random,
            ..Boosting::default()
        }
    }

    pub fn fit(&self, problem: Problem, random: &mut Random) -> Ensemble {
        if !problem.table.trends.is_empty() {
            return self.in_turn().fit(problem, random).0;
        }
        let mut growing = Growing::new(problem, 1.0 / self.rounds as f64, true);
        let growth = Growth {
            has_best_cuts: false,
            is_narrow: false,
            depth: self.depth,
            fewest_rows: Growth::fewest_rows_among(problem.trained),
            row_share: 1.0,
            column_share: self.column_share,
            ridge: RIDGE,
            smoothing: 0.0,
        };
        let worths = vec![Some(1.0); problem.objectives.len()];
        for round in 1..=self.rounds {
            crate::control::cancel::checkpoint();
            growing.add_tree(growth, &worths, random);
            problem.progress.set_done(round as f64 / self.rounds as f64);
            if problem.progress.is_past_deadline() {
                growing.ensemble.unit *= self.rounds as f64 / round as f64;
                break;
            }
        }
        growing.ensemble
    }
}
