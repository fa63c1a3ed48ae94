//! What a saved model keeps of its training, so that new rows can be held against it.

use std::collections::BTreeMap;

use ndarray::Axis;
use rayon::prelude::*;

use super::calibrate::Tested;
use super::named::Model;
use super::select::FitContext;
use crate::data::{Column, Dataset, Frame};
use crate::drift::{ColumnProfile, DriftCounts, ProfiledRows};
use crate::math::Purpose;
use crate::metrics::{self, Calibrations, Prediction, score_by_given_gains};

/// Numbers and texts are counted on so many rows.
const PROFILED_ROWS: usize = 20_000;
/// Each column is swapped among so many rows, to see how the score moves.
const SWAPPED_ROWS: usize = 128;
/// That takes time in the square of the columns, so it is left out beyond this many.
const MOST_SWAPPED_COLUMNS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct TrainingSummary {
    pub rows: usize,
    pub is_weighted: bool,
    /// For each of the table's own columns among the model's inputs.
    pub columns: Vec<ColumnProfile>,
    pub targets: Vec<TargetSummary>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetSummary {
    /// The rows of each label.
    pub counts: Vec<usize>,
    /// How many rows were predicted out of fold, and each metric on them.
    pub scored_rows: usize,
    pub scores: BTreeMap<String, f64>,
}

impl TrainingSummary {
    /// `tested` has the out-of-fold predictions, on which the model has been calibrated.
    pub(super) fn new(model: &Model, context: FitContext, tested: &[Tested]) -> Self {
        let data = context.data;
        let mut rows = context.rows.to_vec();
        rows.retain(|&row| data.weight(row) > 0.0);
        let mut drawn = rows.clone();
        context.seed.stream(Purpose::Importance).shuffle(&mut drawn);
        drawn.truncate(PROFILED_ROWS);
        let (profiled, inputs) = (ProfiledRows::new(data, &rows, &drawn), model.inputs());
        let own = model.conventions.by_source(&inputs);
        let profile = |set: &Vec<usize>| {
            let (at, encoders) = (set[0], &model.pipeline.encoders);
            let stored = (at, &inputs[at]);
            match (data.frame.columns.get(at), &data.tasks) {
                (None, Some(tasks)) => {
                    let column = Column::category(&tasks.column, tasks.names.clone());
                    profiled.profile((&column, &|row| tasks.of_row[row] as f64), stored, encoders)
                }
                _ => {
                    let cell = |row| data.frame.cells[(row, at)];
                    profiled.profile((&data.frame.columns[at], &cell), stored, encoders)
                }
            }
        };
        let mut columns: Vec<_> = own.par_iter().map(profile).collect();
        if own.len() <= MOST_SWAPPED_COLUMNS {
            let reliances = reliances(model, data, &drawn[..drawn.len().min(SWAPPED_ROWS)], &own);
            (columns.iter_mut().zip(reliances)).for_each(|(one, share)| one.reliance = Some(share));
        }
        let target = |at| TargetSummary::new(model, data, at, &rows, tested);
        Self {
            rows: rows.len(),
            is_weighted: data.weights.is_some(),
            columns,
            targets: (0..data.targets.len()).map(target).collect(),
        }
    }

    /// Whether a value that was read from a file fits the model.
    pub(super) fn validate(&self, model: &Model) -> bool {
        let inputs = model.inputs();
        let own = model.conventions.by_source(&inputs);
        let labels = model.targets.iter().map(|target| target.labels.len());
        own.len() == self.columns.len()
            && (own.iter().zip(&self.columns)).all(|(set, one)| one.validate(&inputs[set[0]]))
            && labels.eq(self.targets.iter().map(|target| target.counts.len()))
    }
}

impl TargetSummary {
    fn new(model: &Model, data: &Dataset, at: usize, rows: &[usize], tested: &[Tested]) -> Self {
        let target = &data.targets[at];
        let is_known = |&row: &usize| !target.values[row].is_nan() && data.weight(row) > 0.0;
        let mut counts = vec![0; target.labels.len()];
        for &row in rows
            .iter()
            .filter(|row| is_known(row) && !target.labels.is_empty())
        {
            counts[target.values[row] as usize] += 1;
        }
        let scored = Vec::from_iter(tested.iter().flat_map(|fold| fold.0.iter().copied()));
        let mut pooled = Prediction::joined(&Vec::from_iter(tested.iter().map(|fold| &fold.1[at])));
        let relevance = model.scored_gains().get(at..=at).unwrap_or_default();
        score_by_given_gains(std::slice::from_mut(&mut pooled), relevance);
        if let Some(calibration) = &model.calibrations[at] {
            pooled.calibrations = Calibrations::one(calibration.clone(), scored.len());
        }
        let scores = metrics::of_saved_model(data, at).into_iter();
        let scores = scores
            .filter(|metric| metric.applies_unasked(data, at))
            .filter_map(|metric| {
                Some((
                    metric.name.to_owned(),
                    metric.score(data, at, &scored, &pooled)?,
                ))
            });
        Self {
            counts,
            scored_rows: scored.iter().filter(|row| is_known(row)).count(),
            scores: scores.collect(),
        }
    }
}

/// For each set of inputs, its share of how far the scores move when each row takes the next row's
/// cells in it. `rows` are in random order.
fn reliances(model: &Model, data: &Dataset, rows: &[usize], sets: &[Vec<usize>]) -> Vec<f64> {
    let cells = data.frame.cells.select(Axis(0), rows);
    let mut frame = Frame {
        columns: data.frame.columns.clone(),
        cells: cells.as_standard_layout().into_owned(),
    };
    let tasks = rows.iter().filter_map(|&row| data.task_of_rows().get(row));
    let (tasks, all) = (
        Vec::from_iter(tasks.copied()),
        Vec::from_iter(0..rows.len()),
    );
    let before = model.predict(&frame, &tasks, &all);
    let mut moves = vec![vec![0.0; sets.len()]; before.len()];
    for (at, set) in sets.iter().enumerate() {
        let (mut tasks, width) = (tasks.clone(), frame.columns.len());
        let features = set.iter().filter(|&&column| column < width);
        let shift = |frame: &mut Frame, by: usize| {
            for (&column, &row) in features
                .clone()
                .flat_map(|c| all.iter().map(move |r| (c, r)))
            {
                frame.cells[(row, column)] = cells[((row + by) % rows.len(), column)];
            }
        };
        if set[0] == width {
            tasks.rotate_left(1);
        }
        shift(&mut frame, 1);
        for (target, after) in model.predict(&frame, &tasks, &all).iter().enumerate() {
            let pairs = after.scores.iter().zip(&before[target].scores);
            moves[target][at] = pairs.map(|(a, b)| (a - b).abs()).sum();
        }
        shift(&mut frame, 0);
    }
    // The scores of several targets have no common unit.
    let totals = Vec::from_iter(moves.iter().map(|one| one.iter().sum::<f64>()));
    let share = |at: usize| {
        let shares = moves
            .iter()
            .zip(&totals)
            .map(|(one, total)| one[at] / total);
        shares.filter(|share| share.is_finite()).sum::<f64>() / moves.len() as f64 + 0.0
    };
    (0..sets.len()).map(share).collect()
}

impl Model {
    /// To hold new rows against its training rows.
    pub fn drift_counts(&self) -> DriftCounts<'_> {
        let inputs = self.inputs();
        let own = self.conventions.by_source(&inputs).into_iter().enumerate();
        let columns = own.map(|(position, set)| {
            let profile = self.training.as_ref().map(|one| &one.columns[position]);
            (set[0], &inputs[set[0]], profile)
        });
        DriftCounts::new(&self.pipeline.encoders, columns)
    }
}
