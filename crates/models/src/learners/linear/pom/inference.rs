//! The coefficients of a fit, with their standard errors and the check of its assumption.

use std::ops::Range;

use ndarray::Array1;

use super::brant::SeparateFits;
use super::cautions::cautions;
use super::clusters::Clusters;
use super::covariance::{Covariance, has_sound_sandwich};
use super::formula::Product;
use super::information::Information;
use super::model_matrix::ModelMatrix;
use super::names::{round_step, threshold_names};
use crate::contract::Training;
use crate::contract::regression::{
    Estimate, FitStatistics, Regression, Slope, StandardErrors, Term,
};
use crate::data::Dataset;

struct Inference<'a> {
    data: &'a Dataset,
    matrix: &'a ModelMatrix,
    at: &'a Array1<f64>,
    /// `None` under a penalty.
    information: Option<Information>,
    covariance: Option<Covariance>,
    separate: Option<SeparateFits>,
    /// A step for each column.
    steps: Vec<f64>,
}

/// `not_likelihood` says why the fit maximised no likelihood, if it did not. `incomplete` rows were left out.
pub fn regression(
    training: &Training,
    matrix: &ModelMatrix,
    at: &Array1<f64>,
    not_likelihood: Option<StandardErrors>,
    incomplete: usize,
) -> Regression {
    let (data, all) = (training.data, matrix.likelihood());
    let is_likelihood = not_likelihood.is_none();
    let (errors, clusters) = not_likelihood.map_or_else(|| sampling(training), |why| (why, None));
    let has_errors = is_likelihood
        && clusters
            .as_ref()
            .is_none_or(|clusters| clusters.count() > 1);
    let is_testable = has_errors && all.cuts > 1 && SeparateFits::are_affordable(&all);
    let information = (errors != StandardErrors::Penalised)
        .then(|| Information::at(&matrix.for_inference(), at))
        .flatten();
    // Groups say by themselves what was sampled.
    let copies = (data.copies.as_ref()).filter(|_| has_errors && data.split_groups().is_none());
    let design_effect = copies.map_or(1.0, |first| {
        Clusters::new(training.rows.iter().map(|&row| first[row])).design_effect(&all, at)
    });
    let covariance = (information.as_ref().filter(|_| has_errors)).map(|information| {
        let mut covariance = match &clusters {
            Some(clusters) => Covariance::robust(&all, at, &information.inverse(), clusters),
            None => Covariance::plain(information.inverse()),
        };
        covariance.matrix *= design_effect;
        covariance
    });
    let mut inference = Inference {
        data,
        matrix,
        at,
        information,
        covariance,
        separate: None,
        steps: steps(matrix),
    };
    inference.separate =
        (is_testable.then(|| inference.brant(clusters.as_ref(), design_effect))).flatten();
    let loss = |row: usize| all.weights[row] * all.interval(at, row, all.ranks[row]).loss;
    let slopes = |feature: usize| if feature < all.own { all.cuts } else { 1 };
    let fitted = (0..all.x.ncols()).filter(|&feature| matrix.factors[feature] > 0.0);
    let names = threshold_names(&matrix.ranked.ranks, &data.targets[0].labels);
    let spans = matrix.design.spans().into_iter();
    let mut regression = Regression {
        link: matrix.link,
        terms: spans.map(|(one, span)| inference.term(one, span)).collect(),
        thresholds: (names
            .zip(0..)
            .map(|(name, cut)| (name, inference.threshold(cut))))
        .collect(),
        errors,
        is_jackknife: (inference.covariance.as_ref()).is_some_and(|one| one.is_jackknife),
        sample: is_likelihood.then(|| FitStatistics {
            rows: training.rows.len(),
            left_out: incomplete + data.cases_left_out,
            log_likelihood: -(0..training.rows.len()).map(loss).sum::<f64>(),
            parameters: fitted.map(slopes).sum(),
        }),
        assumption: (inference.separate.as_ref())
            .and_then(|fits| fits.test(all.own..all.x.ncols())),
        cautions: Vec::new(),
    };
    regression.cautions = cautions(training, matrix, at, &regression);
    regression.cautions.extend((design_effect > 1.0).then(|| {
        format!(
            "copies of a row count as one case, which makes the standard errors {:.2} times as \
             large; if they are separate cases, add `copies: apart`",
            design_effect.sqrt()
        )
    }));
    regression
}

