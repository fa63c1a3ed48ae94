//! Permutation importance: how much worse a model does when one column is shuffled.

use std::path::Path;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::explain::Explanation;
use super::plots::{self, Intervals, Plot};
use super::sheet::{self, Field, Sheet};
use super::tables::{Cell, Table};
use super::text::short;
use crate::data::{Column, Dataset, Target, TargetKind};
use crate::io::{self, InputError, Origin, Reading};
use crate::learners::NamedModel;
use crate::metrics::{self, Metric};
use crate::random::{Purpose, Seed};
use crate::stats::{self, Estimate};

/// Each column is shuffled so often that about this many rows are predicted, up to ten times.
const ROWS_PREDICTED: usize = 50_000;
const MOST_SHUFFLES: usize = 10;
const SHOWN: usize = 30;

/// `path` is a table with the model's columns and its targets.
pub fn importance(
    named: &NamedModel,
    path: &Path,
    reading: &Reading,
) -> Result<Explanation, InputError> {
    let (data, warnings) = read(named, path, reading)?;
    let rows = Vec::from_iter(0..data.rows());
    let metrics: Vec<&Metric> = (0..data.targets.len())
        .map(|target| metric_of(&data, target))
        .collect();
    let errors = |x: &Array2<f64>| -> Option<Vec<f64>> {
        let predictions = io::predict_cells(named, x.view());
        let error = |(target, metric): (usize, &&Metric)| {
            let score = metric.score(&data, target, &rows, &predictions[target])?;
            Some(if metric.lower_is_better {
                score
            } else {
                1.0 - score
            })
        };
        metrics.iter().enumerate().map(error).collect()
    };
    let before = errors(&data.x).ok_or_else(|| {
        InputError::new(
            path,
            "no row has a target that the model knows, so nothing can be scored",
        )
        .remedy("give labelled rows, best those that the model was not trained on")
    })?;
    // The errors of several targets have no common unit.
    let unit = |error: f64| {
        if before.len() > 1 && error > 0.0 {
            error * before.len() as f64
        } else {
            1.0
        }
    };
    let shuffles = (ROWS_PREDICTED / rows.len()).clamp(1, MOST_SHUFFLES);
    let of_column = |x: &mut Array2<f64>, column: usize| {
        let mut random = Seed {
            value: 1,
            split: column as u64,
        }
        .stream(Purpose::Importance);
        let mut cells = data.x.column(column).to_vec();
        let rise = |_| {
            random.shuffle(&mut cells);
            x.column_mut(column).assign(&ndarray::aview1(&cells));
            let after = errors(x)?;
            Some(
                after
                    .iter()
                    .zip(&before)
                    .map(|(a, &b)| (a - b) / unit(b))
                    .sum::<f64>(),
            )
        };
        let rises: Vec<f64> = (0..shuffles).filter_map(rise).collect();
        x.column_mut(column).assign(&data.x.column(column));
        let estimate = Estimate::around(stats::mean(&rises).unwrap_or(f64::NAN), stats::sd(&rises));
        (data.columns[column].name.clone(), estimate)
    };
    let width = data.columns.len();
    let columns = (0..width)
        .into_par_iter()
        .with_min_len(width.div_ceil(rayon::current_num_threads()).max(1));
    let all = columns.map_init(|| data.x.clone(), of_column).collect();
    let label = match metrics[..] {
        [only] if only.lower_is_better => {
            format!("Rise in {} when the column is shuffled", only.title)
        }
        [only] => format!("Fall in {} when the column is shuffled", only.title),
        _ => "Mean relative rise in the targets' errors when the column is shuffled".to_owned(),
    };
    Ok(Explanation {
        warnings,
        ..show(all, &label)
    })
}

fn read(
    named: &NamedModel,
    path: &Path,
    reading: &Reading,
) -> Result<(Dataset, Vec<String>), InputError> {
    let features = io::model_columns(named);
    let targets = named.targets.iter().map(|target| Column {
        name: target.name.clone(),
        categories: (!target.labels.is_empty()).then(|| target.labels.clone()),
    });
    let columns: Vec<Column> = features.iter().cloned().chain(targets).collect();
    let table = io::read_features(
        &Origin::File(path.to_owned()),
        &columns,
        &named.conventions,
        reading,
    )?;
    let (x, truths) = table.x.view().split_at(Axis(1), features.len());
    let targets = (named
        .targets
        .iter()
        .zip(&named.model.targets)
        .zip(truths.columns()))
    .map(|((target, shape), values)| Target {
        name: target.name.clone(),
        kind: shape.kind,
        labels: target.labels.clone(),
        values: values.to_vec(),
    });
    let mut data = Dataset::new(
        features,
        x.as_standard_layout().into_owned(),
        targets.collect(),
    );
    data.queries = table.queries;
    Ok((data, table.warnings))
}

fn metric_of(data: &Dataset, target: usize) -> &'static Metric {
    let of_kind = match data.targets[target].kind {
        TargetKind::Ordinal => "mae",
        TargetKind::Class => "mze",
        TargetKind::Real => "rmse",
    };
    let mut known = [metrics::DEFAULT_FOR_QUERIES, of_kind]
        .into_iter()
        .filter_map(metrics::find);
    known
        .find(|metric| metric.applies(data, target))
        .expect("each kind has its metric")
}

fn show(mut all: Vec<(String, Estimate)>, label: &str) -> Explanation {
    all.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let mut sheet = Sheet::new(&sheet::IMPORTANCE);
    for (name, estimate) in &all {
        sheet.row(&[Field::Text(name)], &[Field::of(estimate.value)]);
    }
    all.truncate(SHOWN);
    let mut table = Table::new(String::new(), label.to_owned(), ["Column", "Importance"], 1);
    let cells = all
        .iter()
        .map(|(name, one)| vec![Cell::new(name), Cell::new(short(one.value))]);
    table.rows.extend(cells);
    let chart = Intervals {
        reference: Some(0.0),
        ..Intervals::single(label, all)
    };
    let figures = plots::draw(vec![Plot::new("importance", label, chart)]);
    let mut files = vec![sheet.finish()];
    files.extend(figures.into_iter().flat_map(|figure| figure.files()));
    Explanation {
        files,
        terminal: table.terminal(),
        warnings: Vec::new(),
    }
}
