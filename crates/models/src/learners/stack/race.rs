//! The members on the folds: which are fitted, in what order, and for how long.

use std::time::Instant;

use rayon::prelude::*;

use super::trial::{Entrant, Trial};
use super::weights::weigh;
use crate::contract::{FitError, Member, Settings, Size, Training, Value};
use crate::control::Progress;
use crate::data::Split;

/// Up to this many cells, members and folds are fitted side by side. Above, they would hold too
/// many copies, and use threads themselves.
const PARALLEL_CELLS: usize = 2_000_000;
/// A fit is begun only if this many times its likely length is left.
pub const MARGIN: f64 = 1.3;
/// Under a deadline, each member but the last may use this share of the first fold's time.
const TURN: f64 = 0.6;

pub struct Race<'a> {
    training: &'a Training<'a>,
    folds: &'a [Split],
    /// How many of those each of the trials has run.
    pub done: usize,
    trials: Vec<Trial<'a>>,
    pub warnings: Vec<String>,
}

impl<'a> Race<'a> {
    /// The most useful of `trials` come first.
    pub fn new(training: &'a Training<'a>, folds: &'a [Split], trials: Vec<Trial<'a>>) -> Self {
        Self {
            training,
            folds,
            done: 0,
            trials,
            warnings: Vec::new(),
        }
    }

    /// The members that get some weight. Those with none after `heat` folds are given up. With a
    /// deadline it may leave folds out, and keeps time for a fit on all rows if it does.
    pub fn run(
        &mut self,
        heat: Option<usize>,
        progress: &Progress,
    ) -> Result<Vec<Entrant<'a>>, FitError> {
        let count = self.folds.len();
        if progress.seconds_left().is_some() {
            self.run_first_in_turn(progress);
            if !self.has_time_for((count - 1) as f64, progress) {
                self.give_up_the_weightless()?;
                while self.done < count
                    && self.has_time_for(2f64.min((count - self.done) as f64), progress)
                {
                    self.run_until(self.done + 1, progress);
                }
                return self.weigh();
            }
        }
        if let Some(heat) = heat.filter(|&heat| heat < count) {
            self.run_until(heat, progress);
            self.give_up_the_weightless()?;
        }
        self.run_until(count, progress);
        self.weigh()
    }

    fn weigh(&mut self) -> Result<Vec<Entrant<'a>>, FitError> {
        weigh(
            &self.trials,
            self.training,
            &self.folds[..self.done],
            &mut self.warnings,
        )
    }

    fn give_up_the_weightless(&mut self) -> Result<(), FitError> {
        let entrants = self.weigh()?;
        let pays = |trial: &Trial| {
            entrants
                .iter()
                .any(|one| one.member.name == trial.member.name)
        };
        self.trials.retain(pays);
        Ok(())
    }

    fn has_time_for(&self, folds: f64, progress: &Progress) -> bool {
        let seconds: f64 = self.trials.iter().map(|trial| trial.seconds).sum();
        (progress.seconds_left()).is_none_or(|left| MARGIN * folds * seconds <= left)
    }

    /// Of each trial on one fold: its operations, and its share of the work that is left.
    fn costs(&self, progress: &Progress) -> Vec<(f64, f64)> {
        let size = Size::new(self.training.data, self.folds[0].train.len(), 1);
        let costs = Vec::from_iter(
            self.trials
                .iter()
                .map(|trial| fold_cost(trial.member, size).max(1.0)),
        );
        let all = costs.iter().sum::<f64>() * (self.folds.len() - self.done) as f64;
        let left = 1.0 - progress.done();
        costs
            .iter()
            .map(|&cost| (cost, left * cost / all))
            .collect()
    }

    /// One member after another, without those that would not end in time.
    fn run_first_in_turn(&mut self, progress: &Progress) {
        let (costs, waiting) = (self.costs(progress), std::mem::take(&mut self.trials));
        // Whole groups or the latest rows must still be learned from afterwards.
        let data = self.training.data;
        let fraction = if data.groups.is_some() || data.times.is_some() {
            0.5
        } else {
            0.92
        };
        let fold = progress.part(0.0).with_time_share(fraction);
        let mut later = waiting.len();
        for (mut trial, (cost, share)) in waiting.into_iter().zip(costs) {
            later -= 1;
            let (left, started) = (fold.seconds_left().unwrap_or(0.0), Instant::now());
            if self.trials.iter().any(Trial::has_a_model) && cost > left * Size::OPERATIONS_A_SECOND
            {
                continue;
            }
            let turn = if later == 0 { left } else { TURN * left };
            let progress = &progress
                .part(share)
                .with_time_share(turn / progress.seconds_left().unwrap_or(0.0).max(1e-9));
            trial.add(trial.run(
                &Training {
                    progress,
                    ..*self.training
                },
                &self.folds[0],
            ));
            trial.seconds = started.elapsed().as_secs_f64();
            self.trials.push(trial);
        }
        self.done = 1;
    }

    fn run_until(&mut self, end: usize, progress: &Progress) {
        let (costs, folds) = (
            self.costs(progress),
            &self.folds[self.done..end.max(self.done)],
        );
        let pairs = Vec::from_iter(
            (0..self.trials.len()).flat_map(|at| folds.iter().map(move |fold| (at, fold))),
        );
        let fit = |&(at, fold): &(usize, &Split)| {
            let progress = &progress.part(costs[at].1);
            (
                at,
                self.trials[at].run(
                    &Training {
                        progress,
                        ..*self.training
                    },
                    fold,
                ),
            )
        };
        let results: Vec<_> = match self.training.rows.len() * self.training.data.prepared_width()
            <= PARALLEL_CELLS
        {
            true => pairs.par_iter().with_max_len(1).map(fit).collect(),
            false => pairs.iter().map(fit).collect(),
        };
        // Fits that the deadline cut short would only spoil the mean.
        if self.done == 0 || !progress.is_past_deadline() {
            self.done += folds.len();
            (results.into_iter()).for_each(|(at, fold)| self.trials[at].add(fold));
        }
    }
}

/// Of all of a member's candidates on one fold of this size.
pub fn fold_cost(member: &Member, size: Size) -> f64 {
    let size = Size::new(size.data, size.rows as usize, member.candidates.len());
    // A member's own bags are the stack's folds, so it costs what one of them does.
    let cost = |one: &Settings| match one.value("bags") {
        Some(Value::Count(bags)) => one.cost(size) / bags as f64,
        Some(_) => one.with("bags", 2).cost(size) / 2.0,
        None => one.cost(size),
    };
    member.candidates.iter().map(cost).sum()
}
