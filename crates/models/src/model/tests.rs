use ndarray::Array2;

use super::Calibrate;
use super::*;
use crate::contract::Settings;
use crate::data;
use crate::data::{Dataset, Split, TargetKind, examples};
use crate::learners::tests::select;
use crate::learners::tests::{all_rows, bdmt, convex_learners, fit_rows, settings, tuning};
use crate::math::{Purpose, Seed};

const SEED: Seed = Seed { value: 0, split: 0 };

fn grid(base: &Settings, gammas: &[f64]) -> Vec<Settings> {
    let with = |&gamma: &f64| base.with("gamma", gamma);
    gammas.iter().map(with).collect()
}

fn rbf(base: &Settings, width: f64) -> Settings {
    base.with("kernel", "rbf")
        .with("landmarks", 20)
        .with("width", width)
}

fn halves(rows: usize) -> Split {
    Split {
        train: (0..rows / 2).collect(),
        test: (rows / 2..rows).collect(),
    }
}

fn record(data: &Dataset, candidates: &[Settings], metric: &str) -> Record {
    let mut records = evaluate(
        data,
        &halves(data.rows()),
        &[candidates],
        tuning(metric),
        SEED,
        Calibrate::Never,
    );
    records.remove(0).unwrap()
}

#[test]
fn changing_the_test_rows_changes_no_fitted_model() {
    let mut data = examples::noisy_ranks(120, 3, 3);
    data.frame.cells[(5, 0)] = f64::NAN;
    data.frame
        .cells
        .column_mut(2)
        .mapv_inplace(|value| f64::from(value > 0.0));
    data.frame.columns[2].kind = crate::data::Kind::Category(vec!["a".into(), "b".into()]);
    let mut changed = data.clone();
    changed.frame.columns[2].kind =
        crate::data::Kind::Category(vec!["a".into(), "b".into(), "new".into()]);
    for row in 60..120 {
        changed
            .frame
            .cells
            .row_mut(row)
            .assign(&ndarray::array![1e6, f64::NAN, 2.0]);
        changed.targets[0].values[row] = 0.0;
    }
    for learner in convex_learners() {
        let base = learner.with("balanced", true);
        let candidates = [grid(&base, &[10., 0.1]), grid(&rbf(&base, 0.5), &[1., 0.1])].concat();
        let [before, after] = [&data, &changed].map(|data| {
            select(
                data,
                &halves(120).train,
                &[&candidates],
                tuning("amae"),
                SEED,
            )
        });
        assert!(before[0].is_ok());
        assert_eq!(before, after, "{learner:?}");

        let [before, after] = [&data, &changed].map(|data| record(data, &candidates, "amae"));
        assert_ne!(before.predictions, after.predictions);
        assert_eq!(
            (before.fit, before.inner_scores),
            (after.fit, after.inner_scores)
        );
    }
}

#[test]
fn an_inner_score_is_the_mean_of_separate_fits_on_the_folds() {
    let data = examples::noisy_ranks(120, 3, 4);
    let base = bdmt().with("tol", 1e-12);
    let candidates = grid(&base, &[0.1, 1000.0, 3.0]);
    let found = record(&data, &candidates, "rps");

    let rows = halves(120).train;
    let random = &mut SEED.stream(Purpose::InnerFolds);
    let folds = data::Splitter::new(&data, &rows).folds(3, random);
    for (settings, found) in candidates.iter().zip(&found.inner_scores) {
        let score = |fold: &Split| {
            let model = fit_rows(&data, &fold.train, settings).pipeline;
            let prediction = &model.predict_rows(&data, &fold.test)[0];
            tuning("rps")
                .metric
                .score(&data, 0, &fold.test, prediction)
                .unwrap()
        };
        let expected = folds.iter().map(score).sum::<f64>() / 3.0;
        assert!((found.unwrap() - expected).abs() < 1e-5);
    }
    assert_eq!(
        found.fit,
        fit_rows(&data, &rows, &candidates[found.chosen]).report
    );
}

#[test]
fn a_method_gets_the_same_record_alone_as_in_company_and_on_any_threads() {
    let data = examples::noisy_ranks(160, 4, 4);
    let method = |voting: &'static str, balanced: bool, gammas: &[f64]| {
        let base = bdmt().with("voting", voting).with("balanced", balanced);
        [grid(&base, gammas), grid(&rbf(&base, 0.5), gammas)].concat()
    };
    let methods = [
        method("standard", false, &[10., 1., 0.1]),
        method("weighted", false, &[0.1, 1., 10.]),
        method("posterior", true, &[10., 1., 0.1]),
        method("weighted", true, &[10., 1., 0.1]),
        method("weighted", false, &[1., 0.1]),
    ];
    let methods: Vec<&[Settings]> = methods.iter().map(Vec::as_slice).collect();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let together = pool.install(|| {
        evaluate(
            &data,
            &halves(160),
            &methods,
            tuning("rps"),
            SEED,
            Calibrate::Never,
        )
    });
    for (method, together) in methods.iter().zip(together) {
        assert_eq!(record(&data, method, "rps"), together.unwrap());
    }
}

