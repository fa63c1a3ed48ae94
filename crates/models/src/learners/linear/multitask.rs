//! `single-task`, `mtl-feat` and `mtl-select`: one solver, three penalties.

use serde::Serialize;

use super::penalised::{NEWTON_PASSES, PenaltyOptions};
use super::solve::PathProblem;
use super::{by_task, voted};
use crate::contract::requirements::only_kind;
use crate::contract::{
    Complexity, Context, Domain, Fit, FitError, Key, Learner, Range, Size, Training, Unsupported,
    Value, register,
};
use crate::convex::{Epsilon, Loss, Penalty, Solver, SolverOptions};
use crate::data::{Dataset, TargetKind};
use crate::decide::Decision;
use crate::ordinal::Decomposition;
use crate::prepare::Preprocessing;

register!(|context| Multitask::new(Penalty::Frobenius, context));
register!(|context| Multitask::new(Penalty::Trace, context));
register!(|context| Multitask::new(Penalty::RowSum, context));

/// About as many passes over the rows as the alternating solver takes.
const ALTERNATING_PASSES: f64 = 500.0;

const LOSSES: [(&str, Loss); 3] = [
    ("logistic", Loss::Logistic),
    ("svm", Loss::Svm),
    ("squared", Loss::Squared),
];
const SOLVERS: [(&str, Solver); 2] = [
    ("newton", Solver::Newton),
    ("alternating", Solver::Alternating),
];

#[derive(Clone, Debug, Serialize)]
pub struct Multitask {
    pub penalty: Penalty,
    pub decomposition: Option<Decomposition>,
    pub decision: Decision,
    pub loss: Loss,
    pub solver: Solver,
    pub epsilon: Epsilon,
    pub intercept: bool,
    pub penalised: PenaltyOptions,
    /// The tasks come with the data, so nothing is decomposed and nothing votes.
    has_tasks: bool,
}

impl Multitask {
    pub fn new(penalty: Penalty, context: Context) -> Self {
        Self {
            penalty,
            decomposition: (!context.has_tasks).then_some(Decomposition::OneAgainstOne),
            decision: Decision::default(),
            loss: match context.is_real {
                true => Loss::Squared,
                false => Loss::Logistic,
            },
            solver: Solver::Newton,
            epsilon: Epsilon::Fixed(0.0),
            intercept: true,
            penalised: PenaltyOptions::new(context),
            has_tasks: context.has_tasks,
        }
    }

    fn fit_gammas(&self, training: &Training, gammas: &[f64]) -> Vec<Result<Fit, FitError>> {
        let options = SolverOptions {
            loss: self.loss,
            penalty: self.penalty,
            intercept: self.intercept,
            solver: self.solver,
            epsilon: self.epsilon,
            tol: self.penalised.tol,
        };
        let solve = PathProblem { options, gammas };
        match self.decomposition.filter(|_| is_decomposed(training.data)) {
            Some(decomposition) => {
                voted::fit(solve, decomposition, training, self.decision.weights_rows())
            }
            None => by_task::fit(solve, training),
        }
    }

    /// How many tasks there are, and in how many of them a row takes part.
    fn task_counts(&self, size: Size) -> (f64, f64) {
        match &size.data.tasks {
            Some(tasks) => (tasks.names.len() as f64, 1.0),
            None => voted::task_counts(self.decomposition, size),
        }
    }
}

/// The tasks are sets of rows or, failing those, a decomposition. A real target without `task` is
/// one such set.
fn is_decomposed(data: &Dataset) -> bool {
    data.tasks.is_none() && data.targets[0].kind != TargetKind::Real
}

fn epsilon_key(field: &mut Epsilon) -> Key<'_> {
    const DECAY: &str = "decay";
    let range = Range {
        words: "a number of 0 or more, or decay",
        ..Range::NOT_NEGATIVE
    };
    let value = match *field {
        Epsilon::Fixed(number) => Value::Number(number),
        Epsilon::Decay => Value::Word(DECAY),
    };
    Key::new(
        "epsilon",
        Domain::NumberOrWord(range, DECAY),
        value,
        |value| {
            *field = match *value {
                Value::Number(number) => Epsilon::Fixed(number),
                _ => Epsilon::Decay,
            }
        },
    )
}

impl Learner for Multitask {
    fn name(&self) -> &'static str {
        match self.penalty {
            Penalty::Frobenius => "single-task",
            Penalty::Trace => "mtl-feat",
            Penalty::RowSum => "mtl-select",
        }
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let (votes, alternates) = (!self.has_tasks, self.solver == Solver::Alternating);
        let voting = voted::keys(&mut self.decomposition, &mut self.decision.voting);
        let mut keys = Vec::from(voting.map(|key| key.only_with("data without `task`", votes)));
        keys.push(Key::word("loss", &mut self.loss, &LOSSES));
        keys.push(Key::word("solver", &mut self.solver, &SOLVERS));
        if self.penalty != Penalty::Frobenius {
            keys.push(
                epsilon_key(&mut self.epsilon).only_with("`solver: alternating`", alternates),
            );
        }
        keys.push(Key::flag("intercept", &mut self.intercept));
        keys.push(Key::flag("balanced", &mut self.decision.balanced));
        keys.extend(self.penalised.keys());
        keys
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        self.penalised.needs_penalty()
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        only_kind(data)?;
        match self.decomposition {
            _ if !is_decomposed(data) => by_task::check(self.loss, self.decision.balanced, data),
            Some(decomposition) => voted::check(decomposition, data),
            None => Err(Unsupported::new(
                "with `decomposition: none` and no `task` it has no tasks to learn",
                "use `decomposition: oao`, `oaa` or `threshold`",
            )),
        }
    }

    fn uses_tasks(&self) -> bool {
        true
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        Some(self.penalised.preprocessing())
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        self.fit_gammas(training, &[self.penalised.gamma]).remove(0)
    }

    fn gamma(&self) -> Option<f64> {
        Some(self.penalised.gamma)
    }

    fn fit_path(&self, training: &Training, gammas: &[f64]) -> Option<Vec<Result<Fit, FitError>>> {
        Some(self.fit_gammas(training, gammas))
    }

    fn complexity(&self) -> Complexity {
        self.penalised.complexity(Complexity::Linear)
    }

    fn decision(&self) -> Decision {
        self.decision
    }

    fn forget_decision(&mut self) {
        self.decision = self.decision.fit_part();
    }

    fn cost(&self, size: Size) -> f64 {
        let passes = match self.solver {
            Solver::Newton => NEWTON_PASSES,
            Solver::Alternating => ALTERNATING_PASSES,
        };
        passes * self.penalised.pass_cost(size, self.task_counts(size).1)
    }

    fn memory(&self, size: Size) -> f64 {
        let (tasks, tasks_per_row) = self.task_counts(size);
        self.penalised.memory(size, tasks, tasks_per_row)
    }

    fn advice(&self) -> &'static str {
        self.penalised.advice()
    }
}
