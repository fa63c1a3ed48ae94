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

/// Panics if a row, a group or a copy is on both sides, or if a test row is not after the gap.
#[track_caller]
pub fn assert_no_leak(data: &Dataset, train: &[usize], test: &[usize]) {
    let shared = |label: &dyn Fn(usize) -> usize| {
        train
            .iter()
            .any(|&a| test.iter().any(|&b| label(a) == label(b)))
    };
    assert!(!shared(&|row| row), "a row is on both sides");
    let groups = data.split_groups();
    assert!(
        !groups.is_some_and(|groups| shared(&|row| groups.of_row[row])),
        "a group is parted"
    );
    let copies = data.copies.as_ref();
    assert!(
        !copies.is_some_and(|first| shared(&|row| first[row])),
        "copies are parted"
    );
    if let Some(times) = &data.times {
        let latest = train.iter().map(|&row| times[row]).fold(f64::MIN, f64::max);
        assert!(
            test.iter().all(|&row| times[row] > latest + data.gap),
            "it trains on a later time"
        );
    }
}
