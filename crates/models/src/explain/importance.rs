//! Permutation importance: how much worse a model does when one column is shuffled.

use std::cmp::Ordering;

use ndarray::Array2;
use rayon::prelude::*;

use super::mixer::{self, Mixer, ROWS_AT_ONCE, row_of};
use super::sample::{at_even_quantiles, sorted_rows};
use crate::contract::BATCH_ROWS;
use crate::data::{Dataset, TargetKind};
use crate::math::{Purpose, Seed};
use crate::metrics::{self, Metric, Prediction};
use crate::model::Model;

/// Each column is shuffled so often that about this many rows are predicted, up to ten times.
const ROWS_PREDICTED: usize = 50_000;
const MOST_SHUFFLES: usize = 10;
/// Columns are shuffled side by side, as many as make about this many predictions.
const PREDICTIONS_HELD: usize = 1 << 21;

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
    let errors = |predictions: &[Prediction]| -> Option<Vec<f64>> {
        let error = |(target, metric): (usize, &&Metric)| {
            let score = metric.score(data, target, &rows, &predictions[target])?;
            Some(metric.as_loss(score))
        };
        metrics.iter().enumerate().map(error).collect()
    };
    let before = errors(&model.predict_all(&data.frame))?;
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
    let mixer = Mixer::new(model);
    let (encoded, read) = (mixer.encode(model, &data.frame), mixer.read_sources());
    let mut rises = vec![vec![0.0; shuffles]; mixer.sources()];
    read.iter().for_each(|&source| rises[source].clear());
    for shuffle in 0..shuffles {
        let donor_of_rows = |&source: &usize| {
            let (mut order, mut of_rows) = (donors.clone(), rows.clone());
            let seed = Seed {
                value: 1 + shuffle as u64,
                split: source as u64,
            };
            seed.stream(Purpose::Importance).shuffle(&mut order);
            (sorted.iter().zip(order)).for_each(|(&(row, _), donor)| of_rows[row] = donor);
            (source, of_rows)
        };
        for sources in read.chunks(PREDICTIONS_HELD.div_ceil(rows.len())) {
            let donors = Vec::from_iter(sources.iter().map(donor_of_rows));
            let all = shuffled(model, &mixer, &encoded, &donors);
            let all: Vec<_> = all.par_iter().map(|one| errors(one)).collect();
            for (&source, after) in sources.iter().zip(all) {
                let rise = |after: Vec<f64>| {
                    let each = after.iter().zip(&before).map(|(a, &b)| (a - b) / unit(b));
                    each.sum::<f64>()
                };
                rises[source].extend(after.map(rise));
            }
        }
    }
    Some(Importance { metrics, rises })
}

/// For each of some columns, the targets' values and scores when every row has its donor's cell there.
fn shuffled(
    model: &Model,
    mixer: &Mixer,
    encoded: &Array2<f64>,
    donors: &[(usize, Vec<usize>)],
) -> Vec<Vec<Prediction>> {
    let walk = |&row: &usize| {
        let own = row_of(encoded, row);
        let mut walk = mixer.start(model, own);
        for (source, donors) in donors {
            walk.take(*source, row_of(encoded, donors[row]));
            walk.push_row();
            walk.take(*source, own);
        }
        walk
    };
    let of_batch = |rows: &[usize]| {
        let all = mixer::predict(model, rows.iter().map(walk)).into_iter();
        Vec::from_iter(all.map(|one| [one.values, one.scores]))
    };
    let rows = Vec::from_iter(0..encoded.nrows());
    let batches = rows.par_chunks(ROWS_AT_ONCE.div_ceil(donors.len()).min(BATCH_ROWS));
    let batches: Vec<_> = batches.map(of_batch).collect();
    let prediction = |column: usize, target: usize| {
        let [values, scores] = [0, 1].map(|which| {
            let each = batches.iter().map(|batch| &batch[target][which][column..]);
            (each.flat_map(|all| all.iter().copied().step_by(donors.len()))).collect()
        });
        Prediction {
            values,
            scores,
            ..Prediction::default()
        }
    };
    let of_column = |column| {
        (0..model.targets.len())
            .map(|target| prediction(column, target))
            .collect()
    };
    (0..donors.len()).map(of_column).collect()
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
        .find(|metric| metric.applies_unasked(data, target))
        .expect("each kind has its metric")
}
