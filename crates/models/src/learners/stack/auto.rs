//! `learner: auto`: a stack whose members are chosen by the table's size and kind.

use serde::Serialize;

use super::fitting::Stack;
use crate::contract;
use crate::contract::suits::{Monotone, can_balance};
use crate::contract::{
    Complexity, Context, Fit, FitError, Key, Learner, Member, Settings, Size, Training, Unsuited,
    Value, register,
};
use crate::data::{Dataset, TargetKind};
use crate::decide::Decision;
use crate::prepare::Recipe;

register!(|_| Auto::default());

/// From this many rows on, one fold of ten says enough about the members.
const LARGE: usize = 50_000;
/// From this many rows on, the first two folds show which members will not pay.
const RACED: usize = 1_000;
/// No member may cost more than this many times what `boost` does, nor hold more numbers than this
/// many times the table's own.
const DEAREST: f64 = 3.0;
const LARGEST: f64 = 3.0;
/// Any member may have this many operations and bytes.
const FREE_COST: f64 = 3e9;
const FREE_MEMORY: f64 = 2e8;

#[derive(Clone, Debug, Default, Serialize)]
struct Auto {
    monotone: Monotone,
    balanced: bool,
}

fn learner(name: &str) -> Settings {
    contract::find(name, Context::default()).expect("it is registered")
}

fn path(base: &Settings, gammas: &[f64]) -> Vec<Settings> {
    gammas
        .iter()
        .map(|&gamma| base.with("gamma", gamma))
        .collect()
}

/// Members that differ in kind: trees win on sharp or mixed columns, networks and kernels on smooth
/// ones, and linear models on few rows.
fn members(data: &Dataset, rows: usize) -> Vec<(&'static str, Vec<Settings>)> {
    let (linear, nonlinear) = match (data.targets[0].kind, data.targets[0].labels.len()) {
        (TargetKind::Real, _) => (learner("ridge"), learner("ridge")),
        (TargetKind::Class, 3..) => (learner("multinomial"), learner("multinomial")),
        _ => (learner("pom"), learner("pom")),
    };
    let kernel = nonlinear
        .with("kernel", "rbf")
        .with("landmarks", 150)
        .with("tol", 1e-3);
    let batch_size = (rows / 100).clamp(32, 512);
    let boost = match rows {
        ..LARGE => learner("boost"),
        _ => learner("boost")
            .with("learning_rate", 0.15)
            .with("depth", 10),
    };
    vec![
        ("boost", vec![boost]),
        ("forest", vec![learner("forest").with("rounds", 40)]),
        (
            "network",
            vec![learner("network").with("batch_size", batch_size)],
        ),
        (
            "kernel",
            path(&kernel.with("width", 0.3), &[0.1, 0.01, 0.001]),
        ),
        (
            "linear",
            path(&linear.with("tol", 1e-3), &[100.0, 10.0, 1.0, 0.01]),
        ),
    ]
}

impl Auto {
    /// A member's candidates under `monotone`, unless they cannot keep it.
    fn ruled(&self, candidates: Vec<Settings>) -> Option<Vec<Settings>> {
        if self.monotone.columns().is_empty() {
            return Some(candidates);
        }
        let rule = Value::Params(self.monotone.0.clone());
        let ruled = |one: &Settings| {
            one.value("monotone")
                .map(|_| one.with("monotone", rule.clone()))
        };
        candidates.iter().map(ruled).collect()
    }

    fn stack(&self, data: &Dataset, rows: usize) -> Stack {
        let alone = |(name, candidates): (&str, Vec<Settings>)| Stack {
            members: vec![Member {
                name: name.to_owned(),
                candidates,
            }],
            bags: if rows < LARGE { 5 } else { 10 },
            fitted_bags: (rows >= LARGE).then_some(1),
            heat: (rows >= RACED).then_some(2),
            balanced: self.balanced,
        };
        let ruled = |(name, candidates)| Some((name, self.ruled(candidates)?));
        let mut others = members(data, rows).into_iter().filter_map(ruled).map(alone);
        let mut stack = others.next().expect("boosting suits every table");
        let size = Size::new(data, rows, 1);
        let table = Size::NUMBER * size.rows * data.frame.columns.len() as f64;
        let (cost, memory) = (
            FREE_COST.max(DEAREST * stack.cost(size)),
            FREE_MEMORY.max(LARGEST * table),
        );
        let is_affordable = |one: &Stack| {
            one.check(data).is_ok() && one.cost(size) <= cost && one.memory(size) <= memory
        };
        stack
            .members
            .extend(others.filter(is_affordable).flat_map(|one| one.members));
        stack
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

    fn check(&self, data: &Dataset) -> Result<(), Unsuited> {
        self.monotone.check(data)?;
        can_balance(self.balanced, data)
    }

    fn ruled_columns(&self) -> Vec<String> {
        self.monotone.columns()
    }

    fn recipe(&self) -> Option<Recipe> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        self.stack(training.data, training.rows.len()).fit(training)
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
        self.stack(size.data, size.rows as usize).cost(size)
    }

    fn memory(&self, size: Size) -> f64 {
        self.stack(size.data, size.rows as usize).memory(size)
    }
}
