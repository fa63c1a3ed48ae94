//! Proximal Newton: minimises the sum of the tasks' losses plus gamma |W|^2.
//!
//! Each step makes one pass over the rows, minimises the quadratic model of the loss plus the
//! exact penalty, and backtracks if the objective rises. It stops on the duality gap. The model,
//! its derivatives and the inner solver's state all carry over to the next gamma.

use super::splitting::{Accuracy, Quadratic, Splitting};
use super::system::{System, should_form_hessians};
use crate::control::{FitReport, Status, Step};
use crate::convex::problem::{Loss, MultitaskObjective, Penalty, SolverOptions, Tasks};
use crate::math::simd::{Quad, flat};
use crate::math::{Panel, mix, update};

const MAX_STEPS: usize = 500;
const MAX_HALVINGS: i32 = 40;
const MAX_PRUNINGS: usize = 3;
/// The typical change in a task's margins after which its Hessian is computed again.
const STALE_DRIFT: f64 = 0.1;
/// Steps in a row that improve neither the objective nor the gap, before a solve gives up.
const PATIENCE: usize = 15;
/// A relative change of the objective that may be rounding alone.
const ROUNDING: f64 = 1e-14;
/// A step is slow if it leaves more than this share of the gap.
const SLOW_RATE: f64 = 0.5;
/// A step that was cut to less than this share had a poor direction.
const SHORT_STEP: f64 = 0.2;

// The forcing term is the relative error that the inner solver is allowed.
/// Loose, since early steps gain little from being exact.
const FIRST_FORCING: f64 = 0.5;
/// Its factor after a slow step that was short or gained next to nothing.
const FORCING_AFTER_SLOW_STEP: f64 = 0.3;
/// Its factor after pruning, so that the next step agrees on which features are selected.
const FORCING_AFTER_PRUNING: f64 = 0.05;
/// Slow steps take it no lower, where the inner solver would cost more than a pass.
const MIN_FORCING: f64 = 1e-4;

pub struct Newton<'a> {
    /// Coefficients by tasks; any intercepts are the last row.
    pub model: Panel,
    options: SolverOptions,
    objective: MultitaskObjective<'a>,
    system: System,
    /// `None` for the Frobenius norm, whose step is one linear solve.
    splitting: Option<Splitting>,
    /// For each task, where its Hessian was computed.
    hessian_points: Panel,
    negative_gradient: Panel,
    step: Panel,
    trial: Panel,
}

impl<'a> Newton<'a> {
    pub fn new(tasks: &'a Tasks, options: &SolverOptions, start: Panel) -> Self {
        let with_hessians = should_form_hessians(start.rows(), tasks.count, options.penalty);
        Self::with_system(tasks, options, start, with_hessians)
    }

    pub fn with_system(
        tasks: &'a Tasks,
        options: &SolverOptions,
        start: Panel,
        with_hessians: bool,
    ) -> Self {
        let mut objective = MultitaskObjective::new(tasks, options, with_hessians);
        objective.evaluate(&start);
        let joint = options.penalty != Penalty::Frobenius && tasks.features > 0;
        Self {
            options: *options,
            objective,
            system: System::new(start.rows(), tasks.count, with_hessians),
            splitting: joint.then(|| Splitting::new(options.penalty, tasks.features, &start)),
            hessian_points: start.clone(),
            negative_gradient: start.clone(),
            step: start.clone(),
            trial: start.clone(),
            model: start,
        }
    }

    /// Solves from a start that is probably optimal, so that a loose gap costs no needless step.
    pub fn confirm(&mut self, gamma: f64) -> FitReport {
        self.objective.use_exact_dual_norm(&self.model);
        self.solve(gamma)
    }

    pub fn solve(&mut self, gamma: f64) -> FitReport {
        let tol = self.options.tol;
        let mut trace = vec![self.measure(0, gamma)];
        let mut forcing = FIRST_FORCING;
        let (mut best, mut stalls, mut slow, mut prunings) = (trace[0], 0, false, 0);
        let status = loop {
            let last = trace[trace.len() - 1];
            if !last.objective.is_finite() {
                break Status::Failed;
            } else if last.gap.is_some_and(|gap| gap <= tol) {
                if prunings == MAX_PRUNINGS || !self.prune() {
                    break Status::Converged;
                }
                trace.pop();
                trace.push(self.measure(last.iteration, gamma));
                (best, prunings) = (trace[trace.len() - 1], prunings + 1);
                forcing *= FORCING_AFTER_PRUNING;
                continue;
            } else if last.iteration == MAX_STEPS || stalls == PATIENCE {
                break Status::MaxIterations;
            }

            let accuracy = Accuracy {
                absolute: forcing * tol * last.objective,
                relative: forcing,
            };
            let slack = self.choose_step(gamma, accuracy);
            let length = self.take_step(gamma, slack, slow);
            let next = self.measure(last.iteration + 1, gamma);
            trace.push(next);

            slow = next
                .gap
                .zip(last.gap)
                .is_none_or(|(next, last)| next > SLOW_RATE * last);
            if slow
                && (length < SHORT_STEP || last.objective - next.objective < tol * last.objective)
            {
                forcing = f64::max(forcing * FORCING_AFTER_SLOW_STEP, MIN_FORCING);
            }
            let improves =
                next.objective < best.objective * (1.0 - ROUNDING) || next.gap < best.gap;
            stalls = if improves { 0 } else { stalls + 1 };
            best.objective = best.objective.min(next.objective);
            best.gap = best.gap.zip(next.gap).map(|(a, b)| a.min(b));
        };
        FitReport::ending(trace, status)
    }

