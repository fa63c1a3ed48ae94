//! The training rows as the likelihood reads them, and the way back to the columns' own units.

use ndarray::{Array1, Array2, Axis};

use super::design::Design;
use super::features::Features;
use super::likelihood::Likelihood;
use super::predictor::Cumulative;
use crate::contract::{RankedRows, Training};
use crate::math::Cholesky;
use crate::ordinal::{Cuts, Link};
use crate::prepare::Affine;

/// With less of its sum of squares left by the features before it, a feature is aliased.
const ALIASED: f64 = 1e-9;
/// The weight of a [`PseudoRow`], among rows of weight 1.
const PSEUDO_ROW_WEIGHT: f64 = 0.01;

/// A free category without a row of some middle rank has nothing that keeps that rank's thresholds
/// in order, and they would cross without end. So it gets such a row, of next to no weight.
pub struct PseudoRow {
    pub column: usize,
    /// A row of the data that has the category.
    pub row: usize,
    /// A position among the present ranks.
    pub rank: usize,
    /// Whether the category has rows of both a lower and a higher rank.
    pub is_between: bool,
}

pub struct ModelMatrix {
    pub design: Design,
    pub link: Link,
    /// Rows by features, each less its centre and times its factor. The pseudo-rows come last.
    pub x: Features,
    /// Medians, which an outlier does not move.
    pub centres: Array1<f64>,
    /// 0 for a feature that is constant or aliased.
    pub factors: Array1<f64>,
    /// Its weights have the mean 1.
    pub ranked: RankedRows,
    pub mean_weight: f64,
    pub pseudo_rows: Vec<PseudoRow>,
}

impl ModelMatrix {
    /// `None` if the features overflow.
    pub fn new(
        training: &Training,
        design: Design,
        link: Link,
        mut ranked: RankedRows,
        uses_raw_columns: bool,
    ) -> Option<Self> {
        let mean_weight = ranked.weights.iter().sum::<f64>() / ranked.weights.len() as f64;
        (ranked.weights.iter_mut()).for_each(|weight| *weight /= mean_weight);
        let pseudo_rows = pseudo_rows(training, &design, &ranked);
        ranked.of_row.extend(pseudo_rows.iter().map(|one| one.rank));
        ranked
            .weights
            .resize(ranked.of_row.len(), PSEUDO_ROW_WEIGHT);
        let mut x = match uses_raw_columns {
            true => {
                let padding = pseudo_rows.iter().map(|one| one.row);
                let rows = Vec::from_iter(training.rows.iter().copied().chain(padding));
                Features::new(&design, training.data.frame.cells.view(), &rows, &[])
            }
            false => {
                let rows = Vec::from_iter(0..training.rows.len());
                Features::new(&design, training.matrix().view(), &rows, &[])
            }
        };
        let (centres, factors) = x.scaling();
        x.scale(&centres, &factors).then_some(Self {
            design,
            link,
            x,
            centres,
            factors,
            ranked,
            mean_weight,
            pseudo_rows,
        })
    }

    /// Sets aside each feature that those before it determine, as R does.
    pub fn drop_aliases(&mut self) {
        let factor = Cholesky::of(self.x.gram(&vec![1.0; self.x.rows()]).view(), ALIASED);
        if factor.rank() < self.x.width() {
            let kept = Array1::from_shape_fn(self.x.width(), |at| f64::from(factor.keeps(at)));
            self.factors *= &kept;
            self.x.scale(&Array1::zeros(kept.len()), &kept);
        }
    }

