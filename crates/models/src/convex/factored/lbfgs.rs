//! Limited-memory BFGS, from a preconditioner that the function supplies.

use std::collections::VecDeque;

use ndarray::Array1;

const MEMORY: usize = 10;
/// The first step's share of the preconditioned gradient, which ignores correlations.
const FIRST_STEP: f64 = 0.3;
const BACKTRACKING: f64 = 0.3;
/// Armijo's share of the predicted decrease.
const SUFFICIENT: f64 = 1e-4;
/// A relative rise of the value that may be rounding alone.
const ROUNDING: f64 = 1e-13;

pub trait SmoothFunction {
    /// The value and the gradient, or `None` to stop at this point.
    fn evaluate(&mut self, point: &Array1<f64>) -> Option<(f64, Array1<f64>)>;
    /// Roughly the inverse Hessian at the point last evaluated, times `vector`.
    fn precondition(&self, vector: &Array1<f64>) -> Array1<f64>;
}

/// A step, the change in the gradient, and their product.
type Correction = (Array1<f64>, Array1<f64>, f64);

/// Descends until `function` says to stop.
pub fn descend(function: &mut impl SmoothFunction, mut point: Array1<f64>) -> Option<()> {
    let (mut value, mut gradient) = function.evaluate(&point)?;
    let mut pairs = VecDeque::new();
    loop {
        let mut step = -inverse_hessian(function, &pairs, gradient.clone());
        let (next_value, next_gradient) = loop {
            let next = function.evaluate(&(&point + &step))?;
            if next.0 <= value * (1.0 + ROUNDING) + SUFFICIENT * gradient.dot(&step) {
                break next;
            }
            step *= BACKTRACKING;
        };
        point += &step;
        let change = &next_gradient - &gradient;
        let curvature = step.dot(&change);
        if curvature > 0.0 {
            pairs.push_front((step, change, curvature));
            pairs.truncate(MEMORY);
        }
        (value, gradient) = (next_value, next_gradient);
    }
}

/// The two-loop recursion, over pairs from the newest.
fn inverse_hessian(
    function: &impl SmoothFunction,
    pairs: &VecDeque<Correction>,
    mut vector: Array1<f64>,
) -> Array1<f64> {
    let mut shares = Vec::new();
    for (step, change, curvature) in pairs {
        let share = step.dot(&vector) / curvature;
        vector.scaled_add(-share, change);
        shares.push(share);
    }
    let scale = |(_, change, curvature): &Correction| {
        curvature / change.dot(&function.precondition(change))
    };
    vector = function.precondition(&vector) * pairs.front().map_or(FIRST_STEP, scale);
    for ((step, change, curvature), share) in pairs.iter().zip(shares).rev() {
        let share = share - change.dot(&vector) / curvature;
        vector.scaled_add(share, step);
    }
    vector
}
