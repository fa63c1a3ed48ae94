//! How long the jobs that are left will take, by how long their method's earlier ones took.

use std::collections::BTreeMap;

use super::job::Job;

#[derive(Default)]
struct MethodTimes {
    cost: f64,
    done_cost: f64,
    seconds: f64,
}

/// A learner's own estimate compares its jobs well, and says little about another's, least of all
/// about an outside method's.
pub struct TimeLeft {
    methods: BTreeMap<usize, MethodTimes>,
    workers: usize,
}

impl TimeLeft {
    pub fn new(jobs: &[Job], workers: usize) -> Self {
        let mut methods: BTreeMap<usize, MethodTimes> = BTreeMap::new();
        for job in jobs {
            methods.entry(job.evaluations[0].method).or_default().cost += job.cost;
        }
        Self { methods, workers }
    }

    /// Takes a finished job, and gives the seconds that are left once every method has been timed.
    pub fn after(&mut self, job: &Job, seconds: f64) -> Option<f64> {
        let times = self.methods.entry(job.evaluations[0].method).or_default();
        (times.done_cost, times.seconds) = (times.done_cost + job.cost, times.seconds + seconds);
        let left = |times: &MethodTimes| times.seconds * (times.cost / times.done_cost - 1.0);
        let left = self.methods.values().map(left).sum::<f64>() / self.workers as f64;
        left.is_finite().then_some(left)
    }
}

/// The same order, but with a job of each method ahead, so that all are timed early.
pub fn each_method_first(jobs: &[Job]) -> Vec<&Job> {
    let mut seen = std::collections::BTreeSet::new();
    let (first, rest): (Vec<_>, Vec<_>) = jobs
        .iter()
        .partition(|job| seen.insert(job.evaluations[0].method));
    [first, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::cache::CacheKey;
    use crate::runner::job::Evaluation;

    #[test]
    fn a_method_that_is_slower_than_it_says_is_timed_for_itself() {
        let job = |(method, cost)| Job {
            evaluations: vec![Evaluation {
                dataset: 0,
                method,
                split: 0,
                key: CacheKey::of(&0),
            }],
            cost,
        };
        let jobs = [(0, 100.0), (0, 100.0), (1, 1.0), (1, 1.0), (1, 1.0)].map(job);
        let (order, mut time_left) = (each_method_first(&jobs), TimeLeft::new(&jobs, 2));
        assert_eq!(time_left.after(order[0], 2.0), None);
        assert_eq!(time_left.after(order[1], 30.0), Some(31.0));
    }
}
