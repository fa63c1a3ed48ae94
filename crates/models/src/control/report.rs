//! How a fit ended.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Converged,
    MaxIterations,
    Failed,
}

/// The state of a solve after one iteration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub iteration: usize,
    pub objective: f64,
    pub gap: Option<f64>,
}

/// How a fit ended: a row of `fits.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitReport {
    pub objective: Option<f64>,
    /// The relative duality gap: an upper bound on (objective - optimum) / objective.
    pub gap: Option<f64>,
    pub iterations: usize,
    pub status: Status,
    /// The iterations, for the convergence plot. Long solves are thinned.
    pub trace: Vec<Step>,
}

impl FitReport {
    /// The report of a fit that does not iterate.
    pub(crate) const DIRECT: Self = Self {
        objective: None,
        gap: None,
        iterations: 0,
        status: Status::Converged,
        trace: Vec::new(),
    };

    /// The report of a solve whose last state is the last of `trace`.
    pub(crate) fn ending(mut trace: Vec<Step>, status: Status) -> Self {
        const MOST_KEPT: usize = 64;
        let last = trace[trace.len() - 1];
        let spacing = trace.len().div_ceil(MOST_KEPT);
        let mut position = 0..;
        trace.retain(|step| {
            let due = position.next().is_some_and(|at| at % spacing == 0) || *step == last;
            due && step.objective.is_finite()
        });
        let usable = status != Status::Failed;
        Self {
            objective: usable.then_some(last.objective),
            gap: last.gap.filter(|_| usable),
            iterations: last.iteration,
            status,
            trace,
        }
    }

    /// This solve and one that carried on from its end, as one.
    pub(crate) fn followed_by(mut self, mut later: Self) -> Self {
        self.trace.pop();
        let renumber = |step: &Step| Step {
            iteration: step.iteration + self.iterations,
            ..*step
        };
        later.trace = self
            .trace
            .iter()
            .copied()
            .chain(later.trace.iter().map(renumber))
            .collect();
        later.iterations += self.iterations;
        later
    }
}
