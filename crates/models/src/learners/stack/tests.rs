use ndarray::array;

use super::crossing::has_crossing;
use super::fitting::Stack;
use super::weights::greedy;
use crate::contract::{Fit, Settings, Training};
use crate::control::Progress;
use crate::data::{Dataset, Grouping, Kind, TargetKind, examples, synthetic};
use crate::learners::tests::tables::push_labels;
use crate::learners::tests::{all_rows, fit, members, settings};
use crate::math::{Random, Seed};
use crate::prepare::Inputs;

fn stack(methods: &[Settings]) -> Settings {
    settings("stack").with("members", members(methods))
}

#[test]
fn weights_cancel_opposite_errors_and_ignore_a_useless_member() {
    // A quarter of 3 and three quarters of -1 make 0.
    let errors = [array![[3.0, 0.0]], array![[-1.0, 0.0]], array![[0.0, 9.0]]];
    assert_eq!(greedy(&Vec::from_iter(&errors)), [0.25, 0.75, 0.0]);
}

#[test]
fn the_member_that_suits_the_shape_gets_the_weight() {
    // The rank is the distance from the centre, which no line can tell.
    let x = examples::noisy_ranks(400, 2, 1).frame.cells;
    let y = x.map_axis(ndarray::Axis(1), |row| row.dot(&row).min(2.0).floor());
    let rings = examples::dataset(x, TargetKind::Ordinal, &y.to_vec());
    let method = stack(&[settings("ridge"), settings("boost")]);
    let weights = |data| Vec::from_iter(fit(data, &method).notes.members.iter().map(|m| m.weight));
    assert!(weights(&rings)[1] > 0.9);
    assert!(weights(&examples::noisy_ranks(400, 8, 4))[0] > 0.6);
}

#[test]
fn a_member_with_only_a_score_gets_probabilities_like_those_of_pom() {
    let data = examples::noisy_ranks(900, 2, 3);
    let [ours, pom] = [stack(&[settings("ridge")]), settings("pom")].map(|method| {
        fit(&data, &method)
            .pipeline
            .predict_rows(&data, &all_rows(&data))
            .remove(0)
            .probabilities
            .unwrap()
    });
    assert!(
        (ours - pom)
            .iter()
            .all(|difference| difference.abs() < 0.03)
    );
}

#[test]
fn a_member_that_fails_or_does_not_suit_is_left_out_with_a_warning() {
    let mut data = examples::noisy_ranks(60, 2, 3);
    data.targets[0].kind = TargetKind::Class;
    data.frame.cells *= 1e200;
    let overflows = settings("multinomial").with("standardize", false);
    let notes = fit(
        &data,
        &stack(&[settings("pom"), overflows, settings("forest")]),
    )
    .notes;
    assert!(notes.warnings[0].contains("'pom-0'") && notes.warnings[1].contains("overflowed"));
    assert_eq!(
        Vec::from_iter(notes.members.iter().map(|m| m.weight)),
        [0.0, 0.0, 1.0]
    );
    assert!(stack(&[settings("pom")]).check(&data).is_err());
}

#[test]
fn auto_weighs_its_members_for_each_of_several_targets() {
    let notes = fit(&synthetic::shop(300, 1), &settings("auto")).notes;
    assert!(notes.warnings.is_empty());
    for target in 0..3 {
        let weights = notes
            .members
            .iter()
            .filter(|member| member.target == target);
        assert!((weights.map(|member| member.weight).sum::<f64>() - 1.0).abs() < 1e-12);
    }
}

fn fit_within(data: &Dataset, method: &Settings, seconds: Option<u64>) -> Fit {
    let (rows, seed) = (&all_rows(data), Seed::default());
    let later = |seconds| std::time::Instant::now() + std::time::Duration::from_secs(seconds);
    let training = Training {
        data,
        rows,
        validation: &[],
        test_rows: &[],
        inputs: &Inputs::fit(data, rows, None, seed).unwrap(),
        seed,
        progress: &Progress::new(seconds.map(later)),
    };
    method.fit(&training).unwrap()
}

