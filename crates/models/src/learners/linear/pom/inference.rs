//! The coefficients of a fit, with their standard errors and all that follows from those.

use std::iter::repeat;
use std::ops::Range;

use ndarray::{Array1, ArrayView1};

use super::brant::SeparateFits;
use super::cautions::{cautions, without_margins};
use super::clusters::Clusters;
use super::contrasts::Contrasts;
use super::covariance::{Covariance, has_sound_sandwich};
use super::design::Coding;
use super::formula::Product;
use super::information::Information;
use super::joint_tests::joint_tests;
use super::margins::Margins;
use super::model_matrix::ModelMatrix;
use super::names::{round_step, threshold_names};
use super::random_intercept::RandomIntercept;
use super::variables::Variable;
use crate::contract::Training;
use crate::contract::regression::{
    Estimate, FitStatistics, RandomEffect, Regression, Slope, StandardErrors, Term,
};

/// A model with more estimates keeps neither their covariance nor margins, which take their square.
const MOST_CORRELATED: usize = 1000;

/// A fit, at its optimum.
pub struct Optimum<'a> {
    pub training: &'a Training<'a>,
    pub matrix: &'a ModelMatrix,
    pub random: Option<&'a RandomIntercept<'a>>,
    pub at: &'a Array1<f64>,
    /// Why it maximised no likelihood, if it did not.
    pub not_likelihood: Option<StandardErrors>,
    /// The rows that were left out for a missing cell.
    pub incomplete: usize,
}

struct Inference<'a> {
    fit: &'a Optimum<'a>,
    errors: StandardErrors,
    /// For robust errors.
    clusters: Option<Clusters>,
    /// `None` under a penalty.
    information: Option<Information>,
    covariance: Option<Covariance>,
    /// What copies of rows multiply the covariance by.
    design_effect: f64,
    log_likelihood: f64,
}

pub fn regression(fit: &Optimum) -> Regression {
    let (
        inference,
        Optimum {
            training, matrix, ..
        },
    ) = (Inference::new(fit), fit);
    let (data, all, design) = (training.data, matrix.likelihood(), &matrix.design);
    let (variables, steps) = (Variable::all(training, design), steps(training, matrix));
    let separate = inference.brant();
    let term =
        |(product, span)| inference.term(product, span, &variables, &steps, separate.as_ref());
    let labels = &data.targets[0].labels;
    let thresholds = (0..all.cuts).map(|cut| inference.estimate(&inference.threshold(cut), 1.0));
    let thresholds = threshold_names(&matrix.ranked.ranks, labels).zip(thresholds);
    let terms = design.spans().into_iter().map(term).collect();
    let mut regression = Regression::new(
        matrix.link,
        terms,
        thresholds.collect(),
        inference.errors.clone(),
    );
    regression.ranks = (matrix
        .ranked
        .ranks
        .present
        .iter()
        .map(|&rank| labels[rank].clone()))
    .collect();
    regression.random = inference.random_effect();
    regression.sample = inference.statistics();
    regression.assumption = separate.and_then(|fits| fits.test(all.own..all.x.width()));
    if let Some(covariance) = &inference.covariance {
        regression.is_jackknife = covariance.is_jackknife;
        regression.correlations = inference.correlations(covariance);
        let are_aliased = Vec::from_iter(matrix.factors.iter().map(|&factor| factor == 0.0));
        let clusters = inference
            .clusters
            .as_ref()
            .map_or(usize::MAX, Clusters::count);
        regression.joint_tests =
            joint_tests(design, &regression, &variables, &are_aliased, clusters);
    }
    (regression.contrasts, regression.curves) =
        Contrasts::new(design, &regression).tabulate(data, &variables, &steps);
    regression.cautions = cautions(training, matrix, fit.at, &regression);
    regression
        .cautions
        .extend((inference.design_effect > 1.0).then(|| {
            format!(
                "copies of a row count as one case, which makes the standard errors {:.2} times as \
             large; if they are separate cases, add `copies: apart`",
                inference.design_effect.sqrt()
            )
        }));
    if fit.at.len() > MOST_CORRELATED {
        regression.correlations = Vec::new();
        let caution = format!(
            "a model of over {MOST_CORRELATED} coefficients keeps no covariance and no margins"
        );
        regression.cautions.push(caution);
    } else {
        let estimate =
            |value, gradient: ArrayView1<f64>| inference.with_error(value, gradient, 1.0);
        let margins = Margins {
            training,
            matrix,
            at: fit.at,
            estimate: &estimate,
        };
        regression.margins = margins.of(&variables);
        let caution = without_margins(matrix, &variables, &regression);
        regression.cautions.extend(caution);
    }
    regression
}

