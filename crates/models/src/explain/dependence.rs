//! Partial dependence (Friedman, 2001): a model's mean prediction when one column has the same
//! value in every row.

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
/// How many of the words among a column's numbers are tried.
const WORDS: usize = 3;
/// A missing cell is tried too where one row in this many has it.
const OFTEN: usize = 20;

pub struct Dependence {
    pub column: Column,
    /// Quantities ascend, and labels go from the lowest mean score up. Words among numbers
    /// follow, and then a missing cell.
    pub points: Vec<DependencePoint>,
}

pub struct DependencePoint {
    pub cell: f64,
    /// What stood in place of a number, such as "5+".
    pub word: Option<String>,
    /// For each target, the mean probability of each label, or without those the mean score.
    pub means: Vec<Array1<f64>>,
    score: f64,
}

/// For each of `sources`, as [`by_source`](crate::data::Conventions::by_source) gives them. The
/// frame has the model's inputs, and some rows.
pub fn dependence(model: &Model, frame: &Frame, sources: &[&[usize]]) -> Vec<Dependence> {
    let rows = sample(
        frame,
        ROWS,
        &mut Seed::default().stream(Purpose::Importance),
    );
    (sources.iter().map(|source| of_source(model, &rows, source))).collect()
}

fn of_source(model: &Model, rows: &Frame, source: &[usize]) -> Dependence {
    let (column, mut changed) = (rows.columns[source[0]].clone(), rows.clone());
    let cell = |row: usize| rows.cells[(row, source[0])];
    // The first of a column's words says that the cell is a number.
    let word = |row: usize| Some(rows.cells[(row, *source.get(1)?)]).filter(|&word| word > 0.0);
    // Every row gets the cell of this one.
    let mut point = |row: usize| {
        for &at in source {
            changed.cells.column_mut(at).fill(rows.cells[(row, at)]);
        }
        let predictions = model.predict_all(&changed);
        let spelled = |word: f64| Some(rows.columns[source[1]].labels()?[word as usize].clone());
        DependencePoint {
            cell: cell(row),
            word: word(row).and_then(spelled),
            means: predictions.iter().map(means).collect(),
            score: mean_score(&predictions[0]),
        }
    };
    let plain = || (0..rows.rows()).filter(|&row| word(row).is_none());
    let cells = sorted(plain().map(cell).filter(|cell| !cell.is_nan()));
    let tried = match column.kind {
        Kind::Text(_) => commonest(&cells, TEXTS_TRIED),
        _ if column.labels().is_some() => commonest(&cells, CELLS),
        _ => quantiles(&cells),
    };
    let tried = tried
        .into_iter()
        .filter_map(|one| plain().find(|&row| cell(row) == one));
    let mut points: Vec<DependencePoint> = tried.map(&mut point).collect();
    if column.labels().is_some() {
        points.sort_by(|a, b| a.score.total_cmp(&b.score));
        points = spanning(points);
    }
    for one in commonest(&sorted((0..rows.rows()).filter_map(word)), WORDS) {
        points.extend(
            (0..rows.rows())
                .find(|&row| word(row) == Some(one))
                .map(&mut point),
        );
    }
    let missing = Vec::from_iter(plain().filter(|&row| cell(row).is_nan()));
    if missing.len() * OFTEN >= rows.rows() {
        points.push(point(missing[0]));
    }
    Dependence { column, points }
}

fn sorted(cells: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by(f64::total_cmp);
    cells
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
