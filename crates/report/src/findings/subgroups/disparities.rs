//! Which subgroups a method serves worst.

use super::scores::{Subgroup, SubgroupAnalysis, SubgroupScore};
use crate::stats::{ALPHA, SamplingError, holm};

/// A gap of this share of the others' loss matters, so it is said where one cannot be ruled out.
const NOTABLE_GAP: f64 = 0.25;

/// How a subgroup's score differs from that of the others of its column.
pub struct Disparity<'a> {
    pub subgroup: &'a Subgroup<'a>,
    pub score: SubgroupScore,
    /// The mean score of those others, by their weights.
    pub others: f64,
    /// Whether it is significant, with Holm's adjustment for all the subgroups searched.
    pub is_clear: bool,
    /// Whether it would be, had only this subgroup been looked at.
    pub is_clear_alone: bool,
    /// How much worse it is, and half the width of the 95% interval of that.
    gap: f64,
    margin: f64,
}

impl SubgroupAnalysis<'_> {
    /// Those that score worse by the first metric. The significant ones come first, by the lower
    /// bound of their gap.
    pub fn disparities(&self, method: usize) -> Vec<Disparity<'_>> {
        let mut found = self.gaps(method);
        found.retain(|one| one.gap > 0.0);
        let least_gap = |one: &Disparity| one.gap - one.margin;
        found.sort_by(|a, b| {
            (b.is_clear.cmp(&a.is_clear)).then(least_gap(b).total_cmp(&least_gap(a)))
        });
        found
    }

    /// The tested subgroups that show no gap, but have too few rows to rule out one of a quarter.
    pub fn undecided(&self, method: usize) -> Vec<&Subgroup<'_>> {
        let (gaps, metric) = (self.gaps(method), self.measured[0].metric);
        let is_decided = |subgroup: &Subgroup| {
            let own = gaps.iter().find(|one| std::ptr::eq(one.subgroup, subgroup));
            own.is_some_and(|one| {
                (one.is_clear_alone && one.gap > 0.0)
                    || one.gap + one.margin <= NOTABLE_GAP * metric.as_loss(one.others)
            })
        };
        let columns = self.subgroups.chunk_by(|a, b| a.column == b.column);
        let tested = columns.filter(|column| column.len() > 1).flatten();
        tested
            .filter(|one| one.rows > 0 && !is_decided(one))
            .collect()
    }

    fn gaps(&self, method: usize) -> Vec<Disparity<'_>> {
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
                found.push(Disparity {
                    subgroup,
                    score,
                    others,
                    is_clear: false,
                    is_clear_alone: error.p(gap) < ALPHA,
                    gap,
                    margin: error.margin_of_error(),
                });
            }
        }
        (found.iter_mut().zip(holm(&p))).for_each(|(one, p)| one.is_clear = p < ALPHA);
        found
    }
}
