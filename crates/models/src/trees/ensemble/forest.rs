//! Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006): the mean of deep trees with
//! random cuts, each fitted to the targets themselves.

use serde::Serialize;

use super::fitted::Ensemble;
use super::session::{Problem, Session};
use crate::math::Random;
use crate::trees::grow::Growth;

/// Only keeps a leaf without weight from dividing by 0.
const RIDGE: f64 = 0.01;
/// A smaller node is not split, nor one with less than this share of the rows: that bounds the
/// size of the model.
const FEWEST_ROWS: usize = 3;
const LEAST_SHARE: f64 = 5e-4;

/// A monotone cut near the root ties many unlike leaves together, and a forest has no later tree
/// to make up for that.
const MONOTONE_WORTH: f32 = 0.3;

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
    pub fn fewest_rows(rows: usize) -> usize {
        FEWEST_ROWS.max((LEAST_SHARE * rows as f64) as usize)
    }

    pub fn fit(&self, problem: Problem, random: &mut Random) -> Ensemble {
        let mut session = Session::new(problem, 1.0 / self.rounds as f64, true);
        let growth = Growth {
            has_best_cuts: false,
            is_narrow: false,
            depth: self.depth,
            fewest_rows: Self::fewest_rows(problem.trained),
            row_share: 1.0,
            column_share: self.column_share,
            monotone_worth: MONOTONE_WORTH,
            ridge: RIDGE,
            smoothing: 0.0,
        };
        let worths = vec![Some(1.0); problem.objectives.len()];
        for round in 1..=self.rounds {
            crate::control::cancel::checkpoint();
            session.add_tree(growth, &worths, random);
            problem.stage.reach(round as f64 / self.rounds as f64);
            if problem.stage.is_late() {
                session.ensemble.unit *= self.rounds as f64 / round as f64;
                break;
            }
        }
        session.ensemble
    }
}