/// Groups are what was sampled, and weights are sampling weights.
fn sampling(training: &Training) -> (StandardErrors, Option<Clusters>) {
    let (data, rows) = (training.data, training.rows);
    match data.groups.as_ref().or(data.queries.as_ref()) {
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

fn steps(matrix: &ModelMatrix) -> Vec<f64> {
    let (variances, mut steps) = (matrix.moments().1, vec![1.0; matrix.design.codings.len()]);
    for (product, span) in matrix.design.spans() {
        if let (&[column], 1) = (&product.columns[..], span.len()) {
            let factor = matrix.factors[span.start];
            let step = round_step(variances[span.start].sqrt() / factor);
            // A rare flag has a small spread, and no step below 1.
            let is_whole = |cell: &f64| (cell / factor - (cell / factor).round()).abs() < 1e-12;
            if step > 1.0 || !matrix.x.column(span.start).iter().all(is_whole) {
                steps[column] = step;
            }
        }
    }
    steps
}

impl Inference<'_> {
    /// Of the sum of the parameters by `contrast`, times `factor`.
    fn estimate(&self, contrast: &Array1<f64>, factor: f64) -> Estimate {
        let value = Some(factor * contrast.dot(self.at)).filter(|v| v.is_finite() && factor > 0.0);
        if (self.information.as_ref()).is_some_and(|one| !one.identifies(contrast.view())) {
            return Estimate::default();
        }
        let error = (self.covariance.as_ref()).and_then(|one| one.error(contrast.view()));
        let error = error.filter(|(error, _)| (factor * error).is_normal());
        Estimate {
            value,
            error: error.map(|(error, _)| factor * error),
            df: error.and_then(|(_, df)| df),
        }
    }

    fn slope(&self, feature: usize, cut: usize) -> Estimate {
        let mut contrast = Array1::zeros(self.at.len());
        contrast[self.matrix.likelihood().position(feature, cut)] = 1.0;
        self.estimate(&contrast, self.matrix.factors[feature])
    }

    /// The fits of Brant's test, without the slopes that rest on too few clusters for a sandwich.
    fn brant(&self, clusters: Option<&Clusters>, design_effect: f64) -> Option<SeparateFits> {
        let all = self.matrix.likelihood();
        let mut fits = SeparateFits::of(&all, clusters, design_effect)?;
        for feature in all.own..all.x.ncols() {
            if !has_sound_sandwich(self.slope(feature, 0)) {
                fits.forget(feature);
            }
        }
        Some(fits)
    }

    /// Where every column is 0 or at its base.
    fn threshold(&self, cut: usize) -> Estimate {
        let (all, mut contrast) = (self.matrix.likelihood(), Array1::zeros(self.at.len()));
        for (feature, shift) in (&self.matrix.centres * &self.matrix.factors).indexed_iter() {
            contrast[all.position(feature, cut)] = if feature == 0 { -1.0 } else { *shift };
        }
        self.estimate(&contrast, 1.0)
    }

    fn term(&self, product: &Product, span: Range<usize>) -> Term {
        let (all, columns) = (self.matrix.likelihood(), &self.data.frame.columns);
        let levels = |&at: &usize| self.matrix.design.level_names(at, &columns[at]);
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
        let separate = self.separate.as_ref().filter(|_| !product.is_free);
        let slope = |(feature, name): (usize, Vec<&str>)| {
            let factor = self.matrix.factors[feature];
            let count = if product.is_free { all.cuts } else { 1 };
            Slope {
                name: name.join(":"),
                estimates: (0..count).map(|cut| self.slope(feature, cut)).collect(),
                separately: separate.map_or(Vec::new(), |fits| fits.estimates(feature, factor)),
            }
        };
        Term {
            name: Vec::from_iter(product.columns.iter().map(|&at| &*columns[at].name)).join(":"),
            base: (levels[0].first().cloned()).filter(|base| levels.len() == 1 && !base.is_empty()),
            step: product.columns.iter().map(|&at| self.steps[at]).product(),
            is_free: product.is_free,
            slopes: span.clone().zip(names).map(slope).collect(),
            assumption: separate.and_then(|fits| fits.test(span)),
        }
    }
}
