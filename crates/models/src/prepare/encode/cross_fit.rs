//! Cross-fitting: one SIMD lane for each fold, and one that trains on all rows.

use std::time::{Duration, Instant};

use crate::control::Progress;
use crate::data::{Dataset, MinSupport, Split, Splitter};
use crate::math::{F32_LANES, Lanes};
use crate::math::{Purpose, Seed};

/// The lane whose model serves new rows.
pub const ALL_ROWS: usize = F32_LANES - 1;
/// Under a time limit, the regressions stop after this share of the time that is left.
const TIME_SHARE: f64 = 0.3;
/// The least share of the rows that the average row is encoded from. Two equal groups give 1/2,
/// three equal times 1/3, and two 1/4.
const LEAST_TRAINING_SHARE: f64 = 0.3;

pub struct CrossFit {
    /// Each row's weight in each lane: 1 on average, and 0 where it does not train.
    pub fold_weights: Vec<Lanes>,
    /// The lane that tests each row. In time, none tests the earliest.
    tested_by: Vec<Option<u8>>,
    /// The last fold, which with a time split has the most training rows.
    pub last: usize,
    /// Each row's group or set of copies, or else the row itself.
    units: Vec<usize>,
    deadline: Option<Instant>,
}

impl CrossFit {
    /// `None` if the rows cannot be split.
    pub fn new(
        data: &Dataset,
        rows: &[usize],
        rule: &MinSupport,
        seed: Seed,
        progress: &Progress,
    ) -> Option<Self> {
        let after = |left: f64| Instant::now() + Duration::from_secs_f64(TIME_SHARE * left);
        let deadline = progress.seconds_left().map(after);
        let folds = folds(data, rows, seed);
        let mean = rows.iter().map(|&row| data.weight(row)).sum::<f64>() / rows.len() as f64;
        let weight = |row: usize| (data.weight(row) / mean) as f32;
        let (mut places, mut fold_weights) = (vec![0; data.rows()], vec![Lanes::ZERO; rows.len()]);
        for (place, &row) in rows.iter().enumerate() {
            (places[row], fold_weights[place].0[ALL_ROWS]) = (place, weight(row));
        }
        let mut tested_by = vec![None; rows.len()];
        for (lane, fold) in folds.iter().enumerate() {
            (fold.train.iter()).for_each(|&row| fold_weights[places[row]].0[lane] = weight(row));
            (fold.test.iter()).for_each(|&row| tested_by[places[row]] = Some(lane as u8));
        }
        Some(Self {
            fold_weights,
            tested_by,
            deadline,
            last: folds.len().checked_sub(1)?,
            units: rule.units.clone(),
        })
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Each row's score by the lane that did not train on it, or NaN if none tests it.
    pub fn out_of_fold(&self, scores: &[Lanes]) -> Vec<f32> {
        let pick = |(scores, lane): (&Lanes, &Option<u8>)| {
            lane.map_or(f32::NAN, |lane| scores.0[usize::from(lane)])
        };
        scores.iter().zip(&self.tested_by).map(pick).collect()
    }

    /// A row's weight if the last fold tests it, and else 0.
    pub fn weight_in_last_test(&self, place: usize) -> f32 {
        let is_tested = self.tested_by[place] == Some(self.last as u8);
        if is_tested {
            self.fold_weights[place].0[ALL_ROWS]
        } else {
            0.0
        }
    }

    /// The slope of `b` on `a` in standard errors. Groups may raise the error, and never lower it.
    pub fn z_score(&self, a: &[f32], b: &[f32]) -> f64 {
        let known = || {
            let places = (0..a.len()).filter(|&at| !a[at].is_nan() && !b[at].is_nan());
            places.map(|at| (at, f64::from(self.fold_weights[at].0[ALL_ROWS])))
        };
        let total: f64 = known().map(|(_, weight)| weight).sum();
        let mean = |all: &[f32]| {
            known()
                .map(|(at, weight)| weight * f64::from(all[at]))
                .sum::<f64>()
                / total
        };
        // Rounded as the values are, so that a constant is exactly its mean.
        let (mean_a, mean_b) = (mean(a) as f32, mean(b) as f32);
        let centred = || {
            let (a, b) = (|at: usize| a[at] - mean_a, |at: usize| b[at] - mean_b);
            known().map(move |(at, weight)| (at, weight, f64::from(a(at)), f64::from(b(at))))
        };
        let product: f64 = centred().map(|(_, weight, a, b)| weight * a * b).sum();
        let square: f64 = centred().map(|(_, weight, a, _)| weight * a * a).sum();
        let slope = product / square.max(f64::MIN_POSITIVE);
        let (mut by_unit, mut by_rows) = (vec![0.0; self.units.len()], 0.0);
        for (at, weight, a, b) in centred() {
            let influence = weight * a * (b - slope * a);
            by_unit[self.units[at]] += influence;
            by_rows += influence * influence;
        }
        let by_units: f64 = by_unit.iter().map(|sum| sum * sum).sum();
        product / by_units.max(by_rows).sqrt().max(f64::MIN_POSITIVE)
    }
}

/// By groups and times, unless they leave too little to learn from, and else over rows.
fn folds(data: &Dataset, rows: &[usize], seed: Seed) -> Vec<Split> {
    let folds_of = |data: &Dataset| {
        Splitter::new(data, rows).folds(ALL_ROWS, &mut seed.stream(Purpose::Encoders))
    };
    let folds = folds_of(data);
    let pairs = folds
        .iter()
        .map(|one| one.train.len() as f64 * one.test.len() as f64);
    if pairs.sum::<f64>() >= LEAST_TRAINING_SHARE * (rows.len() as f64).powi(2) {
        return folds;
    }
    folds_of(&data.without_groups_or_times())
}
