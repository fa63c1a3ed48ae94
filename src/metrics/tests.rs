use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::data::TargetKind::{self, Class, Ordinal, Real};
use crate::data::{Dataset, Grouping, examples};

fn data(kind: TargetKind, truth: &[f64]) -> Dataset {
    examples::dataset(Array2::zeros((truth.len(), 1)), kind, truth)
}

fn predicted(values: &[f64], scores: &[f64]) -> Prediction {
    Prediction {
        values: values.to_vec(),
        scores: scores.to_vec(),
        probabilities: None,
    }
}

fn score(name: &str, data: &Dataset, prediction: &Prediction) -> Option<f64> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    find(name).unwrap().score(data, 0, &rows, prediction)
}

#[track_caller]
fn assert_scores(data: &Dataset, prediction: &Prediction, expected: &[(&str, f64)]) {
    for &(name, value) in expected {
        let found = score(name, data, prediction).expect(name);
        assert!((found - value).abs() < 1e-12, "{name}: {found}");
    }
}

const TRUTH: [f64; 10] = [0., 0., 1., 1., 1., 3., 3., 4., 4., 0.];
const SCORES: [f64; 10] = [0.1, 0.5, 0.5, 2., -1., 2., 3., 2.5, 0.5, -0.3];

#[test]
fn ordinal_metrics_match_scikit_learn_and_scipy() {
    let values = [0., 1., 1., 3., 0., 3., 4., 4., 1., 0.];
    let expected = [
        ("mae", 0.8),
        ("mze", 0.5),
        ("accuracy", 0.5),
        ("amae", (1. / 3. + 1. + 0.5 + 1.5) / 4.),
        ("mmae", 1.5),
        ("qwk", 0.6680497925311204),
        ("kendall", 0.487821357664942),
        ("spearman", 0.6254756254759383),
        ("c-index", 0.7567567567567568),
        ("m-auc", 0.7407407407407408),
    ];
    let prediction = predicted(&values, &SCORES);
    assert_scores(&data(Ordinal, &TRUTH), &prediction, &expected);
}

#[test]
fn real_metrics_match_scikit_learn() {
    let expected = [("r2", 0.12448132780082988), ("rmse", 1.452583904633395)];
    assert_scores(&data(Real, &TRUTH), &predicted(&SCORES, &SCORES), &expected);
}

#[test]
fn probabilities_are_scored_as_scikit_learn_and_the_definition_do() {
    let truth = [0., 1., 2., 2., 1., 0.];
    let mut prediction = predicted(&truth, &truth);
    assert_eq!(score("rps", &data(Ordinal, &truth), &prediction), None);
    prediction.probabilities = Some(array![
        [0.5, 0.3, 0.2],
        [0.5, 0.25, 0.25],
        [0.1, 0.3, 0.6],
        [0.3, 0.45, 0.25],
        [0.2, 0.7, 0.1],
        [0.25, 0.25, 0.5]
    ]);
    let expected = [("auc", 0.6875), ("log-loss", 0.9532551386040568)];
    assert_scores(&data(Class, &truth), &prediction, &expected);
    let rps = (0.29 + 0.3125 + 0.17 + 0.6525 + 0.05 + 0.8125) / 6.;
    assert_scores(&data(Ordinal, &truth), &prediction, &[("rps", rps)]);
}

#[test]
fn a_rank_absent_from_the_truth_keeps_its_place() {
    let values = [0., 1., 2.];
    let expected = [("amae", 0.25), ("mmae", 0.5), ("qwk", 0.8)];
    let prediction = predicted(&values, &values);
    assert_scores(&data(Ordinal, &[0., 0., 2.]), &prediction, &expected);
}

#[test]
fn undefined_values_are_none() {
    let ones = predicted(&[1.; 3], &[1.; 3]);
    for name in ["c-index", "m-auc", "kendall", "spearman", "qwk", "rmse"] {
        assert_eq!(score(name, &data(Ordinal, &[1.; 3]), &ones), None, "{name}");
    }
    assert_eq!(score("r2", &data(Real, &[0.1; 3]), &ones), None);
    assert_eq!(score("rmse", &data(Real, &[f64::NAN; 3]), &ones), None);
    let broken = predicted(&[0., 1.], &[0., f64::NAN]);
    assert_eq!(score("c-index", &data(Ordinal, &[0., 1.]), &broken), None);
}

#[test]
fn missing_targets_are_left_out() {
    let prediction = predicted(&[2., 100., 3.], &[0.; 3]);
    assert_scores(
        &data(Real, &[1., f64::NAN, 4.]),
        &prediction,
        &[("rmse", 1.)],
    );
}

#[test]
fn explained_variance_is_against_the_mean_of_each_task() {
    let mut data = data(Real, &[0., 10., 2., 14.]);
    data.tasks = Some(Grouping {
        column: "school".into(),
        names: vec!["a".into(), "b".into()],
        of_row: vec![0, 1, 0, 1],
    });
    let expected = [("explained-variance", 0.8), ("r2", 1. - 2. / 131.)];
    assert_scores(&data, &predicted(&[1., 10., 2., 13.], &[0.; 4]), &expected);
}

#[test]
fn subspace_error_is_the_mean_squared_sine() {
    let mut data = data(Ordinal, &[0., 1.]);
    let metric = find("subspace-error").unwrap();
    assert!(!metric.applies(&data, 0));
    data.true_subspace = Some(array![[1., 0.], [0., 1.], [0., 0.]]);
    let tilted = array![[0., 0.6], [-1., 0.], [0., 0.8]];
    assert!((metric.score_subspace(&data, tilted.view()).unwrap() - 0.32).abs() < 1e-12);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn c_index_counts_what_a_visit_to_every_pair_counts(
        rows in prop::collection::vec((0..6u8, -3..3i8), 1..40)
    ) {
        let (mut right, mut pairs) = (0.0, 0.0);
        for (a, b) in rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b))) {
            if a.0 > b.0 {
                pairs += 1.0;
                right += 0.5 + 0.5 * f64::from((a.1 - b.1).signum());
            }
        }
        let (truth, scores): (Vec<_>, Vec<_>) =
            rows.iter().map(|&(y, s)| (f64::from(y), f64::from(s))).unzip();
        match score("c-index", &data(Ordinal, &truth), &predicted(&truth, &scores)) {
            Some(found) => prop_assert!((found - right / pairs).abs() < 1e-12),
            None => prop_assert_eq!(pairs, 0.0),
        }
    }
}
