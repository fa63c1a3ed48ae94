//! Margins: the mean probability of each rank over the training rows, with one column set to one
//! value in all of them. Their errors are by the delta method.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;

use super::features::Features;
use super::model_matrix::ModelMatrix;
use super::random_intercept::averaging_points;
use super::variables::{Variable, VariableValue};
use crate::contract::Training;
use crate::contract::regression::{Estimate, Margin};
use crate::control::cancel::checkpoint;

/// Rows whose scores are this close are taken at their mean, which moves a probability by under 1e-5.
const BIN_WIDTH: f64 = 1.0 / 64.0;
/// On each side of 0. Beyond them, every probability is 0 or 1.
const BINS: usize = 4096;

pub struct Margins<'a> {
    pub training: &'a Training<'a>,
    pub matrix: &'a ModelMatrix,
    pub at: &'a Array1<f64>,
    /// Of a probability with this gradient in the parameters.
    pub estimate: &'a (dyn Fn(f64, ArrayView1<f64>) -> Estimate + Sync),
}

/// The rows, pooled by their scores, so that a column's values need one pass between them.
struct ScoreBins {
    scores: Vec<f64>,
    /// Bins by features: each feature's sum over the bin, by shares of all weight. The first is
    /// thus the bin's own share.
    sums: Array2<f64>,
}

impl ScoreBins {
    fn new(x: &Features, weights: &[f64], slopes: &Array1<f64>) -> Self {
        let (mut places, mut sums) = (vec![None; 2 * BINS + 1], Vec::new());
        let width = x.width();
        for (row, weight) in weights.iter().enumerate().filter(|one| *one.1 > 0.0) {
            let score = x.dot(row, 0, slopes.as_slice().expect("it is whole"));
            let bin = ((score / BIN_WIDTH + BINS as f64) as usize).min(2 * BINS);
            let start = *places[bin].get_or_insert_with(|| {
                sums.resize(sums.len() + width, 0.0);
                sums.len() - width
            });
            x.add_to(
                row,
                0,
                weight / weights.len() as f64,
                &mut sums[start..start + width],
            );
        }
        let sums =
            Array2::from_shape_vec((sums.len() / width, width), sums).expect("rows are whole");
        Self {
            scores: (sums.dot(slopes) / sums.column(0)).to_vec(),
            sums,
        }
    }
}

impl Margins<'_> {
    /// A column that is aliased has none, since it cannot change while the others stay.
    pub fn of(&self, variables: &[Variable]) -> Vec<Margin> {
        let of_variable = |variable| self.of_variable(variable).unwrap_or_default();
        variables.par_iter().flat_map_iter(of_variable).collect()
    }

    fn of_variable(&self, variable: &Variable) -> Option<Vec<Margin>> {
        let (rows, mut spans) = (self.training.rows, self.matrix.design.spans());
        spans.retain(|(product, _)| variable.enters(product));
        let own = Vec::from_iter(spans.iter().flat_map(|(_, span)| span.clone()));
        let is_estimable = own
            .iter()
            .all(|&feature| self.matrix.factors[feature] > 0.0);
        (is_estimable && variable.values.len() > 1).then_some(())?;
        // Without interactions a value gives every row the same features, and only shifts the scores.
        let is_additive = spans.iter().all(|(product, _)| product.columns.len() == 1);
        let constant = Vec::from_iter(
            [0].into_iter()
                .chain(own.into_iter().filter(|_| is_additive)),
        );
        let shared = is_additive.then(|| self.bins(&self.matrix.x, &constant));
        let margin = |value: &VariableValue| {
            checkpoint();
            let mut row = vec![0.0; self.matrix.x.width()];
            self.features(&rows[..1], value).add_to(0, 0, 1.0, &mut row);
            let constant_cells = Vec::from_iter(constant.iter().map(|&at| (at, row[at])));
            let probabilities = match &shared {
                Some(bins) => self.probabilities(bins, &constant_cells),
                None => self.probabilities(
                    &self.bins(&self.features(rows, value), &constant),
                    &constant_cells,
                ),
            };
            Margin {
                column: variable.name.clone(),
                value: value.name.clone(),
                number: value.number,
                probabilities,
            }
        };
        Some(variable.values.iter().map(margin).collect())
    }

    fn features(&self, rows: &[usize], value: &VariableValue) -> Features {
        let cells = self.training.data.frame.cells.view();
        let mut x = Features::new(&self.matrix.design, cells, rows, &value.cells);
        x.scale(&self.matrix.centres, &self.matrix.factors);
        x
    }

    /// By the scores without the `constant` features. With free terms, each threshold has its own.
    fn bins(&self, x: &Features, constant: &[usize]) -> Vec<ScoreBins> {
        let all = self.matrix.likelihood();
        let bins = |cut| {
            let mut slopes = all.slopes_at(self.at, cut);
            constant.iter().for_each(|&feature| slopes[feature] = 0.0);
            ScoreBins::new(x, all.weights, &slopes)
        };
        (0..if all.own > 1 { all.cuts } else { 1 })
            .map(bins)
            .collect()
    }

    /// Of each rank. `constant` has the features that the bins' scores leave out, with their values.
    fn probabilities(&self, bins: &[ScoreBins], constant: &[(usize, f64)]) -> Vec<Estimate> {
        let all = self.matrix.likelihood();
        let sd = self.at.get(all.size()).copied().unwrap_or(0.0);
        let points = averaging_points(sd);
        // P(y <= j) from under the lowest rank to the highest, and its gradient.
        let mut below = Array1::zeros(all.cuts + 2);
        let mut gradients = Array2::zeros((all.cuts + 2, self.at.len()));
        below[all.cuts + 1] = 1.0;
        for cut in 0..all.cuts {
            let (bins, mut gradient) = (&bins[cut % bins.len()], gradients.row_mut(cut + 1));
            let part = |&(feature, cell): &(usize, f64)| cell * self.at[all.position(feature, cut)];
            let (shift, mut in_sd): (f64, f64) = (constant.iter().map(part).sum(), 0.0);
            let mut slopes = Array1::zeros(bins.sums.ncols());
            for (score, sums) in bins.scores.iter().zip(bins.sums.axis_iter(Axis(0))) {
                let mut density = 0.0;
                for &(v, weight) in &points {
                    let interval = all.link.interval([None, Some(-score - shift - sd * v)]);
                    let probability = weight * (-interval.loss).exp();
                    let own = Some(-probability * interval.slopes[1]).filter(|own| own.is_finite());
                    below[cut + 1] += sums[0] * probability;
                    density += own.unwrap_or(0.0);
                    in_sd -= sums[0] * v * own.unwrap_or(0.0);
                }
                slopes.scaled_add(-density, &sums);
            }
            let in_shift = slopes[0];
            constant
                .iter()
                .for_each(|&(feature, cell)| slopes[feature] = in_shift * cell);
            (slopes.indexed_iter())
                .for_each(|(feature, &slope)| gradient[all.position(feature, cut)] = slope);
            gradient
                .get_mut(all.size())
                .into_iter()
                .for_each(|slope| *slope = in_sd);
        }
        let of_rank = |rank: usize| {
            let gradient = &gradients.row(rank + 1) - &gradients.row(rank);
            (self.estimate)(
                (below[rank + 1] - below[rank]).clamp(0.0, 1.0),
                gradient.view(),
            )
        };
        (0..=all.cuts).map(of_rank).collect()
    }
}
