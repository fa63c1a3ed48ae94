use ndarray::array;

use super::weights::greedy;
use crate::contract::Settings;
use crate::data::{TargetKind, examples, synthetic};
use crate::learners::tests::{all_rows, fit, members, settings};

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
