//! The encoders' solvers against scikit-learn 1.9.1, SciPy 1.17.1 and NumPy 2.4.6.

use ndarray::Array2;

use super::cross_fit::{ALL_ROWS, CrossFit};
use super::lexicon::Lexicon;
use super::means::{prior_rows, shrunk_means};
use super::ridge::Ridge;
use super::source::Source;
use super::targets::{EncodingTarget, Role};
use super::term_matrix::{TermMatrix, Texts, scores};
use super::topics::topics;
use super::words::Unit;
use crate::control::Progress;
use crate::data::{Dataset, Kind, MinSupport, TargetKind, examples};
use crate::math::{F32_LANES, Lanes, Random, Seed};

const ROWS: usize = 60;

fn y(row: usize) -> usize {
    row % 5 + row * row % 7 / 3 + usize::from(row.is_multiple_of(3))
}

/// One column, whose cells are positions in `labels`, and the target as it is given.
fn table(
    labels: Vec<String>,
    cell: fn(usize) -> usize,
    y: fn(usize) -> usize,
) -> (Dataset, EncodingTarget) {
    let x = Array2::from_shape_fn((ROWS, 1), |(row, _)| cell(row) as f64);
    let values = Vec::from_iter((0..ROWS).map(|row| y(row) as f64));
    let mut data = examples::dataset(x, TargetKind::Real, &values);
    data.frame.columns[0].kind = Kind::Text(labels);
    let target = EncodingTarget {
        name: "y".into(),
        role: Role::Primary,
        values: values.iter().map(|&value| value as f32).collect(),
    };
    (data, target)
}

/// The matrix X is that of `TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=3)`.
fn texts() -> (Dataset, EncodingTarget, TermMatrix) {
    let text = |i: usize| format!("a{} b{} c{} c{}", i % 5, i * i % 7, i % 3, i % 4);
    let (data, target) = table((0..ROWS).map(text).collect(), |row| row, y);
    let rule = MinSupport::of_rows(ROWS);
    let texts = Texts::of(&data.frame, &Vec::from_iter(0..ROWS), 0, &rule).unwrap();
    let matrix = TermMatrix::words(Unit::Words, &texts, &rule);
    assert_eq!(matrix.width(), 51);
    (data, target, matrix)
}

fn cross_fit(data: &Dataset) -> CrossFit {
    let (rows, rule) = (Vec::from_iter(0..ROWS), MinSupport::of_rows(ROWS));
    CrossFit::new(data, &rows, &rule, Seed::default(), &Progress::new(None)).unwrap()
}

#[track_caller]
fn assert_close(found: &[Lanes], expected: &[f32], tolerance: f32) {
    for (found, expected) in found.iter().map(|lanes| lanes.0[ALL_ROWS]).zip(expected) {
        assert!((found - expected).abs() < tolerance, "{found} {expected}");
    }
}

#[test]
fn ridge_matches_scikit_learn() {
    let (mut data, target, matrix) = texts();
    data.weights = Some((0..ROWS).map(|row| (1 + row % 2) as f64).collect());
    let ridge = Ridge {
        blocks: vec![&matrix],
        penalties: vec![2.0],
    };
    let found = scores(&ridge.blocks, &ridge.fit(&target, &cross_fit(&data)));
    // Ridge(alpha=2, fit_intercept=False).fit(X, y - average(y, weights=w), w / w.mean()).predict(X)
    let expected = [-0.7158, -0.9262, 0.2865, 0.8369, 0.7625, -0.8414];
    // The solver stops when a hundredth of the residual is left.
    assert_close(&found, &expected, 0.03);
}

#[test]
fn shrunk_means_match_scikit_learn() {
    let labels = Vec::from_iter([0, 1, 3, 4, 5, 9].map(|label| label.to_string()));
    let all = (0..11).map(|label| label.to_string()).collect();
    let (data, target) = table(all, |row| row * row % 11, |row| y(row) + row * row % 11 % 4);
    let source = Source::Labels {
        column: 0,
        known: Lexicon::new(labels),
    };
    let matrix = TermMatrix::indicators(source, &data.frame, &Vec::from_iter(0..ROWS));
    // n / ((k - 1) F - k), for k = 6 labels and the F = 4.29111 of scipy.stats.f_oneway.
    assert!((prior_rows(&matrix, &target, &cross_fit(&data)) - 3.8821).abs() < 1e-3);
    // TargetEncoder(smooth=3.8821).fit(labels, y).encodings_[0] - y.mean()
    let expected = [-0.8095, -0.0896, 1.3206, -0.8287, 0.1792, 0.0448];
    assert_close(
        &shrunk_means(&matrix, &target, &cross_fit(&data)),
        &expected,
        2e-4,
    );
}

#[test]
fn topics_hold_nearly_all_that_the_leading_singular_vectors_do() {
    let (.., matrix) = texts();
    let directions = topics(&[&matrix], &mut Random::new(1));
    let lengths = Lanes::dot(&directions[0], &directions[0]).0;
    assert!(lengths.iter().all(|length| (length - 1.0).abs() < 1e-4));
    let scores = scores(&[&matrix], &directions);
    let squares = Lanes::dot(&scores, &scores);
    // numpy.linalg.svd(X, compute_uv=False). No orthonormal directions can hold more than these.
    let exact: [f32; F32_LANES] = [
        3.0893, 1.9848, 1.9374, 1.8803, 1.8605, 1.6749, 1.6324, 1.5831,
    ];
    assert!((squares.0[0].sqrt() - exact[0]).abs() < 0.02, "{squares:?}");
    let share = squares.sum() / exact.iter().map(|value| value * value).sum::<f32>();
    assert!((0.96..1.0001).contains(&share), "{share}");
}

#[test]
fn a_label_is_found_without_its_leading_zeros_unless_that_is_ambiguous() {
    let known = Lexicon::new(["0210", "07", "007", "15", "00"].map(String::from).into());
    let found = ["210", "210.0", "7", "07", "015", "0"].map(|one| known.position_of_label(one));
    assert_eq!(found, [Some(0), Some(0), None, Some(1), Some(3), Some(4)]);
    assert_eq!(known.position("210"), None);
}
