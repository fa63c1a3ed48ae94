//! Brant's test (Biometrics, 1990): a binary regression for each threshold, and Wald's test that
//! their slopes agree, with the covariance between the fits.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, s};

use super::clusters::Clusters;
use super::information::Information;
use super::likelihood::{BLOCK, Likelihood};
use super::maximum_likelihood::minimise;
use crate::contract::regression::{Estimate, Wald};
use crate::control::Status;
use crate::control::cancel::checkpoint;
use crate::math::Cholesky;
use crate::math::linalg::product;

/// The covariance has a row for each feature at each threshold. These bound its side, and the
/// products that fill it.
const LONGEST_SIDE: usize = 2000;
const MAX_PRODUCTS: f64 = 5e11;
/// With less of its variance left by the others, a difference adds nothing to the test.
const REDUNDANT: f64 = 1e-10;

pub struct SeparateFits {
    width: usize,
    /// Threshold after threshold. `None` where a feature separates that threshold's sides.
    slopes: Vec<Option<f64>>,
    covariance: Array2<f64>,
    /// A sandwich over G clusters has a rank below G.
    clusters: usize,
}

impl SeparateFits {
    pub fn are_affordable(all: &Likelihood) -> bool {
        let side = all.cuts * all.x.ncols();
        side <= LONGEST_SIDE && (side * side) as f64 * all.x.nrows() as f64 <= MAX_PRODUCTS
    }

    /// With `clusters`, the covariance is their sandwich. It is taken `design_effect` times.
    pub fn of(all: &Likelihood, clusters: Option<&Clusters>, design_effect: f64) -> Option<Self> {
        let (width, side) = (all.x.ncols(), all.cuts * all.x.ncols());
        let sides = |cut| Vec::from_iter(all.ranks.iter().map(|&rank| usize::from(rank > cut)));
        let sides = Vec::from_iter((0..all.cuts).map(sides));
        let (mut fits, mut slopes) = (Vec::new(), Vec::new());
        let mut influences = Array2::zeros((side, side));
        for (cut, ranks) in sides.iter().enumerate() {
            let binary = Likelihood {
                link: all.link,
                x: all.x.view(),
                own: 1,
                cuts: 1,
                ranks,
                weights: all.weights,
            };
            let mut at = binary.start();
            let report = minimise(binary, &Array1::zeros(width), &mut at, 0.0);
            let information = Information::at(&binary, &at)?;
            let own = cut * width..(cut + 1) * width;
            (influences.slice_mut(s![own.clone(), own])).assign(&information.inverse());
            for (feature, unit) in Array2::eye(width).rows().into_iter().enumerate() {
                let is_known = report.status == Status::Converged && information.identifies(unit);
                slopes.push(is_known.then_some(at[feature]));
            }
            fits.push((binary, at));
        }
        let meat = match clusters {
            Some(clusters) => clusters.meat(side, |row, mut out| {
                for ((fit, at), out) in fits.iter().zip(out.axis_chunks_iter_mut(Axis(0), width)) {
                    fit.add_score(at, row, out);
                }
            }),
            None => expected_meat(&fits),
        };
        let half = product(influences.view(), meat.view());
        Some(Self {
            width,
            slopes,
            covariance: product(half.view(), influences.t()) * design_effect,
            clusters: clusters.map_or(usize::MAX, Clusters::count),
        })
    }

    /// Leaves a feature out of the tests.
    pub fn forget(&mut self, feature: usize) {
        self.places(feature).for_each(|at| self.slopes[at] = None);
    }

    fn places(&self, feature: usize) -> impl Iterator<Item = usize> + use<> {
        (feature..self.slopes.len()).step_by(self.width)
    }

    /// A feature's slope at each threshold, times `factor`.
    pub fn estimates(&self, feature: usize, factor: f64) -> Vec<Estimate> {
        let estimate = |at: usize| Estimate {
            value: self.slopes[at].map(|slope| slope * factor),
            error: Some(self.covariance[(at, at)].sqrt() * factor)
                .filter(|e| e.is_normal() && self.slopes[at].is_some()),
            df: None,
        };
        self.places(feature).map(estimate).collect()
    }

    /// That each of these features has one slope, at the thresholds where it has any.
    pub fn test(&self, features: Range<usize>) -> Option<Wald> {
        let (mut pairs, mut gaps) = (Vec::new(), Vec::new());
        for feature in features {
            let known = (self.places(feature)).filter_map(|at| Some((at, self.slopes[at]?)));
            for pair in Vec::from_iter(known).windows(2) {
                pairs.push((pair[1].0, pair[0].0));
                gaps.push(pair[1].1 - pair[0].1);
            }
        }
        let between = |(i, j): (usize, usize)| {
            let ((a, b), (c, d), v) = (pairs[i], pairs[j], &self.covariance);
            v[(a, c)] - v[(a, d)] - v[(b, c)] + v[(b, d)]
        };
        let covariance = Array2::from_shape_fn((pairs.len(), pairs.len()), between);
        let (factor, gaps) = (
            Cholesky::of(covariance.view(), REDUNDANT),
            Array1::from(gaps),
        );
        let test = Wald {
            chi2: gaps.dot(&factor.solve(gaps.view())),
            df: factor.rank(),
        };
        (test.df > 0 && pairs.len() < self.clusters && test.chi2.is_finite()).then_some(test)
    }
}

/// The covariance of the fits' scores under the model. For thresholds j <= m, a row adds the slope
/// that it would have above j times the slope that it would have below m.
fn expected_meat(fits: &[(Likelihood, Array1<f64>)]) -> Array2<f64> {
    let x = fits[0].0.x;
    let (width, side) = (x.ncols(), fits.len() * x.ncols());
    let mut meat = Array2::zeros((side, side));
    for (block, rows) in x.axis_chunks_iter(Axis(0), BLOCK).enumerate() {
        checkpoint();
        let [below, above] = [0, 1].map(|rank| {
            let mut scores = Array2::zeros((rows.nrows(), side));
            let parts = scores.axis_chunks_iter_mut(Axis(1), width);
            for ((fit, at), mut part) in fits.iter().zip(parts) {
                for (i, row) in rows.rows().into_iter().enumerate() {
                    let slope = fit.interval(at, block * BLOCK + i, rank).slopes[1 - rank].abs();
                    part.row_mut(i).scaled_add(slope, &row);
                }
            }
            scores
        });
        meat += &product(above.t(), below.view());
    }
    Array2::from_shape_fn((side, side), |(i, j)| meat[(i.min(j), i.max(j))])
}
