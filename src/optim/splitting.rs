//! Minimises the quadratic model of the loss plus gamma |W|^2, without touching the rows.
//!
//! Douglas-Rachford splitting (ADMM) with Anderson acceleration. From a state S:
//! Z = prox(S) minimises the penalty's part, W minimises the model plus rho/2 |W - (2Z - S)|^2,
//! and S moves by W - Z. The step goes to W and not to Z: the loss's gradient at W is accurate
//! however ill-conditioned the Hessians are, and that gradient is what the duality gap measures.

use super::anderson::Anderson;
use super::kernels::{dot, mix, update};
use super::objective::Objective;
use super::panel::Panel;
use super::penalty::Norm;
use super::problem::Penalty;
use super::system::System;

pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name)
        .ok()
        .map_or(default, |v| v.parse().unwrap())
}
pub static KNOBS: std::sync::LazyLock<[f64; 8]> = std::sync::LazyLock::new(|| {
    [
        knob("RHO", 6.0),
        knob("ETA", 0.1),
        knob("RELAX", 1.6),
        knob("PERIOD", 20.0),
        knob("DRIFT", 0.1),
        knob("FLOOR", 0.5),
        knob("A", 0.0),
        knob("B", 0.0),
    ]
});
pub static COUNTS: [std::sync::atomic::AtomicUsize; 4] =
    [const { std::sync::atomic::AtomicUsize::new(0) }; 4];
pub fn count(i: usize) {
    COUNTS[i].fetch_add(1, std::sync::atomic::Ordering::Relaxed);
}

const MOST_ITERATIONS: usize = 1000;

/// The quadratic model around `model`. Panels are coefficients by tasks.
pub struct Quadratic<'a> {
    pub objective: &'a Objective<'a>,
    pub system: &'a mut System,
    pub model: &'a Panel,
    /// Minus the gradient.
    pub descent: &'a Panel,
    pub gamma: f64,
}

/// Carries its primal and dual points from one model, and one gamma, to the next.
pub struct Splitting {
    norm: Norm,
    anderson: Anderson,
    state: Panel,
    /// Z. Its rank and its zero rows are exact.
    pub shrunk: Panel,
    /// S - Z, times rho / gamma: a subgradient of the squared norm at Z.
    subgradient: Panel,
    residual: Panel,
    right: Panel,
    /// What rebalancing has learned about rho.
    correction: f64,
}

impl Splitting {
    pub fn new(penalty: Penalty, features: usize, model: &Panel) -> Self {
        let zeros = || Panel::zeros(features, model.columns());
        Self {
            norm: Norm::new(penalty, features, model.columns()),
            anderson: Anderson::new(model.top(features).len()),
            state: zeros(),
            shrunk: Panel::from_fn(features, model.columns(), |row, task| model[(row, task)]),
            subgradient: zeros(),
            residual: zeros(),
            right: model.clone(),
            correction: 1.0,
        }
    }

