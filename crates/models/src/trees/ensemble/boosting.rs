//! Newton boosting of shared trees, stopped early on held-out rows.

use serde::Serialize;

use super::fitted::Ensemble;
use super::growing::{Growing, Problem};
use crate::math::Random;
use crate::trees::grow::Growth;
use crate::trees::objective::{Head, Outcome};

/// Pulls the steps of leaves with few rows towards 0.
const RIDGE: f64 = 1.0;
/// A smaller node is not split.
const FEWEST_ROWS: usize = 12;
/// Rounds without a better held-out score before a target stops learning.
const PATIENCE: usize = 60;
/// The mean of several models overfits later than each does alone, so each keeps this many times
/// its best number of rounds.
const OVERSHOOT: f64 = 1.3;
/// Nobody knows when boosting will stop. Its progress counts on this many more rounds.
const ROUNDS_AHEAD: usize = 2 * PATIENCE;
/// A loss below this counts as solved, so that its weight stays finite.
const LEAST_LOSS: f64 = 1e-6;

/// How a numeric feature's cut is found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Cuts {
    Best,
    Random,
    /// Both, in trees of varied depth.
    Mixed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Boosting {
    /// Exact without held-out rows, and else a cap.
    pub rounds: usize,
    pub depth: usize,
    pub learning_rate: f64,
    pub row_share: f64,
    pub column_share: f64,
    pub cuts: Cuts,
    /// The penalty on neighbouring thresholds' steps, over the square of their number.
    pub smoothing: f64,
}

impl Default for Boosting {
    fn default() -> Self {
        Self {
            rounds: 3000,
            depth: 8,
            learning_rate: 0.08,
            row_share: 0.8,
            column_share: 1.0,
            cuts: Cuts::Mixed,
            smoothing: 0.3,
        }
    }
}

/// How one objective's boosting ended.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub rounds: usize,
    /// Whether its held-out score had stopped falling.
    pub has_settled: bool,
    /// In the last round that it learned; measured only beside other objectives.
    pub loss: Option<f64>,
    /// The factor on that loss.
    pub weight: f64,
    best_score: f64,
}

impl Boosting {
    /// The rounds until it stops tend to grow as this power of the rows.
    pub const GROWTH: f64 = 0.3;

    /// Sharp effects need best cuts and smooth ones random cuts, sums of effects shallow trees and
    /// interactions deep ones. A mixture serves each nearly as well as its own kind does.
    /// Every other tree of it keeps to the shortlist of features, as three of four best ones may.
    fn growth(&self, round: usize, random: &mut Random) -> Growth {
        const BEST_ONE_IN: usize = 4;
        /// Best cuts fit as closely as random ones do with this many more levels.
        const LEVELS_SAVED: usize = 2;
        let (has_best_cuts, depth) = match self.cuts {
            Cuts::Best => (true, self.depth),
            Cuts::Random => (false, self.depth),
            Cuts::Mixed => {
                let depth = self.depth - random.below(self.depth / 2 + 1);
                match round.is_multiple_of(BEST_ONE_IN) {
                    true => (true, depth.saturating_sub(LEVELS_SAVED).max(depth.min(2))),
                    false => (false, depth),
                }
            }
        };
        Growth {
            has_best_cuts,
            is_narrow: match self.cuts {
                Cuts::Best => !round.is_multiple_of(BEST_ONE_IN),
                Cuts::Random => false,
                Cuts::Mixed => round % 2 == 1,
            },
            depth,
            fewest_rows: FEWEST_ROWS,
            row_share: self.row_share,
            column_share: self.column_share,
            ridge: RIDGE,
            smoothing: self.smoothing,
        }
    }

    pub fn fit(&self, problem: Problem, random: &mut Random) -> (Ensemble, Vec<Course>) {
        let mut growing = Growing::new(problem, self.learning_rate, false);
        let (trained, held) = growing.rows();
        let mut courses = vec![Course::default(); growing.heads.len()];
        for round in 0..self.rounds {
            crate::control::cancel::checkpoint();
            let mut worths = Vec::new();
            for ((head, course), objective) in growing
                .heads
                .iter()
                .zip(&mut courses)
                .zip(problem.objectives)
            {
                course.judge(round, || head.squared_error(held.clone()));
                if problem.objectives.len() > 1 && !course.has_settled {
                    course.loss = head
                        .loss(held.clone())
                        .or_else(|| head.loss(trained.clone()));
                    let learned = || 0.5 / course.loss.unwrap_or(1.0).max(LEAST_LOSS);
                    course.weight = objective.weight.unwrap_or_else(learned);
                }
                worths.push((!course.has_settled).then(|| course.weight * loss_per_gain(head)));
            }
            if worths.iter().all(Option::is_none)
                || (round > 0 && problem.progress.is_past_deadline())
            {
                break;
            }
            let mut growth = self.growth(round, random);
            if !problem.table.trends.is_empty() {
                // Every two leaves may have to be compared, so their number is bounded.
                growth.fewest_rows = FEWEST_ROWS.max(Growth::fewest_rows_among(problem.trained));
            }
            growing.add_tree(growth, &worths, random);
            let last = match held.is_empty() {
                true => self.rounds,
                false => self.rounds.min(round + ROUNDS_AHEAD),
            };
            problem.progress.set_done((round + 1) as f64 / last as f64);
        }
        let mut ensemble = growing.ensemble;
        for course in &mut courses {
            course.rounds = match course.best_score.is_finite() {
                true => ensemble
                    .rounds()
                    .min((OVERSHOOT * course.rounds as f64) as usize),
                false => ensemble.rounds(),
            };
        }
        ensemble.keep(&Vec::from_iter(courses.iter().map(|course| course.rounds)));
        (ensemble, courses)
    }
}

/// Gains are in half the squared error, and in the sum over the thresholds.
fn loss_per_gain(head: &Head) -> f64 {
    match head.outcome {
        Outcome::Real => 2.0,
        Outcome::Classes(_) => 1.0,
        ranks => 1.0 / ranks.outputs() as f64,
    }
}

impl Default for Course {
    fn default() -> Self {
        Self {
            rounds: 0,
            has_settled: false,
            loss: None,
            weight: 1.0,
            best_score: f64::INFINITY,
        }
    }
}

impl Course {
    fn judge(&mut self, round: usize, score: impl FnOnce() -> Option<f64>) {
        /// On rows that can be told apart exactly, the score falls for ever by less than this.
        const LEAST_PROGRESS: f64 = 1e-7;
        match (!self.has_settled).then(score).flatten() {
            Some(score) if score < self.best_score - LEAST_PROGRESS => {
                (self.rounds, self.best_score) = (round, score)
            }
            Some(_) => self.has_settled = round - self.rounds > PATIENCE,
            None => {}
        }
    }
}
