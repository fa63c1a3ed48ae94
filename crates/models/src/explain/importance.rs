//! Permutation importance: how much worse a model does when one column is shuffled.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::sample::{at_even_quantiles, sorted_rows};
use crate::data::{Dataset, Frame, TargetKind};
use crate::math::{Purpose, Seed};
use crate::metrics::{self, Metric};
use crate::model::Model;

/// Each column is shuffled so often that about this many rows are predicted, up to ten times.
const ROWS_PREDICTED: usize = 50_000;
const MOST_SHUFFLES: usize = 10;

pub struct Importance {
    /// What each target's error is measured by.
    pub metrics: Vec<&'static Metric>,
    /// For each of the table's own columns, the rise in the error with each shuffle.
    pub rises: Vec<Vec<f64>>,
}

/// `data` has the model's inputs and targets. `None` if no row can be scored.
pub fn importance(model: &Model, data: &Dataset) -> Option<Importance> {
    let rows = Vec::from_iter(0..data.rows());
    let metrics: Vec<&Metric> = (0..data.targets.len())
        .map(|target| metric_of(data, target))
        .collect();
    let errors = |x: &Frame| -> Option<Vec<f64>> {
        let predictions = model.predict_all(x);
        let error = |(target, metric): (usize, &&Metric)| {
            let score = metric.score(data, target, &rows, &predictions[target])?;
            Some(metric.as_loss(score))
        };
        metrics.iter().enumerate().map(error).collect()
    };
    let before = errors(&data.frame)?;
    // The errors of several targets have no common unit.
    let unit = |error: f64| {
        if before.len() > 1 && error > 0.0 {
            error * before.len() as f64
        } else {
            1.0
        }
    };
    let by_targets = |a: usize, b: usize| {
        let orders = (data.targets.iter()).map(|one| one.values[a].total_cmp(&one.values[b]));
        orders.fold(Ordering::Equal, Ordering::then)
    };
    let sorted = sorted_rows(&data.frame, data.weights.as_deref(), by_targets);
    // A row gives its cell to others as often as its weight says.
    let donors = at_even_quantiles(&sorted, sorted.len());
    let shuffles = (ROWS_PREDICTED / sorted.len()).clamp(1, MOST_SHUFFLES);
    let of_column = |x: &mut Frame, set: &Vec<usize>| {
        let mut random = Seed {
            value: 1,
            split: set[0] as u64,
        }
        .stream(Purpose::Importance);
        let mut order = donors.clone();
        let arrange = |x: &mut Frame, order: &[usize]| {
            for &column in set {
                let cells = data.frame.cells.column(column);
                for (&(row, _), &donor) in sorted.iter().zip(order) {
                    x.cells[(row, column)] = cells[donor];
                }
            }
        };
        let rise = |_| {
            random.shuffle(&mut order);
            arrange(x, &order);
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
        arrange(x, &Vec::from_iter(sorted.iter().map(|one| one.0)));
        rises
    };
    let own = model.conventions.by_source(&data.frame.columns);
    let columns = own
        .par_iter()
        .with_min_len(own.len().div_ceil(rayon::current_num_threads()).max(1));
    let rises = columns.map_init(|| data.frame.clone(), of_column).collect();
    Some(Importance { metrics, rises })
}

fn metric_of(data: &Dataset, target: usize) -> &'static Metric {
    let of_kind = match data.targets[target].kind {
        TargetKind::Ordinal => "mae",
        TargetKind::Class => "mze",
        TargetKind::Real => "rmse",
    };
    let mut known = ["cost", metrics::DEFAULT_FOR_QUERIES, of_kind]
        .into_iter()
        .filter_map(metrics::find);
    known
        .find(|metric| metric.applies(data, target))
        .expect("each kind has its metric")
}
