//! Small data sets for the tests of every layer.

use ndarray::Array2;

use super::dataset::{Dataset, Target, TargetKind};
use super::frame::Frame;
use crate::math::Random;

/// Numeric columns and one target, whose labels, unless it is real, are 0 to its largest value.
pub fn dataset(x: Array2<f64>, kind: TargetKind, values: &[f64]) -> Dataset {
    let labels = match kind {
        TargetKind::Real => 0,
        _ => values.iter().copied().fold(0.0, f64::max) as usize + 1,
    };
    Dataset::new(
        Frame::of_numbers(x),
        vec![Target {
            name: "y".into(),
            kind,
            labels: (0..labels).map(|label| label.to_string()).collect(),
            values: values.to_vec(),
        }],
    )
}

/// Row i has rank i modulo `ranks`, which the first two columns show through noise.
pub fn noisy_ranks(rows: usize, columns: usize, ranks: usize) -> Dataset {
    let mut random = Random::new(7);
    let values: Vec<f64> = (0..rows).map(|row| (row % ranks) as f64).collect();
    let x = Array2::from_shape_fn((rows, columns), |(row, column)| {
        random.normal() + if column < 2 { values[row] } else { 0.0 }
    });
    dataset(x, TargetKind::Ordinal, &values)
}

/// Panics unless both sides hold whole groups, share no row, and follow each other in time.
#[track_caller]
pub fn assert_no_leak(data: &Dataset, train: &[usize], test: &[usize]) {
    let group = |row: usize| data.unparted().map_or(row, |groups| groups.of_row[row]);
    let fellows = |row: usize| (0..data.rows()).filter(move |&other| group(other) == group(row));
    assert!(
        train.iter().all(|row| !test.contains(row)),
        "a row is on both sides"
    );
    for side in [train, test] {
        let whole = |&row: &usize| fellows(row).all(|other| side.contains(&other));
        assert!(side.iter().all(whole), "a group is parted");
    }
    if let Some(times) = &data.times {
        let time = |&row: &usize| fellows(row).map(|r| times[r]).fold(f64::MIN, f64::max);
        let latest = train.iter().map(time).fold(f64::MIN, f64::max);
        assert!(
            test.iter().all(|row| time(row) > latest),
            "it trains on a later time"
        );
    }
}
