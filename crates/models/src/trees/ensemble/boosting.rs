//! Newton boosting of shared trees, stopped early on held-out rows.

use serde::Serialize;

use super::builder::{EnsembleBuilder, Problem};
use super::fitted::Ensemble;
use crate::math::Random;
use crate::trees::grow::TreeParams;
use crate::trees::objective::{Outcome, TargetState};

/// Shrinks the values of leaves with few rows towards 0.
const L2_PENALTY: f64 = 1.0;
/// A smaller node is not split.
const MIN_SAMPLES_SPLIT: usize = 12;
/// Rounds without a better held-out score before a target stops learning.
const PATIENCE: usize = 60;
/// The mean of several models overfits later than each does alone, so each keeps this many times
/// its best number of rounds.
const OVERSHOOT: f64 = 1.3;
/// The progress estimate assumes this many more rounds, since early stopping is unpredictable.
const ROUNDS_AHEAD: usize = 2 * PATIENCE;
/// A loss below this counts as solved, so that its weight stays finite.
const LEAST_LOSS: f64 = 1e-6;

/// How a numeric feature's cut is found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CutStrategy {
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
    pub cuts: CutStrategy,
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
            cuts: CutStrategy::Mixed,
            smoothing: 0.3,
        }
    }
}

/// The state of early stopping for one target.
#[derive(Clone, Copy, Debug)]
pub struct EarlyStopping {
    pub rounds: usize,
    /// Whether its held-out score had stopped falling.
    pub has_converged: bool,
    /// Its loss in the last round that it learned. It is only measured when there are several
    /// targets.
    pub loss: Option<f64>,
    /// The factor on that loss.
    pub weight: f64,
    best_score: f64,
}

impl Boosting {
    /// The rounds until it stops tend to grow as this power of the rows.
    pub const GROWTH: f64 = 0.3;

    /// Sharp effects need best cuts and smooth ones random cuts; additive effects need shallow
    /// trees and interactions deep ones. A mixture serves each nearly as well as its own kind does.
    /// Half of its trees use only the shortlist of features, as may three in four with best cuts
    /// alone.
    fn params(&self, round: usize, random: &mut Random) -> TreeParams {
        const BEST_ONE_IN: usize = 4;
        /// Best cuts fit as closely as random ones do with this many more levels.
        const LEVELS_SAVED: usize = 2;
        let (has_best_cuts, depth) = match self.cuts {
            CutStrategy::Best => (true, self.depth),
            CutStrategy::Random => (false, self.depth),
            CutStrategy::Mixed => {
                let depth = self.depth - random.below(self.depth / 2 + 1);
                match round.is_multiple_of(BEST_ONE_IN) {
                    true => (true, depth.saturating_sub(LEVELS_SAVED).max(depth.min(2))),
                    false => (false, depth),
                }
            }
        };
        TreeParams {
            has_best_cuts,
            uses_shortlist: match self.cuts {
                CutStrategy::Best => !round.is_multiple_of(BEST_ONE_IN),
                CutStrategy::Random => false,
                CutStrategy::Mixed => round % 2 == 1,
            },
            depth,
            min_samples_split: MIN_SAMPLES_SPLIT,
            row_share: self.row_share,
            column_share: self.column_share,
            l2: L2_PENALTY,
            smoothing: self.smoothing,
        }
    }

    pub fn fit(&self, problem: Problem, random: &mut Random) -> (Ensemble, Vec<EarlyStopping>) {
        let mut builder = EnsembleBuilder::new(problem, self.learning_rate, false);
        let (train_len, held) = builder.rows();
        let mut stopping = vec![EarlyStopping::default(); builder.heads.len()];
        for round in 0..self.rounds {
            crate::control::cancel::checkpoint();
            let mut gain_weights = Vec::new();
            for ((head, stop), objective) in builder
                .heads
                .iter()
                .zip(&mut stopping)
                .zip(problem.objectives)
            {
                stop.update(round, || head.squared_error(held.clone()));
                if problem.objectives.len() > 1 && !stop.has_converged {
                    stop.loss = head
                        .loss(held.clone())
                        .or_else(|| head.loss(train_len.clone()));
                    let learned = || 0.5 / stop.loss.unwrap_or(1.0).max(LEAST_LOSS);
                    stop.weight = objective.weight.unwrap_or_else(learned);
                }
                gain_weights.push((!stop.has_converged).then(|| stop.weight * loss_per_gain(head)));
            }
            if gain_weights.iter().all(Option::is_none)
                || (round > 0 && problem.progress.is_past_deadline())
            {
                break;
            }
            let mut params = self.params(round, random);
            if !problem.table.monotone.is_empty() {
                // Every two leaves may have to be compared, so their number is bounded.
                params.min_samples_split =
                    MIN_SAMPLES_SPLIT.max(TreeParams::min_samples_split_for(problem.train_len));
            }
            builder.add_tree(params, &gain_weights, random);
            let last = match held.is_empty() {
                true => self.rounds,
                false => self.rounds.min(round + ROUNDS_AHEAD),
            };
            problem.progress.set_done((round + 1) as f64 / last as f64);
        }
        let mut ensemble = builder.ensemble;
        for stop in &mut stopping {
            stop.rounds = match stop.best_score.is_finite() {
                true => ensemble
                    .rounds()
                    .min((OVERSHOOT * stop.rounds as f64) as usize),
                false => ensemble.rounds(),
            };
        }
        ensemble.keep(&Vec::from_iter(stopping.iter().map(|stop| stop.rounds)));
        (ensemble, stopping)
    }
}

/// Gains are in half the squared error, and in the sum over the thresholds.
fn loss_per_gain(head: &TargetState) -> f64 {
    match head.outcome {
        Outcome::Real => 2.0,
        Outcome::Classes(_) => 1.0,
        ranks => 1.0 / ranks.outputs() as f64,
    }
}

impl Default for EarlyStopping {
    fn default() -> Self {
        Self {
            rounds: 0,
            has_converged: false,
            loss: None,
            weight: 1.0,
            best_score: f64::INFINITY,
        }
    }
}

impl EarlyStopping {
    fn update(&mut self, round: usize, score: impl FnOnce() -> Option<f64>) {
        /// On rows that can be told apart exactly, the score falls for ever by less than this.
        const LEAST_PROGRESS: f64 = 1e-7;
        match (!self.has_converged).then(score).flatten() {
            Some(score) if score < self.best_score - LEAST_PROGRESS => {
                (self.rounds, self.best_score) = (round, score)
            }
            Some(_) => self.has_converged = round - self.rounds > PATIENCE,
            None => {}
        }
    }
}
