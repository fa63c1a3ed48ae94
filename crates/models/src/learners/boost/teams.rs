//! Which targets and thresholds share their trees.

use super::predictor::Readout;
use crate::control::Progress;
use crate::data::Dataset;
use crate::neural::Weighting;
use crate::trees::{Objective, Outcome};

/// Objectives that share their trees, and the target that each comes from.
pub struct Team {
    pub objectives: Vec<Objective>,
    pub targets: Vec<usize>,
}

/// Without `shares_trees`, even the thresholds of one target have trees of their own.
pub fn teams(
    data: &Dataset,
    readouts: &[Readout],
    weighting: &Weighting,
    shares_trees: bool,
) -> Vec<Team> {
    let is_apart = !shares_trees || *weighting == Weighting::Separate;
    let mut teams: Vec<Team> = Vec::new();
    for (at, (readout, target)) in readouts.iter().zip(&data.targets).enumerate() {
        let weight = match weighting {
            Weighting::Uncertainty => None,
            Weighting::Fixed(all) => {
                Some(all.iter().find(|w| w.0 == target.name).map_or(1.0, |w| w.1))
            }
            _ => Some(1.0),
        };
        let parts = match readout.objective(target, weight) {
            Some(Objective {
                outcome: Outcome::Ranks(ranks),
                values,
                ..
            }) if !shares_trees => {
                let threshold = |below: usize| Objective {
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
            if is_apart || teams.is_empty() {
                teams.push(Team {
                    objectives: Vec::new(),
                    targets: Vec::new(),
                });
            }
            let team = teams.last_mut().expect("one was just added");
            team.objectives.push(objective);
            team.targets.push(at);
        }
    }
    teams
}

/// The stage of one of several teams, which take turns and share the time equally.
pub fn turn<'a>(progress: &'a Progress, at: usize, teams: usize) -> Progress<'a> {
    let part = progress.part(1.0 / teams as f64);
    part.with_time_share(1.0 / (teams - at) as f64)
}