    /// Writes the step. It is accurate relative to its own size, or else to `enough` in the
    /// objective's units. Returns an estimate of the model's duality gap there.
    pub fn minimise(&mut self, quadratic: &mut Quadratic, enough: f64, step: &mut Panel) -> f64 {
        let gamma = quadratic.gamma;
        let usual_rho = (KNOBS[0] * gamma * typical_curvature(quadratic.objective))
            .sqrt()
            .max(gamma);
        let mut rho = usual_rho * self.correction;
        self.restart(quadratic, rho);
        let (mut slack, mut last_size, mut moves) = (0.0, f64::INFINITY, [0.0; 2]);
        for iteration in 1..=MOST_ITERATIONS {
            count(0);
            let rebalances = iteration % KNOBS[3] as usize == 0;
            if rebalances {
                self.subgradient.quads.copy_from_slice(&self.shrunk.quads);
            }
            let norm = self.norm.shrink(&self.state, gamma / rho, &mut self.shrunk);
            let unsolved = self.solve_loss_part(quadratic, rho, step);
            let size = dot(&self.residual.quads, &self.residual.quads).sqrt();
            let error = (2.0 * gamma + rho) * size + unsolved;
            slack = error * (norm + error / (4.0 * gamma));
            let weights = step.top(self.state.rows());
            let curving = dot(&step.quads, &self.right.quads) - rho * dot(weights, weights);
            if slack <= enough.max(KNOBS[1] * curving) || !slack.is_finite() {
                break;
            }
            if rebalances {
                // The state's last move, split into what Z took and what the subgradient took.
                update(-1.0, &mut self.subgradient.quads, 1.0, &self.shrunk.quads);
                moves[0] = dot(&self.subgradient.quads, &self.subgradient.quads);
                update(-1.0, &mut self.subgradient.quads, 1.0, &self.state.quads);
                update(
                    1.0,
                    &mut self.subgradient.quads,
                    -1.0,
                    &self.anderson.before,
                );
                moves[1] = dot(&self.subgradient.quads, &self.subgradient.quads);
                let factor = (moves[1] / moves[0]).powf(0.25).clamp(0.2, 5.0);
                if factor < 0.6 || factor > 1.6 {
                    self.keep_subgradient(rho / gamma);
                    self.correction *= factor;
                    rho = usual_rho * self.correction;
                    self.restart(quadratic, rho);
                    last_size = f64::INFINITY;
                    continue;
                }
            }
            self.anderson.before.clone_from(&self.state.quads);
            if size > 2.0 * last_size && self.anderson.retreat(&mut self.state.quads) {
                continue;
            }
            last_size = size;
            let quads = &mut self.residual.quads;
            super::simd::flat_mut(quads)
                .iter_mut()
                .for_each(|cell| *cell *= KNOBS[2]);
            self.anderson.advance(&mut self.state.quads, quads);
        }
        self.keep_subgradient(rho / gamma);
        slack
    }

    fn restart(&mut self, quadratic: &mut Quadratic, rho: f64) {
        count(1);
        quadratic.system.prepare(quadratic.objective, rho);
        let dual = (quadratic.gamma / rho, &self.subgradient.quads[..]);
        mix(&mut self.state.quads, (1.0, &self.shrunk.quads), dual);
        self.anderson.restart();
    }

    fn keep_subgradient(&mut self, scale: f64) {
        mix(
            &mut self.subgradient.quads,
            (scale, &self.state.quads),
            (-scale, &self.shrunk.quads),
        );
    }

    /// Writes the step to W, and W - Z. Returns the linear system's residual.
    fn solve_loss_part(&mut self, quadratic: &mut Quadratic, rho: f64, step: &mut Panel) -> f64 {
        let features = self.state.rows();
        let (weights, residual) = (quadratic.model.top(features), &mut self.residual.quads);
        mix(residual, (1.0, weights), (-1.0, &self.shrunk.quads));
        self.right.quads.copy_from_slice(&quadratic.descent.quads);
        let right = self.right.top_mut(features);
        update(1.0, right, rho, &self.shrunk.quads);
        update(1.0, right, -rho, &self.state.quads);
        update(1.0, right, -rho, residual);
        let unsolved = quadratic
            .system
            .solve(quadratic.objective, &self.right, step);
        update(1.0, residual, 1.0, step.top(features));
        unsolved
    }
}

/// The geometric mean, over the tasks, of a typical diagonal entry of the Hessian.
fn typical_curvature(objective: &Objective) -> f64 {
    fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
        let logs = values.filter(|&value| value > 0.0).map(f64::ln);
        let (sum, count) = logs.fold((0.0, 0.0), |(sum, count), log| (sum + log, count + 1.0));
        (sum / f64::max(count, 1.0)).exp()
    }
    let spreads = objective.spreads[..objective.tasks.features]
        .iter()
        .copied();
    geometric_mean(
        objective
            .derivatives
            .iter()
            .map(|sums| sums.total_curvature()),
    ) * geometric_mean(spreads)
}
