//! Proximal Newton: minimises the sum of the tasks' losses plus gamma |W|^2.
//!
//! Each step makes one pass over the rows, minimises the quadratic model of the loss plus the
//! exact penalty, and backtracks if the objective rises. It stops on the duality gap. The model,
//! its derivatives and the inner solver's state all carry over to the next gamma.

use super::kernels::{dot, mix, update};
use super::objective::Objective;
use super::panel::Panel;
use super::problem::{FitReport, Loss, Options, Penalty, Status, Step};
use super::splitting::{KNOBS, Quadratic, Splitting, count};
use super::system::{System, suits_hessians};
use super::tasks::Tasks;

const MOST_STEPS: usize = 500;
const MOST_HALVINGS: usize = 40;
/// Steps in a row that improve neither the objective nor the gap, before a solve gives up.
const PATIENCE: usize = 15;

pub struct Newton<'a> {
    /// Coefficients by tasks; any intercepts are the last row.
    pub model: Panel,
    options: Options,
    objective: Objective<'a>,
    system: System,
    /// `None` for the Frobenius norm, whose step is one linear solve.
    splitting: Option<Splitting>,
    /// For each task, where its Hessian was computed.
    anchors: Panel,
    descent: Panel,
    step: Panel,
    trial: Panel,
}

impl<'a> Newton<'a> {
    pub fn new(tasks: &'a Tasks, options: &Options, start: Panel) -> Self {
        let with_hessians = suits_hessians(start.rows(), tasks.count, options.penalty);
        Self::with_system(tasks, options, start, with_hessians)
    }

    pub fn with_system(
        tasks: &'a Tasks,
        options: &Options,
        start: Panel,
        with_hessians: bool,
    ) -> Self {
        let mut objective = Objective::new(tasks, options, with_hessians);
        objective.evaluate(&start);
        let joint = options.penalty != Penalty::Frobenius && tasks.features > 0;
        Self {
            options: *options,
            objective,
            system: System::new(start.rows(), tasks.count, with_hessians),
            splitting: joint.then(|| Splitting::new(options.penalty, tasks.features, &start)),
            anchors: start.clone(),
            descent: start.clone(),
            step: start.clone(),
            trial: start.clone(),
            model: start,
        }
    }

    pub fn solve(&mut self, gamma: f64) -> FitReport {
        let tol = self.options.tol;
        let mut trace = vec![self.measure(0, gamma)];
        // The share of `tol` left to the inner solver. It shrinks whenever the gap stalls.
        let mut inner_share = KNOBS[5];
        let (mut stalls, mut slow, mut best) = (0, false, trace[0]);
        let status = loop {
            let last = trace[trace.len() - 1];
            if !last.objective.is_finite() {
                break Status::Failed;
            } else if last.gap.is_some_and(|gap| gap <= tol) {
                break Status::Converged;
            } else if last.iteration == MOST_STEPS || stalls == PATIENCE {
                break Status::MaxIterations;
            }
            let slack = self.choose_step(gamma, inner_share * tol * last.objective);
            // Without a penalty there is no gap; Newton's decrement estimates the same distance.
            if gamma == 0.0
                && dot(&self.step.quads, &self.descent.quads)
                    <= 1e-3 * tol * last.objective.max(1.0)
            {
                break Status::Converged;
            }
            self.take_step(gamma, slack, slow);
            let next = self.measure(last.iteration + 1, gamma);
            slow = next
                .gap
                .zip(last.gap)
                .is_none_or(|(next, last)| next > 0.5 * last);
            if slow && last.objective - next.objective < tol * last.objective {
                inner_share *= 0.3;
            }
            let improves = next.objective < best.objective * (1.0 - 1e-14) || next.gap < best.gap;
            stalls = if improves { 0 } else { stalls + 1 };
            best.objective = best.objective.min(next.objective);
            best.gap = best.gap.zip(next.gap).map(|(a, b)| a.min(b));
            trace.push(next);
        };
        FitReport::ending(trace, status)
    }

    fn measure(&mut self, iteration: usize, gamma: f64) -> Step {
        let gap = self.objective.gap(&self.model, gamma);
        Step {
            iteration,
            objective: self.objective.value(gamma),
            gap,
        }
    }

    /// Returns by how much the step may miss the minimum of its model.
    fn choose_step(&mut self, gamma: f64, enough: f64) -> f64 {
        let Self {
            objective,
            system,
            model,
            descent,
            step,
            trial,
            ..
        } = self;
        for (task, sums) in objective.derivatives.iter().enumerate() {
            (0..model.rows()).for_each(|at| descent[(at, task)] = sums.descent(at));
        }
        if let Some(splitting) = self.splitting.as_mut().filter(|_| gamma > 0.0) {
            let quadratic = &mut Quadratic {
                objective,
                system,
                model,
                descent,
                gamma,
            };
            return splitting.minimise(quadratic, enough, step).min(enough);
        }
        let features = objective.tasks.features;
        trial.quads.copy_from_slice(&descent.quads);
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

    /// Moves along the step as far as the objective allows; an inexact step may raise it by `slack`.
    fn take_step(&mut self, gamma: f64, slack: f64, renew_all: bool) {
        let before = self.objective.value(gamma);
        let mut length = 1.0;
        for _ in 0..MOST_HALVINGS {
            mix(
                &mut self.trial.quads,
                (1.0, &self.model.quads),
                (length, &self.step.quads),
            );
            self.mark_stale_hessians(renew_all);
            count(2);
            self.objective.evaluate(&self.trial);
            if self.objective.value(gamma) <= before * (1.0 + 1e-14) + length * slack {
                return std::mem::swap(&mut self.model, &mut self.trial);
            }
            length *= 0.5;
        }
        self.trial.quads.copy_from_slice(&self.model.quads);
        self.mark_stale_hessians(true);
        self.objective.evaluate(&self.model);
    }

    /// A task keeps its Hessian while its margins stay near those that it was computed from.
    fn mark_stale_hessians(&mut self, renew_all: bool) {
        let Objective {
            derivatives,
            spreads,
            ..
        } = &mut self.objective;
        let always = renew_all || matches!(self.system, System::HessianFree(_));
        for (task, sums) in derivatives.iter_mut().enumerate() {
            let moved = |at| (self.trial[(at, task)] - self.anchors[(at, task)]).powi(2);
            let drift: f64 = spreads
                .iter()
                .enumerate()
                .map(|(at, spread)| spread * moved(at))
                .sum();
            sums.renew = match self.options.loss {
                Loss::Logistic => always || drift > KNOBS[4].powi(2),
                Loss::Svm => true,
                Loss::Squared => false,
            };
            if sums.renew {
                (0..spreads.len()).for_each(|at| self.anchors[(at, task)] = self.trial[(at, task)]);
            }
        }
    }
}
