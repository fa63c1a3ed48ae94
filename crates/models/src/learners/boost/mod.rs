//! `learner: boost`: the threshold tasks, the classes and the targets share every tree.

mod forest;
mod predictor;
#[cfg(test)]
mod tests;

use predictor::{Readout, Trees, problem};
use rayon::prelude::*;
use serde::Serialize;

use crate::contract::suits::{can_balance, can_weigh};
use crate::contract::{
    Fit, FitError, Key, Learner, Range, SIZES, Size, Training, Unsuited, register,
};
use crate::control::Status;
use crate::data::{Dataset, Split, Splitter, TargetKind};
use crate::decide::Decision;
use crate::math::{Purpose, Random};
use crate::neural::{TargetHistory, Weighting};
use crate::prepare::Recipe;
use crate::trees::{Boosting, Course, Cuts, Ensemble, Objective, Outcome};

register!(|_| Boost::default());

const CUTS: [(&str, Cuts); 3] = [
    ("mixed", Cuts::Mixed),
    ("best", Cuts::Best),
    ("random", Cuts::Random),
];
const TREES: [(&str, bool); 2] = [("shared", true), ("separate", false)];
const SHARE: Range = Range {
    words: "a number above 0 and at most 1",
    holds: |share| share > 0.0 && share <= 1.0,
};
const SMOOTHING: Range = Range {
    words: "a number from 0 to 1e6",
    holds: |smoothing| (0.0..=1e6).contains(&smoothing),
};
const DEPTHS: std::ops::RangeInclusive<usize> = 1..=32;
/// Up to this many rows, bags are fitted side by side. Above, one bag can use all threads.
const PARALLEL_ROWS: usize = 50_000;
/// For rows that cannot be split, and so give no sign of when to stop.
const BLIND_ROUNDS: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub struct Boost {
    pub bags: usize,
    pub boosting: Boosting,
    pub shares_trees: bool,
    pub weighting: Weighting,
    pub balanced: bool,
}

impl Default for Boost {
    fn default() -> Self {
        Self {
            bags: 5,
            boosting: Boosting::default(),
            shares_trees: true,
            weighting: Weighting::Uncertainty,
            balanced: false,
        }
    }
}

/// Objectives that share their trees, and the target that each comes from.
struct Team {
    objectives: Vec<Objective>,
    targets: Vec<usize>,
}

