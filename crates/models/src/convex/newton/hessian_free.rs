//! Solves (H + shift I) x = b for every task by conjugate gradients, without forming H.

use super::cholesky::INTERCEPT_SHIFT;
use crate::convex::problem::{MultitaskObjective, hessian_products};
use crate::math::simd::{flat, flat_mut};
use crate::math::{Panel, conjugate_gradient, dot, mix, update};

/// A solve ends when each task's squared residual has shrunk by this factor.
const REDUCTION: f64 = 1e-4;
const MAX_ITERATIONS: usize = 500;

/// The panels are tasks by coefficients. Each solve starts from the last one's solution.
pub struct HessianFree {
    shifts: Vec<f64>,
    solution: Panel,
    /// (H + shift I) times `solution`.
    image: Panel,
    /// The reciprocal of an estimate of the diagonal.
    preconditioner: Panel,
}

impl HessianFree {
    pub fn new(size: usize, tasks: usize) -> Self {
        let zeros = || Panel::zeros(tasks, size);
        Self {
            shifts: vec![INTERCEPT_SHIFT; size],
            solution: zeros(),
            image: zeros(),
            preconditioner: zeros(),
        }
    }

    pub fn restart(&mut self, objective: &MultitaskObjective, shift: f64) {
        self.shifts[..objective.tasks.features].fill(shift.max(INTERCEPT_SHIFT));
        self.solution.clear();
        self.image.clear();
        for (task, sums) in objective.derivatives.iter().enumerate() {
            for (at, (mean_square, shift)) in
                objective.mean_squares.iter().zip(&self.shifts).enumerate()
            {
                self.preconditioner[(task, at)] =
                    1.0 / (sums.total_curvature() * mean_square + shift);
            }
        }
    }

    /// Both panels are coefficients by tasks. Returns the norm of the residual that is left.
    pub fn solve(
        &mut self,
        objective: &MultitaskObjective,
        right: &Panel,
        solution: &mut Panel,
    ) -> f64 {
        let tasks = right.columns();
        let [mut target, mut residual, mut direction, mut product] =
            [(); 4].map(|()| Panel::zeros(tasks, right.rows()));
        right.transpose_into(&mut target);
        mix(
            &mut residual.quads,
            (1.0, &target.quads),
            (-1.0, &self.image.quads),
        );
        let multiply = |vector: &[f64], out: &mut [f64]| {
            flat_mut(&mut direction.quads).copy_from_slice(vector);
            hessian_products(
                objective.tasks,
                &objective.derivatives,
                &direction,
                &mut product,
            );
            for task in 0..tasks {
                let cells = flat_mut(product.row_mut(task)).iter_mut();
                for ((cell, along), shift) in cells.zip(flat(direction.row(task))).zip(&self.shifts)
                {
                    *cell += shift * along;
                }
            }
            out.copy_from_slice(flat(&product.quads));
        };
        let change = conjugate_gradient(
            flat_mut(&mut residual.quads),
            flat(&self.preconditioner.quads),
            tasks,
            multiply,
            |step, left| left <= REDUCTION || step == MAX_ITERATIONS,
        );
        flat_mut(&mut direction.quads).copy_from_slice(&change);
        update(1.0, &mut self.solution.quads, 1.0, &direction.quads);
        mix(
            &mut self.image.quads,
            (1.0, &target.quads),
            (-1.0, &residual.quads),
        );
        self.solution.transpose_into(solution);
        dot(&residual.quads, &residual.quads).sqrt()
    }
}