/// Groups are what was sampled, and weights are sampling weights.
fn sampling(training: &Training) -> (StandardErrors, Option<Clusters>) {
    let (data, rows) = (training.data, training.rows);
    match data.split_groups() {
        Some(groups) => {
            let clusters = Clusters::new(rows.iter().map(|&row| groups.of_row[row]));
            let errors = StandardErrors::Clustered {
                column: groups.column.clone(),
                groups: clusters.count(),
            };
            (errors, Some(clusters))
        }
        None if data.weights.is_some() => {
            (StandardErrors::Robust, Some(Clusters::new(0..rows.len())))
        }
        None => (StandardErrors::Plain, None),
    }
}

/// For each column, a round step of about the size of its spread.
fn steps(training: &Training, matrix: &ModelMatrix) -> Vec<f64> {
    let (variances, mut steps) = (matrix.moments().1, vec![1.0; matrix.design.codings.len()]);
    for (product, span) in matrix.design.spans() {
        if let &[column] = &product.columns[..]
            && let Coding::Number { .. } = matrix.design.codings[column]
        {
            let step = round_step(variances[span.start].sqrt() / matrix.factors[span.start]);
            // A rare flag has a small spread, and no step below 1.
            let has_fraction =
                |&row: &usize| training.data.frame.cells[(row, column)].fract().abs() > 0.0;
            if step >= 1.0 || training.rows.iter().any(has_fraction) {
                steps[column] = step;
            }
        }
    }
    steps
}

impl<'a> Inference<'a> {
    fn new(fit: &'a Optimum<'a>) -> Self {
        let (training, all, at) = (fit.training, fit.matrix.likelihood(), fit.at);
        let (errors, clusters) = match (&fit.not_likelihood, fit.random) {
            (Some(why), _) => (why.clone(), None),
            (None, Some(_)) => (StandardErrors::Plain, None),
            (None, None) => sampling(training),
        };
        let has_errors =
            fit.not_likelihood.is_none() && clusters.as_ref().is_none_or(|one| one.count() > 1);
        let derivatives = |min_slope| match fit.random {
            Some(model) => model.derivatives(at.clone(), min_slope),
            None => fit
                .matrix
                .for_inference()
                .derivatives(at.clone(), min_slope),
        };
        let information = (errors != StandardErrors::Penalised)
            .then(|| Information::of(derivatives))
            .flatten();
        // Groups say by themselves what was sampled.
        let copies = (training.data.copies.as_ref())
            .filter(|_| has_errors && training.data.split_groups().is_none());
        let design_effect = copies.map_or(1.0, |first| {
            Clusters::new(training.rows.iter().map(|&row| first[row])).design_effect(&all, at)
        });
        let covariance = (information.as_ref().filter(|_| has_errors)).map(|information| {
            let inverse = information.inverse();
            let mut covariance = match (&clusters, fit.random) {
                (Some(clusters), _) => Covariance::robust(&all, at, &inverse, clusters),
                (None, Some(model)) => Covariance::of_mixed(inverse, &all, model),
                (None, None) => Covariance::with_df(inverse, repeat(None)),
            };
            covariance.matrix *= design_effect;
            covariance
        });
        let loss = |row: usize| all.weights[row] * all.interval(at, row).loss;
        let log_likelihood = -match fit.random {
            Some(model) => model.derivatives(at.clone(), 0.0).0.objective,
            None => (0..training.rows.len()).map(loss).sum(),
        };
        Self {
            fit,
            errors,
            clusters,
            information,
            covariance,
            design_effect,
            log_likelihood,
        }
    }

