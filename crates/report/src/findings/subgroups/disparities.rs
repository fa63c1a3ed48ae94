//! Which subgroups a method serves worst.

use super::scores::{Subgroup, SubgroupAnalysis, SubgroupScore};
use crate::stats::{ALPHA, SamplingError, holm};

/// A subgroup that scores worse than the others of its column.
pub struct Disparity<'a> {
    pub subgroup: &'a Subgroup<'a>,
    pub score: SubgroupScore,
    /// The mean score of those others, by their weights.
    pub others: f64,
    /// Whether it is significant, with Holm's adjustment for all the subgroups searched.
    pub is_clear: bool,
    /// The lower end of the gap's 95% interval.
    least_gap: f64,
}

impl SubgroupAnalysis<'_> {
    /// By the first metric. The significant ones come first, by the lower bound of their gap.
    pub fn disparities(&self, method: usize) -> Vec<Disparity<'_>> {
        let sign = if self.measured[0].metric.lower_is_better {
            1.0
        } else {
            -1.0
        };
        let (mut found, mut p) = (Vec::new(), Vec::new());
        for column in self.subgroups.chunk_by(|a, b| a.column == b.column) {
            let scored = column.iter().filter_map(|subgroup| {
                let score = subgroup.scores[method][0]?;
                Some((
                    subgroup,
                    score,
                    score.error?,
                    subgroup.sample.weights.iter().sum::<f64>(),
                ))
            });
            let scored = Vec::from_iter(scored);
            for (at, &(subgroup, score, own, _)) in
                scored.iter().enumerate().filter(|_| scored.len() > 1)
            {
                let rest = || scored[..at].iter().chain(&scored[at + 1..]);
                let total: f64 = rest().map(|other| other.3).sum();
                let others: f64 = rest()
                    .map(|other| other.3 / total * other.1.estimate.value)
                    .sum();
                let theirs: f64 = rest()
                    .map(|other| (other.3 / total).powi(2) * other.2.variance)
                    .sum();
                let error = SamplingError {
                    variance: own.variance + theirs,
                    df: own.df.min(rest().map(|other| other.2.df).sum()),
                    ..own
                };
                let gap = sign * crate::stats::differences(&[(score.estimate.value, others)])[0];
                p.push(error.p(gap));
                let least_gap = gap - error.margin_of_error();
                found.push((gap > 0.0).then_some(Disparity {
                    subgroup,
                    score,
                    others,
                    is_clear: false,
                    least_gap,
                }));
            }
        }
        let judged = |(disparity, p): (Option<_>, f64)| {
            Some(Disparity {
                is_clear: p < ALPHA,
                ..disparity?
            })
        };
        let mut found = Vec::from_iter(found.into_iter().zip(holm(&p)).filter_map(judged));
        found.sort_by(|a, b| {
            b.is_clear
                .cmp(&a.is_clear)
                .then(b.least_gap.total_cmp(&a.least_gap))
        });
        found
    }
}
