//! The alternating solver's inner fits: each task alone, with an L2 penalty.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2};

use crate::control::Status;
use crate::convex::newton::Newton;
use crate::convex::problem::{Loss, Penalty, SolverOptions, Tasks};
use crate::math::Panel;
use crate::math::simd::flat;

/// Moves `model` (coefficients by tasks) to the optimum. Returns whether every fit got there.
///
/// linfa-logistic makes the first fits wherever it can. It has no other loss and no row weights, and
/// it does not say when it has stopped short, so Newton's method checks its result. Later fits start
/// near their optimum, where one Newton step does what takes linfa's L-BFGS many.
pub fn fit_separately(
    tasks: &Tasks,
    options: &SolverOptions,
    gamma: f64,
    model: &mut Panel,
) -> bool {
    let is_first = flat(&model.quads).iter().all(|&weight| weight == 0.0);
    if is_first && options.loss == Loss::Logistic {
        (0..tasks.count).for_each(|task| fit_by_linfa(tasks, task, options, gamma, model));
    }
    let tol = (options.tol * options.tol).clamp(1e-13, 1e-8);
    let options = SolverOptions {
        penalty: Penalty::Frobenius,
        tol,
        ..*options
    };
    let mut newton = Newton::new(tasks, &options, std::mem::take(model));
    let report = newton.solve(gamma);
    *model = newton.model;
    report.status == Status::Converged
}

/// linfa's line search has no limit on its iterations, and features of this size can trap it.
const LARGEST_FEATURE: f64 = 1e3;

fn fit_by_linfa(
    tasks: &Tasks,
    task: usize,
    options: &SolverOptions,
    gamma: f64,
    model: &mut Panel,
) {
    let (mut cells, mut labels) = (Vec::new(), Vec::new());
    for (chunk, _, sign) in tasks.visits(task..task + 1) {
        for (row, &count) in flat(chunk.weights())[..chunk.rows()].iter().enumerate() {
            if count.fract() != 0.0 {
                return;
            }
            for _ in 0..count as usize {
                cells.extend((0..tasks.features).map(|at| flat(chunk.column(at))[row]));
                labels.push(sign > 0.0);
            }
        }
    }
    if !cells.iter().all(|cell| cell.abs() < LARGEST_FEATURE) {
        return;
    }
    // linfa takes the more frequent label for the positive one.
    let sign = |positive: bool| if positive { 1.0 } else { -1.0 };
    let rows =
        Array2::from_shape_vec((labels.len(), tasks.features), cells).expect("a cell for each");
    let fitted = LogisticRegression::default()
        .alpha(2.0 * gamma)
        .with_intercept(options.intercept)
        .gradient_tolerance(1e-6)
        .fit(&Dataset::new(rows, Array1::from(labels)));
    if let Ok(fitted) = fitted {
        let coefficients = fitted.params().iter().copied().chain([fitted.intercept()]);
        for (at, value) in coefficients.take(model.rows()).enumerate() {
            model[(at, task)] = sign(fitted.labels().pos.class) * value;
        }
    }
}