    fn statistics(&self) -> Option<FitStatistics> {
        let (
            Optimum {
                training, matrix, ..
            },
            all,
        ) = (self.fit, self.fit.matrix.likelihood());
        let fitted = (0..all.x.width()).filter(|&feature| matrix.factors[feature] > 0.0);
        let slopes = fitted.map(|feature| if feature < all.own { all.cuts } else { 1 });
        self.fit.not_likelihood.is_none().then(|| FitStatistics {
            rows: training.rows.len(),
            left_out: self.fit.incomplete + training.data.cases_left_out,
            log_likelihood: self.log_likelihood,
            parameters: slopes.sum::<usize>() + usize::from(self.fit.random.is_some()),
        })
    }

    fn identifies(&self, contrast: ArrayView1<f64>) -> bool {
        (self.information.as_ref()).is_none_or(|information| information.identifies(contrast))
    }

    /// A `value` whose gradient in the parameters is `gradient` times `factor`.
    fn with_error(&self, value: f64, gradient: ArrayView1<f64>, factor: f64) -> Estimate {
        let covariance = self
            .covariance
            .as_ref()
            .filter(|_| self.identifies(gradient));
        let error = covariance.and_then(|covariance| covariance.error(gradient));
        let error = error.filter(|(error, _)| (factor * error).is_normal());
        Estimate {
            value: Some(value).filter(|value| value.is_finite()),
            error: error.map(|(error, _)| factor * error),
            df: error.and_then(|(_, df)| df),
        }
    }

    /// Of the sum of some parameters by their weights, times `factor`.
    fn estimate(&self, weights: &[(usize, f64)], factor: f64) -> Estimate {
        let mut contrast = Array1::zeros(self.fit.at.len());
        weights
            .iter()
            .for_each(|&(at, weight)| contrast[at] = weight);
        match factor > 0.0 && self.identifies(contrast.view()) {
            true => self.with_error(factor * contrast.dot(self.fit.at), contrast.view(), factor),
            false => Estimate::default(),
        }
    }

    fn slope(&self, feature: usize, cut: usize) -> Estimate {
        let matrix = self.fit.matrix;
        self.estimate(
            &[(matrix.likelihood().position(feature, cut), 1.0)],
            matrix.factors[feature],
        )
    }

    /// The weights that give it where every column is 0 or at its base.
    fn threshold(&self, cut: usize) -> Vec<(usize, f64)> {
        let (matrix, all) = (self.fit.matrix, self.fit.matrix.likelihood());
        let weight = |at: usize| {
            if at == 0 {
                -1.0
            } else {
                matrix.centres[at] * matrix.factors[at]
            }
        };
        (0..all.x.width())
            .map(|feature| (all.position(feature, cut), weight(feature)))
            .collect()
    }

    fn random_effect(&self) -> Option<RandomEffect> {
        let last = self.fit.at.len() - 1;
        Some(RandomEffect {
            groups: self.fit.random?.groups.len(),
            column: self.fit.training.data.groups.as_ref()?.column.clone(),
            sd: match self.fit.at[last] > 0.0 {
                true => self.estimate(&[(last, 1.0)], 1.0),
                false => Estimate {
                    value: Some(0.0),
                    ..Estimate::default()
                },
            },
        })
    }

