//! `learner: auto`: a stack whose members are chosen by the table's size and kind.

use serde::Serialize;

use super::crossing::{has_crossing, may_cross};
use super::fitting::Stack;
use super::members::{LARGE, MEDIUM, SEPARATE_TREES, members};
use super::search::fold_cost;
use crate::contract::requirements::can_balance;
use crate::contract::{
    Complexity, Fit, FitError, Key, Learner, Member, Monotone, Settings, Size, Training,
    Unsupported, Value, register,
};
use crate::data::Dataset;
use crate::decide::Decision;
use crate::prepare::Preprocessing;

register!(|_| Auto::default());

/// With fewer groups than this, one fold of ten holds too few of them to judge by.
const MANY_GROUPS: usize = 100;
/// From this many rows on, members with no weight after two folds are pruned.
const PRUNING_ROWS: usize = 1_000;
/// No member may cost more than this many times what `boost` does, nor hold more numbers than this
/// many times the table's own.
const MAX_COST_RATIO: f64 = 5.0;
const MAX_MEMORY_RATIO: f64 = 3.0;
/// Any member may have this many operations and bytes.
const FREE_COST: f64 = 4e9;
const FREE_MEMORY: f64 = 2e8;
/// Under a deadline, one fold of a member other than `boost` may take this share of the time.
const TIME_SHARE: f64 = 0.3;

#[derive(Clone, Debug, Default, Serialize)]
struct Auto {
    monotone: Monotone,
    balanced: bool,
}

impl Auto {
    /// A member's candidates under `monotone`, unless they cannot keep it.
    fn monotone(&self, candidates: Vec<Settings>) -> Option<Vec<Settings>> {
        if self.monotone.columns().is_empty() {
            return Some(candidates);
        }
        let rule = Value::Params(self.monotone.0.clone());
        let monotone = |one: &Settings| {
            one.value("monotone")
                .map(|_| one.with("monotone", rule.clone()))
        };
        candidates.iter().map(monotone).collect()
    }

    /// `boost`, and the best choice of each other member that is affordable.
    fn stack(&self, data: &Dataset, rows: usize, crosses: bool, seconds: Option<f64>) -> Stack {
        let has_few_groups = (data.groups.iter()).any(|groups| groups.names.len() < MANY_GROUPS);
        let has_one_fold = rows >= LARGE && (data.times.is_some() || !has_few_groups);
        // With ten folds each model learns from more rows, but time folds only weigh the members.
        let has_ten = has_one_fold || ((MEDIUM..LARGE).contains(&rows) && data.times.is_none());
        let bags = if has_ten { 10 } else { 5 };
        let alone = |name: &str, candidates| Stack {
            members: vec![Member {
                name: name.to_owned(),
                candidates,
            }],
            bags,
            fitted_bags: has_one_fold.then_some(1),
            prune_after: (rows >= PRUNING_ROWS).then_some(2),
            challenger: None,
            balanced: self.balanced,
        };
        let mut others = members(data, rows, crosses)
            .into_iter()
            .map(|(name, choices)| {
                let monotone = choices
                    .into_iter()
                    .filter_map(|choice| self.monotone(choice));
                monotone.map(move |candidates| alone(name, candidates))
            });
        let boost = others.next().and_then(|mut choices| choices.next());
        let mut stack = boost.expect("boosting suits every table");
        let size = Size::new(data, rows, 1);
        let table = Size::NUMBER * size.rows * data.frame.columns.len() as f64;
        let cost = FREE_COST.max(MAX_COST_RATIO * stack.cost(size));
        let memory = FREE_MEMORY.max(MAX_MEMORY_RATIO * table);
        let in_time = seconds.map_or(f64::INFINITY, |all| {
            TIME_SHARE * all * Size::OPERATIONS_A_SECOND
        });
        let is_affordable = |one: &Stack| {
            one.check(data).is_ok()
                && one.cost(size) <= cost
                && one.memory(size) <= memory
                && fold_cost(&one.members[0], size) <= in_time
        };
        let chosen = others.filter_map(|mut choices| choices.find(is_affordable));
        stack.members.extend(chosen.flat_map(|one| one.members));
        stack.challenger = Some(SEPARATE_TREES);
        stack
    }

    /// The stack before its training rows are known.
    fn planned(&self, size: Size) -> Stack {
        self.stack(size.data, size.rows as usize, may_cross(size.data), None)
    }
}

impl Learner for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![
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
        self.stack(
            training.data,
            training.rows.len(),
            has_crossing(training.data, training.rows),
            training.progress.seconds_left(),
        )
        .fit(training)
    }

    fn complexity(&self) -> Complexity {
        Complexity::Combined
    }

    fn decision(&self) -> Decision {
        Decision::posterior(self.balanced)
    }

    fn forget_decision(&mut self) {
        self.balanced = false;
    }

    fn cost(&self, size: Size) -> f64 {
        self.planned(size).cost(size)
    }

    fn memory(&self, size: Size) -> f64 {
        self.planned(size).memory(size)
    }
}
