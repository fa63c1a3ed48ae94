//! Which columns of new rows a fitted model finds to have moved.

use std::collections::BTreeSet;

use super::tables::{calibrated, grouped, reviews, saved};
use super::{all_rows, settings};
use crate::data::{Frame, Kind, examples};
use crate::math::Random;
use crate::model::Calibrate;

#[test]
fn columns_whose_cells_are_mostly_new_are_found() {
    let mut data = reviews(300);
    let model = saved(&data, &all_rows(&data), &settings("pom"));
    let moved = |frame: &Frame| {
        let mut counts = model.drift_counts();
        counts.add(frame, |_| 0);
        let drift = counts.drift().into_iter();
        let alarming = drift.filter(|one| one.is_alarming());
        BTreeSet::from_iter(alarming.map(|one| one.at))
    };
    assert!(moved(&data.frame).is_empty());
    for column in &mut data.frame.columns[2..4] {
        let count = column.labels().unwrap().len();
        column.kind = Kind::Text((0..count).map(|at| format!("autre-x{at}")).collect());
    }
    assert_eq!(moved(&data.frame), BTreeSet::from([2, 3]));
}

#[test]
fn new_groups_like_the_old_ones_have_not_moved() {
    let random = &mut Random::new(4);
    // The first column is constant within a group.
    let mut table = |groups: usize, shift: f64| {
        let levels = Vec::from_iter((0..groups).map(|_| shift + random.normal()));
        let mut data = grouped(&examples::noisy_ranks(8 * groups, 2, 3), |row| row / 8);
        (0..8 * groups).for_each(|row| data.frame.cells[(row, 0)] = levels[row / 8]);
        data
    };
    let data = table(200, 0.0);
    let model = calibrated(
        &data,
        &all_rows(&data),
        &settings("pom"),
        Calibrate::IfCheap,
    );
    let mut has_moved = |shift: f64| {
        let mut counts = model.drift_counts();
        counts.add(&table(50, shift).frame, |_| 0);
        counts.drift()[0].has_moved
    };
    assert!((0..20).filter(|_| has_moved(0.0)).count() <= 1);
    assert!(has_moved(2.0));
}
