//! The published MTL-FEAT algorithm (Argyriou, Evgeniou and Pontil, 2008).
//!
//! It minimises the losses plus gamma trace(D^-1 W W') over W and over D of trace 1, in turns:
//! multiply the data by D^(1/2) and fit each task alone, then set D to (W W' + epsilon I)^(1/2)
//! over its trace. It stops when |W - previous W| / (d T) <= tol, which proves nothing, so the
//! report holds the true duality gap.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::base_learner::fit_separately;
use crate::control::{FitReport, Status};
use crate::convex::kernels::Jacobi;
use crate::convex::problem::{Epsilon, MultitaskObjective, Penalty, SolverOptions, Tasks};
use crate::math::linalg::product;
use crate::math::{Panel, dot};

const MAX_ITERATIONS: usize = 5000;

/// With `epsilon: decay`, the values that it takes in turn, relative to |W|^2.
const DECAY: [f64; 8] = [1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, 0.0];

/// Returns the model, coefficients by tasks.
pub fn alternate(tasks: &Tasks, options: &SolverOptions, gamma: f64) -> (Panel, FitReport) {
    let (features, rows) = (tasks.features, tasks.matrix());
    let mut model = Panel::zeros(features + usize::from(options.intercept), tasks.count);
    let mut objective = MultitaskObjective::new(tasks, options, false);
    let is_joint = options.penalty != Penalty::Frobenius;
    let first = (if is_joint { features } else { 1 }) as f64;
    let mut root = MatrixRoot::Diagonal(Array1::from_elem(features, first.sqrt().recip()));
    let decays = options.epsilon == Epsilon::Decay;
    let stages = if decays { DECAY.len() } else { 1 };
    let (mut trace, mut stage) = (Vec::new(), 0);
    let status = loop {
        let previous = model.to_array(features);
        let mapped = tasks.with_features(root.power(1, rows.t()).t());
        model.set_top(root.power(-1, previous.view()).view());
        let fitted = fit_separately(&mapped, options, gamma, &mut model);
        let weights = root.power(1, model.to_array(features).view());
        model.set_top(weights.view());

        objective.evaluate(&model);
        trace.push(objective.measure(&model, gamma, trace.len() + 1));
        let change = (&weights - previous).pow2().sum().sqrt();
        stage += usize::from(change <= options.tol * weights.len() as f64);
        let size = dot(model.top(features), model.top(features));
        if !objective.value(gamma).is_finite() {
            break Status::Failed;
        } else if stage == stages || !is_joint || size == 0.0 {
            break if fitted {
                Status::Converged
            } else {
                Status::MaxIterations
            };
        } else if trace.len() == MAX_ITERATIONS {
            break Status::MaxIterations;
        }
        let epsilon = match options.epsilon {
            Epsilon::Fixed(epsilon) => epsilon,
            Epsilon::Decay => DECAY[stage] * size,
        };
        root = MatrixRoot::best(&model, features, options.penalty, epsilon);
    };
    (model, FitReport::ending(trace, status))
}

/// D^(1/2), held without a d by d matrix.
enum MatrixRoot {
    Diagonal(Array1<f64>),
    /// `values` along the orthonormal columns of `vectors`, and `rest` across them.
    Spectral {
        vectors: Array2<f64>,
        values: Array1<f64>,
        rest: f64,
    },
}

impl MatrixRoot {
    fn best(model: &Panel, features: usize, penalty: Penalty, epsilon: f64) -> Self {
        let smooth = |square: f64| (square + epsilon).sqrt();
        if penalty == Penalty::RowSum {
            let lengths =
                Array1::from_shape_fn(features, |at| smooth(dot(model.row(at), model.row(at))));
            return Self::Diagonal((&lengths / lengths.sum()).sqrt());
        }
        let mut jacobi = Jacobi::new(features, model.columns());
        let singular = jacobi.decompose(model, 1e-7).to_vec();
        // A direction that holds only rounding errors is lost, as it is in exact arithmetic.
        let noise = 1e-13 * singular.iter().sum::<f64>();
        let kept: Vec<usize> = (0..singular.len())
            .filter(|&at| singular[at] > noise)
            .collect();
        let values: Array1<f64> = kept
            .iter()
            .map(|&at| smooth(singular[at].powi(2)))
            .collect();
        let trace = values.sum() + (features - kept.len()) as f64 * smooth(0.0);
        Self::Spectral {
            vectors: Array2::from_shape_fn((features, kept.len()), |(row, at)| {
                jacobi.left(row, kept[at])
            }),
            values: (values / trace).sqrt(),
            rest: if kept.len() < features {
                (smooth(0.0) / trace).sqrt()
            } else {
                0.0
            },
        }
    }

    /// This root, or for -1 its pseudo-inverse, times a matrix with a row for each feature.
    fn power(&self, exponent: i32, matrix: ArrayView2<f64>) -> Array2<f64> {
        let raise = |value: f64| {
            if value > 0.0 {
                value.powi(exponent)
            } else {
                0.0
            }
        };
        match self {
            Self::Diagonal(values) => &matrix * &values.mapv(raise).insert_axis(Axis(1)),
            Self::Spectral {
                vectors,
                values,
                rest,
            } => {
                let excess = values
                    .mapv(|value| raise(value) - raise(*rest))
                    .insert_axis(Axis(1));
                let along = product(vectors.t(), matrix) * excess;
                product(vectors.view(), along.view()) + &matrix * raise(*rest)
            }
        }
    }
}
