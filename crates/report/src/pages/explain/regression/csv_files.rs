//! The CSV files of a regression. Their figures are for one unit of each column.

use std::borrow::Cow;

use rankbench_models::contract::regression::{Estimate, Regression, StandardErrors, Term};
use rankbench_tables::write::{File, shield};

use super::effect::{effect, has_odds, interval, p, probability, z};
use super::{assumption, joint_tests};
use crate::folder::csv_file::{self, CsvValue, CsvWriter, csv_bytes, number_cell};

pub fn all(regression: &Regression) -> Vec<File> {
    let mut files = vec![coefficients(regression), about(regression)];
    files.extend(has_odds(regression).then(|| odds_ratios(regression)));
    files.extend(regression.sample.map(|_| checks(regression)));
    files.extend((!regression.correlations.is_empty()).then(|| covariance(regression)));
    files.extend(
        [terms, margins, contrasts, curves]
            .map(|file| file(regression).finish_unless_empty())
            .into_iter()
            .flatten(),
    );
    files
}

/// A free slope is `age@1`, `age@2`, ... by threshold.
fn slopes<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<(String, Estimate)> {
    let mut rows = Vec::new();
    for term in terms {
        for slope in &term.slopes {
            let name = |cut: usize| match term.is_free {
                true => format!("{}@{cut}", slope.name),
                false => slope.name.clone(),
            };
            rows.extend((1..).map(name).zip(slope.estimates.iter().copied()));
        }
    }
    rows
}

fn with_test(one: Estimate) -> [CsvValue<'static>; 6] {
    let (low, high) = interval(one, 1.0).and_then(|one| one.interval).unzip();
    [one.value, one.error, z(one), p(one), low, high].map(CsvValue::Number)
}

fn coefficients(regression: &Regression) -> File {
    let mut writer = CsvWriter::new(&csv_file::COEFFICIENTS);
    for (name, one) in slopes(&regression.terms)
        .iter()
        .chain(&regression.thresholds)
    {
        writer.row(&[CsvValue::Text(name)], &with_test(*one));
    }
    writer.finish()
}

fn covariance(regression: &Regression) -> File {
    let mut all = [slopes(&regression.terms), regression.thresholds.clone()].concat();
    all.extend((regression.random.iter()).map(|random| ("random_sd".to_owned(), random.sd)));
    let names = all.iter().map(|(name, _)| shield(name));
    let header = Vec::from_iter([Cow::from("term")].into_iter().chain(names.clone()));
    let cell = |a: usize, b: usize| {
        Some(all[a].1.error? * all[b].1.error? * regression.correlation(a, b)?)
    };
    let rows = names.enumerate().map(|(a, name)| {
        let cells = (0..all.len()).map(|b| number_cell(cell(a, b)));
        Vec::from_iter([name].into_iter().chain(cells))
    });
    (
        "covariance.csv".to_owned(),
        csv_bytes([header].into_iter().chain(rows)),
    )
}

fn terms(regression: &Regression) -> CsvWriter {
    let mut writer = CsvWriter::new(&csv_file::TERMS);
    for joint in &regression.joint_tests {
        let (chi2, df) = joint.test.map(|test| (test.chi2, test.df as f64)).unzip();
        let numbers = [chi2, df, joint_tests::p(regression, joint)];
        writer.row(
            &[CsvValue::Text(&joint_tests::name(joint))],
            &numbers.map(CsvValue::Number),
        );
    }
    writer
}

fn margins(regression: &Regression) -> CsvWriter {
    let mut writer = CsvWriter::new(&csv_file::MARGINS);
    for margin in &regression.margins {
        let value = margin
            .number
            .map_or(CsvValue::Text(&margin.value), CsvValue::of);
        for (label, &one) in regression.ranks.iter().zip(&margin.probabilities) {
            let start = [CsvValue::Text(&margin.column), value, CsvValue::Text(label)];
            writer.row(&start, &CsvValue::of_estimate(probability(one)));
        }
    }
    writer
}

fn contrasts(regression: &Regression) -> CsvWriter {
    let mut writer = CsvWriter::new(&csv_file::CONTRASTS);
    for one in &regression.contrasts {
        let start = [&*one.column, &one.name, &one.at].map(CsvValue::Text);
        writer.row(&start, &with_test(one.estimate));
    }
    writer
}

fn curves(regression: &Regression) -> CsvWriter {
    let mut writer = CsvWriter::new(&csv_file::CURVES);
    for curve in &regression.curves {
        for &(x, one) in &curve.points {
            let start = [
                CsvValue::Text(&curve.column),
                CsvValue::Text(&curve.at),
                CsvValue::of(x),
            ];
            writer.row(&start, &CsvValue::of_estimate(interval(one, 1.0)));
        }
    }
    writer
}

fn odds_ratios(regression: &Regression) -> File {
    let mut writer = CsvWriter::new(&csv_file::ODDS_RATIOS);
    for (name, one) in slopes(regression.terms.iter().filter(|term| !term.has_spline)) {
        let ratio = CsvValue::of_estimate(effect(regression, one, 1.0));
        writer.row(&[CsvValue::Text(&name)], &ratio);
    }
    writer.finish()
}

fn checks(regression: &Regression) -> File {
    let mut writer = CsvWriter::new(&csv_file::ASSUMPTION);
    for (name, test) in assumption::tests(regression) {
        let numbers = [test.chi2, test.df as f64, assumption::p(regression, test)];
        writer.row(&[CsvValue::Text(name)], &numbers.map(CsvValue::of));
    }
    writer.finish()
}

fn about(regression: &Regression) -> File {
    let (mut writer, sample) = (CsvWriter::new(&csv_file::MODEL), regression.sample);
    for (name, value) in [
        ("rows", sample.map(|one| one.rows as f64)),
        ("left_out", sample.map(|one| one.left_out as f64)),
        ("log_likelihood", sample.map(|one| one.log_likelihood)),
        ("aic", sample.map(|one| one.aic())),
    ] {
        writer.row(&[CsvValue::Text(name)], &[CsvValue::Number(value)]);
    }
    if let Some(random) = &regression.random {
        writer.row(
            &[CsvValue::Text("random_sd")],
            &[CsvValue::Number(random.sd.value)],
        );
        writer.row(
            &[CsvValue::Text("groups")],
            &[CsvValue::count(random.groups)],
        );
    }
    let errors = match regression.errors {
        StandardErrors::Plain => "plain",
        StandardErrors::Robust => "robust",
        StandardErrors::Clustered { groups: 2.., .. } => "cluster-robust",
        _ => "none",
    };
    writer.row(&[CsvValue::Text("errors")], &[CsvValue::Text(errors)]);
    writer.finish()
}
