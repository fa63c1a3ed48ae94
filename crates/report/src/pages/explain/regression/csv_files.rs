//! The CSV files of a regression. Their figures are for one unit of each column.

use rankbench_models::contract::regression::{Estimate, Regression, StandardErrors};
use rankbench_tables::write::File;

use super::assumption;
use super::effect::{effect, has_odds, interval, p, z};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};

pub fn all(regression: &Regression) -> Vec<File> {
    let mut files = vec![coefficients(regression), about(regression)];
    files.extend(has_odds(regression).then(|| odds_ratios(regression)));
    files.extend(regression.sample.map(|_| checks(regression)));
    files
}

/// A free slope is `age@1`, `age@2`, ... by threshold.
fn slopes(regression: &Regression) -> Vec<(String, Estimate)> {
    let mut rows = Vec::new();
    for term in &regression.terms {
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

fn coefficients(regression: &Regression) -> File {
    let mut writer = CsvWriter::new(&csv_file::COEFFICIENTS);
    for &(ref name, one) in slopes(regression).iter().chain(&regression.thresholds) {
        let (low, high) = interval(one, 1.0).and_then(|one| one.interval).unzip();
        let numbers = [one.value, one.error, z(one), p(one), low, high];
        writer.row(&[CsvValue::Text(name)], &numbers.map(CsvValue::Number));
    }
    writer.finish()
}

fn odds_ratios(regression: &Regression) -> File {
    let mut writer = CsvWriter::new(&csv_file::ODDS_RATIOS);
    for (name, one) in slopes(regression) {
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
    let errors = match regression.errors {
        StandardErrors::Plain => "plain",
        StandardErrors::Robust => "robust",
        StandardErrors::Clustered { groups: 2.., .. } => "cluster-robust",
        _ => "none",
    };
    writer.row(&[CsvValue::Text("errors")], &[CsvValue::Text(errors)]);
    writer.finish()
}
