//! Wald's tests of whole columns, of interactions, and of a spline's departure from a line.

use std::ops::Range;

use ndarray::{Array1, Array2};

use super::design::{Coding, Design};
use super::formula::Product;
use super::variables::Variable;
use crate::contract::regression::{Estimate, Hypothesis, JointTest, Regression, Wald};
use crate::math::Cholesky;

/// With less of its variance left by the others, a sum adds nothing to a test.
const REDUNDANT: f64 = 1e-10;

/// Positions among the estimates, each with its weight.
type Sum = Vec<(usize, f64)>;

/// That estimates with this `covariance` are all 0.
pub fn wald(estimates: &Array1<f64>, covariance: &Array2<f64>) -> Option<Wald> {
    let factor = Cholesky::of(covariance.view(), REDUNDANT);
    let (chi2, df) = (
        estimates.dot(&factor.solve(estimates.view())),
        factor.rank(),
    );
    (df > 0 && chi2.is_finite()).then_some(Wald { chi2, df })
}

/// `are_aliased` has a flag for each feature, and a sandwich over G `clusters` has a rank below G.
pub fn joint_tests(
    design: &Design,
    regression: &Regression,
    variables: &[Variable],
    are_aliased: &[bool],
    clusters: usize,
) -> Vec<JointTest> {
    let estimates = Vec::from_iter(regression.estimates());
    // Each product with the positions of its estimates, and the feature that each estimate is of.
    let (mut products, mut features) = (Vec::new(), Vec::new());
    for (product, span) in design.spans() {
        let (start, count) = (
            features.len(),
            if product.is_free {
                regression.thresholds.len()
            } else {
                1
            },
        );
        features.extend(span.flat_map(|feature| std::iter::repeat_n(feature, count)));
        products.push((product, start..features.len()));
    }
    let test = |name: &str, hypothesis, mut sums: Vec<Sum>| {
        sums.retain(|sum| sum.iter().all(|&(at, _)| !are_aliased[features[at]]));
        let count = sums.len();
        sums.retain(|sum| sum.iter().all(|&(at, _)| estimates[at].error.is_some()));
        let df = sums
            .iter()
            .flatten()
            .filter_map(|&(at, _)| estimates[at].df);
        (count > 0).then(|| JointTest {
            name: name.to_owned(),
            hypothesis,
            test: of_sums(regression, &estimates, &sums).filter(|_| sums.len() < clusters),
            error_df: df.reduce(f64::min),
            is_complete: sums.len() == count,
        })
    };
    let slopes_of = |is_in: &dyn Fn(&Product) -> bool| {
        let own = products.iter().filter(|(product, _)| is_in(product));
        Vec::from_iter(
            own.flat_map(|(_, span)| span.clone())
                .map(|at| vec![(at, 1.0)]),
        )
    };
    let mut tests = Vec::new();
    for variable in variables {
        let slopes = slopes_of(&|product| variable.enters(product));
        tests.extend(test(&variable.name, Hypothesis::NoEffect, slopes));
        let parts = (products.iter()).flat_map(|(product, span)| {
            nonlinear_parts(design, variable.positions[0], product, span)
        });
        tests.extend(test(&variable.name, Hypothesis::Linear, parts.collect()));
    }
    let terms = design.products.iter().zip(&regression.terms);
    for (product, term) in terms.filter(|(product, _)| product.columns.len() > 1) {
        let slopes =
            slopes_of(&|other| product.columns.iter().all(|at| other.columns.contains(at)));
        tests.extend(test(&term.name, Hypothesis::NoInteraction, slopes));
    }
    tests
}

/// Of a `column` that is a spline, for each feature of the product's other columns.
fn nonlinear_parts(
    design: &Design,
    column: usize,
    product: &Product,
    span: &Range<usize>,
) -> Vec<Sum> {
    let place = product.columns.iter().position(|&at| at == column);
    let (Coding::Spline { spline, .. }, Some(place)) = (&design.codings[column], place) else {
        return Vec::new();
    };
    let stride: usize = (product.columns[..place]
        .iter()
        .map(|&at| design.codings[at].width()))
    .product();
    let firsts = span
        .clone()
        .filter(|at| ((at - span.start) / stride).is_multiple_of(spline.width()));
    let parts = |first: usize| {
        (spline.nonlinear_parts())
            .map(move |weights| (first..).step_by(stride).zip(weights).collect())
    };
    firsts.flat_map(parts).collect()
}

/// Each estimate in the sums has an error.
fn of_sums(regression: &Regression, estimates: &[Estimate], sums: &[Sum]) -> Option<Wald> {
    // In units of each sum's largest part, so that no column's own units overflow.
    let standardised = |sum: &Sum| {
        let parts = sum
            .iter()
            .map(|&(at, weight)| (at, weight * estimates[at].error.unwrap_or(0.0)));
        let largest = parts
            .clone()
            .fold(0.0, |largest, part| part.1.abs().max(largest));
        Vec::from_iter(parts.map(|(at, weight)| (at, weight / largest)))
    };
    let sums = Vec::from_iter(sums.iter().map(standardised));
    let z = |at: usize| Some(estimates[at].value? / estimates[at].error?);
    let value = |sum: &Sum| {
        sum.iter()
            .map(|&(at, weight)| Some(weight * z(at)?))
            .sum::<Option<f64>>()
    };
    let covariance = Array2::from_shape_fn((sums.len(), sums.len()), |(i, j)| {
        let pairs = sums[i]
            .iter()
            .flat_map(|a| sums[j].iter().map(move |b| (a, b)));
        pairs
            .map(|(a, b)| a.1 * b.1 * regression.correlation(a.0, b.0).unwrap_or(f64::NAN))
            .sum()
    });
    wald(&sums.iter().map(value).collect::<Option<_>>()?, &covariance)
}
