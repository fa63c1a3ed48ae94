//! What to minimise, and how.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use crate::control::FitReport;

/// The loss of one row, with margin f = w.x + b.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Loss {
    /// log(1 + exp(-yf))
    Logistic,
    /// max(0, 1 - yf)^2
    Svm,
    /// (y - f)^2
    Squared,
}

/// The norm of the weight matrix whose square is penalised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Penalty {
    /// Single-task learning.
    Frobenius,
    /// MTL-FEAT: the sum of the singular values.
    Trace,
    /// Joint feature selection: the sum of each feature's norm across the tasks.
    RowSum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Solver {
    Newton,
    Alternating,
}

/// How the alternating solver smooths D.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Epsilon {
    Fixed(f64),
    Decay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolverOptions {
    pub loss: Loss,
    pub penalty: Penalty,
    pub intercept: bool,
    pub solver: Solver,
    pub epsilon: Epsilon,
    pub tol: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Features by tasks.
    pub weights: Array2<f64>,
    pub intercepts: Array1<f64>,
    pub report: FitReport,
}
