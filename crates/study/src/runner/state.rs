//! What a run has so far, and what it still lacks.

use std::collections::{BTreeMap, BTreeSet};

use rankbench_models::model::Record;
use rayon::prelude::*;

use super::cache::{Cache, CacheKey};
use super::job;
use super::job::{Evaluation, Job};
use super::outcome::{EvaluationResult, Seconds};
use crate::outside;
use crate::plan::Plan;

/// A record or why there is none, and the seconds that it took, in this run or an earlier one.
pub type Finished = (Result<Record, String>, Option<Seconds>);

pub struct RunState<'a> {
    pub plan: &'a Plan,
    evaluations: Vec<Evaluation>,
    /// By content, so what a spec asks for twice is computed once.
    finished: BTreeMap<CacheKey, Finished>,
}

impl<'a> RunState<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            evaluations: job::evaluations(plan),
            finished: BTreeMap::new(),
        }
    }

    /// Those whose records serve this run alone, and so stay out of the cache.
    pub fn transient(&self) -> BTreeSet<CacheKey> {
        let methods = self.plan.methods.iter();
        let is_kept = Vec::from_iter(methods.map(|one| outside::may_be_cached(&one.candidates)));
        let evaluations = self.evaluations.iter().filter(|one| !is_kept[one.method]);
        evaluations.map(|evaluation| evaluation.key).collect()
    }

    /// Takes from the cache what it can.
    pub fn restore(&mut self, cache: &Cache) {
        let restore = |key: CacheKey| {
            let (record, seconds) = cache.get(key)?;
            Some((key, (Ok(record), Some(seconds))))
        };
        let keys = Vec::from_iter(self.missing());
        let restored: Vec<_> = keys.into_par_iter().filter_map(restore).collect();
        self.finished.extend(restored);
    }

    pub fn record(&mut self, key: CacheKey, finished: Finished) {
        self.finished.entry(key).or_insert(finished);
    }

    pub fn missing(&self) -> BTreeSet<CacheKey> {
        let keys = self.evaluations.iter().map(|evaluation| evaluation.key);
        keys.filter(|key| !self.finished.contains_key(key))
            .collect()
    }

    /// The jobs that would compute those of `keys` that the plan holds, largest first.
    pub fn jobs_for(&self, mut keys: BTreeSet<CacheKey>) -> Vec<Job> {
        let evaluations = self.evaluations.iter().copied();
        job::jobs(self.plan, evaluations.filter(|e| keys.remove(&e.key)))
    }

    pub fn missing_jobs(&self) -> Vec<Job> {
        self.jobs_for(self.missing())
    }

    pub fn into_outcomes(mut self) -> Vec<EvaluationResult> {
        let positions = self.evaluations.iter().enumerate();
        let last_use: BTreeMap<CacheKey, usize> =
            positions.map(|(index, e)| (e.key, index)).collect();
        let outcome = |(index, evaluation): (usize, &Evaluation)| {
            let Evaluation {
                dataset,
                method,
                split,
                key,
            } = *evaluation;
            let finished = match last_use[&key] == index {
                true => self.finished.remove(&key),
                false => self.finished.get(&key).cloned(),
            };
            let (result, seconds) = finished.unwrap_or((Err("it was never run".to_owned()), None));
            EvaluationResult {
                dataset,
                method,
                split,
                result,
                seconds,
            }
        };
        self.evaluations.iter().enumerate().map(outcome).collect()
    }
}
