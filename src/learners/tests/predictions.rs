use ndarray::{Array2, Axis};

use super::{LINEAR_LEARNERS, all_rows, fit, fit_rows, settings};
use crate::data::{TargetKind, examples};
use crate::learners::{Kernel, Learner, Settings, check};
use crate::optim::Status;
use crate::ordinal::{Decomposition, Voting};

/// Every learner with both kernels, and every decomposition with every voting.
fn every_kind() -> Vec<Settings> {
    use Decomposition::{OneAgainstAll, OneAgainstOne, Threshold};
    let mut all = vec![settings(Learner::Majority)];
    for learner in LINEAR_LEARNERS {
        all.extend([Kernel::Linear, Kernel::Rbf].map(|kernel| Settings {
            kernel,
            landmarks: 9,
            ..settings(learner)
        }));
    }
    for decomposition in [OneAgainstAll, OneAgainstOne, Threshold] {
        let votings = [Voting::Standard, Voting::Weighted, Voting::Posterior];
        all.extend(votings.map(|voting| Settings {
            decomposition: Some(decomposition),
            voting,
            balanced: true,
            ..Settings::default()
        }));
    }
    all
}

#[test]
fn a_prediction_does_not_depend_on_its_batch() {
    let data = examples::noisy_ranks(2300, 5, 4);
    let rows = all_rows(&data);
    for settings in every_kind() {
        let model = fit_rows(&data, &rows[..60], &settings).model;
        let together = model.predict_rows(&data, &rows).remove(0);
        for batch in [
            &[0][..],
            &[255],
            &[2299],
            &[300, 17, 256],
            &rows[3..700],
            &[],
        ] {
            let apart = model.predict_rows(&data, batch).remove(0);
            assert_eq!(apart, together.select(batch), "{settings:?}");
        }
    }
}

#[test]
fn a_rank_without_training_rows_keeps_its_place_and_has_no_probability() {
    let data = examples::noisy_ranks(120, 3, 4);
    for absent in 0..4 {
        let rows: Vec<usize> = (0..120).filter(|row| row % 4 != absent).collect();
        for settings in every_kind() {
            let model = fit_rows(&data, &rows, &settings).model;
            assert!(model.is_sound(&data.columns, 0), "{settings:?}");
            let prediction = model.predict_rows(&data, &all_rows(&data)).remove(0);
            if settings.learner != Learner::Ridge {
                assert!(
                    !prediction.values.contains(&(absent as f64)),
                    "{settings:?}"
                );
            }
            if let Some(all) = prediction.probabilities {
                assert_eq!((all.ncols(), all.column(absent).sum()), (4, 0.0));
                assert!(all.iter().all(|&p| p >= 0.0));
                assert!(
                    all.sum_axis(Axis(1))
                        .iter()
                        .all(|p| (p - 1.0).abs() < 1e-12)
                );
            }
        }
    }
}

#[test]
fn every_learner_beats_the_majority_where_there_is_a_signal() {
    let data = examples::noisy_ranks(400, 3, 4);
    let rows = all_rows(&data);
    for settings in &every_kind()[1..] {
        let model = fit_rows(&data, &rows[..200], settings).model;
        let prediction = model.predict_rows(&data, &rows[200..]).remove(0);
        let score = |name| crate::metrics::find(name)?.score(&data, 0, &rows[200..], &prediction);
        assert!(score("mae").unwrap() < 0.6, "{settings:?}");
        assert!(score("c-index").unwrap() > 0.8, "{settings:?}");
    }
}

#[test]
fn hard_data_is_solved_to_the_tolerance() {
    let wide = examples::noisy_ranks(12, 40, 3);
    let mut awkward = examples::noisy_ranks(40, 4, 2);
    let first = awkward.x.column(0).to_owned();
    awkward.x.column_mut(1).assign(&first);
    awkward.x.column_mut(2).fill(0.1);
    let y = [0., 0., 0., 0., 1., 2., 2., 3., 3., 3.];
    let x = Array2::from_shape_fn((10, 1), |(row, _)| row as f64);
    let separable = examples::dataset(x, TargetKind::Ordinal, &y);
    let featureless = examples::dataset(Array2::ones((10, 2)), TargetKind::Ordinal, &y);
    for data in [wide, awkward, separable, featureless] {
        for mut settings in every_kind().split_off(1) {
            settings.gamma = Some(1e-3);
            let report = fit(&data, &settings).report;
            assert_eq!(report.status, Status::Converged, "{settings:?} {report:?}");
            assert!(report.gap.unwrap() <= settings.tol);
        }
    }
}

#[test]
fn one_rank_in_training_gives_that_rank() {
    let data = examples::noisy_ranks(9, 2, 3);
    for settings in every_kind() {
        let model = fit_rows(&data, &[1, 4], &settings).model;
        assert_eq!(model.predict_rows(&data, &[0, 2])[0].values, [1.0, 1.0]);
    }
}

#[test]
fn balanced_posterior_voting_moves_the_median_and_not_the_probabilities() {
    // Without a signal the probabilities are the frequencies: 0.7, 0.1 and 0.2.
    let y = [0., 0., 0., 0., 0., 0., 0., 1., 2., 2.];
    let data = examples::dataset(Array2::zeros((10, 1)), TargetKind::Ordinal, &y);
    let [plain, balanced] = [false, true].map(|balanced| {
        let settings = Settings {
            voting: Voting::Posterior,
            balanced,
            ..Settings::default()
        };
        fit(&data, &settings)
            .model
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
    let objective = |rows: &[usize], balanced, gamma| {
        let settings = Settings {
            balanced,
            gamma: Some(gamma),
            standardize: false,
            tol: 1e-9,
            ..Settings::default()
        };
        fit_rows(&data, rows, &settings).report.objective.unwrap()
    };
    let ratio = objective(&repeated, false, 1.5) / objective(&rows, true, 1.0);
    assert!((ratio - 1.5).abs() < 1e-7, "{ratio}");
}

#[test]
fn a_learner_that_does_not_suit_the_target_says_what_would() {
    let mut data = examples::noisy_ranks(9, 2, 3);
    let refusal = |data: &_, learner| check(&settings(learner), data).unwrap_err();
    data.targets[0].kind = TargetKind::Class;
    assert!(refusal(&data, Learner::Pom).contains("multinomial"));
    data.targets[0].kind = TargetKind::Real;
    data.targets[0].labels.clear();
    assert!(refusal(&data, Learner::RankSvm).contains("`bins`"));
    assert!(refusal(&data, Learner::MtlFeat).contains("`loss: squared`"));
    data.targets.push(data.targets[0].clone());
    assert!(refusal(&data, Learner::Ridge).contains("network"));
}
