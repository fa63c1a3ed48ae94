//! A path of gammas, each started by extrapolating the last two optima.

use super::factors::minimise;
use super::spikes::Spikes;
use crate::control::FitReport;
use crate::convex::problem::{MultitaskObjective, SolverOptions, Tasks};
use crate::math::{Panel, update};

pub struct Factored<'a> {
    pub objective: MultitaskObjective<'a>,
    pub options: SolverOptions,
    pub model: Panel,
    spikes: Spikes,
    /// Those that were solved, in their order.
    gammas: Vec<f64>,
    /// The optimum before `model`.
    earlier: Panel,
}

impl<'a> Factored<'a> {
    pub fn new(tasks: &'a Tasks, options: &SolverOptions, start: Panel) -> Self {
        let objective = MultitaskObjective::new(tasks, options, false);
        Self {
            spikes: Spikes::of(tasks, &objective.mean_squares),
            objective,
            options: *options,
            gammas: Vec::new(),
            earlier: start.clone(),
            model: start,
        }
    }

    pub fn solve(&mut self, gamma: f64) -> FitReport {
        let last = self.model.clone();
        // Wide rows are separable, and their weights then grow as the logarithm of 1 / gamma.
        if let [.., second, first] = self.gammas[..] {
            let ahead = ((first / gamma).ln() / (second / first).ln()).min(1.0);
            update(
                1.0 + ahead,
                &mut self.model.quads,
                -ahead,
                &self.earlier.quads,
            );
        }
        self.earlier = last;
        self.gammas.push(gamma);
        minimise(
            &mut self.objective,
            &self.spikes,
            &mut self.model,
            gamma,
            self.options.tol,
        )
    }
}
