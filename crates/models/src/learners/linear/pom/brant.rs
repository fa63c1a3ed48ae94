//! Brant's test (Biometrics, 1990): a binary regression for each threshold, and Wald's test that
//! their slopes agree, with the covariance between the fits.
//!
//! With few rows on a side of some threshold, those fits are unstable and that test rejects too
//! often. Each fit then takes one step from the model's own estimates, with the covariance that it
//! has there. That is the score test of the same hypothesis.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, s};

use super::clusters::Clusters;
use super::information::Information;
use super::joint_tests::wald;
use super::likelihood::Likelihood;
use super::maximum_likelihood::minimise;
use crate::contract::regression::{Estimate, Wald};
use crate::control::Status;
use crate::math::linalg::product;

/// The covariance has a row for each feature at each threshold. These bound its side, and the
/// products that fill it.
const LONGEST_SIDE: usize = 2000;
const MAX_PRODUCTS: f64 = 5e11;
/// The rows that Wald's test needs of the lowest and of the highest rank: for each coefficient, and
/// in each category.
const ROWS_FOR_WALD: (usize, usize) = (15, 10);
/// Each fit stops at a decrement of its square.
const TOLERANCE: f64 = 1e-4;

pub struct SeparateFits {
    width: usize,
    /// Threshold after threshold. `None` where a feature separates that threshold's sides.
    slopes: Vec<Option<f64>>,
    covariance: Array2<f64>,
    /// A sandwich over G clusters has a rank below G.
    clusters: usize,
    /// Whether that sandwich is over groups, and of scores that do not add up to 0.
    is_uncentred: bool,
}

impl SeparateFits {
    pub fn are_affordable(all: &Likelihood) -> bool {
        let side = all.cuts * all.x.width();
        side <= LONGEST_SIDE && (side * side) as f64 * all.ranks.len() as f64 <= MAX_PRODUCTS
    }

    /// Of the model with the parameters `fitted`. With `clusters`, the covariance is their sandwich.
    /// It is taken `design_effect` times.
    pub fn of(
        all: &Likelihood,
        fitted: &Array1<f64>,
        clusters: Option<&Clusters>,
        design_effect: f64,
    ) -> Option<Self> {
        let (width, side) = (all.x.width(), all.cuts * all.x.width());
        let sides = |cut| Vec::from_iter(all.ranks.iter().map(|&rank| usize::from(rank > cut)));
        let (sides, is_wald) = (Vec::from_iter((0..all.cuts).map(sides)), suits_wald(all));
        let (mut fits, mut slopes, mut inverses) = (Vec::new(), Vec::new(), Vec::new());
        for (cut, ranks) in sides.iter().enumerate() {
            let binary = Likelihood {
                own: 1,
                cuts: 1,
                ranks,
                ..*all
            };
            let (mut at, mut gradient) = (all.slopes_at(fitted, cut), Array1::zeros(width));
            let is_stable = !is_wald
                || minimise(binary, &Array1::zeros(width), &mut at, TOLERANCE).status
                    == Status::Converged;
            let information = Information::of(|min_slope| {
                let derivatives = binary.derivatives(at.clone(), min_slope);
                gradient.assign(&derivatives.0.gradient);
                derivatives
            })?;
            let inverse = information.inverse();
            let own = &at - inverse.dot(&gradient);
            for (feature, unit) in Array2::eye(width).rows().into_iter().enumerate() {
                let is_known =
                    is_stable && information.identifies(unit) && own[feature].is_finite();
                slopes.push(is_known.then_some(own[feature]));
            }
            inverses.push(inverse);
            fits.push((binary, at));
        }
        let mut covariance = match clusters {
            Some(clusters) => clusters.meat(side, |row, mut out| {
                for ((fit, at), out) in fits.iter().zip(out.axis_chunks_iter_mut(Axis(0), width)) {
                    fit.add_score(at, row, out);
                }
            }),
            None => expected_meat(&fits),
        };
        for (i, mut block) in covariance
            .exact_chunks_mut((width, width))
            .into_iter()
            .enumerate()
        {
            let half = product(inverses[i / all.cuts].view(), block.view());
            block.assign(&(product(half.view(), inverses[i % all.cuts].view()) * design_effect));
        }
        Some(Self {
            width,
            slopes,
            covariance,
            clusters: clusters.map_or(usize::MAX, Clusters::count),
            is_uncentred: !is_wald && clusters.is_some_and(|one| one.count() < all.ranks.len()),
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
        let mut test = wald(&gaps.into(), &covariance).filter(|_| pairs.len() < self.clusters)?;
        if self.is_uncentred {
            // As if the scores were taken around their mean, which Hotelling's distribution expects.
            test.chi2 /= (1.0 - test.chi2 / (self.clusters - 1) as f64).max(f64::EPSILON);
        }
        Some(test)
    }
}

/// The covariance of the fits' scores under the model. For thresholds j <= m, a row adds the slope
/// that it would have above j times the slope that it would have below m.
fn expected_meat(fits: &[(Likelihood, Array1<f64>)]) -> Array2<f64> {
    let (x, rows) = (fits[0].0.x, fits[0].0.ranks.len());
    let slopes = |(fit, at): &(Likelihood, Array1<f64>)| {
        let of_row = |row| {
            let [_, end] = fit.ends(at, row, [usize::MAX, 0]);
            [
                fit.link.interval([end, None]).slopes[0],
                -fit.link.interval([None, end]).slopes[1],
            ]
        };
        Vec::from_iter((0..rows).map(of_row))
    };
    let slopes = Vec::from_iter(fits.iter().map(slopes));
    let mut meat = Array2::zeros((fits.len() * x.width(), fits.len() * x.width()));
    let span = |cut: usize| cut * x.width()..(cut + 1) * x.width();
    for (j, m) in (0..fits.len()).flat_map(|j| (j..fits.len()).map(move |m| (j, m))) {
        let weights =
            (slopes[j].iter().zip(&slopes[m])).map(|([above, _], [_, below])| above * below);
        let block = x.gram(&Vec::from_iter(weights));
        meat.slice_mut(s![span(j), span(m)]).assign(&block);
        meat.slice_mut(s![span(m), span(j)]).assign(&block);
    }
    meat
}

fn suits_wald(all: &Likelihood) -> bool {
    // An indicator is 0 in most rows, and so this counts those of its rarer value.
    let mut counts = vec![[0; 3]; all.x.width()];
    for (row, &rank) in all.ranks.iter().enumerate() {
        let side = usize::from(rank > 0) + usize::from(rank == all.cuts);
        (all.x.entries(row, 0))
            .for_each(|(at, value)| counts[at][side] += usize::from(value != 0.0));
    }
    counts.retain(|counts| *counts != [0; 3]);
    let fewest = |[lowest, _, highest]: &[usize; 3]| *lowest.min(highest);
    fewest(&counts[0]) >= ROWS_FOR_WALD.0 * counts.len()
        && counts.iter().all(|own| fewest(own) >= ROWS_FOR_WALD.1)
}
