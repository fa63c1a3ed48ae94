//! Partial dependence (Friedman, 2001): a model's mean prediction when one column has the same
//! value in every row.

use std::cmp::Reverse;

use ndarray::{Array1, ArrayView1};

use super::sample::{at_even_quantiles, distinct_rows, select, thinned};
use crate::data::{Column, Dataset, Frame, Kind};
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
/// A missing cell is tried too where this share of the rows has it.
const OFTEN: f64 = 0.05;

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

/// For each of `sources`, as [`by_source`](crate::data::Conventions::by_source) gives them. `data`
/// has the model's inputs, and some rows with weight.
pub fn dependence(model: &Model, data: &Dataset, sources: &[&[usize]]) -> Vec<Dependence> {
    let scores = model.scores(&data.frame);
    let all = distinct_rows(&data.frame, data.weights.as_deref(), &scores[0]);
    let (rows, shares): (Vec<_>, Vec<_>) = thinned(&all, ROWS).into_iter().unzip();
    let (rows, shares) = (select(&data.frame, &rows), Array1::from(shares));
    (sources
        .iter()
        .map(|source| of_source(model, &rows, &shares, source)))
    .collect()
}

fn of_source(model: &Model, rows: &Frame, shares: &Array1<f64>, source: &[usize]) -> Dependence {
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
            means: predictions.iter().map(|one| means(one, shares)).collect(),
            score: mean_score(&predictions[0], shares),
        }
    };
    let plain = || (0..rows.rows()).filter(|&row| word(row).is_none());
    let cells = tally(plain().map(|row| (cell(row), shares[row])));
    let tried = match column.kind {
        Kind::Text(_) => commonest(cells, TEXTS_TRIED),
        _ if column.labels().is_some() => commonest(cells, CELLS),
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
    let words = (0..rows.rows()).filter_map(|row| Some((word(row)?, shares[row])));
    for one in commonest(tally(words), WORDS) {
        points.extend(
            (0..rows.rows())
                .find(|&row| word(row) == Some(one))
                .map(&mut point),
        );
    }
    let missing = Vec::from_iter(plain().filter(|&row| cell(row).is_nan()));
    if rounded(missing.iter().map(|&row| shares[row]).sum()) >= rounded(OFTEN) {
        points.push(point(missing[0]));
    }
    Dependence { column, points }
}

/// A share to nine places, so that rounding breaks no tie.
fn rounded(share: f64) -> u64 {
    (share * 1e9).round() as u64
}

/// The distinct cells in ascending order, each with its share of the weight.
fn tally(cells: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let mut cells = Vec::from_iter(cells.filter(|(cell, _)| !cell.is_nan()));
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let runs = cells.chunk_by(|a, b| a.0 == b.0);
    (runs.map(|run| (run[0].0, run.iter().map(|one| one.1).sum()))).collect()
}

fn mean_score(prediction: &Prediction, shares: &Array1<f64>) -> f64 {
    shares.dot(&ArrayView1::from(&prediction.scores))
}

fn means(prediction: &Prediction, shares: &Array1<f64>) -> Array1<f64> {
    match &prediction.probabilities {
        Some(all) => shares.dot(all),
        None => Array1::from_elem(1, mean_score(prediction, shares)),
    }
}

fn commonest(mut tally: Vec<(f64, f64)>, count: usize) -> Vec<f64> {
    tally.sort_by_key(|&(_, share)| Reverse(rounded(share)));
    tally.iter().take(count).map(|one| one.0).collect()
}

/// The middles of equal shares of the weight, or the distinct values where a few fill most shares.
fn quantiles(tally: &[(f64, f64)]) -> Vec<f64> {
    let distinct = Vec::from_iter(tally.iter().map(|one| one.0));
    if distinct.len() <= CELLS {
        return distinct;
    }
    let mut middles = at_even_quantiles(tally, CELLS);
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
