//! Minimises the quadratic model of the loss plus gamma |W|^2, without touching the rows.
//!
//! Douglas-Rachford splitting (ADMM) with Anderson acceleration. From a state S:
//! Z = prox(S) minimises the penalty's part, W minimises the model plus rho/2 |W - (2Z - S)|^2,
//! and S moves by W - Z. The step goes to W and not to Z: the loss's gradient at W is accurate
//! however ill-conditioned the Hessians are, and that gradient is what the duality gap measures.

use super::anderson::Anderson;
use super::system::System;
use crate::convex::problem::{MultitaskObjective, Norm, Penalty};
use crate::math::simd::flat;
use crate::math::{Panel, dot, mix, update};

const MAX_ITERATIONS: usize = 1000;
const RELAXATION: f64 = 1.6;
/// Rho is reconsidered this often, from the movement since the start of each period.
const PERIOD: usize = 20;
/// The iterations at the start of a period, whose movement says little about the slow modes.
const SETTLING: usize = 2;

/// The quadratic model around `model`. Panels are coefficients by tasks.
pub struct Quadratic<'a> {
    pub objective: &'a MultitaskObjective<'a>,
    pub system: &'a mut System,
    pub model: &'a Panel,
    /// Minus the gradient.
    pub negative_gradient: &'a Panel,
    pub gamma: f64,
}

/// A step is good enough once it is within either distance of the model's minimum.
#[derive(Clone, Copy)]
pub struct Accuracy {
    pub absolute: f64,
    /// Relative to step' H step, which is about twice what the step gains.
    pub relative: f64,
}

/// Carries its primal and dual points from one model, and one gamma, to the next.
pub struct Splitting {
    pub norm: Norm,
    anderson: Anderson,
    state: Panel,
    /// Z. Its rank and its zero rows are exact.
    pub proximal: Panel,
    /// S - Z, times rho / gamma: a subgradient of the squared norm at Z.
    subgradient: Panel,
    residual: Panel,
    right: Panel,
    /// Z and S some iterations ago.
    snapshot: [Panel; 2],
    /// What earlier solves have learned about rho.
    correction: f64,
}

impl Splitting {
    pub fn new(penalty: Penalty, features: usize, model: &Panel) -> Self {
        let zeros = || Panel::zeros(features, model.columns());
        Self {
            norm: Norm::new(penalty, features, model.columns()),
            anderson: Anderson::new(model.top(features).len()),
            state: zeros(),
            proximal: Panel::from_fn(features, model.columns(), |row, task| model[(row, task)]),
            subgradient: zeros(),
            residual: zeros(),
            right: model.clone(),
            snapshot: [zeros(), zeros()],
            correction: 1.0,
        }
    }

    pub fn minimise(&mut self, quadratic: &mut Quadratic, accuracy: Accuracy, step: &mut Panel) {
        let gamma = quadratic.gamma;
        // Between the penalty's curvature and the loss's, where splitting converges fastest.
        let usual_rho = (4.0 * gamma * typical_curvature(quadratic.objective))
            .sqrt()
            .max(gamma);
        let mut rho = usual_rho * self.correction;
        self.restart(quadratic, rho);
        let mut last_size = f64::INFINITY;
        for iteration in 1.. {
            crate::control::cancel::checkpoint();
            let norm = self.norm.prox(&self.state, gamma / rho, &mut self.proximal);
            let unsolved = self.solve_loss_part(quadratic, rho, step);

            // At W, the model's gradient is a subgradient at Z plus rho (W - Z).
            let size = dot(&self.residual.quads, &self.residual.quads).sqrt();
            let error = 2.0 * gamma * self.norm.estimate(&self.residual) + rho * size + unsolved;
            let slack = error * (norm + error / (4.0 * gamma));
            let weights = step.top(self.state.rows());
            let step_curvature = dot(&step.quads, &self.right.quads) - rho * dot(weights, weights);
            let enough = accuracy.absolute.max(accuracy.relative * step_curvature);
            if slack <= enough || !slack.is_finite() || iteration >= MAX_ITERATIONS {
                if iteration > SETTLING + 1 {
                    self.correct(self.imbalance().sqrt());
                }
                break;
            }

            if iteration % PERIOD == SETTLING {
                self.snapshot[0].quads.copy_from_slice(&self.proximal.quads);
                self.snapshot[1].quads.copy_from_slice(&self.state.quads);
            }
            if iteration % PERIOD == 0 && !(0.6..1.6).contains(&self.imbalance()) {
                self.keep_subgradient(rho / gamma);
                self.correct(self.imbalance());
                (rho, last_size) = (usual_rho * self.correction, f64::INFINITY);
                self.restart(quadratic, rho);
            } else if size <= 2.0 * last_size
                || !self.anderson.undo_extrapolation(&mut self.state.quads)
            {
                last_size = size;
                self.anderson
                    .advance(&mut self.state.quads, &self.residual.quads, RELAXATION);
            }
        }
        self.keep_subgradient(rho / gamma);
    }

