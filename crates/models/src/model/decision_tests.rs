//! Costs and ranges, for every learner.

use ndarray::Array2;

use super::{Calibrate, FitContext, Model, fit};
use crate::contract::{FitError, Settings};
use crate::control::Progress;
use crate::data::{Costs, Dataset, TargetKind, examples};
use crate::learners::tests::{every_learner, settings, tuning};
use crate::math::{Random, Seed};
use crate::metrics::Calibration;

const TRAINED: usize = 500;
const ROWS: usize = 2_500;

fn noisy(kind: TargetKind) -> Dataset {
    let mut random = Random::new(5);
    let x = Array2::from_shape_fn((ROWS, 2), |_| random.normal());
    let mut value = |row: usize| match (kind, 3.0 + x[(row, 0)] + random.normal()) {
        (TargetKind::Real, value) => value,
        (_, value) => value.round().clamp(0.0, 6.0),
    };
    let values = Vec::from_iter((0..ROWS).map(&mut value));
    examples::dataset(x, kind, &values)
}

fn kept(data: &Dataset, settings: Settings, calibrate: Calibrate) -> Result<Model, FitError> {
    let context = FitContext {
        data,
        rows: &Vec::from_iter(0..TRAINED),
        test_rows: &[],
        tuning: tuning("mae"),
        seed: Seed::default(),
        progress: &Progress::new(None),
    };
    Ok(fit(context, &[&[settings]], calibrate).remove(0)?.model)
}

#[test]
fn ranges_cover_new_rows_or_are_refused_for_want_of_probabilities() {
    for kind in [TargetKind::Ordinal, TargetKind::Real] {
        let data = noisy(kind);
        for learner in every_learner()
            .into_iter()
            .filter(|one| one.check(&data).is_ok())
        {
            let (name, model) = (
                learner.name(),
                kept(&data, learner, Calibrate::IfCheap).unwrap(),
            );
            let prediction = model.predict_all(&data.frame).remove(0);
            if kind == TargetKind::Ordinal && prediction.probabilities.is_none() {
                assert!(
                    model
                        .limits(0.9)
                        .unwrap_err()
                        .cause
                        .contains("probabilities")
                );
                continue;
            }
            let limit = model.limits(0.9).unwrap()[0].unwrap();
            let covers = |&row: &usize| {
                let [low, high] = prediction.range(row, limit);
                (low..=high).contains(&data.targets[0].values[row])
            };
            let share = (TRAINED..ROWS).filter(covers).count() as f64 / (ROWS - TRAINED) as f64;
            // Three standard errors. A constant has one range for all rows, so it moves by whole ranks.
            let slack = if name == "majority" { 0.07 } else { 0.045 };
            assert!((share - 0.9).abs() < slack, "{name} on {kind:?}: {share}");
        }
    }
}

#[test]
fn a_model_with_costs_predicts_the_cheapest_rank_or_is_refused() {
    let mut data = noisy(TargetKind::Ordinal);
    data.costs = Some(Costs::PerRank {
        under: 4.0,
        over: 1.0,
    });
    for learner in every_learner()
        .into_iter()
        .filter(|one| one.check(&data).is_ok())
    {
        let name = learner.name();
        let Ok(model) = kept(&data, learner, Calibrate::Never) else {
            assert!(["ridge", "rank-svm"].contains(&name), "{name}");
            continue;
        };
        let prediction = model.predict_all(&data.frame).remove(0);
        for (row, &chosen) in prediction
            .probabilities
            .unwrap()
            .rows()
            .into_iter()
            .zip(&prediction.values)
        {
            let below = |rank: usize| row.iter().take(rank).sum::<f64>();
            let chosen = chosen as usize;
            assert!(
                below(chosen) < 0.8 + 1e-9 && below(chosen + 1) > 0.8 - 1e-9,
                "{name}"
            );
        }
    }
}

#[test]
fn a_model_that_cannot_give_a_range_says_why() {
    let data = noisy(TargetKind::Ordinal);
    let mut model = kept(&data, settings("pom"), Calibrate::IfCheap).unwrap();
    let cause = |model: &Model, coverage| model.limits(coverage).unwrap_err().cause;
    assert!(
        [0.0, 1.0, 90.0, f64::NAN]
            .iter()
            .all(|&c| cause(&model, c).contains("between 0 and 1"))
    );
    assert!(cause(&model, 0.999).contains("it takes 1999, and the model had 500"));
    model.calibrations = vec![None];
    assert!(cause(&model, 0.9).contains("second fit"));
    model.calibrations.clear();
    assert!(cause(&model, 0.9).contains("too old"));
}

#[test]
fn a_calibration_has_the_conformal_quantiles_and_no_rows_own_score() {
    let mut random = Random::new(9);
    for rows in [3, 19, 20, 199, 5_000] {
        // The i-th smallest of the scores 1 to n is i itself.
        let even = Calibration::of((1..=rows).map(|score| (score as f64, 7.0)).collect());
        for coverage in [0.5, 0.8, 0.9, 0.99] {
            let limit = even.limit(coverage);
            assert_eq!(limit.is_some(), rows >= Calibration::rows_needed(coverage));
            assert!(limit.is_none_or(|limit| (limit - (rows + 1) as f64 * coverage).abs() < 1e-6));
        }
        let scores: Vec<f64> = (0..rows).map(|_| random.normal().exp()).collect();
        let stored = Calibration::of(scores.iter().map(|&score| (score, 1.0)).collect()).quantiles;
        assert!(stored.len() <= rows / 3 && stored.iter().all(|one| !scores.contains(&one.1)));
    }
}

#[test]
fn a_row_counts_in_a_calibration_by_its_weight() {
    let weight = |score: usize| if score > 500 { 3.0 } else { 1.0 };
    let scored = (1..=1000).map(|score| (score as f64, weight(score)));
    // Half of the weight of 2000 is the first 500 rows and a third of the others.
    let limit = Calibration::of(scored.collect()).limit(0.5).unwrap();
    assert!((limit - 667.0).abs() < 1.0, "{limit}");
}
