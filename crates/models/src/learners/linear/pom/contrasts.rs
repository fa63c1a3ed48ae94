//! Differences in score between two rows, from a table of coefficients and their correlations.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::covariance::Covariance;
use super::design::{Coding, Design};
use super::variables::{Variable, VariableValue};
use crate::contract::regression::{Contrast, Curve, Estimate, Regression};
use crate::data::Dataset;

/// For each column.
const MOST_CONTRASTS: usize = 120;
const MOST_CURVES: usize = 6;
const CURVE_POINTS: usize = 41;

pub struct Contrasts<'a> {
    design: &'a Design,
    regression: &'a Regression,
    estimates: Vec<Estimate>,
    /// Of the estimates, each divided by its error.
    covariance: Option<Covariance>,
}

/// Columns set to some values: those in words, and their cells.
type Condition = (Vec<String>, Vec<(usize, f64)>);

impl<'a> Contrasts<'a> {
    pub fn new(design: &'a Design, regression: &'a Regression) -> Self {
        let estimates = Vec::from_iter(regression.estimates());
        let covariance = (!regression.correlations.is_empty()).then(|| {
            let correlation = |(a, b)| regression.correlation(a, b).unwrap_or(0.0);
            let matrix = Array2::from_shape_fn((estimates.len(), estimates.len()), correlation);
            Covariance::with_df(matrix, estimates.iter().map(|one| one.df))
        });
        Self {
            design,
            regression,
            estimates,
            covariance,
        }
    }

    /// The score of the first of two `rows` less that of the second: one difference, or one for each
    /// threshold if they differ in a free term.
    pub fn between(&self, rows: ArrayView2<f64>) -> Vec<Estimate> {
        let x = self.design.matrix(rows);
        let (gaps, cuts) = (&x.row(0) - &x.row(1), self.regression.thresholds.len());
        let is_free = gaps.iter().take(self.design.own()).any(|&gap| gap != 0.0);
        let at_cut = |cut: usize| {
            let (mut weights, mut next) = (Vec::new(), 0);
            for (product, span) in self.design.spans() {
                let count = if product.is_free { cuts } else { 1 };
                for feature in span {
                    weights.extend(
                        (gaps[feature] != 0.0).then_some((next + cut % count, gaps[feature])),
                    );
                    next += count;
                }
            }
            self.sum(&weights).unwrap_or_default()
        };
        (0..if is_free { cuts } else { 1 }).map(at_cut).collect()
    }

    /// Of some estimates, each times its weight.
    fn sum(&self, weights: &[(usize, f64)]) -> Option<Estimate> {
        let part = |&(at, weight): &(usize, f64)| Some(weight * self.estimates.get(at)?.value?);
        let value = weights
            .iter()
            .map(part)
            .sum::<Option<f64>>()
            .filter(|sum| sum.is_finite())?;
        let error = || {
            let mut contrast = Array1::zeros(self.estimates.len());
            for &(at, weight) in weights {
                contrast[at] = weight * self.estimates[at].error?;
            }
            (self.covariance.as_ref()?.error(contrast.view())).filter(|error| error.0.is_finite())
        };
        let (error, df) = error().unzip();
        Some(Estimate {
            value: Some(value + 0.0),
            error,
            df: df.flatten(),
        })
    }

    /// Of two values of a column under a `condition`, each with where it holds, in words.
    fn under(&self, values: [&VariableValue; 2], condition: &Condition) -> Vec<(String, Estimate)> {
        // The other columns are missing in both rows, and cancel.
        let mut rows = Array2::from_elem((2, self.design.codings.len()), f64::NAN);
        for (mut row, value) in rows.axis_iter_mut(Axis(0)).zip(values) {
            (value.cells.iter().chain(&condition.1)).for_each(|&(at, cell)| row[at] = cell);
        }
        let estimates = self.between(rows.view());
        let is_free = estimates.len() > 1;
        let named = |(estimate, (cut, _)): (Estimate, &(String, _))| {
            let cut = is_free.then(|| format!("threshold {cut}"));
            (
                Vec::from_iter(condition.0.iter().cloned().chain(cut)).join(", "),
                estimate,
            )
        };
        estimates
            .into_iter()
            .zip(&self.regression.thresholds)
            .map(named)
            .collect()
    }

    /// The combinations of the values of the columns that a variable interacts with.
    fn conditions(&self, variable: &Variable, all: &[Variable]) -> Vec<Condition> {
        let products = self.design.products.iter();
        let products =
            Vec::from_iter(products.filter(|one| one.columns.len() > 1 && variable.enters(one)));
        let is_partner = |other: &&Variable| {
            other.name != variable.name && products.iter().any(|product| other.enters(product))
        };
        let extend = |before: Vec<Condition>, partner: &Variable| {
            let each = before.iter().flat_map(|(names, cells)| {
                partner.values.iter().map(move |value| {
                    (
                        [&names[..], &[partner.at(value)]].concat(),
                        [&cells[..], &value.cells].concat(),
                    )
                })
            });
            each.take(MOST_CONTRASTS).collect()
        };
        all.iter()
            .filter(is_partner)
            .fold(vec![Condition::default()], extend)
    }

    /// Of each column that interacts or is a spline. `steps` has a round step for each column.
    pub fn tabulate(
        &self,
        data: &Dataset,
        variables: &[Variable],
        steps: &[f64],
    ) -> (Vec<Contrast>, Vec<Curve>) {
        let (mut contrasts, mut curves) = (Vec::new(), Vec::new());
        for variable in variables {
            let (at, conditions) = (variable.positions[0], self.conditions(variable, variables));
            let coding = &self.design.codings[at];
            let Some(reference) = variable.values.get(variable.reference) else {
                continue;
            };
            let interacts = conditions.iter().any(|condition| !condition.0.is_empty());
            let pairs = match coding {
                Coding::Number { .. } if interacts => {
                    let [from, to] = [0.0, steps[at]].map(|number| variable.number(data, number));
                    vec![(
                        format!("a rise of {} in {}", steps[at], variable.name),
                        [to, from],
                    )]
                }
                _ if interacts || matches!(coding, Coding::Spline { .. }) => {
                    let others = variable
                        .values
                        .iter()
                        .filter(|value| value.name != reference.name);
                    let pair = |value: &VariableValue| {
                        let name = format!("{} against {}", variable.at(value), reference.name);
                        (name, [value.clone(), reference.clone()])
                    };
                    others.map(pair).collect()
                }
                _ => continue,
            };
            let all = pairs.iter().flat_map(|(name, [a, b])| {
                let each = conditions
                    .iter()
                    .flat_map(move |condition| self.under([a, b], condition));
                each.map(move |(at, estimate)| Contrast {
                    column: variable.name.clone(),
                    name: name.clone(),
                    at,
                    estimate,
                })
            });
            contrasts.extend(all.take(MOST_CONTRASTS));
            let Coding::Spline { spline, .. } = coding else {
                continue;
            };
            let (low, high) = (spline.knots[0], spline.knots[spline.width()]);
            for condition in conditions.iter().take(MOST_CURVES) {
                let point = |index: usize| {
                    let x = low + (high - low) * index as f64 / (CURVE_POINTS - 1) as f64;
                    (
                        x,
                        self.under([&variable.number(data, x), reference], condition)[0].1,
                    )
                };
                curves.push(Curve {
                    column: variable.name.clone(),
                    reference: reference.name.clone(),
                    at: condition.0.join(", "),
                    points: (0..CURVE_POINTS).map(point).collect(),
                });
            }
        }
        (contrasts, curves)
    }
}
