//! Solves (H + shift I) x = b for every task by conjugate gradients, without forming H.

use super::cholesky::INTERCEPT_SHIFT;
use crate::convex::problem::{Objective, hessian_products};
use crate::math::simd::{flat, flat_mut};
use crate::math::{Panel, dot, update};

/// A solve ends when each task's residual has shrunk by this factor.
const REDUCTION: f64 = 0.01;
const MOST_ITERATIONS: usize = 500;

/// The panels are tasks by coefficients. Each solve starts from the last one's solution.
pub struct Conjugate {
    shifts: Vec<f64>,
    solution: Panel,
    /// (H + shift I) times `solution`.
    reached: Panel,
    residual: Panel,
    direction: Panel,
    product: Panel,
    /// The reciprocal of an estimate of the diagonal.
    preconditioner: Panel,
}

impl Conjugate {
    pub fn new(size: usize, tasks: usize) -> Self {
        let zeros = || Panel::zeros(tasks, size);
        Self {
            shifts: vec![INTERCEPT_SHIFT; size],
            solution: zeros(),
            reached: zeros(),
            residual: zeros(),
            direction: zeros(),
            product: zeros(),
            preconditioner: zeros(),
        }
    }

    pub fn restart(&mut self, objective: &Objective, shift: f64) {
        self.shifts[..objective.tasks.features].fill(shift.max(INTERCEPT_SHIFT));
        self.solution.clear();
        self.reached.clear();
        for (task, sums) in objective.derivatives.iter().enumerate() {
            for (at, (spread, shift)) in objective.spreads.iter().zip(&self.shifts).enumerate() {
                self.preconditioner[(task, at)] = 1.0 / (sums.total_curvature() * spread + shift);
            }
        }
    }

    /// Both panels are coefficients by tasks. Returns the norm of the residual that is left.
    pub fn solve(&mut self, objective: &Objective, right: &Panel, solution: &mut Panel) -> f64 {
        right.transpose_into(&mut self.residual);
        update(1.0, &mut self.residual.quads, -1.0, &self.reached.quads);
        let tasks = 0..right.columns();
        let mut sizes: Vec<f64> = tasks.clone().map(|task| self.residual_size(task)).collect();
        let goals: Vec<f64> = sizes.iter().map(|size| size * REDUCTION.powi(2)).collect();
        tasks.clone().for_each(|task| self.turn(task, 0.0));
        for _ in 0..MOST_ITERATIONS {
            if !sizes.iter().zip(&goals).any(|(size, goal)| size > goal) {
                break;
            }
            let Objective {
                tasks, derivatives, ..
            } = objective;
            hessian_products(tasks, derivatives, &self.direction, &mut self.product);
            for (task, size) in sizes.iter_mut().enumerate() {
                *size = self.advance(task, *size);
            }
        }
        self.solution.transpose_into(solution);
        dot(&self.residual.quads, &self.residual.quads).sqrt()
    }

    /// One step of one task, whose Hessian product is ready. Returns the residual's new size.
    fn advance(&mut self, task: usize, size: f64) -> f64 {
        let (direction, product) = (self.direction.row(task), self.product.row_mut(task));
        for ((cell, along), shift) in flat_mut(product)
            .iter_mut()
            .zip(flat(direction))
            .zip(&self.shifts)
        {
            *cell += shift * along;
        }
        let length = size / dot(direction, product);
        if !(length > 0.0 && length.is_finite()) {
            return 0.0;
        }
        update(1.0, self.solution.row_mut(task), length, direction);
        update(1.0, self.reached.row_mut(task), length, product);
        update(1.0, self.residual.row_mut(task), -length, product);
        let next = self.residual_size(task);
        self.turn(task, next / size);
        next
    }

    /// The squared norm in the preconditioner's metric.
    fn residual_size(&self, task: usize) -> f64 {
        let scales = flat(self.preconditioner.row(task));
        flat(self.residual.row(task))
            .iter()
            .zip(scales)
            .map(|(r, scale)| r * r * scale)
            .sum()
    }

    /// The next direction: the preconditioned residual, and a share of the last direction.
    fn turn(&mut self, task: usize, share: f64) {
        let steepest = flat(self.residual.row(task))
            .iter()
            .zip(flat(self.preconditioner.row(task)));
        for (cell, (r, scale)) in flat_mut(self.direction.row_mut(task))
            .iter_mut()
            .zip(steepest)
        {
            *cell = r * scale + share * *cell;
        }
    }
}
