//! `learner: boost`: the threshold tasks, the classes and the targets share every tree.

use serde::Serialize;

use super::bags::fit_bags;
use super::groups::groups;
use super::held_out::out_of_fold;
use super::keys::{DEPTHS, SHARE};
use super::predictor::{Trees, TreesReadout};
use super::problem::TreeGoal;
use super::size::{leaves, search_cost, tree_cost, tree_memory, working_memory};
use crate::contract::requirements::{can_balance, can_weigh};
use crate::contract::{
    Fit, FitError, Key, Learner, Monotone, Range, SIZES, Settings, Size, Training, Unsupported,
    register,
};
use crate::control::Status;
use crate::data::Dataset;
use crate::decide::Decision;
use crate::neural::{TargetHistory, Weighting};
use crate::prepare::Preprocessing;
use crate::trees::{Boosting, CutStrategy, EarlyStopping};

register!(|_| Boost::default());

const CUTS: [(&str, CutStrategy); 3] = [
    ("mixed", CutStrategy::Mixed),
    ("best", CutStrategy::Best),
    ("random", CutStrategy::Random),
];
const TREES: [(&str, bool); 2] = [("shared", true), ("separate", false)];
const SMOOTHING: Range = Range {
    words: "a number from 0 to 1e6",
    holds: |smoothing| (0.0..=1e6).contains(&smoothing),
};
/// On fewer rows, a bag that sees more of them is worth its time.
const FEW_ROWS: usize = 5_000;

#[derive(Clone, Debug, Serialize)]
pub struct Boost {
    pub bags: Option<usize>,
    pub boosting: Boosting,
    pub shares_trees: bool,
    pub weighting: Weighting,
    pub monotone: Monotone,
    pub balanced: bool,
}

impl Default for Boost {
    fn default() -> Self {
        Self {
            bags: None,
            boosting: Boosting::default(),
            shares_trees: true,
            weighting: Weighting::Uncertainty,
            monotone: Monotone::default(),
            balanced: false,
        }
    }
}

impl Boost {
    fn bags(&self, rows: usize) -> usize {
        self.bags.unwrap_or(if rows < FEW_ROWS { 8 } else { 5 })
    }

    fn history(&self, name: &str, readout: &TreesReadout, stop: &EarlyStopping) -> TargetHistory {
        let sigma = stop.loss.map(|loss| match readout {
            TreesReadout::Real(scale) => loss.sqrt() * scale.deviation,
            _ => (2.0 * loss).sqrt(),
        });
        TargetHistory {
            target: name.to_owned(),
            kept_epoch: stop.rounds,
            sigma: sigma.filter(|_| self.weighting == Weighting::Uncertainty),
            weight: stop.weight,
            ..TargetHistory::default()
        }
    }

    /// How many models one fit holds for each set of trees, and about how many trees each has.
    fn bags_and_rounds(&self, size: Size) -> (f64, f64) {
        let rounds = self.boosting.rounds as f64;
        // The median over ten tables, which differ from it by up to five times.
        let usual = 60.0 + 1.4 * size.rows.powf(Boosting::GROWTH) / self.boosting.learning_rate;
        match self.bags(size.rows as usize) {
            1 => (1.0, rounds),
            bags => (bags as f64, rounds.min(usual)),
        }
    }
}

impl Learner for Boost {
    fn name(&self) -> &'static str {
        "boost"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let boosting = &mut self.boosting;
        vec![
            Key::count_or_auto("bags", &mut self.bags, 1..=100),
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
            Key::monotone(&mut self.monotone),
            Key::flag("balanced", &mut self.balanced),
        ]
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        can_balance(self.balanced, data)?;
        self.monotone.check(data)?;
        can_weigh(&self.weighting, data)
    }

    fn monotone_columns(&self) -> Vec<String> {
        self.monotone.columns()
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let (data, readouts) = (training.data, TreesReadout::all(training)?);
        let (mut models, mut histories, mut has_converged) = (Vec::new(), Vec::new(), true);
        let mut held_out = Vec::new();
        let groups = groups(data, &readouts, &self.weighting, self.shares_trees);
        for (at, group) in groups.iter().enumerate() {
            let progress = &training.progress.step(at, groups.len());
            let goal = TreeGoal {
                objectives: &group.objectives,
                monotone: &self.monotone,
            };
            let bags = fit_bags(
                &training.with_progress(progress),
                goal,
                &self.boosting,
                self.bags(training.rows.len()),
            );
            models.push(bags.models);
            held_out.push(bags.held_out);
            for (stop, &at) in bags.stopping.iter().zip(&group.targets) {
                has_converged &= stop.has_converged || (stop.rounds < self.boosting.rounds);
                if data.targets.len() > 1 && self.shares_trees {
                    histories.push(self.history(&data.targets[at].name, &readouts[at], stop));
                }
            }
        }
        let trees = Trees {
            readouts,
            groups: models,
        };
        let mut fit = Fit {
            out_of_fold: out_of_fold(&trees, held_out),
            ..trees.into_fit()
        };
        fit.notes.histories = histories;
        if !has_converged {
            fit.report.status = Status::MaxIterations;
        }
        Ok(fit)
    }

    fn refit_at_best_iteration(&self, fit: &Fit) -> Option<Settings> {
        let mut again = Self {
            bags: Some(1),
            ..self.clone()
        };
        again.boosting.rounds = fit.report.iterations.max(1);
        let is_one_group = self.shares_trees && self.weighting != Weighting::Separate;
        is_one_group.then(|| Settings::new(again))
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        let (bags, rounds) = self.bags_and_rounds(size);
        let groups = if self.shares_trees {
            1.0
        } else {
            // One threshold's trees stop in about half the rounds.
            (size.outputs() / 2.0).max(1.0)
        };
        let depth = self.boosting.depth;
        let searches = leaves(size, depth) * search_cost(size);
        groups * bags * rounds * (tree_cost(size, depth) + searches)
    }

    /// Validation rows replace its own folds, so it fits one bag.
    fn cost_with_validation(&self, size: Size) -> f64 {
        self.cost(size) / self.bags(size.rows as usize) as f64
    }

    fn predicts_out_of_fold(&self) -> bool {
        self.bags != Some(1)
    }

    fn memory(&self, size: Size) -> f64 {
        let (bags, rounds) = self.bags_and_rounds(size);
        let leaves = leaves(size, self.boosting.depth);
        working_memory(size) + bags * rounds * tree_memory(size, leaves)
    }

    fn advice(&self) -> &'static str {
        "more `rounds` or a higher `learning_rate` help boosting"
    }
}
