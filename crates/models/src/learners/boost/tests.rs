mod monotone;

use std::time::Instant;

use ndarray::Array2;

use crate::control::Progress;
use crate::data::{Dataset, TargetKind, examples, synthetic};
use crate::learners::tests::{all_rows, fit, fit_rows, settings, tuning};
use crate::math::Seed;
use crate::metrics;
use crate::model::{FitContext, select};

#[test]
fn targets_of_every_kind_learn_together_or_apart_and_sigma_finds_the_noise() {
    let mut data = synthetic::shop(3000, 1);
    let mut kind = examples::noisy_ranks(3000, 1, 3).targets.remove(0);
    kind.kind = TargetKind::Class;
    kind.values = data
        .frame
        .cells
        .column(0)
        .iter()
        .map(|x| (x.abs() * 2.0).min(2.0).floor())
        .collect();
    data.targets.push(kind);
    data.targets[1]
        .values
        .iter_mut()
        .step_by(3)
        .for_each(|cell| *cell = f64::NAN);
    let rows = all_rows(&data);
    let (train, test) = rows.split_at(2000);
    for method in [
        settings("boost"),
        settings("boost").with("weighting", "separate"),
        settings("forest"),
    ] {
        let fitted = fit_rows(&data, train, &method);
        let predictions = fitted.pipeline.predict_rows(&data, test);
        let score = |name, at: usize| {
            metrics::find(name)
                .unwrap()
                .score(&data, at, test, &predictions[at])
                .unwrap()
        };
        for (at, (name, least)) in [("auc", 0.75), ("r2", 0.6), ("r2", 0.5), ("accuracy", 0.9)]
            .into_iter()
            .enumerate()
        {
            assert!(
                score(name, at) > least,
                "{name} {} {method:?}",
                score(name, at)
            );
        }
        if method == settings("boost") {
            let sigma = fitted.notes.histories[2].sigma.unwrap();
            assert!((sigma / score("rmse", 2) - 1.0).abs() < 0.15, "{sigma}");
        }
    }
}

#[test]
fn one_bag_has_exactly_its_rounds_and_more_stop_early() {
    let data = examples::noisy_ranks(200, 3, 3);
    let trees = |bags: usize| {
        fit(
            &data,
            &settings("boost").with("bags", bags).with("rounds", 400),
        )
        .report
        .iterations
    };
    assert_eq!(trees(1), 400);
    assert!((5..1000).contains(&trees(5)));
}

#[test]
fn a_small_table_gets_more_bags() {
    for (rows, bags) in [(200, 8), (5_000, 5)] {
        let data = examples::noisy_ranks(rows, 3, 3);
        let boost = settings("boost").with("rounds", 4);
        let trees = |one| fit(&data, &one).report.iterations;
        let by_default = trees(boost.clone());
        assert_eq!(by_default, trees(boost.with("bags", bags)));
        assert_ne!(by_default, trees(boost.with("bags", 3)));
    }
}

#[test]
fn in_time_the_latest_rows_are_learned_too() {
    let mut data = examples::noisy_ranks(600, 2, 3);
    for row in 0..600 {
        data.frame.cells[(row, 1)] = f64::from(row >= 530);
    }
    data.targets[0].values[530..].fill(2.0);
    let data = Dataset {
        times: Some((0..600).map(f64::from).collect()),
        ..data
    };
    let model = fit(&data, &settings("boost")).pipeline;
    assert_eq!(
        model.predict_rows(&data, &[531, 534, 537])[0].values,
        [2.0; 3]
    );
}

#[test]
fn a_value_just_below_a_few_goes_with_them_and_not_with_a_mass_of_zeros() {
    let claim = |row: usize| {
        if row < 30 {
            10.0 + row as f64 / 3.0
        } else {
            0.0
        }
    };
    let load = |row: usize| (row as f64).sin();
    let x = Array2::from_shape_fn((3000, 2), |(row, at)| [claim(row), load(row)][at]);
    let rank = |row| {
        if row < 30 {
            2.0
        } else {
            f64::from(load(row) > 0.0)
        }
    };
    let mut data = examples::dataset(x, TargetKind::Ordinal, &Vec::from_iter((0..3000).map(rank)));
    let model = fit(&data, &settings("boost")).pipeline;
    data.frame.cells.column_mut(0).fill(9.5);
    assert_eq!(
        model.predict_rows(&data, &[100, 101, 102, 103])[0].values,
        [2.0; 4]
    );
}

#[test]
fn past_its_deadline_a_fit_gives_a_model_of_one_whole_tree() {
    let data = examples::noisy_ranks(400, 3, 4);
    let rows = all_rows(&data);
    // A guess has an RPS of 0.625, and the one tree of a forest must count in full.
    for (name, most) in [("boost", 0.62), ("forest", 0.2)] {
        let progress = &Progress::new(Some(Instant::now()));
        let (tuning, seed) = (tuning("mae"), Seed::default());
        let context = FitContext {
            data: &data,
            rows: &rows,
            test_rows: &[],
            tuning,
            seed,
            progress,
        };
        let (fitted, _) = select(context, &[&[settings(name)]]).remove(0).unwrap();
        assert_eq!(fitted.report.iterations, 1);
        let prediction = fitted.model.pipeline.predict_rows(&data, &rows).remove(0);
        let error = metrics::find("rps")
            .unwrap()
            .score(&data, 0, &rows, &prediction);
        assert!(error.unwrap() < most, "{name} {error:?}");
    }
}