    /// What the fit minimises.
    pub fn with_pseudo_rows(&self) -> Likelihood<'_> {
        self.first(self.x.rows())
    }

    /// Without the pseudo-rows beyond a category's own ranks, which would hold a separating slope
    /// at a value that says nothing of the data.
    pub fn for_inference(&self) -> Likelihood<'_> {
        let beyond = self.pseudo_rows.iter().filter(|one| !one.is_between);
        self.first(self.x.rows() - beyond.count())
    }

    /// Of the real rows.
    pub fn likelihood(&self) -> Likelihood<'_> {
        self.first(self.x.rows() - self.pseudo_rows.len())
    }

    fn first(&self, rows: usize) -> Likelihood<'_> {
        Likelihood {
            link: self.link,
            x: &self.x,
            own: self.design.own(),
            cuts: self.ranked.ranks.present.len() - 1,
            ranks: &self.ranked.of_row[..rows],
            weights: &self.ranked.weights[..rows],
        }
    }

    /// The weighted mean and variance of each column of `x`.
    pub fn moments(&self) -> (Array1<f64>, Array1<f64>) {
        self.x.moments(self.likelihood().weights)
    }

    /// What a gamma of 1 charges for each parameter's square. A free feature pays the mean over its
    /// slopes, so that equal ones cost what a shared one does.
    pub fn penalties(&self, standardize: bool) -> Array1<f64> {
        let (all, variances) = (self.likelihood(), self.moments().1);
        let mut penalties = Array1::zeros(all.size());
        for feature in 1..self.x.width() {
            let whole = match standardize {
                true => variances[feature],
                false => self.factors[feature].powi(2),
            };
            for cut in 0..all.cuts {
                penalties[all.position(feature, cut)] += whole / all.cuts as f64 / self.mean_weight;
            }
        }
        penalties
    }

    /// Its scores are measured from the mean row's. A parameter after the likelihood's own is the
    /// random intercept's standard deviation.
    pub fn predictor(&self, at: &Array1<f64>) -> Cumulative {
        let all = self.likelihood();
        let slope = |(feature, cut)| f64::from(feature > 0) * at[all.position(feature, cut)];
        let outputs = if all.own > 1 { all.cuts } else { 1 };
        let slopes = Array2::from_shape_fn((self.x.width(), outputs), slope);
        let of_mean_row = self.moments().0.dot(&slopes);
        let threshold = |cut| -at[all.position(0, cut)] - of_mean_row[cut % outputs];
        let weights = slopes * self.factors.view().insert_axis(Axis(1));
        Cumulative {
            design: self.design.clone(),
            link: self.link,
            cuts: Cuts {
                ranks: self.ranked.ranks.clone(),
                thresholds: (0..all.cuts).map(threshold).collect(),
                log_odds: self.link == Link::Logit,
            },
            map: Affine {
                intercepts: -self.centres.dot(&weights) - &of_mean_row,
                weights,
            },
            random_sd: at.get(all.size()).copied().unwrap_or(0.0),
            regression: None,
        }
    }
}

fn pseudo_rows(training: &Training, design: &Design, ranked: &RankedRows) -> Vec<PseudoRow> {
    let ranks = ranked.ranks.present.len();
    let free = design.products.iter().filter(|product| product.is_free);
    let mut pseudo_rows = Vec::new();
    for product in free {
        let mut seen = std::collections::BTreeMap::new();
        for (&row, &rank) in training.rows.iter().zip(&ranked.of_row) {
            let key = |&at: &usize| {
                let cell = training.data.frame.cells[(row, at)];
                (design.codings[at].level(cell)).map_or(cell.to_bits(), |level| level as u64)
            };
            let key = Vec::from_iter(product.columns.iter().map(key));
            seen.entry(key)
                .or_insert_with(|| (row, vec![false; ranks]))
                .1[rank] = true;
        }
        // A number with two values is a category too. One with more ties its values together.
        let values = |&at: &usize| design.codings[at].width() + 1;
        if seen.len() <= product.columns.iter().map(values).product() {
            for (row, has) in seen.into_values() {
                let absent = (1..ranks - 1).filter(|&rank| !has[rank]);
                let column = product.columns[0];
                pseudo_rows.extend(absent.map(|rank| PseudoRow {
                    column,
                    row,
                    rank,
                    is_between: has[..rank].contains(&true) && has[rank..].contains(&true),
                }));
            }
        }
    }
    pseudo_rows.sort_by_key(|one| !one.is_between);
    pseudo_rows
}
