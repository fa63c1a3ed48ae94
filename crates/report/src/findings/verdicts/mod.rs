//! Whether the results support each claim.

mod difference;
mod evidence;
mod level;
mod outranks;
mod samples;
mod sides;
#[cfg(test)]
mod tests;

pub use evidence::{ClaimVerdict, Evidence};
use rankbench_study::spec::{Claim, Condition};

use crate::scores::{Measure, Scores};

pub struct Finding<'a> {
    /// From 1, in the order of the spec.
    pub number: usize,
    pub claim: &'a Claim,
    pub evidence: Evidence,
}

/// `fits` are the columns of `fits.csv`, which claims can test like scores.
pub fn judge<'a>(claims: &'a [Claim], scores: &Scores, fits: &[Measure]) -> Vec<Finding<'a>> {
    let evidence = |claim: &Claim| {
        let mut measures = scores.measures.iter().chain(fits);
        let measure = measures
            .find(|m| m.name == claim.metric)
            .expect("the spec's reader checked it");
        match &claim.condition {
            Condition::Difference(difference) => difference::judge(scores, measure, difference),
            Condition::Level {
                method,
                datasets,
                band,
                every_split,
            } => level::judge(scores, measure, method, datasets, band, *every_split),
            Condition::Outranks {
                method,
                others,
                datasets,
            } => outranks::judge(scores, measure, method, others, datasets),
        }
    };
    (claims.iter().zip(1..))
        .map(|(claim, number)| Finding {
            number,
            claim,
            evidence: evidence(claim),
        })
        .collect()
}
