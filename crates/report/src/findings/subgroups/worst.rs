//! Which subgroups a method serves worst.

use super::figures::{Figure, Study, Subgroup};
use crate::stats::{ALPHA, Uncertainty, holm};

/// A subgroup that scores worse than the others of its column.
pub struct Lag<'a> {
    pub subgroup: &'a Subgroup<'a>,
    pub figure: Figure,
    /// The mean score of those others, by their weights.
    pub others: f64,
    /// Whether chance cannot explain it, with Holm's adjustment for all the subgroups searched.
    pub is_clear: bool,
    /// The gap, less the reach of its 95% interval.
    least_gap: f64,
}

impl Study<'_> {
    /// By the first metric. The clear ones come first, and among them those of the surest large gap.
    pub fn lags(&self, method: usize) -> Vec<Lag<'_>> {
        let sign = if self.measured[0].metric.lower_is_better {
            1.0
        } else {
            -1.0
        };
        let (mut lags, mut p) = (Vec::new(), Vec::new());
        for column in self.subgroups.chunk_by(|a, b| a.column == b.column) {
            let scored = column.iter().filter_map(|subgroup| {
                let figure = subgroup.figures[method][0]?;
                Some((
                    subgroup,
                    figure,
                    figure.error?,
                    subgroup.sample.weights.iter().sum::<f64>(),
                ))
            });
            let scored = Vec::from_iter(scored);
            for (at, &(subgroup, figure, own, _)) in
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
                let error = Uncertainty {
                    variance: own.variance + theirs,
                    freedom: own.freedom.min(rest().map(|other| other.2.freedom).sum()),
                    ..own
                };
                let gap = sign * crate::stats::differences(&[(figure.estimate.value, others)])[0];
                p.push(error.p(gap));
                let least_gap = gap - error.reach();
                lags.push((gap > 0.0).then_some(Lag {
                    subgroup,
                    figure,
                    others,
                    is_clear: false,
                    least_gap,
                }));
            }
        }
        let judged = |(lag, p): (Option<_>, f64)| {
            Some(Lag {
                is_clear: p < ALPHA,
                ..lag?
            })
        };
        let mut lags = Vec::from_iter(lags.into_iter().zip(holm(&p)).filter_map(judged));
        lags.sort_by(|a, b| {
            b.is_clear
                .cmp(&a.is_clear)
                .then(b.least_gap.total_cmp(&a.least_gap))
        });
        lags
    }
}