impl Boost {
    fn teams(&self, data: &Dataset, readouts: &[Readout]) -> Vec<Team> {
        let is_apart = !self.shares_trees || self.weighting == Weighting::Separate;
        let mut teams: Vec<Team> = Vec::new();
        for (at, (readout, target)) in readouts.iter().zip(&data.targets).enumerate() {
            let weight = match &self.weighting {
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
                }) if !self.shares_trees => {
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

    /// The models whose mean predicts one team's outputs, and how each objective fared in the last.
    fn fit_team(&self, training: &Training, team: &Team) -> (Vec<Ensemble>, Vec<Course>) {
        let random = &mut training.seed.stream(Purpose::Bags);
        let whole = |test: &[usize]| Split {
            train: training.rows.to_vec(),
            test: test.to_vec(),
        };
        let folds = match (self.bags, training.validation) {
            (1, _) => Vec::new(),
            (_, []) => Splitter::new(training.data, training.rows).folds(self.bags, random),
            (_, held) => vec![whole(held)],
        };
        let seed = random.next_u64();
        let fit = |boosting: &Boosting, split: &Split| {
            // A stack's folds have one seed, and must not all draw the same cuts.
            let own = split
                .test
                .iter()
                .fold(seed, |seed, &row| Random::new(seed ^ row as u64).next_u64());
            problem(training, &team.objectives, split, |problem| {
                boosting.fit(problem, &mut Random::new(own))
            })
        };
        let bag = |fold| fit(&self.boosting, fold);
        let (mut bags, mut courses): (Vec<_>, Vec<_>) = match training.rows.len() <= PARALLEL_ROWS {
            true => folds.par_iter().with_max_len(1).map(bag).unzip(),
            false => folds.iter().map(bag).unzip(),
        };
        // In time, no fold trains on the latest rows. The last has the most rows, so it decides.
        let is_in_time = training.data.times.is_some() && training.validation.is_empty();
        if bags.is_empty() || is_in_time {
            let rounds = match (bags.last(), self.bags) {
                (Some(latest), _) => latest.rounds(),
                (None, 1) => self.boosting.rounds,
                (None, _) => self.boosting.rounds.min(BLIND_ROUNDS),
            };
            let (only, mut ends) = fit(
                &Boosting {
                    rounds,
                    ..self.boosting.clone()
                },
                &whole(&[]),
            );
            ends.iter_mut().for_each(|course| course.has_settled = true);
            bags = vec![only];
            courses.insert(0, ends);
        }
        (bags, courses.pop().expect("there is a model"))
    }

    fn history(&self, name: &str, readout: &Readout, course: &Course) -> TargetHistory {
        let sigma = course.loss.map(|loss| match readout {
            Readout::Real(scale) => loss.sqrt() * scale.deviation,
            _ => (2.0 * loss).sqrt(),
        });
        TargetHistory {
            target: name.to_owned(),
            kept_epoch: course.rounds,
            sigma: sigma.filter(|_| self.weighting == Weighting::Uncertainty),
            weight: course.weight,
            ..TargetHistory::default()
        }
    }

    /// How many models one fit holds for each set of trees, and about how many trees each has.
    fn extent(&self, size: Size) -> (f64, f64) {
        let rounds = self.boosting.rounds as f64;
        let usual = (0.6 * size.rows.sqrt() + 5.0) / self.boosting.learning_rate;
        (
            self.bags as f64,
            if self.bags == 1 {
                rounds
            } else {
                rounds.min(usual)
            },
        )
    }
}

impl Learner for Boost {
    fn name(&self) -> &'static str {
        "boost"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let boosting = &mut self.boosting;
        vec![
            Key::count("bags", &mut self.bags, 1..=100),
            Key::count("rounds", &mut boosting.rounds, SIZES),
            Key::count("depth", &mut boosting.depth, DEPTHS),
            Key::number("learning_rate", &mut boosting.learning_rate, SHARE),
            Key::number("row_share", &mut boosting.row_share, SHARE),
            Key::number("column_share", &mut boosting.column_share, SHARE),
            Key::word("cuts", &mut boosting.cuts, &CUTS),
            Key::number("smoothing", &mut boosting.smoothing, SMOOTHING)
                .only_with("`trees: shared`", self.shares_trees),
            Key::word("trees", &mut self.shares_trees, &TREES),
            Key::weighting(&mut self.weighting),
            Key::flag("balanced", &mut self.balanced),
        ]
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsuited> {
        can_balance(self.balanced, data)?;
        can_weigh(&self.weighting, data)
    }

    fn recipe(&self) -> Option<Recipe> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let (data, readouts) = (training.data, Readout::all(training)?);
        let (mut teams, mut histories, mut has_settled) = (Vec::new(), Vec::new(), true);
        for team in self.teams(data, &readouts) {
            let (bags, courses) = self.fit_team(training, &team);
            teams.push(bags);
            for (course, &at) in courses.iter().zip(&team.targets) {
                has_settled &= course.has_settled || (course.rounds < self.boosting.rounds);
                if data.targets.len() > 1 && self.shares_trees {
                    histories.push(self.history(&data.targets[at].name, &readouts[at], course));
                }
            }
        }
        let mut fit = Trees { readouts, teams }.into_fit();
        fit.notes.histories = histories;
        if !has_settled {
            fit.report.status = Status::MaxIterations;
        }
        Ok(fit)
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        let (bags, rounds) = self.extent(size);
        let teams = if self.shares_trees {
            1.0
        } else {
            size.outputs()
        };
        teams * bags * rounds * tree_cost(size, self.boosting.depth)
    }

    fn memory(&self, size: Size) -> f64 {
        let (bags, rounds) = self.extent(size);
        let leaves = (size.rows / 8.0).min(2f64.powi(self.boosting.depth as i32) / 2.0);
        working_memory(size) + bags * rounds * tree_memory(size, leaves)
    }

    fn advice(&self) -> &'static str {
        "more `rounds` or a higher `learning_rate` help boosting"
    }
}

/// The sums that splits are chosen on.
fn channels(size: Size) -> f64 {
    let of = |target: &crate::data::Target| match target.kind {
        TargetKind::Class if target.labels.len() > 2 => target.labels.len().min(4) as f64,
        _ => 1.0,
    };
    size.data.targets.iter().map(of).sum()
}

fn tree_cost(size: Size, depth: usize) -> f64 {
    /// Sorting a row into a node and routing it cost as much as this many of its cells.
    const PER_LEVEL: f64 = 50.0;
    let levels = size.rows.log2().min(depth as f64);
    size.rows * levels * (PER_LEVEL + 2.0 * channels(size) * size.data.frame.columns.len() as f64)
}

/// Two bytes for a cell, four for an output in vectors of eight, and a row's sums and indices.
fn working_memory(size: Size) -> f64 {
    let targets = size.data.targets.len() as f64;
    let cells = 2.0 * size.data.frame.columns.len() as f64;
    size.rows * (cells + 4.0 * size.outputs() + 40.0 * targets + 16.0 * channels(size) + 60.0)
}

fn tree_memory(size: Size, leaves: f64) -> f64 {
    leaves * (32.0 + 2.0 * size.outputs())
}