    fn measure(&mut self, iteration: usize, gamma: f64) -> Step {
        self.objective.measure(&self.model, gamma, iteration)
    }

    /// Returns by how much the step may raise the objective, because it is inexact.
    fn choose_step(&mut self, gamma: f64, accuracy: Accuracy) -> f64 {
        let (objective, system, model) = (&mut self.objective, &mut self.system, &self.model);
        let (step, trial) = (&mut self.step, &mut self.trial);
        let negative_gradient = &mut self.negative_gradient;
        for (task, sums) in objective.derivatives.iter().enumerate() {
            (0..model.rows())
                .for_each(|at| negative_gradient[(at, task)] = sums.negative_gradient(at));
        }
        if let Some(splitting) = &mut self.splitting {
            let mut quadratic = Quadratic {
                objective,
                system,
                model,
                negative_gradient,
                gamma,
            };
            splitting.minimise(&mut quadratic, accuracy, step);
            objective.primal_norm.follow(&splitting.norm);
            return accuracy.absolute;
        }
        let features = objective.tasks.features;
        trial.quads.copy_from_slice(&negative_gradient.quads);
        update(
            1.0,
            trial.top_mut(features),
            -2.0 * gamma,
            model.top(features),
        );
        system.prepare(objective, 2.0 * gamma);
        system.solve(objective, trial, step);
        0.0
    }

    /// Moves along the step as far as the objective allows, and returns the share that it took.
    fn take_step(&mut self, gamma: f64, slack: f64, refresh_all: bool) -> f64 {
        let before = self.objective.value(gamma);
        for length in (0..MAX_HALVINGS).map(|halvings| 0.5f64.powi(halvings)) {
            crate::control::cancel::checkpoint();
            mix(
                &mut self.trial.quads,
                (1.0, &self.model.quads),
                (length, &self.step.quads),
            );
            self.evaluate_trial(refresh_all);
            if self.objective.value(gamma) <= before * (1.0 + ROUNDING) + length * slack {
                std::mem::swap(&mut self.model, &mut self.trial);
                return length;
            }
        }
        self.trial.quads.copy_from_slice(&self.model.quads);
        self.evaluate_trial(true);
        0.0
    }

    /// Under feature selection, gives the features that are not selected weights of exactly zero.
    /// Returns whether that moved the model.
    fn prune(&mut self) -> bool {
        let (Some(splitting), Penalty::RowSum) = (&self.splitting, self.options.penalty) else {
            return false;
        };
        self.trial.quads.copy_from_slice(&self.model.quads);
        for row in 0..splitting.proximal.rows() {
            if flat(splitting.proximal.row(row)).iter().all(|&w| w == 0.0) {
                self.trial.row_mut(row).fill(Quad::ZERO);
            }
        }
        let moves = self.trial.quads != self.model.quads;
        if moves {
            self.evaluate_trial(false);
            std::mem::swap(&mut self.model, &mut self.trial);
        }
        moves
    }

    /// A task keeps its Hessian while its margins stay near those that it was computed from.
    fn evaluate_trial(&mut self, refresh_all: bool) {
        let mean_squares = &self.objective.mean_squares;
        let always = refresh_all || matches!(self.system, System::HessianFree(_));
        for (task, sums) in self.objective.derivatives.iter_mut().enumerate() {
            let moved = |at| (self.trial[(at, task)] - self.hessian_points[(at, task)]).powi(2);
            let drift: f64 = mean_squares
                .iter()
                .enumerate()
                .map(|(at, mean_square)| mean_square * moved(at))
                .sum();
            sums.is_stale = match self.options.loss {
                Loss::Logistic => always || drift > STALE_DRIFT.powi(2),
                Loss::Svm => true,
                Loss::Squared => false,
            };
            if sums.is_stale {
                (0..mean_squares.len())
                    .for_each(|at| self.hessian_points[(at, task)] = self.trial[(at, task)]);
            }
        }
        self.objective.evaluate(&self.trial);
    }
}
