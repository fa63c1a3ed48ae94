//! Partial dependence (Friedman, 2001): what a model says on average when one column has the same
//! cell in every row.

use std::cmp::Reverse;

use ndarray::{Array1, Axis};

use super::sample::sample;
use crate::data::{Column, Frame, Kind};
use crate::math::{Purpose, Seed};
use crate::metrics::Prediction;
use crate::model::Model;

/// How many rows are averaged.
const ROWS: usize = 500;
/// How many cells a column is tried at: few enough to read.
const CELLS: usize = 9;
/// Texts seldom recur, so of this many those are kept that span the scores.
const TEXTS_TRIED: usize = 40;
/// A missing cell is tried too where one row in this many has it.
const OFTEN: usize = 20;

pub struct Dependence {
    pub column: Column,
    /// Quantities ascend, and labels go from the lowest mean score up. A missing cell is last.
    pub points: Vec<Point>,
}

pub struct Point {
    pub cell: f64,
    /// For each target, the mean probability of each label, or without those the mean score.
    pub means: Vec<Array1<f64>>,
    score: f64,
}

/// For each of `columns`, which are positions in a frame that has the model's inputs and some rows.
pub fn dependence(model: &Model, frame: &Frame, columns: &[usize]) -> Vec<Dependence> {
    let rows = sample(
        frame,
        ROWS,
        &mut Seed::default().stream(Purpose::Importance),
    );
    let of_column = |&at: &usize| {
        let (column, mut changed) = (rows.columns[at].clone(), rows.clone());
        let mut point = |cell: f64| {
            changed.cells.column_mut(at).fill(cell);
            let predictions = model.predict_all(&changed);
            Point {
                cell,
                means: predictions.iter().map(means).collect(),
                score: mean_score(&predictions[0]),
            }
        };
        let mut cells = rows.cells.column(at).to_vec();
        cells.retain(|cell| !cell.is_nan());
        cells.sort_by(f64::total_cmp);
        let tried = match column.kind {
            Kind::Text(_) => commonest(&cells, TEXTS_TRIED),
            _ if column.labels().is_some() => commonest(&cells, CELLS),
            _ => quantiles(&cells),
        };
        let mut points: Vec<Point> = tried.into_iter().map(&mut point).collect();
        if column.labels().is_some() {
            points.sort_by(|a, b| a.score.total_cmp(&b.score));
            points = spanning(points);
        }
        let is_often_missing = (rows.rows() - cells.len()) * OFTEN >= rows.rows();
        points.extend(is_often_missing.then(|| point(f64::NAN)));
        Dependence { column, points }
    };
    columns.iter().map(of_column).collect()
}

fn mean_score(prediction: &Prediction) -> f64 {
    prediction.scores.iter().sum::<f64>() / prediction.scores.len() as f64
}

fn means(prediction: &Prediction) -> Array1<f64> {
    let probabilities = prediction.probabilities.as_ref();
    let means = probabilities.and_then(|all| all.mean_axis(Axis(0)));
    means.unwrap_or_else(|| Array1::from_elem(1, mean_score(prediction)))
}

fn commonest(sorted: &[f64], count: usize) -> Vec<f64> {
    let mut runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    runs.iter().take(count).map(|run| run[0]).collect()
}

/// The middles of equal shares of the rows, or the distinct values where a few fill most shares.
fn quantiles(sorted: &[f64]) -> Vec<f64> {
    let mut distinct = sorted.to_vec();
    distinct.dedup();
    if distinct.len() <= CELLS {
        return distinct;
    }
    let middle = |share: usize| sorted[(2 * share + 1) * sorted.len() / (2 * CELLS)];
    let mut middles: Vec<f64> = (0..CELLS).map(middle).collect();
    middles.dedup();
    match middles.len() > CELLS / 2 {
        true => middles,
        false => spanning(distinct),
    }
}

/// The first, the last, and those that lie evenly between.
fn spanning<T>(all: Vec<T>) -> Vec<T> {
    let last = all.len().saturating_sub(1);
    let is_kept = |at: usize| (0..CELLS).any(|step| step * last / (CELLS - 1) == at);
    let all = all.into_iter().enumerate();
    all.filter_map(|(at, one)| is_kept(at).then_some(one))
        .collect()
}
