//! Metrics of queries, for scores that Python holds.

use ndarray::Array2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankbench_models::data::{Dataset, Frame, Grouping, Target, TargetKind};
use rankbench_models::metrics::{self, Prediction};

/// The lists have an entry for each row. NaN if no query has a gain.
#[pyfunction]
pub fn mean_over_queries(
    metric: &str,
    gains: Vec<f64>,
    scores: Vec<f64>,
    queries: Vec<usize>,
    weights: Vec<f64>,
) -> PyResult<f64> {
    let Some(metric) = metrics::find(metric).filter(|metric| metric.needs_queries()) else {
        return Err(PyValueError::new_err(format!(
            "'{metric}' is no metric of queries; use one such as ndcg@10, map or mrr"
        )));
    };
    if gains.iter().chain(&weights).any(|number| *number < 0.0) {
        return Err(PyValueError::new_err("a gain or a weight is negative"));
    }
    let rows = Vec::from_iter(0..gains.len());
    let target = Target {
        name: String::new(),
        kind: TargetKind::Real,
        labels: Vec::new(),
        values: gains,
    };
    let mut data = Dataset::new(
        Frame::of_numbers(Array2::zeros((rows.len(), 0))),
        vec![target],
    );
    data.weights = Some(weights);
    data.queries = Some(Grouping {
        column: String::new(),
        names: vec![String::new(); queries.iter().max().map_or(0, |last| last + 1)],
        of_row: queries,
    });
    let prediction = Prediction {
        scores,
        ..Prediction::default()
    };
    Ok(metric
        .score(&data, 0, &rows, &prediction)
        .unwrap_or(f64::NAN))
}
