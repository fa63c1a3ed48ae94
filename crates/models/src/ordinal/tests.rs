use ndarray::{Array2, array};

use super::decomposition::Decomposition::{OneAgainstAll, OneAgainstOne, Threshold};
use super::distribution::{median, mode};
use super::*;
use crate::math::Random;

fn code_matrix(decomposition: Decomposition, ranks: usize) -> CodeMatrix {
    let values = (0..ranks).map(|rank| rank as f64);
    CodeMatrix::new(decomposition, Ranks::of(values, ranks))
}

fn one_row(tasks: &[f64]) -> Array2<f64> {
    Array2::from_shape_vec((tasks.len(), 1), tasks.to_vec()).unwrap()
}

/// The winners by standard and by weighted voting.
fn winners(code_matrix: &CodeMatrix, margins: &[f64]) -> (f64, f64) {
    let margins = one_row(margins);
    let probabilities = margins.mapv(|f| 1.0 / (1.0 + (-f).exp()));
    let standard = code_matrix.standard(&margins, &probabilities);
    (standard[0], code_matrix.weighted(&probabilities)[0])
}

#[track_caller]
fn assert_probabilities(code_matrix: &CodeMatrix, probabilities: &[f64], expected: &[f64]) {
    let found = code_matrix.probabilities(&one_row(probabilities));
    assert_eq!(found.len(), expected.len());
    let close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-12;
    assert!(found.iter().zip(expected).all(close), "{found}");
}

#[test]
fn code_matrices_are_as_defined() {
    assert_eq!(OneAgainstAll.code(2), array![[1, -1], [-1, 1]]);
    let pairs = array![[-1, -1, 0], [1, 0, -1], [0, 1, 1]];
    assert_eq!(OneAgainstOne.code(3), pairs);
    assert_eq!(Threshold.code(3), array![[-1, -1], [1, -1], [1, 1]]);
    for decomposition in [OneAgainstAll, OneAgainstOne, Threshold] {
        let code_matrix = code_matrix(decomposition, 6);
        assert_eq!(code_matrix.tasks(), code_matrix.code().ncols());
    }
}

#[test]
fn a_cycle_of_votes_goes_to_the_larger_weighted_total_and_then_the_lower_rank() {
    // The tasks are 1 against 0, 2 against 0, and 2 against 1.
    let code_matrix = code_matrix(OneAgainstOne, 3);
    assert_eq!(winners(&code_matrix, &[-3.0, 1.0, -1.0]).0, 0.0);
    assert_eq!(winners(&code_matrix, &[-1.0, 1.0, -3.0]).0, 1.0);
    assert_eq!(winners(&code_matrix, &[-1.0, 3.0, -1.0]).0, 2.0);
    for f in [0.1, 0.3, 0.7, 1.9] {
        assert_eq!(winners(&code_matrix, &[-f, f, -f]), (0.0, 0.0));
    }
}

#[test]
fn votes_outrank_weights_in_standard_voting_alone() {
    let code_matrix = code_matrix(OneAgainstOne, 3);
    assert_eq!(winners(&code_matrix, &[-0.1, -0.1, 9.0]), (0.0, 2.0));
}

#[test]
fn a_zero_margin_votes_for_the_lower_side() {
    assert_eq!(winners(&code_matrix(Threshold, 3), &[1.0, 0.0]), (1.0, 1.0));
}

#[test]
fn both_votings_pick_the_largest_margin_on_one_against_all() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let margins: Vec<f64> = (0..5).map(|_| 3.0 * random.normal()).collect();
        let largest = mode(margins.iter().map(|f| f.exp())) as f64;
        let found = winners(&code_matrix(OneAgainstAll, 5), &margins);
        assert_eq!(found, (largest, largest));
    }
}

#[test]
fn crossed_thresholds_are_repaired() {
    assert_probabilities(&code_matrix(Threshold, 3), &[0.3, 0.6], &[0.55, 0.0, 0.45]);
    let expected = [0.1, 0.4, 0.0, 0.0, 0.5];
    assert_probabilities(&code_matrix(Threshold, 5), &[0.9, 0.4, 0.3, 0.8], &expected);
}

#[test]
fn coupling_recovers_consistent_probabilities_and_survives_certainty() {
    let probabilities = [2. / 3., 3. / 4., 3. / 5., 4. / 5., 4. / 6., 4. / 7.];
    assert_probabilities(
        &code_matrix(OneAgainstOne, 4),
        &probabilities,
        &[0.1, 0.2, 0.3, 0.4],
    );
    assert_probabilities(&code_matrix(OneAgainstOne, 3), &[1., 1., 0.], &[0., 1., 0.]);
    assert_probabilities(&code_matrix(OneAgainstOne, 3), &[0., 1., 0.], &[1. / 3.; 3]);
}

#[test]
fn coupling_minimises_its_objective_on_inconsistent_chances() {
    let code_matrix = code_matrix(OneAgainstOne, 3);
    let p = code_matrix.probabilities(&one_row(&[0.9, 0.2, 0.6]));
    let q = array![
        [0.85, -0.09, -0.16],
        [-0.09, 0.37, -0.24],
        [-0.16, -0.24, 0.8]
    ];
    let gradient = q.dot(&p.row(0));
    assert!(gradient.iter().all(|g| (g - gradient[0]).abs() < 1e-12));
}

#[test]
fn an_absent_rank_is_never_predicted() {
    let code_matrix = CodeMatrix::new(OneAgainstAll, Ranks::of([1.0, 3.0, 3.0], 4));
    assert_eq!(winners(&code_matrix, &[-1.0, 1.0]), (3.0, 3.0));
    assert_probabilities(&code_matrix, &[0.1, 0.3], &[0.0, 0.25, 0.0, 0.75]);
    assert_eq!(code_matrix.ranks.balanced_weights(), [1.5, 0.75]);
}

#[test]
fn the_median_and_mode_take_the_lower_rank_on_a_tie() {
    assert_eq!(median([0.1, 0.4, 0.5].into_iter()), 1);
    assert_eq!(median([0.4, 0.0, 0.6].into_iter()), 2);
    assert_eq!(mode([0.2, 0.4, 0.4].into_iter()), 1);
}
