//! The covariance of the parameters, and how far each can be trusted.

use ndarray::{Array1, Array2, ArrayView1};

use super::clusters::{Clusters, Leverages};
use super::likelihood::Likelihood;
use crate::contract::regression::Estimate;
use crate::math::linalg::product;

/// A cluster with this share of a parameter's variance is fitted too closely to show its own error.
const DOMINANT: f64 = 0.45;
/// On fewer effective clusters the sandwich is too small, and the jackknife takes its place.
const FEW_FOR_SANDWICH: f64 = 10.0;
/// On fewer, the error is itself so uncertain that intervals are Student's.
const FEW_FOR_NORMAL: f64 = 20.0;
/// With this share of a sum's variance, a parameter passes its lack of clusters on to the sum.
const SUBSTANTIAL: f64 = 0.25;

pub fn has_sound_sandwich(estimate: Estimate) -> bool {
    estimate.error.is_some() && (estimate.df).is_none_or(|df| df + 1.0 >= FEW_FOR_SANDWICH)
}

pub struct Covariance {
    pub matrix: Array2<f64>,
    pub is_jackknife: bool,
    /// The degrees of freedom of each parameter's error: 0 if it has none, and infinite for many.
    df: Vec<f64>,
}

impl Covariance {
    /// For independent rows, from the inverse of the information.
    pub fn plain(inverse: Array2<f64>) -> Self {
        Self {
            df: vec![f64::INFINITY; inverse.nrows()],
            matrix: inverse,
            is_jackknife: false,
        }
    }

    pub fn robust(
        likelihood: &Likelihood,
        at: &Array1<f64>,
        inverse: &Array2<f64>,
        clusters: &Clusters,
    ) -> Self {
        let leverages = clusters.leverages(likelihood, at, inverse);
        let df = |one: &Leverages| match one.effective_clusters() {
            _ if one.largest_share() > DOMINANT => 0.0,
            few @ ..FEW_FOR_NORMAL => few - 1.0,
            _ => f64::INFINITY,
        };
        let df = Vec::from_iter(leverages.iter().map(df));
        let has_few = |&i: &usize| df[i] + 1.0 < FEW_FOR_SANDWICH;
        let is_slope = |i: usize| (0..likelihood.cuts).all(|cut| likelihood.position(0, cut) != i);
        let is_jackknife = ((0..at.len()).filter(has_few)).any(|i| df[i] > 0.0 && is_slope(i));
        let mut matrix = if is_jackknife {
            clusters.jackknife(likelihood, at, inverse)
        } else {
            let meat = clusters.meat(at.len(), |row, out| likelihood.add_score(at, row, out));
            product(product(inverse.view(), meat.view()).view(), inverse.view())
        };
        // A few clusters may agree by luck, which is no ground for a smaller error.
        for i in (0..at.len()).filter(has_few) {
            matrix[(i, i)] = matrix[(i, i)].max(leverages[i].variance);
        }
        Self {
            matrix,
            is_jackknife,
            df,
        }
    }

    /// The standard error of the sum of the parameters by `contrast`, with its degrees of freedom
    /// if they are few. `None` if the sum rests on one or two clusters.
    pub fn error(&self, contrast: ArrayView1<f64>) -> Option<(f64, Option<f64>)> {
        let used = Vec::from_iter((0..contrast.len()).filter(|&i| contrast[i] != 0.0));
        let with_all = |&i: &usize| contrast[i] * self.matrix.row(i).dot(&contrast);
        let variance: f64 = used.iter().map(with_all).sum();
        let matters =
            |&&i: &&usize| contrast[i].powi(2) * self.matrix[(i, i)] > SUBSTANTIAL * variance;
        let df = (used.iter().filter(matters).map(|&i| self.df[i])).fold(f64::INFINITY, f64::min);
        (df > 0.0).then(|| (variance.sqrt(), Some(df).filter(|df| df.is_finite())))
    }
}
