//! The certificate, whatever the sizes of the columns.

use ndarray::{Array1, Axis};
use proptest::prelude::*;

use super::{convex_learners, fit, settings};
use crate::control::{FitReport, Status};
use crate::data::{Dataset, TargetKind, examples};
use crate::math::Random;

const BASELINES: [&str; 5] = ["pom", "logistic-at", "multinomial", "ridge", "rank-svm"];

fn unscaled(data: &Dataset, learner: &str, gamma: f64) -> FitReport {
    let settings = settings(learner)
        .with("standardize", false)
        .with("gamma", gamma);
    fit(data, &settings).report
}

fn with_column(data: &Dataset, column: Array1<f64>) -> Dataset {
    let x = ndarray::concatenate![Axis(1), column.insert_axis(Axis(1)), data.frame.cells];
    let x = x.as_standard_layout().into_owned();
    examples::dataset(x, TargetKind::Ordinal, &data.targets[0].values)
}

/// What the fit claims that no model can beat.
fn lower_bound(report: &FitReport) -> f64 {
    report.objective.unwrap() * (1.0 - report.gap.unwrap())
}

#[test]
fn the_baselines_converge_beside_a_column_of_any_size() {
    for (rows, columns) in [(60, 3), (12, 20)] {
        let (data, mut random) = (examples::noisy_ranks(rows, columns, 3), Random::new(1));
        let column = Array1::from_shape_fn(rows, |_| random.uniform());
        for learner in BASELINES {
            // From 1e6 on, the column is as good as unpenalised, so the optimum stays put.
            let reports = [1e6, 1e9, 1e12, 1e18, 1e60]
                .map(|size| unscaled(&with_column(&data, &column * size), learner, 1.0));
            for report in &reports {
                let excess = report.objective.unwrap() / reports[0].objective.unwrap() - 1.0;
                assert_eq!(
                    report.status,
                    Status::Converged,
                    "{learner:?} {rows} {report:?}"
                );
                assert!(excess.abs() < 2e-5, "{learner:?} {rows}: {excess}");
            }
        }
    }
}

#[test]
fn the_small_difference_of_two_huge_columns_is_learned() {
    let (data, mut random) = (examples::noisy_ranks(60, 1, 3), Random::new(1));
    let start = Array1::from_shape_fn(60, |_| (1e11 * random.uniform()).round());
    let mut times = with_column(&data, start.clone());
    times.frame.cells.column_mut(1).scaled_add(1.0, &start);
    for learner in BASELINES {
        // The weights w and -w give the same scores for twice the penalty.
        let known = unscaled(&data, learner, 2.0).objective.unwrap();
        let found = unscaled(&times, learner, 1.0).objective.unwrap();
        assert!(
            found <= known * (1.0 + 1e-4),
            "{learner:?}: {found} against {known}"
        );
    }
}

#[test]
fn unpenalised_pom_is_blind_to_the_units_of_its_columns() {
    let data = examples::noisy_ranks(60, 3, 3);
    let mut rescaled = data.clone();
    rescaled.frame.cells *= &ndarray::array![1e-9, 1.0, 1e12];
    let [a, b] = [data, rescaled].map(|data| unscaled(&data, "pom", 0.0).objective);
    assert!((a.unwrap() - b.unwrap()).abs() < 1e-7);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn an_added_column_never_raises_the_optimum(
        (rows, columns) in prop::sample::select(vec![(30, 2), (9, 12)]),
        exponent in -12..24i32,
        shape in 0..4,
        seed: u64,
    ) {
        let (data, mut random) = (examples::noisy_ranks(rows, columns, 3), Random::new(seed));
        let size = 10f64.powi(exponent);
        let cell = |row: usize| match shape {
            0 => size * random.uniform(),
            1 => size + random.normal(),
            2 => size * data.frame.cells[(row, 0)],
            _ => if row == 0 { size } else { random.normal() },
        };
        let wider = with_column(&data, Array1::from_shape_fn(rows, cell));
        for learner in convex_learners().iter().map(|one| one.name()) {
            let (before, after) = (unscaled(&data, learner, 1.0), unscaled(&wider, learner, 1.0));
            prop_assert!(
                lower_bound(&after) <= before.objective.unwrap() * (1.0 + 1e-8),
                "{:?}: {:?} against {:?}", learner, after, before.objective
            );
        }
    }
}
