//! The tasks' Newton systems, factorised or Hessian-free according to their shape.

use super::cholesky::BatchedCholesky;
use super::hessian_free::HessianFree;
use crate::convex::problem::{MultitaskObjective, Penalty};
use crate::math::Panel;

/// The most memory that Hessians and their factors may take, in numbers.
const HESSIAN_BUDGET: usize = 1 << 27;

pub enum System {
    Factorised(BatchedCholesky),
    HessianFree(HessianFree),
}

/// Whether forming the Hessians beats multiplying by them. The joint penalties solve each
/// system many times, so a factorisation pays for longer.
pub fn should_form_hessians(size: usize, tasks: usize, penalty: Penalty) -> bool {
    let largest = if penalty == Penalty::Frobenius {
        256
    } else {
        600
    };
    size <= largest && 2 * size * size * tasks <= HESSIAN_BUDGET
}

impl System {
    pub fn new(size: usize, tasks: usize, with_hessians: bool) -> Self {
        match with_hessians {
            true => Self::Factorised(BatchedCholesky::new(size, tasks)),
            false => Self::HessianFree(HessianFree::new(size, tasks)),
        }
    }

    /// Readies H + shift I. The intercepts are not shifted.
    pub fn prepare(&mut self, objective: &MultitaskObjective, shift: f64) {
        match self {
            Self::Factorised(cholesky) => {
                cholesky.factorise(&objective.derivatives, objective.tasks.features, shift);
            }
            Self::HessianFree(solver) => solver.restart(objective, shift),
        }
    }

    /// Returns the norm of the residual that is left.
    pub fn solve(
        &mut self,
        objective: &MultitaskObjective,
        right: &Panel,
        solution: &mut Panel,
    ) -> f64 {
        match self {
            Self::Factorised(cholesky) => {
                cholesky.solve(right, solution);
                0.0
            }
            Self::HessianFree(solver) => solver.solve(objective, right, solution),
        }
    }
}