    /// By what factor rho should grow for Z and S - Z to share the state's movement evenly.
    fn imbalance(&self) -> f64 {
        let (mut primal, mut dual) = (f64::MIN_POSITIVE, f64::MIN_POSITIVE);
        let now = flat(&self.proximal.quads)
            .iter()
            .zip(flat(&self.state.quads));
        let then = flat(&self.snapshot[0].quads)
            .iter()
            .zip(flat(&self.snapshot[1].quads));
        for ((proximal, state), (old_shrunk, old_state)) in now.zip(then) {
            primal += (proximal - old_shrunk).powi(2);
            dual += ((state - old_state) - (proximal - old_shrunk)).powi(2);
        }
        (dual / primal).sqrt().sqrt().clamp(0.2, 5.0)
    }

    fn correct(&mut self, factor: f64) {
        self.correction = (self.correction * factor).clamp(1e-8, 1e8);
    }

    fn restart(&mut self, quadratic: &mut Quadratic, rho: f64) {
        quadratic.system.prepare(quadratic.objective, rho);
        let dual = (quadratic.gamma / rho, &self.subgradient.quads[..]);
        mix(&mut self.state.quads, (1.0, &self.proximal.quads), dual);
        self.anderson.restart();
    }

    fn keep_subgradient(&mut self, scale: f64) {
        mix(
            &mut self.subgradient.quads,
            (scale, &self.state.quads),
            (-scale, &self.proximal.quads),
        );
    }

    /// Writes the step to W, and W - Z. Returns the linear system's residual.
    fn solve_loss_part(&mut self, quadratic: &mut Quadratic, rho: f64, step: &mut Panel) -> f64 {
        let features = self.state.rows();
        let (weights, residual) = (quadratic.model.top(features), &mut self.residual.quads);
        mix(residual, (1.0, weights), (-1.0, &self.proximal.quads));
        self.right
            .quads
            .copy_from_slice(&quadratic.negative_gradient.quads);
        let right = self.right.top_mut(features);
        update(1.0, right, rho, &self.proximal.quads);
        update(1.0, right, -rho, &self.state.quads);
        update(1.0, right, -rho, residual);
        let unsolved = quadratic
            .system
            .solve(quadratic.objective, &self.right, step);
        update(1.0, residual, 1.0, step.top(features));
        unsolved
    }
}

/// A typical diagonal entry of the tasks' Hessians.
fn typical_curvature(objective: &MultitaskObjective) -> f64 {
    fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
        let logs = values.filter(|&value| value > 0.0).map(f64::ln);
        let (sum, count) = logs.fold((0.0, 0.0), |(sum, count), log| (sum + log, count + 1.0));
        (sum / f64::max(count, 1.0)).exp()
    }
    let curvatures = objective
        .derivatives
        .iter()
        .map(|sums| sums.total_curvature());
    let mean_squares = objective.mean_squares[..objective.tasks.features]
        .iter()
        .copied();
    geometric_mean(curvatures) * geometric_mean(mean_squares)
}
