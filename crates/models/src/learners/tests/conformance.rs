//! What holds for every learner. Registering one is enough to put it through these tests.

use ndarray::{Array2, Axis};

use super::{all_rows, every_learner, every_variant, fit, fit_rows};
use crate::contract::Settings;
use crate::control::Status;
use crate::data::{Dataset, TargetKind, examples};
use crate::store::tests::reloaded;

/// With a missing cell and a column of categories.
fn mixed_columns(rows: usize) -> Dataset {
    let mut data = examples::noisy_ranks(rows, 4, 4);
    data.frame.cells[(5, 0)] = f64::NAN;
    (data.frame.cells.column_mut(2)).mapv_inplace(|value| f64::from(value > 0.0));
    data.frame.columns[2].kind = crate::data::Kind::Category(vec!["a".into(), "b".into()]);
    data
}

#[test]
fn the_test_rows_change_no_model() {
    let data = mixed_columns(120);
    let mut changed = data.clone();
    changed.frame.columns[2].kind =
        crate::data::Kind::Category(vec!["a".into(), "b".into(), "new".into()]);
    for row in 60..120 {
        (changed.frame.cells.row_mut(row)).assign(&ndarray::array![1e6, f64::NAN, 2.0, -3.0]);
        changed.targets[0].values[row] = 0.0;
    }
    let train = Vec::from_iter(0..60);
    for settings in every_variant(&data) {
        let [before, after] = [&data, &changed].map(|data| fit_rows(data, &train, &settings));
        assert!(before == after, "{settings:?}");
    }
}

#[test]
fn a_prediction_depends_neither_on_its_batch_nor_on_saving() {
    let data = mixed_columns(2300);
    let rows = all_rows(&data);
    for settings in every_variant(&data) {
        let model = fit_rows(&data, &rows[..60], &settings).pipeline;
        let together = model.predict_rows(&data, &rows).remove(0);
        let loaded = reloaded(&model);
        assert!(loaded.validate(&data.frame.columns, 0), "{settings:?}");
        for batch in [
            &[0][..],
            &[255],
            &[2299],
            &[300, 17, 256],
            &rows[3..700],
            &[],
        ] {
            let apart = loaded.predict_rows(&data, batch).remove(0);
            assert!(apart == together.select(batch), "{settings:?}");
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_model() {
    let data = mixed_columns(3000);
    let on = |threads, settings: &Settings| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| fit(&data, settings))
    };
    for settings in every_learner() {
        assert!(on(1, &settings) == on(3, &settings), "{settings:?}");
    }
}

#[test]
fn a_rank_without_training_rows_keeps_its_place_and_has_no_probability() {
    let data = examples::noisy_ranks(120, 3, 4);
    for absent in 0..4 {
        let rows: Vec<usize> = (0..120).filter(|row| row % 4 != absent).collect();
        for settings in every_variant(&data) {
            let model = fit_rows(&data, &rows, &settings).pipeline;
            assert!(model.validate(&data.frame.columns, 0), "{settings:?}");
            let prediction = model.predict_rows(&data, &all_rows(&data)).remove(0);
            // A learner that rounds a number may land on any rank.
            let Some(all) = prediction.probabilities else {
                continue;
            };
            assert!(
                !prediction.values.contains(&(absent as f64)),
                "{settings:?}"
            );
            assert_eq!(
                (all.ncols(), all.column(absent).sum()),
                (4, 0.0),
                "{settings:?}"
            );
            assert!(all.iter().all(|&p| p >= 0.0), "{settings:?}");
            let totals = all.sum_axis(Axis(1));
            assert!(
                totals.iter().all(|p| (p - 1.0).abs() < 1e-12),
                "{settings:?}"
            );
        }
    }
}

#[test]
fn every_learner_beats_the_majority_where_there_is_a_signal() {
    let data = examples::noisy_ranks(400, 3, 4);
    let rows = all_rows(&data);
    for settings in every_learner()
        .iter()
        .filter(|one| one.name() != "majority")
    {
        let model = fit_rows(&data, &rows[..200], settings).pipeline;
        let prediction = model.predict_rows(&data, &rows[200..]).remove(0);
        let score = |name| crate::metrics::find(name)?.score(&data, 0, &rows[200..], &prediction);
        assert!(score("mae").unwrap() < 0.6, "{settings:?}");
        assert!(score("c-index").unwrap() > 0.8, "{settings:?}");
    }
}

#[test]
fn hard_data_gives_finite_predictions_and_a_certified_optimum_where_there_is_one() {
    let wide = examples::noisy_ranks(12, 40, 3);
    let mut awkward = examples::noisy_ranks(40, 4, 2);
    let first = awkward.frame.cells.column(0).to_owned();
    awkward.frame.cells.column_mut(1).assign(&first);
    awkward.frame.cells.column_mut(2).fill(0.1);
    awkward.frame.cells.column_mut(3).fill(f64::NAN);
    let y = [0., 0., 0., 0., 1., 2., 2., 3., 3., 3.];
    let x = Array2::from_shape_fn((10, 1), |(row, _)| row as f64);
    let separable = examples::dataset(x, TargetKind::Ordinal, &y);
    let featureless = examples::dataset(Array2::ones((10, 2)), TargetKind::Ordinal, &y);
    let two_rows = examples::noisy_ranks(2, 1, 2);
    for data in [wide, awkward, separable, featureless, two_rows] {
        for settings in every_variant(&data) {
            let fitted = fit(&data, &settings.with("gamma", 1e-3));
            let prediction = fitted
                .pipeline
                .predict_rows(&data, &all_rows(&data))
                .remove(0);
            let probabilities = prediction.probabilities.iter().flatten();
            assert!(
                probabilities
                    .chain(&prediction.scores)
                    .all(|v| v.is_finite()),
                "{settings:?}"
            );
            if let Some(gap) = fitted.report.gap {
                assert_eq!(fitted.report.status, Status::Converged, "{settings:?}");
                assert!(gap <= 1e-5, "{settings:?}");
            }
        }
    }
}

#[test]
fn one_rank_in_training_gives_that_rank() {
    let data = examples::noisy_ranks(9, 2, 3);
    for settings in every_variant(&data) {
        let model = fit_rows(&data, &[1, 4], &settings).pipeline;
        assert_eq!(model.predict_rows(&data, &[0, 2])[0].values, [1.0, 1.0]);
    }
}
