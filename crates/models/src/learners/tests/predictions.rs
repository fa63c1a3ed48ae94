use ndarray::Array2;

use super::{bdmt, fit, fit_rows, settings};
use crate::data::{TargetKind, examples};

#[test]
fn balanced_posterior_voting_moves_the_median_and_not_the_probabilities() {
    // Without a signal the probabilities are the frequencies: 0.7, 0.1 and 0.2.
    let y = [0., 0., 0., 0., 0., 0., 0., 1., 2., 2.];
    let data = examples::dataset(Array2::zeros((10, 1)), TargetKind::Ordinal, &y);
    let [plain, balanced] = [false, true].map(|balanced| {
        let settings = bdmt()
            .with("voting", "posterior")
            .with("balanced", balanced);
        fit(&data, &settings)
            .pipeline
            .predict_rows(&data, &[0])
            .remove(0)
    });
    assert_eq!((plain.values[0], balanced.values[0]), (0.0, 1.0));
    assert_eq!(plain.probabilities, balanced.probabilities);
    assert!((balanced.scores[0] - 0.5).abs() < 1e-2);
}

#[test]
fn balanced_weights_are_the_same_as_repeating_the_rare_ranks() {
    let data = examples::noisy_ranks(60, 3, 2);
    let rows: Vec<usize> = (0..60).filter(|row| row % 2 == 0 || *row < 20).collect();
    let repeated = [&rows[..], &[1, 3, 5, 7, 9, 11, 13, 15, 17, 19].repeat(2)].concat();
    let objective = |rows: &[usize], balanced: bool, gamma: f64| {
        let settings = bdmt().with("standardize", false).with("tol", 1e-9);
        let settings = settings.with("balanced", balanced).with("gamma", gamma);
        fit_rows(&data, rows, &settings).report.objective.unwrap()
    };
    let ratio = objective(&repeated, false, 1.5) / objective(&rows, true, 1.0);
    assert!((ratio - 1.5).abs() < 1e-7, "{ratio}");
}

#[test]
fn a_learner_that_does_not_suit_the_target_says_what_would() {
    let mut data = examples::noisy_ranks(9, 2, 3);
    let refusal = |data: &_, learner| settings(learner).check(data).unwrap_err().to_string();
    data.targets[0].kind = TargetKind::Class;
    assert!(refusal(&data, "pom").contains("multinomial"));
    data.targets[0].kind = TargetKind::Real;
    data.targets[0].labels.clear();
    assert!(refusal(&data, "rank-svm").contains("`bins`"));
    assert!(refusal(&data, "mtl-feat").contains("`loss: squared`"));
    data.targets.push(data.targets[0].clone());
    assert!(refusal(&data, "ridge").contains("network"));
}
