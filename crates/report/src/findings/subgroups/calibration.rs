//! For each threshold and subgroup: the predicted and the observed share of rows above it.

use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::Array2;
use rankbench_models::data::TargetKind;

use super::rows::SubgroupRows;
use super::scores::SubgroupAnalysis;
use crate::stats::{ALPHA, SamplingError, effective_size, holm};

/// Lying above a threshold, or being of one class.
pub struct Event {
    pub name: String,
    labels: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct EventCalibration {
    pub predicted: f64,
    pub observed: f64,
    /// Of their difference.
    pub error: Option<SamplingError>,
    /// Whether that is significant, with Holm's adjustment for all events and subgroups.
    pub is_miscalibrated: bool,
}

impl EventCalibration {
    pub fn excess(&self) -> f64 {
        self.predicted - self.observed
    }

    pub fn p(&self) -> f64 {
        self.error.map_or(1.0, |error| error.p(self.excess()))
    }
}

impl SubgroupAnalysis<'_> {
    pub fn events(&self) -> Vec<Event> {
        let target = &self.data().targets[self.target()];
        let (name, count) = (&target.name, target.labels.len());
        let event = |(at, label): (usize, &String)| match target.kind {
            TargetKind::Ordinal => (at + 1 < count).then(|| Event {
                name: format!("{name} > {label}"),
                labels: at + 1..count,
            }),
            _ => (at > 0 || count > 2).then(|| Event {
                name: format!("{name} = {label}"),
                labels: at..at + 1,
            }),
        };
        target.labels.iter().enumerate().filter_map(event).collect()
    }

    /// By subgroup and event, and last for all rows. `None` if the method gives no probabilities.
    pub fn calibration(
        &self,
        method: usize,
        events: &[Event],
    ) -> Option<Vec<Vec<EventCalibration>>> {
        let probabilities = self.predictions[method].as_ref()?.probabilities.as_ref()?;
        let row = |sample: &SubgroupRows| {
            let events = events.iter().filter(|_| !sample.rows.is_empty());
            Vec::from_iter(events.map(|event| calibrate(sample, probabilities, event)))
        };
        let subgroups = self.subgroups.iter().chain([&self.whole]);
        let mut all = Vec::from_iter(subgroups.map(|subgroup| row(&subgroup.sample)));
        let adjusted = holm(&Vec::from_iter(
            all.iter().flatten().map(EventCalibration::p),
        ));
        (all.iter_mut().flatten().zip(adjusted))
            .for_each(|(one, p)| one.is_miscalibrated = p < ALPHA);
        Some(all)
    }
}

/// The variance is the larger of that seen between the units and that which the probabilities
/// themselves imply: an event that is rare, and so never seen, shows no spread.
fn calibrate(
    sample: &SubgroupRows,
    probabilities: &Array2<f64>,
    event: &Event,
) -> EventCalibration {
    let (data, total) = (&sample.tested.data, sample.weights.iter().sum::<f64>());
    let (mut predicted, mut observed) = (0.0, 0.0);
    let mut excesses = vec![0.0; sample.weights.len()];
    // A row has one outcome, however often it was tested.
    let mut spreads: BTreeMap<usize, f64> = BTreeMap::new();
    for (&row, &unit) in sample.rows.iter().zip(&sample.units) {
        let share = data.weight(row) / total;
        let probability: f64 = event
            .labels
            .clone()
            .map(|label| probabilities[(row, label)])
            .sum();
        let truth = data.targets[sample.target].values[row] as usize;
        let outcome = f64::from(event.labels.contains(&truth));
        predicted += share * probability;
        observed += share * outcome;
        excesses[unit] += share * (probability - outcome);
        *spreads.entry(sample.tested.origins[row]).or_default() +=
            share * (probability * (1.0 - probability)).max(0.0).sqrt();
    }
    let without = |(excess, weight): (&f64, &f64)| {
        (predicted - observed - excess) / (1.0 - weight / total).max(f64::EPSILON)
    };
    let replicates = Vec::from_iter(excesses.iter().zip(&sample.weights).map(without));
    let implied: f64 = spreads.values().map(|spread| spread * spread).sum();
    let error =
        SamplingError::jackknife(&replicates, effective_size(&sample.weights)).map(|seen| {
            SamplingError {
                variance: seen.variance.max(implied).max(f64::EPSILON),
                ..seen
            }
        });
    EventCalibration {
        predicted,
        observed,
        error,
        is_miscalibrated: false,
    }
}