    /// As [`Regression::correlations`] has them.
    fn correlations(&self, covariance: &Covariance) -> Vec<f64> {
        let (all, mut sums) = (self.fit.matrix.likelihood(), Vec::new());
        for (product, span) in self.fit.matrix.design.spans() {
            let cuts = if product.is_free { all.cuts } else { 1 };
            let positions =
                span.flat_map(|feature| (0..cuts).map(move |cut| all.position(feature, cut)));
            sums.extend(positions.map(|at| vec![(at, 1.0)]));
        }
        sums.extend((0..all.cuts).map(|cut| self.threshold(cut)));
        sums.extend(self.fit.random.map(|_| vec![(all.size(), 1.0)]));
        let (mut correlations, mut errors) = (Vec::new(), Vec::new());
        for (i, sum) in sums.iter().enumerate() {
            let mut row = Array1::zeros(self.fit.at.len());
            (sum.iter())
                .for_each(|&(at, weight)| row.scaled_add(weight, &covariance.matrix.row(at)));
            let with = |j: usize| {
                sums[j]
                    .iter()
                    .map(|&(at, weight)| weight * row[at])
                    .sum::<f64>()
            };
            errors.push(with(i).sqrt());
            let own = (0..i).map(|j| with(j) / (errors[i] * errors[j]));
            correlations.extend(own.map(|one| if one.is_finite() { one } else { 0.0 }));
        }
        correlations
    }

    /// The fits of Brant's test, without the slopes that rest on too few clusters for a sandwich.
    /// They are of single rows, and so say nothing of odds within a group.
    fn brant(&self) -> Option<SeparateFits> {
        let all = self.fit.matrix.likelihood();
        let is_testable = self.covariance.is_some() && self.fit.random.is_none() && all.cuts > 1;
        (is_testable && SeparateFits::are_affordable(&all)).then_some(())?;
        let mut fits = SeparateFits::of(
            &all,
            self.fit.at,
            self.clusters.as_ref(),
            self.design_effect,
        )?;
        for feature in all.own..all.x.width() {
            if !has_sound_sandwich(self.slope(feature, 0)) {
                fits.forget(feature);
            }
        }
        Some(fits)
    }

    fn term(
        &self,
        product: &Product,
        span: Range<usize>,
        variables: &[Variable],
        steps: &[f64],
        separate: Option<&SeparateFits>,
    ) -> Term {
        let (matrix, columns) = (self.fit.matrix, &self.fit.training.data.frame.columns);
        let levels = |&at: &usize| matrix.design.level_names(at, &columns[at]);
        let levels = Vec::from_iter(product.columns.iter().map(levels));
        // The first column's levels vary fastest, as its features do.
        let names = levels.iter().fold(vec![Vec::new()], |before, own| {
            let with = |name| {
                before
                    .iter()
                    .map(move |start| [&start[..], &[name]].concat())
            };
            (own.iter().skip(1).map(String::as_str).flat_map(with)).collect()
        });
        let separate = separate.filter(|_| !product.is_free);
        let count = if product.is_free {
            matrix.likelihood().cuts
        } else {
            1
        };
        let slope = |(feature, name): (usize, Vec<&str>)| Slope {
            name: name.join(":"),
            estimates: (0..count).map(|cut| self.slope(feature, cut)).collect(),
            separately: separate.map_or(Vec::new(), |fits| {
                fits.estimates(feature, matrix.factors[feature])
            }),
        };
        let own = variables.iter().filter(|variable| variable.enters(product));
        Term {
            name: Vec::from_iter(product.columns.iter().map(|&at| &*columns[at].name)).join(":"),
            columns: own.map(|variable| variable.name.clone()).collect(),
            has_spline: matrix.design.has_spline(product),
            base: (levels[0].first().cloned()).filter(|base| levels.len() == 1 && !base.is_empty()),
            step: product.columns.iter().map(|&at| steps[at]).product(),
            is_free: product.is_free,
            slopes: span.clone().zip(names).map(slope).collect(),
            assumption: separate.and_then(|fits| fits.test(span)),
        }
    }
}