#[test]
fn the_rows_of_a_lone_fold_are_learned_from_too() {
    for (member, has_groups) in [("boost", true), ("boost", false), ("network", true)] {
        let mut data = examples::noisy_ranks(300, 2, 3);
        data.groups = has_groups.then(|| Grouping {
            column: "site".into(),
            names: (0..10).map(|site| site.to_string()).collect(),
            of_row: (0..300).map(|row| row / 30).collect(),
        });
        let whole = stack(&[settings(member)]);
        let lone = Settings::new(Stack {
            fitted_bags: Some(1),
            ..whole.of::<Stack>().unwrap().clone()
        });
        let fit = fit_within(&data, &lone, None);
        assert_eq!(fit.out_of_fold.unwrap().rows.len(), 60);
        let models = &fit
            .predictor
            .of::<super::predictor::Stacked>()
            .unwrap()
            .parts[0]
            .models;
        assert_eq!(models.len(), if has_groups { 1 } else { 2 });
        // A preparation shows which rows its model had.
        let of_all = Inputs::fit(
            &data,
            &all_rows(&data),
            settings(member).preprocessing(),
            Seed::default(),
        );
        assert_eq!(models.last().unwrap().inputs, of_all.unwrap());
    }
}

#[test]
fn each_row_is_predicted_once_out_of_fold() {
    let data = examples::noisy_ranks(200, 2, 3);
    let mut own = fit_within(&data, &settings("auto"), None)
        .out_of_fold
        .unwrap();
    let probabilities = own.means[0].rows().into_iter().zip(&own.rows);
    let of_truth: f64 = probabilities
        .map(|(probabilities, row)| probabilities[row % 3])
        .sum();
    // Both columns are normal around the rank, which gives the exact posterior.
    let posterior = |row: usize| {
        let cells = data.frame.cells.row(row);
        let density = |rank: usize| cells.mapv(|x| -0.5 * (x - rank as f64).powi(2)).sum().exp();
        density(row % 3) / (0..3).map(density).sum::<f64>()
    };
    let exact: f64 = (0..200).map(posterior).sum();
    assert!((of_truth - exact).abs() < 10.0, "{of_truth} {exact}");
    own.rows.sort_unstable();
    assert_eq!(own.rows, all_rows(&data));
}

#[test]
fn a_distant_deadline_changes_nothing_and_one_that_has_passed_leaves_a_model() {
    let (data, auto) = (examples::noisy_ranks(200, 2, 3), settings("auto"));
    let [free, distant, passed] =
        [None, Some(100_000), Some(0)].map(|seconds| fit_within(&data, &auto, seconds));
    assert!(free.predictor == distant.predictor);
    assert_eq!(
        (
            &*passed.notes.members[0].member,
            passed.notes.members[0].weight
        ),
        ("boost", 1.0)
    );
}

#[test]
fn columns_cross_unless_one_is_nested_or_their_pairs_repeat() {
    let crosses = |other: fn(usize) -> usize| {
        let mut data = examples::noisy_ranks(900, 1, 3);
        push_labels(&mut data, "a", Kind::Category, |row| (row % 30).to_string());
        push_labels(&mut data, "b", Kind::Category, |row| other(row).to_string());
        has_crossing(&data, &all_rows(&data))
    };
    assert!(crosses(|row| row / 30));
    assert!(!crosses(|row| row % 600));
    assert!(!crosses(|row| (row % 30 + row / 300) % 30));
}

#[test]
fn separate_trees_stay_only_where_they_beat_shared_ones() {
    let weight = |data: &Dataset| {
        let shared = settings("boost").with("depth", 2);
        let whole = stack(&[shared.clone(), shared.with("trees", "separate")]);
        let challenged = Settings::new(Stack {
            challenger: Some("boost-1"),
            ..whole.of::<Stack>().unwrap().clone()
        });
        fit(data, &challenged).notes.members[1].weight
    };
    // Three columns send a row to either extreme, and leave its mean rank as it is.
    let random = &mut Random::new(1);
    let x = ndarray::Array2::from_shape_simple_fn((1500, 10), || random.normal());
    let rank = |row: ndarray::ArrayView1<f64>| match row[0] + row[1] + row[2] > 0.0 {
        true => 2.0 * random.below(2) as f64,
        false => 1.0,
    };
    let ranks = x.map_axis(ndarray::Axis(1), rank).to_vec();
    assert!(weight(&examples::dataset(x, TargetKind::Ordinal, &ranks)) > 0.5);
    assert_eq!(weight(&examples::noisy_ranks(1500, 3, 3)), 0.0);
}
