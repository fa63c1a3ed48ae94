//! The objective at one model, and the duality gap that bounds its distance from the optimum.
//!
//! The dual point is each row's slope a = -loss'(z), moved to meet the intercepts' constraint
//! sum(a y) = 0. With G = sum(a y x), the gap is a sum of two Fenchel-Young slacks:
//!
//! - the penalty's, gamma |W|^2 + |G|^2 / (4 gamma) - <W, G>, in the norm and its dual;
//! - the rows', which is zero until they move. Scaling one side of a task by s costs at most
//!   (1 - s) times its loss, by convexity, and at most (1 - s)^2 times its dual curvature: the loss
//!   itself for the squared hinge, and sum(exp(-z)), a chi-square bound, for the logistic loss.
//!
//! Both follow from sums that the pass makes anyway, so the certificate costs no pass of its own.

use super::derivatives::TaskDerivatives;
use super::options::{Loss, SolverOptions};
use super::pass::evaluate;
use super::penalty::Norm;
use super::tasks::Tasks;
use crate::control::Step;
use crate::math::simd::flat;
use crate::math::{Panel, dot};

pub struct MultitaskObjective<'a> {
    pub tasks: &'a Tasks,
    pub derivatives: Vec<TaskDerivatives>,
    /// The mean square of each coefficient's column.
    pub mean_squares: Vec<f64>,
    options: SolverOptions,
    /// Two, since each follows the singular vectors of its own matrix.
    pub primal_norm: Norm,
    dual_norm: Norm,
    /// For the squared loss with intercepts: each task's weighted column sums.
    column_sums: Option<Panel>,
    correlations: Panel,
    // What `evaluate` finds. None of it depends on gamma.
    loss: f64,
    norm: f64,
    dual: Option<Dual>,
}

#[derive(Clone, Copy)]
struct Dual {
    row_slack: f64,
    norm: f64,
    /// <W, G>
    alignment: f64,
}

impl<'a> MultitaskObjective<'a> {
    pub fn new(tasks: &'a Tasks, options: &SolverOptions, with_hessians: bool) -> Self {
        let size = tasks.features + usize::from(options.intercept);
        let norm = Norm::new(options.penalty, tasks.features, tasks.count);
        let centres = options.loss == Loss::Squared && options.intercept;
        Self {
            tasks,
            derivatives: vec![TaskDerivatives::new(size, with_hessians); tasks.count],
            mean_squares: tasks.mean_squares(size),
            options: *options,
            primal_norm: norm.clone(),
            dual_norm: norm,
            column_sums: centres.then(|| column_sums(tasks)),
            correlations: Panel::zeros(tasks.features, tasks.count),
            loss: 0.0,
            norm: 0.0,
            dual: None,
        }
    }

    /// Makes a pass over the rows at `model`, which is coefficients by tasks.
    pub fn evaluate(&mut self, model: &Panel) {
        evaluate(self.tasks, self.options.loss, model, &mut self.derivatives);
        let sides = self.derivatives.iter().flat_map(|sums| &sums.sides);
        self.loss = sides.map(|side| side.totals.loss).sum();
        self.norm = self.primal_norm.of(model);
        self.dual = None;
    }

    pub fn value(&self, gamma: f64) -> f64 {
        self.loss + gamma * self.norm * self.norm
    }

    /// The objective and the gap at the model last evaluated.
    pub fn measure(&mut self, model: &Panel, gamma: f64, iteration: usize) -> Step {
        Step {
            iteration,
            objective: self.value(gamma),
            gap: Some(self.gap(model, gamma)),
        }
    }

    /// An upper bound on (objective - optimum) / objective.
    fn gap(&mut self, model: &Panel, gamma: f64) -> f64 {
        let dual = self
            .dual
            .unwrap_or_else(|| self.dual_point(model, Some(2.0 * gamma * self.norm)));
        self.dual = Some(dual);
        let penalty = gamma * self.norm * self.norm;
        let slack = dual.row_slack + penalty + dual.norm.powi(2) / (4.0 * gamma) - dual.alignment;
        // A perfect fit has no scale but rounding. No objective is below 0, so no gap is above 1.
        let gap = slack / self.value(gamma).max(self.rounding());
        // Rounding can make the slack vanish, which proves no more than rounding allows.
        if gap.is_nan() {
            1.0
        } else {
            gap.clamp(f64::EPSILON, 1.0)
        }
    }

    /// Makes the next gap use the exact dual norm, and not a quick bound on it.
    pub fn use_exact_dual_norm(&mut self, model: &Panel) {
        self.dual = Some(self.dual_point(model, None));
    }

    /// Objectives below this count as zero.
    fn rounding(&self) -> f64 {
        f64::EPSILON * self.tasks.count as f64
    }

    fn dual_point(&mut self, model: &Panel, optimal_norm: Option<f64>) -> Dual {
        let features = self.tasks.features;
        let mut row_slack = 0.0;
        for (task, sums) in self.derivatives.iter().enumerate() {
            let gradients = [flat(&sums.sides[0].gradient), flat(&sums.sides[1].gradient)];
            let (mut scales, mut mean) = ([1.0; 2], 0.0);
            if let Some(column_sums) = &self.column_sums {
                mean = sums.negative_gradient(features)
                    / column_sums[(features, task)].max(f64::MIN_POSITIVE);
                row_slack += mean * sums.negative_gradient(features) / 4.0;
            } else if self.options.intercept && gradients[0][features] != gradients[1][features] {
                let heavy = usize::from(gradients[1][features] > gradients[0][features]);
                scales[heavy] = gradients[1 - heavy][features] / gradients[heavy][features];
                let (shortfall, totals) = (1.0 - scales[heavy], sums.sides[heavy].totals);
                row_slack += shortfall * totals.loss.min(shortfall * totals.dual_curvature);
            }
            for at in 0..features {
                let centring = self
                    .column_sums
                    .as_ref()
                    .map_or(0.0, |sums| mean * sums[(at, task)]);
                self.correlations[(at, task)] =
                    scales[1] * gradients[1][at] - scales[0] * gradients[0][at] - centring;
            }
        }
        Dual {
            row_slack,
            norm: self.dual_norm.dual_of(&self.correlations, optimal_norm),
            alignment: dot(&self.correlations.quads, model.top(features)),
        }
    }
}

fn column_sums(tasks: &Tasks) -> Panel {
    let mut sums = Panel::zeros(tasks.features + 1, tasks.count);
    for (chunk, task, _) in tasks.visits(0..tasks.count) {
        for at in 0..=tasks.features {
            sums[(at, task)] += dot(chunk.weights(), chunk.column(at));
        }
    }
    sums
}
