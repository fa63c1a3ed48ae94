//! Which targets and thresholds share their trees.

use super::predictor::TreesReadout;
use crate::data::Dataset;
use crate::neural::Weighting;
use crate::trees::{Outcome, TreeTarget};

/// Outputs that share their trees, and the target that each comes from.
pub struct OutputGroup {
    pub objectives: Vec<TreeTarget>,
    pub targets: Vec<usize>,
}

/// Without `shares_trees`, even the thresholds of one target have trees of their own.
pub fn groups(
    data: &Dataset,
    readouts: &[TreesReadout],
    weighting: &Weighting,
    shares_trees: bool,
) -> Vec<OutputGroup> {
    let is_separate = !shares_trees || *weighting == Weighting::Separate;
    let mut groups: Vec<OutputGroup> = Vec::new();
    for (at, (readout, target)) in readouts.iter().zip(&data.targets).enumerate() {
        let weight = (*weighting != Weighting::Uncertainty).then(|| weighting.of(&target.name));
        let parts = match readout.objective(target, weight) {
            Some(TreeTarget {
                outcome: Outcome::Ranks(ranks),
                values,
                ..
            }) if !shares_trees => {
                let threshold = |below: usize| TreeTarget {
                    outcome: Outcome::Ranks(2),
                    values: values
                        .iter()
                        .map(|rank| (rank - below as f64).clamp(0.0, 1.0))
                        .collect(),
                    weight,
                };
                (0..ranks - 1).map(threshold).collect()
            }
            whole => Vec::from_iter(whole),
        };
        for objective in parts {
            if is_separate || groups.is_empty() {
                groups.push(OutputGroup {
                    objectives: Vec::new(),
                    targets: Vec::new(),
                });
            }
            let group = groups.last_mut().expect("one was just added");
            group.objectives.push(objective);
            group.targets.push(at);
        }
    }
    groups
}
