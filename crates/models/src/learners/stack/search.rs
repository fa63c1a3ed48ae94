//! Cross-validates the members, pruning those without weight and keeping to the deadline.

use std::time::Instant;

use rayon::prelude::*;

use super::fitting::Stack;
use super::member_fits::{BestCandidate, MemberFits};
use super::weights::{greedy, left_out};
use crate::contract::{FitError, Member, Size, Training};
use crate::control::Progress;
use crate::data::Split;

/// Up to this many cells, members and folds are fitted in parallel. Above, they would hold too many
/// copies, and use threads themselves.
const PARALLEL_CELLS: usize = 2_000_000;
/// A fit is begun only if this many times its likely length is left.
pub const TIME_MARGIN: f64 = 1.3;
/// Under a deadline, each member but the last may use this share of the first fold's time.
const MEMBER_TIME_SHARE: f64 = 0.6;
/// A challenger must get below this share of the first member's loss.
const CHALLENGER_LOSS: f64 = 0.98;

pub struct MemberSearch<'a> {
    pub training: &'a Training<'a>,
    pub folds: &'a [Split],
    /// How many of the folds every member has been fitted on.
    pub done: usize,
    /// The most useful first.
    pub members: Vec<MemberFits<'a>>,
    pub warnings: Vec<String>,
}

