//! What there is to compute, and how it falls into jobs.

use std::collections::BTreeMap;

use rankbench_models::contract::{Settings, Size};
use rankbench_models::math::Seed;
use rayon::prelude::*;

use super::cache::CacheKey;
use crate::outside;
use crate::plan::{Method, Plan};

/// One method on one split of one data set, each a position in the plan.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    pub dataset: usize,
    pub method: usize,
    pub split: usize,
    pub key: CacheKey,
}

/// Evaluations on one split whose methods share their fits.
#[derive(Debug)]
pub struct Job {
    pub evaluations: Vec<Evaluation>,
    /// Relative to other jobs.
    pub cost: f64,
}

/// Some jobs, counted and weighed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    pub jobs: usize,
    pub cost: f64,
}

impl Workload {
    pub fn of(jobs: &[Job]) -> Self {
        Self {
            jobs: jobs.len(),
            cost: jobs.iter().map(|job| job.cost).sum(),
        }
    }

    /// An estimate, usually within a factor of three.
    pub fn seconds(self, threads: usize) -> f64 {
        self.cost / Size::OPERATIONS_A_SECOND / threads as f64
    }
}

pub fn seed(plan: &Plan, split: usize) -> Seed {
    Seed {
        value: plan.seed,
        split: split as u64,
    }
}

/// All that the plan asks for, sorted by data set, method and split.
///
/// A key covers everything that decides a record, and no name or position within the spec.
pub fn evaluations(plan: &Plan) -> Vec<Evaluation> {
    let method_key = |method: &Method| {
        let tuning = (method.candidates.len() > 1).then_some((plan.tune_folds, &plan.tune_metric));
        let code = outside::provenance(&method.candidates);
        CacheKey::of(&(&method.candidates, tuning, plan.seeds, code))
    };
    let methods: Vec<CacheKey> = plan.methods.iter().map(method_key).collect();
    let mut evaluations = Vec::new();
    for (dataset, planned) in plan.datasets.iter().enumerate() {
        // A penalty on a product of columns depends on their bases.
        let bases = &planned.data.conventions.bases;
        let data = (
            &planned.hash,
            &planned.data.costs,
            bases,
            plan.measures_ranges(),
        );
        let splits: Vec<CacheKey> = (planned.splits.par_iter().enumerate())
            .map(|(index, split)| {
                let rows = (&split.train, planned.validation_rows(index), &split.test);
                CacheKey::of(&(data, rows, seed(plan, index)))
            })
            .collect();
        for (method, own) in methods.iter().enumerate() {
            let saved = plan.saved.hashes(method, dataset);
            let method_key = &saved.map_or(*own, CacheKey::of);
            evaluations.extend(
                splits
                    .iter()
                    .enumerate()
                    .map(|(split, split_key)| Evaluation {
                        dataset,
                        method,
                        split,
                        key: CacheKey::of(&[*split_key, *method_key]),
                    }),
            );
        }
    }
    evaluations
}

/// Groups evaluations into jobs, the largest first so that no thread is left with a long tail.
pub fn jobs(plan: &Plan, evaluations: impl IntoIterator<Item = Evaluation>) -> Vec<Job> {
    let fit_key = |method: &Method| {
        let parts = method.candidates.iter().map(Settings::fit_part);
        CacheKey::of(&parts.collect::<Vec<_>>())
    };
    let fits: Vec<CacheKey> = plan.methods.iter().map(fit_key).collect();
    let mut groups: BTreeMap<_, Vec<Evaluation>> = BTreeMap::new();
    for evaluation in evaluations {
        let group = (
            evaluation.dataset,
            evaluation.split,
            fits[evaluation.method],
        );
        groups.entry(group).or_default().push(evaluation);
    }
    let mut costs = BTreeMap::new();
    let job = |evaluations: Vec<Evaluation>| {
        let Evaluation {
            dataset,
            method,
            split,
            ..
        } = evaluations[0];
        let planned = &plan.datasets[dataset];
        let rows = planned.splits[split].train.len();
        let cost = *(costs.entry((dataset, method, rows))).or_insert_with(|| {
            let method = &plan.methods[method];
            let refit = method.cost(&planned.data, rows, 1) * (plan.seeds - 1) as f64;
            method.cost(&planned.data, rows, plan.tune_folds) + refit
        });
        Job { evaluations, cost }
    };
    let mut jobs: Vec<Job> = groups.into_values().map(job).collect();
    jobs.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    jobs
}

/// Deals jobs, given largest first, each to the shard with the least work so far.
pub fn shards(jobs: Vec<Job>, count: usize) -> Vec<Vec<Job>> {
    let mut shards: Vec<(f64, Vec<Job>)> = Vec::new();
    shards.resize_with(count.min(jobs.len()), Default::default);
    for job in jobs {
        if let Some((load, shard)) = shards.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)) {
            *load += job.cost;
            shard.push(job);
        }
    }
    shards.into_iter().map(|(_, shard)| shard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_are_balanced_by_cost_and_never_empty() {
        let loads = |count| {
            let job = |cost| Job {
                evaluations: Vec::new(),
                cost,
            };
            let jobs = [8.0, 4.0, 3.0, 2.0, 2.0, 1.0].map(job).into();
            let load = |shard: &Vec<Job>| shard.iter().map(|job| job.cost).sum();
            shards(jobs, count).iter().map(load).collect::<Vec<f64>>()
        };
        assert_eq!(loads(2), [10.0, 10.0]);
        assert_eq!(loads(100), [8.0, 4.0, 3.0, 2.0, 2.0, 1.0]);
    }
}
