//! `learner: forest`: extremely randomised trees, which act much as nearest neighbours do.

use serde::Serialize;

use super::keys::{DEPTHS, SHARE};
use super::predictor::{Trees, TreesReadout};
use super::problem::TreeGoal;
use super::size::{tree_cost, tree_memory, working_memory};
use crate::contract::requirements::can_balance;
use crate::contract::{
    Fit, FitError, Key, Learner, Monotone, SIZES, Size, Training, Unsupported, register,
};
use crate::data::Dataset;
use crate::decide::Decision;
use crate::math::{Purpose, Random};
use crate::prepare::Preprocessing;
use crate::trees::{Forest, TreeParams};

register!(|_| ExtraTrees::default());

#[derive(Clone, Debug, Default, Serialize)]
struct ExtraTrees {
    forest: Forest,
    monotone: Monotone,
    balanced: bool,
}

impl ExtraTrees {
    fn trees(&self, size: Size) -> f64 {
        (self.forest.rounds * size.data.targets.len()) as f64
    }
}

impl Learner for ExtraTrees {
    fn name(&self) -> &'static str {
        "forest"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![
            Key::count("rounds", &mut self.forest.rounds, SIZES),
            Key::count("depth", &mut self.forest.depth, DEPTHS),
            Key::number("column_share", &mut self.forest.column_share, SHARE),
            Key::monotone(&mut self.monotone),
            Key::flag("balanced", &mut self.balanced),
        ]
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        self.monotone.check(data)?;
        can_balance(self.balanced, data)
    }

    fn monotone_columns(&self) -> Vec<String> {
        self.monotone.columns()
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let readouts = TreesReadout::all(training)?;
        let pairs = readouts.iter().zip(&training.data.targets);
        let objectives =
            Vec::from_iter(pairs.filter_map(|(readout, target)| readout.objective(target, None)));
        let split = training.split(&[]);
        let random = &mut Random::new(training.seed.stream(Purpose::Bags).next_u64());
        // Leaves this small cannot serve several targets: each gets a forest of its own.
        let forests = objectives.chunks(1).enumerate().map(|(at, own)| {
            let progress = &training.progress.step(at, objectives.len());
            let goal = TreeGoal {
                objectives: own,
                monotone: &self.monotone,
            };
            let training = &training.with_progress(progress);
            vec![goal.with_problem(training, &split, |problem| self.forest.fit(problem, random))]
        });
        Ok(Trees {
            groups: forests.collect(),
            readouts,
        }
        .into_fit())
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        5.0 * self.trees(size) * tree_cost(size, self.forest.depth)
    }

    fn memory(&self, size: Size) -> f64 {
        /// Between the one copy that a run holds and the two or more of saving.
        const COPIES: f64 = 1.6;
        let leaves = 1.5 * size.rows / TreeParams::min_samples_split_for(size.rows as usize) as f64;
        working_memory(size) + COPIES * self.trees(size) * tree_memory(size, leaves)
    }
}