impl<'a> MemberSearch<'a> {
    /// The members that get some weight. Those with none after the first folds are dropped.
    /// With a deadline it may leave folds out, and then keeps time for a fit on all rows.
    pub fn run(
        &mut self,
        stack: &Stack,
        progress: &Progress,
    ) -> Result<Vec<BestCandidate<'a>>, FitError> {
        let count = self.folds.len();
        if progress.seconds_left().is_some() {
            self.run_first_fold(progress);
            self.judge(stack.challenger, progress);
            if !self.has_time_for((count - 1) as f64, progress) {
                self.prune()?;
                while self.done < count
                    && self.has_time_for(2f64.min((count - self.done) as f64), progress)
                {
                    self.run_until(self.done + 1, progress);
                }
                return self.weigh();
            }
        } else {
            self.judge(stack.challenger, progress);
        }
        if let Some(end) = stack.prune_after.filter(|&end| end < count) {
            self.run_until(end, progress);
            self.prune()?;
        }
        self.run_until(count, progress);
        self.weigh()
    }

    /// The members that get some weight on the folds so far.
    fn weigh(&mut self) -> Result<Vec<BestCandidate<'a>>, FitError> {
        let folds = &self.folds[..self.done];
        let rows: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
        let (mut chosen, mut first_error) = (Vec::new(), None);
        for fits in &self.members {
            match fits.best(self.training, &rows) {
                Ok(best) => chosen.push(best),
                Err(error) => {
                    self.warnings.push(left_out(&fits.member.name, &error));
                    first_error.get_or_insert(error);
                }
            }
        }
        if chosen.is_empty() {
            let error = first_error.expect("a member supports the data");
            return Err(FitError::NoMember(Box::new(error)));
        }
        for target in 0..self.training.data.targets.len() {
            let errors = Vec::from_iter(chosen.iter().map(|one| &one.errors[target]));
            let weights = greedy(&errors);
            (chosen.iter_mut().zip(weights))
                .for_each(|(one, weight)| one.part.weights.push(weight));
        }
        chosen.retain(|one| one.part.weights.iter().any(|&weight| weight > 0.0));
        Ok(chosen)
    }

    /// Drops the challenger, unless it clearly beats the first member on the first fold.
    fn judge(&mut self, challenger: Option<&str>, progress: &Progress) {
        let is_it = |fits: &MemberFits| Some(&*fits.member.name) == challenger;
        let Some(at) = self.members.iter().position(is_it).filter(|&at| at > 0) else {
            return;
        };
        self.run_until(1, progress);
        let [first, own] = [0, at].map(|at| {
            let best = self.members[at].best(self.training, &self.folds[0].test);
            best.map_or(f64::INFINITY, |best| best.ln_loss())
        });
        if own >= first + CHALLENGER_LOSS.ln() {
            self.members.remove(at);
        }
    }

    fn prune(&mut self) -> Result<(), FitError> {
        let chosen = self.weigh()?;
        let has_weight =
            |fits: &MemberFits| chosen.iter().any(|one| one.member.name == fits.member.name);
        self.members.retain(has_weight);
        Ok(())
    }

    fn has_time_for(&self, folds: f64, progress: &Progress) -> bool {
        let seconds: f64 = self.members.iter().map(|fits| fits.seconds).sum();
        (progress.seconds_left()).is_none_or(|left| TIME_MARGIN * folds * seconds <= left)
    }

    /// For each member on one fold: its operations, and its share of the work that is left.
    fn costs(&self, progress: &Progress) -> Vec<(f64, f64)> {
        let size = Size::new(self.training.data, self.folds[0].train.len(), 1);
        let cost = |fits: &MemberFits| fold_cost(fits.member, size).max(1.0);
        let costs = Vec::from_iter(self.members.iter().map(cost));
        let all = costs.iter().sum::<f64>() * (self.folds.len() - self.done) as f64;
        let left = 1.0 - progress.done();
        Vec::from_iter(costs.iter().map(|&cost| (cost, left * cost / all)))
    }

    /// One member after another, without those that would not end in time.
    fn run_first_fold(&mut self, progress: &Progress) {
        let (costs, waiting) = (self.costs(progress), std::mem::take(&mut self.members));
        // Whole groups or the latest rows must still be learned from afterwards.
        let data = self.training.data;
        let refits = data.groups.is_some() || data.times.is_some();
        let fraction = if refits { 0.5 } else { 0.92 };
        let fold = progress.part(0.0).with_time_share(fraction);
        let mut later = waiting.len();
        for (mut fits, (cost, share)) in waiting.into_iter().zip(costs) {
            later -= 1;
            let (left, started) = (fold.seconds_left().unwrap_or(0.0), Instant::now());
            if self.members.iter().any(MemberFits::has_a_model)
                && cost > left * Size::OPERATIONS_A_SECOND
            {
                continue;
            }
            let turn = left * if later == 0 { 1.0 } else { MEMBER_TIME_SHARE };
            let progress = &progress
                .part(share)
                .with_time_share(turn / progress.seconds_left().unwrap_or(0.0).max(1e-9));
            fits.add(fits.run(&self.training.with_progress(progress), &self.folds[0]));
            fits.seconds = started.elapsed().as_secs_f64();
            self.members.push(fits);
        }
        self.done = 1;
    }

    fn run_until(&mut self, end: usize, progress: &Progress) {
        let costs = self.costs(progress);
        let folds = &self.folds[self.done..end.max(self.done)];
        let pairs = Vec::from_iter(
            (0..self.members.len()).flat_map(|at| folds.iter().map(move |fold| (at, fold))),
        );
        let fit = |&(at, fold): &(usize, &Split)| {
            let progress = &progress.part(costs[at].1);
            let training = &self.training.with_progress(progress);
            (at, self.members[at].run(training, fold))
        };
        let cells = self.training.rows.len() * self.training.data.prepared_width();
        let results: Vec<_> = match cells <= PARALLEL_CELLS {
            true => pairs.par_iter().with_max_len(1).map(fit).collect(),
            false => pairs.iter().map(fit).collect(),
        };
        // Fits that the deadline cut short would only spoil the mean.
        if self.done == 0 || !progress.is_past_deadline() {
            self.done += folds.len();
            (results.into_iter()).for_each(|(at, fold)| self.members[at].add(fold));
        }
    }
}

/// The operations to fit all of a member's candidates on one fold of this size.
pub fn fold_cost(member: &Member, size: Size) -> f64 {
    let size = Size::new(size.data, size.rows as usize, member.candidates.len());
    let candidates = member.candidates.iter();
    candidates.map(|one| one.cost_with_validation(size)).sum()
}
