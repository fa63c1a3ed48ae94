//! The covariance of the parameters, and how far each can be trusted.

use ndarray::{Array1, Array2, ArrayView1};

use super::clusters::{Clusters, Leverages};
use super::likelihood::Likelihood;
use super::random_intercept::RandomIntercept;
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
    /// With the degrees of freedom of each parameter's error, where they are few.
    pub fn with_df(matrix: Array2<f64>, df: impl Iterator<Item = Option<f64>>) -> Self {
        Self {
            df: df
                .take(matrix.nrows())
                .map(|df| df.unwrap_or(f64::INFINITY))
                .collect(),
            matrix,
            is_jackknife: false,
        }
    }

    /// With a random intercept, from the inverse of the information. The groups alone inform a
    /// feature that is constant within them, and each such feature uses one of them up.
    pub fn of_mixed(
        inverse: Array2<f64>,
        likelihood: &Likelihood,
        model: &RandomIntercept,
    ) -> Self {
        /// The intercepts' estimated spread is too small as well, so Student's reaches further here.
        const FEW_GROUPS: usize = 50;
        let mut are_between = model.are_between_groups();
        let parameter = |feature| likelihood.position(feature, 0);
        (are_between.iter_mut().zip(0..)).for_each(|(is_between, at)| {
            *is_between &= inverse[(parameter(at), parameter(at))] > 0.0
        });
        let left = model
            .groups
            .len()
            .saturating_sub(are_between.iter().filter(|&&is| is).count());
        let mut df = vec![None; inverse.nrows()];
        for feature in (1..are_between.len()).filter(|&at| are_between[at] && left < FEW_GROUPS) {
            df[parameter(feature)] = Some(left as f64);
        }
        Self::with_df(inverse, df.into_iter())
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
