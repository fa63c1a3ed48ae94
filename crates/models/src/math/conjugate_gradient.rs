//! Conjugate gradients with a diagonal preconditioner, on many independent systems at once.

use std::ops::{Mul, Sub};

use num_traits::Zero;

use super::lanes::Lanes;
use crate::control::cancel::checkpoint;

/// An entry of a vector: one number, or one for each of several systems.
pub trait Entries: Copy + Zero + Sub<Output = Self> + Mul<Output = Self> {
    fn dot(a: &[Self], b: &[Self]) -> Self;
    /// 0 unless the divisor is positive, which stops a system that has converged or broken down.
    fn over(self, divisor: Self) -> Self;
    fn largest(self) -> f64;
}

impl Entries for f64 {
    fn dot(a: &[Self], b: &[Self]) -> Self {
        ndarray::aview1(a).dot(&ndarray::aview1(b))
    }

    fn over(self, divisor: Self) -> Self {
        let quotient = self / divisor;
        match divisor > 0.0 && quotient.is_finite() {
            true => quotient,
            false => 0.0,
        }
    }

    fn largest(self) -> f64 {
        self
    }
}

impl Entries for Lanes {
    fn dot(a: &[Self], b: &[Self]) -> Self {
        Lanes::dot(a, b)
    }

    fn over(self, divisor: Self) -> Self {
        Lanes::over(self, divisor)
    }

    fn largest(self) -> f64 {
        self.0.into_iter().fold(0.0, f32::max).into()
    }
}

/// Solves A x = `residual` from x = 0, and leaves in `residual` what remains of it.
///
/// The vectors hold `systems` equally long systems end to end. `multiply` writes A times its first
/// argument to its second. `is_done` is given the number of steps taken, and the largest share of
/// its squared residual, in the preconditioner's metric, that any system has left.
pub fn conjugate_gradient<T: Entries>(
    residual: &mut [T],
    inverse_diagonal: &[T],
    systems: usize,
    mut multiply: impl FnMut(&[T], &mut [T]),
    is_done: impl Fn(usize, f64) -> bool,
) -> Vec<T> {
    let length = residual.len() / systems;
    let span = |system: usize| system * length..(system + 1) * length;
    let [mut solution, mut direction, mut product] =
        [(); 3].map(|()| vec![T::zero(); residual.len()]);
    let [mut first, mut squares] = [(); 2].map(|()| vec![T::zero(); systems]);
    for step in 0.. {
        checkpoint();
        let (scaled, mut left) = (&mut product, 0.0);
        for ((scaled, &entry), &scale) in scaled.iter_mut().zip(&*residual).zip(inverse_diagonal) {
            *scaled = entry * scale;
        }
        for system in 0..systems {
            let scaled = &scaled[span(system)];
            let square = T::dot(&residual[span(system)], scaled);
            let momentum = square.over(std::mem::replace(&mut squares[system], square));
            for (entry, &scaled) in direction[span(system)].iter_mut().zip(scaled) {
                *entry = scaled + momentum * *entry;
            }
            if step == 0 {
                first[system] = square;
            }
            left = square.over(first[system]).largest().max(left);
        }
        if is_done(step, left) {
            break;
        }
        multiply(&direction, &mut product);
        let mut has_moved = false;
        for system in 0..systems {
            let (direction, product) = (&direction[span(system)], &product[span(system)]);
            let step_size = squares[system].over(T::dot(direction, product));
            if !step_size.is_zero() {
                has_moved = true;
                add_scaled(&mut solution[span(system)], step_size, direction);
                add_scaled(&mut residual[span(system)], T::zero() - step_size, product);
            }
        }
        if !has_moved {
            break;
        }
    }
    solution
}

fn add_scaled<T: Entries>(sums: &mut [T], factor: T, terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = *sum + factor * term;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_of_two_unknowns_is_solved_in_two_steps() {
        // The first is [[2, 1], [1, 3]] x = (4, 7). The second has nothing to solve.
        let multiply = |x: &[f64], out: &mut [f64]| {
            out.copy_from_slice(&[2.0 * x[0] + x[1], x[0] + 3.0 * x[1], x[2], x[3]]);
        };
        let (mut residual, scales) = ([4.0, 7.0, 0.0, 0.0], [0.5, 0.2, 1.0, 1.0]);
        let found = conjugate_gradient(&mut residual, &scales, 2, multiply, |step, _| step == 2);
        let mut pairs = found.iter().zip([1.0, 2.0, 0.0, 0.0]);
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-14), "{found:?}");
        assert!(residual.iter().all(|left| left.abs() < 1e-14));
    }
}
