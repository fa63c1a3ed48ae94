use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::data::TargetKind::{Class, Ordinal, Real};
use crate::data::{Dataset, Grouping, TargetKind, examples};

fn data(kind: TargetKind, truth: &[f64]) -> Dataset {
    examples::dataset(Array2::zeros((truth.len(), 1)), kind, truth)
}

fn predicted(values: &[f64], scores: &[f64]) -> Prediction {
    Prediction {
        values: values.to_vec(),
        scores: scores.to_vec(),
        ..Prediction::default()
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
        ("within-one", 0.8),
        ("balanced-accuracy", 0.5),
        ("min-sensitivity", 1. / 3.),
        ("rank-rmse", 1.6f64.sqrt()),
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
fn rank_rmse_scores_the_expected_position() {
    let prediction = Prediction {
        probabilities: Some(array![[0.5, 0.5, 0.], [0.25, 0.5, 0.25], [0.5, 0., 0.5]]),
        ..predicted(&[0., 1., 2.], &[0.; 3])
    };
    let expected = [("rank-rmse", (1.25f64 / 3.).sqrt())];
    assert_scores(&data(Ordinal, &[0., 1., 2.]), &prediction, &expected);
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

#[test]
fn two_classes_need_no_probabilities_for_their_auc() {
    let truth = TRUTH.map(|y| f64::from(y > 1.));
    assert_scores(
        &data(Class, &truth),
        &predicted(&truth, &SCORES),
        &[("auc", 21.5 / 24.)],
    );
}

#[test]
fn the_log_loss_of_ranks_clips_a_probability_of_zero() {
    let mut prediction = predicted(&[0.; 2], &[0.; 2]);
    prediction.probabilities = Some(array![[0.5, 0.5, 0.], [0.5, 0.5, 0.]]);
    let expected = [("rank-log-loss", (1. + 52.) * 2f64.ln() / 2.)];
    assert_scores(&data(Ordinal, &[0., 2.]), &prediction, &expected);
}

#[test]
fn weighted_metrics_match_scikit_learn() {
    let prediction = predicted(&[0., 1., 1., 3., 0., 3., 4., 4., 1., 0.], &SCORES);
    let cases = [
        (Ordinal, TRUTH, "mae", 0.7777777777777778),
        (Ordinal, TRUTH, "qwk", 0.6819672131147541),
        (Real, TRUTH, "r2", 0.3570075757575759),
        (
            Class,
            TRUTH.map(|y| f64::from(y > 1.)),
            "auc",
            0.8823529411764706,
        ),
    ];
    for (kind, truth, name, expected) in cases {
        let mut data = data(kind, &truth);
        data.weights = Some(vec![1., 2., 0.5, 3., 1., 1., 0.25, 2., 1., 4.]);
        assert_scores(&data, &prediction, &[(name, expected)]);
    }
}

fn in_queries(mut data: Dataset, of_row: Vec<usize>) -> Dataset {
    data.queries = Some(Grouping {
        column: "search".into(),
        names: (0..=*of_row.iter().max().unwrap())
            .map(|query| query.to_string())
            .collect(),
        of_row,
    });
    data
}

#[test]
fn ndcg_matches_scikit_learn_on_ties_and_interleaved_queries() {
    let data = in_queries(data(Ordinal, &TRUTH), (0..10).map(|row| row % 2).collect());
    let scores = [0., 0., 0., 1., -0., 1., 2., 1., 0., -0.];
    let expected = [
        ("ndcg@2", 0.5712985547103896),
        ("ndcg@3", 0.7065389970670679),
        ("ndcg", 0.7856456633493846),
    ];
    assert_scores(&data, &predicted(&TRUTH, &scores), &expected);
    assert_eq!(defaults(&data), [find("ndcg@10").unwrap()]);
}

#[test]
fn queries_count_by_their_weights_and_not_at_all_without_gain() {
    let truth = [2.5, 0., 0., 0., 0., 7., f64::NAN];
    let mut data = in_queries(data(Real, &truth), vec![0, 0, 1, 1, 2, 2, 2]);
    data.weights = Some(vec![3., 3., 9., 9., 1., 1., 1.]);
    let prediction = predicted(&truth, &[1., 0., 1., 0., 1., 0., 5.]);
    let expected = [("mrr", 3.5 / 4.), ("precision@5", 0.2), ("ndcg@1", 0.75)];
    assert_scores(&data, &prediction, &expected);
    assert_eq!(
        QueryCounts::of(&data, 0, RelevanceKind::Gain)
            .unwrap()
            .empty,
        1
    );
}

#[test]
fn a_users_gains_and_relevance_replace_the_usual_ones() {
    let truth = [1., 3., 0., 2., 2., 2., 1., 0.];
    let mut data = in_queries(data(Ordinal, &truth), vec![0, 0, 0, 0, 1, 1, 2, 2]);
    data.relevance = vec![crate::data::Relevance {
        gains: Some(vec![0., 1., 2., 10.]),
        least: Some(2.),
    }];
    let prediction = predicted(&truth, &[4., 3., 2., 1., 0., 0., 0., 1.]);
    // The first query has its relevant rows in places 2 and 4, and the last has none.
    let second = 1. / 3f64.log2();
    let expected = [
        ("map", (0.5 + 1.) / 2.),
        ("mrr", (0.5 + 1.) / 2.),
        ("precision@2", (0.5 + 1.) / 2.),
        (
            "ndcg@2",
            ((1. + 10. * second) / (10. + 2. * second) + 1. + second) / 3.,
        ),
    ];
    assert_scores(&data, &prediction, &expected);
    let counts = |measure| {
        QueryCounts::of(&data, 0, measure).map(|c| (c.empty, c.all_tied, c.relevant_share))
    };
    assert_eq!(counts(RelevanceKind::Gain), Some((0, 1, 0.75)));
    assert_eq!(counts(RelevanceKind::Relevance), Some((1, 1, 0.5)));
}

#[test]
fn a_metric_of_queries_needs_queries_and_gains() {
    let map = find("map").unwrap();
    assert!(!map.applies(&data(Ordinal, &[0., 1.]), 0));
    for (kind, truth, applies) in [
        (Class, [0., 1.], true),
        (Class, [0., 2.], false),
        (Real, [0., 0.5], true),
        (Real, [-1., 0.5], false),
    ] {
        let data = in_queries(data(kind, &truth), vec![0, 0]);
        assert_eq!(map.applies(&data, 0), applies);
        assert_eq!(
            score("map", &data, &predicted(&truth, &truth)).is_some(),
            applies
        );
    }
}

#[test]
fn any_number_of_places_has_one_name() {
    assert_eq!(find("precision@101").unwrap().title, "Precision@101");
    assert!(std::ptr::eq(
        find("ndcg@7").unwrap(),
        find("ndcg@7").unwrap()
    ));
    for name in [
        "ndcg@0",
        "ndcg@07",
        "ndcg@+7",
        "ndcg@",
        "ndcg@k",
        "map@3",
        "precision",
    ] {
        assert!(find(name).is_none(), "{name}");
    }
}

#[test]
fn the_expected_gain_can_reverse_the_expected_rank() {
    let mut prediction = predicted(&[0.; 2], &[0.8, 1.]);
    prediction.probabilities = Some(array![[0.6, 0., 0.4], [0., 1., 0.]]);
    prediction.score_by_expected_gain(Ordinal);
    assert_eq!(prediction.scores, [3. * 0.4, 1.]);
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let insert =
        |(order, at): (&Vec<usize>, usize)| [&order[..at], &[order.len()], &order[at..]].concat();
    (0..count).fold(vec![Vec::new()], |orders, length| {
        let places = orders
            .iter()
            .flat_map(|order| (0..=length).map(move |at| (order, at)));
        places.map(insert).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(256))]

    #[test]
    fn a_weight_of_two_is_the_row_twice(
        cells in prop::collection::vec((0..3u8, 0..3u8, -3..3i8, 0..4usize), 1..25),
        unit in prop::sample::select(vec![1.0, 0.1, 1e200]),
    ) {
        let column = |cell: fn(&(u8, u8, i8, usize)) -> f64| cells.iter().map(cell).collect::<Vec<_>>();
        let mut prediction = predicted(&column(|c| c.1.into()), &column(|c| c.2.into()));
        prediction.probabilities = Some(Array2::from_shape_fn((cells.len(), 3), |(row, label)| {
            [0.5, 0.3, 0.2][(label + usize::from(cells[row].1)) % 3]
        }));
        let repeated: Vec<usize> = (0..cells.len()).flat_map(|row| vec![row; cells[row].3]).collect();
        for kind in [Ordinal, Class, Real] {
            let mut plain = data(kind, &column(|c| c.0.into()));
            plain.targets[0].labels.resize(3, String::new());
            let mut weighted = plain.clone();
            weighted.weights = Some(cells.iter().map(|c| c.3 as f64 * unit).collect());
            for metric in ALL {
                let expected = metric.score(&plain, 0, &repeated, &prediction.select(&repeated));
                match (score(metric.name, &weighted, &prediction), expected) {
                    (Some(a), Some(b)) => prop_assert!((a - b).abs() < 1e-10, "{}", metric.name),
                    (a, b) => prop_assert_eq!(a, b, "{}", metric.name),
                }
            }
        }
    }

    #[test]
    fn tied_items_score_the_mean_of_all_their_orders(
        items in prop::collection::vec((0..3u8, 0..3u8), 0..5),
        last_score in 0..3u8,
    ) {
        let items = [items, vec![(1, last_score)]].concat();
        let (truth, scores): (Vec<_>, Vec<_>) =
            items.iter().map(|&(y, s)| (f64::from(y), f64::from(s))).unzip();
        let (orders, mut sums) = (permutations(items.len()), [0.0; 3]);
        for mut order in orders.clone() {
            order.sort_by_key(|&item| std::cmp::Reverse(items[item].1));
            let hits: Vec<f64> =
                (1..).zip(order).filter(|&(_, i)| truth[i] > 0.).map(|(place, _)| f64::from(place)).collect();
            let precisions = (1..).zip(&hits).map(|(found, place)| f64::from(found) / place);
            sums[0] += precisions.sum::<f64>() / hits.len() as f64;
            sums[1] += 1. / hits[0];
            sums[2] += hits.iter().filter(|&&place| place <= 2.).count() as f64 / 2.;
        }
        let [map, mrr, precision] = sums.map(|sum| sum / orders.len() as f64);
        let data = in_queries(data(Ordinal, &truth), vec![0; items.len()]);
        let expected = [("map", map), ("mrr", mrr), ("precision@2", precision)];
        assert_scores(&data, &predicted(&truth, &scores), &expected);
    }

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