#[test]
fn ties_and_undefined_scores_go_to_the_strongest_regularisation() {
    let y: Vec<f64> = (0..36).map(|row| f64::from(row % 2)).collect();
    let x = Array2::from_shape_fn((36, 1), |(row, _)| y[row]);
    let data = examples::dataset(x, TargetKind::Ordinal, &y);
    let linear = bdmt();
    let kernels = [rbf(&linear, 2.0), rbf(&linear, 0.5), linear];
    let candidates = kernels.map(|base| grid(&base, &[0.1, 1.0, 0.01])).concat();
    let found = record(&data, &candidates, "mae");
    assert_eq!(found.inner_scores, [Some(0.0); 9]);
    assert_eq!(found.chosen, 7);
    assert_eq!(record(&data, &candidates[..6], "mae").chosen, 4);

    // Each fold of three rows holds out one, so there is no pair to order.
    let found = record(&examples::noisy_ranks(6, 2, 3), &candidates, "c-index");
    assert_eq!((found.inner_scores[0], found.chosen), (None, 7));
}

#[test]
fn any_key_can_be_tuned_by_any_metric() {
    // The rank is the distance from the centre, which no line can tell.
    let x = examples::noisy_ranks(240, 2, 1).frame.cells;
    let y = x.map_axis(ndarray::Axis(1), |row| row.dot(&row).min(2.0).floor());
    let data = examples::dataset(x, TargetKind::Ordinal, &y.to_vec());
    let threshold = bdmt().with("decomposition", "threshold");
    let candidates = [threshold.clone(), rbf(&threshold, 1.0), settings("ridge")];
    for metric in ["mae", "qwk", "rps", "c-index", "rmse"] {
        let found = record(&data, &candidates, metric);
        assert_eq!(found.chosen, 1, "{metric}");
        assert!(found.inner_scores.iter().all(Option::is_some), "{metric}");
    }
}

#[test]
fn a_candidate_that_fails_is_passed_over_and_counted() {
    let mut data = examples::noisy_ranks(60, 2, 3);
    data.frame.cells *= 1e200;
    for learner in ["mtl-feat", "pom"] {
        let unscaled = settings(learner).with("standardize", false);
        let found = record(&data, &[unscaled.clone(), settings(learner)], "mae");
        assert_eq!(
            (found.inner_scores[0], found.unconverged_inner_fits),
            (None, 3)
        );
        assert_eq!(found.chosen, 1);
        let hopeless = grid(&unscaled, &[1.0, 2.0]);
        let failed = select(&data, &all_rows(&data), &[&hopeless], tuning("mae"), SEED);
        assert!(
            failed[0]
                .as_ref()
                .unwrap_err()
                .to_string()
                .contains("standardise")
        );
    }
}

#[test]
fn the_smallest_training_sets_can_be_tuned() {
    for rows in [2, 4, 6, 8] {
        for learner in convex_learners() {
            let candidates = grid(&learner, &[1.0, 0.01]);
            let found = record(&examples::noisy_ranks(rows, 2, 2), &candidates, "mae");
            assert_eq!(found.unconverged_inner_fits, 0, "{learner:?}");
        }
    }
}

#[test]
fn the_learned_subspace_is_in_the_units_of_the_data() {
    // The ranks follow x0 + x1, which after this change is x0 + x1 / 10.
    let mut data = examples::noisy_ranks(4000, 3, 3);
    data.frame
        .cells
        .column_mut(1)
        .mapv_inplace(|value| 10.0 * value);
    data.frame
        .cells
        .column_mut(2)
        .mapv_inplace(|value| 10.0 * value);
    data.true_subspace = Some(ndarray::array![[10.0], [1.0], [0.0]] / 101f64.sqrt());
    let metric = crate::metrics::find("subspace-error").unwrap();
    let found = record(&data, &[bdmt()], "mae");
    assert!(
        metric
            .score_subspace(&data, found.subspace.as_ref().unwrap().view())
            .unwrap()
            < 1e-3
    );
}

#[test]
fn a_kept_model_has_neither_the_name_nor_the_weights_of_a_rare_task() {
    let mut data = examples::noisy_ranks(122, 3, 3);
    data.tasks = Some(data::Grouping {
        column: "patient".into(),
        names: (0..31).map(|at| format!("patient {at}")).collect(),
        of_row: (0..122).map(|row| row / 4).collect(),
    });
    let context = FitContext {
        data: &data,
        rows: &all_rows(&data),
        test_rows: &[],
        tuning: tuning("mae"),
        seed: SEED,
        progress: &crate::control::Progress::new(None),
    };
    let method = [bdmt().with("loss", "squared")];
    let model = fit(context, &[&method], Calibrate::Never)
        .remove(0)
        .unwrap()
        .model;
    assert_eq!(model.tasks()[29..], ["patient 29", "(rare)"]);
    let weights = &model.linear().unwrap().map.weights;
    assert_ne!(weights.column(29), weights.column(31));
    assert_eq!(weights.column(30), weights.column(31));
}
