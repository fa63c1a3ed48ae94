//! Each column's part in a row's score: its Shapley value, where a column that is left out takes
//! its cell from a background row. Only predictions are needed, so it serves every learner.

use ndarray::{Array2, Array3};
use rayon::prelude::*;

use super::game::{Game, Route, play};
use super::mixer::{Mixer, row_of};
use super::sample::{Shares, at_even_quantiles, balanced, distinct_rows, select};
use crate::control::cancel;
use crate::data::Frame;
use crate::math::{Purpose, Seed};
use crate::metrics::Prediction;
use crate::model::Model;

/// A table of up to so many distinct rows is compared with whole, in about as many permutations.
const WHOLE: usize = 100;
/// Of a larger one, a row is taken from each of so many equal shares of the scores.
const STRATA: usize = 20;
/// How many rows each of those is chosen from.
const CANDIDATES: usize = 20;

/// Gives some scores of each row, at most one for each target, from the targets' predictions.
pub type Scorer<'a> = dyn Fn(Vec<Prediction>) -> Vec<Vec<f64>> + Sync + 'a;

/// The rows that others are compared with, for one model and one scorer.
pub struct Background {
    mixer: Mixer,
    /// As the mixer encodes them.
    rows: Array2<f64>,
    route: Route,
    /// One of the rows, and an order of the columns that the model reads. Each row has equally many.
    comparisons: Vec<(usize, Vec<usize>)>,
    /// For each score, its mean over the whole table.
    bases: Vec<f64>,
    /// For each score, the weights of the rows, by which they have that mean.
    shares: Vec<Vec<f64>>,
}

impl Background {
    /// A table, or a sample of it. `None` if no row has weight.
    pub fn of(
        model: &Model,
        scorer: &Scorer,
        table: &Frame,
        weights: Option<&[f64]>,
    ) -> Option<Self> {
        let scores = scorer(model.predict_all(table));
        let all = distinct_rows(table, weights, &scores[0]);
        let (mixer, is_sample) = (Mixer::new(model), all.len() > WHOLE);
        let sample = match is_sample {
            true => balanced_sample(model, scorer, &mixer, table, &all),
            false => all.clone(),
        };
        let bases = Vec::from_iter(scores.iter().map(|scores| mean(&all, scores)));
        let matched = Vec::from_iter(
            scores
                .iter()
                .map(|scores| with_mean_of(&all, &sample, scores)),
        );
        let mut rows = Vec::new();
        for &(row, _) in matched.iter().flatten() {
            rows.extend((!rows.contains(&row)).then_some(row));
        }
        let share = |sample: &Shares, row: usize| {
            sample
                .iter()
                .filter(|one| one.0 == row)
                .map(|one| one.1)
                .sum()
        };
        let shares = (matched
            .iter()
            .map(|sample| rows.iter().map(|&row| share(sample, row)).collect()))
        .collect();

        let mut order = mixer.read_sources();
        let route = Route::new(order.len(), is_sample);
        let most = WHOLE.checked_div(rows.len())?.max(1);
        let repeats = if is_sample || route == Route::Exact {
            1
        } else {
            most
        };
        let random = &mut Seed::default().stream(Purpose::Contributions);
        let comparison = |at: usize| {
            random.shuffle(&mut order);
            (at % rows.len(), order.clone())
        };
        Some(Self {
            comparisons: (0..rows.len() * repeats).map(comparison).collect(),
            rows: mixer.encode(model, &select(table, &rows)),
            mixer,
            route,
            bases,
            shares,
        })
    }

    /// For each score, its mean over the table.
    pub fn bases(&self) -> &[f64] {
        &self.bases
    }

    /// For each score, `rows` by the table's own columns. With the base, a row's parts add up to its
    /// score. `rows` has the model's inputs, and what a row gets does not depend on the others.
    pub fn contributions(&self, model: &Model, scorer: &Scorer, rows: &Frame) -> Vec<Array2<f64>> {
        let encoded = self.mixer.encode(model, rows);
        let of_row = |row: usize| {
            cancel::checkpoint();
            self.parts(model, scorer, row_of(&encoded, row))
        };
        let each: Vec<_> = (0..rows.rows()).into_par_iter().map(of_row).collect();
        let shape = (rows.rows(), self.mixer.sources());
        let of_score =
            |score: usize| Array2::from_shape_fn(shape, |(row, at)| each[row][score][at]);
        (0..self.bases.len()).map(of_score).collect()
    }

    /// For each score, the part of each column in that of an encoded row.
    fn parts(&self, model: &Model, scorer: &Scorer, own: &[f64]) -> Vec<Vec<f64>> {
        let game = |(other, order): &(usize, Vec<usize>)| {
            Game::new(
                &self.mixer,
                own,
                row_of(&self.rows, *other),
                order,
                self.route,
            )
        };
        let games = Vec::from_iter(self.comparisons.iter().map(game));
        let repeats = (games.len() / self.rows.nrows()) as f64;
        let mut parts = vec![vec![0.0; self.mixer.sources()]; self.bases.len()];
        play(
            model,
            scorer,
            &self.mixer,
            &games,
            |game, score, column, value| {
                parts[score][column] +=
                    value * self.shares[score][self.comparisons[game].0] / repeats;
            },
        );
        parts
    }
}

/// A row from each stratum of `all`, such that each column has about its mean effect in them. That
/// error of a sample would be in every row's parts. A column's effect is its part against the
/// rows at the lower and the upper quartile.
fn balanced_sample(
    model: &Model,
    scorer: &Scorer,
    mixer: &Mixer,
    table: &Frame,
    all: &Shares,
) -> Shares {
    let candidates = at_even_quantiles(all, STRATA * CANDIDATES);
    let (encoded, order) = (
        mixer.encode(model, &select(table, &candidates)),
        mixer.read_sources(),
    );
    let count = candidates.len();
    let shape = (count, model.targets.len(), 2 * mixer.sources());
    let mut effects = Array3::zeros(shape);
    for (side, quartile) in [count / 4, 3 * count / 4].into_iter().enumerate() {
        let other = row_of(&encoded, quartile);
        let game = |at| Game::new(mixer, row_of(&encoded, at), other, &order, Route::BothWays);
        let games = Vec::from_iter((0..count).map(game));
        play(
            model,
            scorer,
            mixer,
            &games,
            |game, score, column, value| effects[(game, score, 2 * column + side)] = value,
        );
    }
    let chosen = balanced(effects, CANDIDATES).into_iter();
    chosen
        .map(|at| (candidates[at], 1.0 / STRATA as f64))
        .collect()
}

fn mean(rows: &Shares, scores: &[f64]) -> f64 {
    rows.iter().map(|&(row, share)| share * scores[row]).sum()
}

/// Gives the row of the highest or the lowest score the small share that brings the sample's mean
/// to that of `all`.
fn with_mean_of(all: &Shares, sample: &Shares, scores: &[f64]) -> Shares {
    let drawn = mean(sample, scores);
    let gap = mean(all, scores) - drawn;
    let beyond = |row: &usize| (scores[*row] - drawn) * gap.signum();
    let farthest = (all.iter().map(|one| one.0)).max_by(|a, b| beyond(a).total_cmp(&beyond(b)));
    let Some(row) = farthest.filter(|row| gap != 0.0 && beyond(row) > 0.0) else {
        return sample.clone();
    };
    let share = (gap.abs() / beyond(&row)).min(1.0);
    let others = sample.iter().map(|&(row, own)| (row, own * (1.0 - share)));
    others.chain([(row, share)]).collect()
}
