//! What training learns, and how it ends.

use ndarray::{Array2, Axis, array, s};

use crate::control::{Progress, Status};
use crate::data::{Dataset, Split, TargetKind, synthetic};
use crate::math::Random;
use crate::neural::encoding::PiecewiseLinear;
use crate::neural::head::{Head, Objective};
use crate::neural::optimizer::Diverged;
use crate::neural::scale::TargetScale;
use crate::neural::settings::{NetworkSettings, Weighting};
use crate::neural::training::{TrainedNetworks, TrainingData, train};

fn fit(data: &Dataset, settings: &NetworkSettings) -> Result<TrainedNetworks, Diverged> {
    let objectives = data.targets.iter().map(|target| Objective {
        name: target.name.clone(),
        head: match target.kind {
            TargetKind::Real => Head::Real(TargetScale::of(&target.values)),
            _ => Head::Logistic {
                code: array![[-1], [1]],
            },
        },
        values: &target.values,
        weights: None,
    });
    let (test, trained) = (0..data.rows()).partition(|row| row % 7 == 6);
    let rows = Split {
        train: trained,
        test,
    };
    let fill = |row: usize, out: &mut [f64]| data.frame.cells.row(row).assign_to(out);
    let code = PiecewiseLinear::fit(
        &fill,
        data.rows(),
        data.frame.columns.len(),
        settings.pieces,
    );
    let inputs = TrainingData {
        encoding: &code,
        values: &code.values(&fill, data.rows()),
        objectives: &Vec::from_iter(objectives),
        rows: &rows,
        finishes_on_all_rows: false,
    };
    train(inputs, settings, Random::new(1), &Progress::new(None))
}

fn small(weighting: Weighting) -> NetworkSettings {
    NetworkSettings {
        hidden: vec![16],
        epochs: 30,
        weighting,
        ..Default::default()
    }
}

fn outputs(data: &Dataset, settings: &NetworkSettings) -> Array2<f64> {
    fit(data, settings).unwrap().networks[0].predict(data.frame.cells.view())
}

#[test]
fn sigmas_find_the_known_noise_with_half_of_one_target_missing() {
    let mut data = synthetic::shop(6000, 1);
    data.targets[2]
        .values
        .iter_mut()
        .step_by(2)
        .for_each(|cell| *cell = f64::NAN);
    let trained = fit(&data, &NetworkSettings::default()).unwrap();
    assert_eq!(trained.report.status, Status::Converged);
    let [bought, clicks, seconds] = &trained.histories[..] else {
        panic!("three targets")
    };
    let stationary = (2.0 * bought.training_losses[bought.kept_epoch - 1]).sqrt();
    for (history, targets) in [(bought, stationary), (clicks, 0.03), (seconds, 300.0)] {
        let sigma = history.sigma.unwrap();
        assert!(
            (sigma / targets - 1.0).abs() < 0.1,
            "{}: {sigma}",
            history.target
        );
    }
}

#[test]
fn sigma_keeps_up_with_a_loss_that_falls_fast_on_few_rows() {
    let mut data = synthetic::shop(1000, 1);
    let mut random = Random::new(2);
    data.targets[2].values = data
        .frame
        .cells
        .column(0)
        .mapv(|x| x + 0.1 * random.normal())
        .to_vec();
    let settings = NetworkSettings {
        epochs: 25,
        patience: 25,
        ..Default::default()
    };
    let history = &fit(&data, &settings).unwrap().histories[2];
    let (sigma, error) = (history.sigmas[24], history.training_losses[24].sqrt());
    assert!(
        error < 0.15 && (sigma / error - 1.0).abs() < 0.15,
        "{sigma} against {error}"
    );
}

#[test]
fn a_negative_total_is_no_fault_and_raw_losses_are_reported() {
    let mut data = synthetic::shop(1000, 1);
    data.targets.pop();
    let settings = NetworkSettings {
        scale_targets: false,
        ..small(Weighting::Uncertainty)
    };
    let trained = fit(&data, &settings).unwrap();
    assert!(trained.report.objective.unwrap() < 0.0);
    let losses = &trained.histories[1].training_losses;
    assert_eq!(losses.len(), 30);
    assert!(losses[0] < 0.02 && 0.0 < losses[29] && losses[29] < losses[0] / 3.0);
}

#[test]
fn learned_weights_do_not_depend_on_the_units_of_the_loss() {
    let data = synthetic::shop(300, 1);
    let scaled = small(Weighting::Uncertainty);
    let unscaled = NetworkSettings {
        scale_targets: false,
        ..scaled.clone()
    };
    assert_eq!(outputs(&data, &scaled), outputs(&data, &unscaled));
    let seconds = &fit(&data, &unscaled).unwrap().histories[2];
    assert!((2.0 * seconds.weight * seconds.sigma.unwrap().powi(2) - 1.0).abs() < 1e-12);
}

#[test]
fn separate_networks_are_those_that_each_target_would_get_alone() {
    let mut data = synthetic::shop(300, 1);
    let separate = fit(&data, &small(Weighting::Separate)).unwrap();
    data.targets.drain(..2);
    let alone = fit(&data, &small(Weighting::Equal)).unwrap();
    assert_eq!(separate.networks.len(), 3);
    assert_eq!(separate.networks[2], alone.networks[0]);
}

#[test]
fn early_stopping_keeps_the_best_epoch() {
    let data = synthetic::shop(200, 1);
    let settings = NetworkSettings {
        patience: 5,
        ..Default::default()
    };
    let trained = fit(&data, &settings).unwrap();
    let score = |epoch: usize| -> f64 {
        trained
            .histories
            .iter()
            .map(|history| history.validation_losses[epoch].ln())
            .sum()
    };
    let (kept, epochs) = (trained.histories[0].kept_epoch, trained.report.iterations);
    assert!(kept < epochs && epochs <= kept + 5);
    assert!((0..epochs).all(|epoch| score(epoch) >= score(kept - 1)));

    let cut_short = fit(
        &data,
        &NetworkSettings {
            epochs: kept,
            ..settings
        },
    )
    .unwrap();
    assert_eq!(cut_short.networks, trained.networks);
    assert_eq!(cut_short.report.status, Status::MaxIterations);
}

#[test]
fn a_separable_class_cannot_take_over() {
    let mut data = synthetic::shop(1000, 1);
    data.frame
        .cells
        .column_mut(9)
        .assign(&ndarray::aview1(&data.targets[0].values));
    let settings = NetworkSettings {
        epochs: 150,
        patience: 150,
        ..small(Weighting::Uncertainty)
    };
    let bought = &fit(&data, &settings).unwrap().histories[0];
    let share = data.targets[0].values.iter().sum::<f64>() / 1000.0;
    let first_loss = -share * share.ln() - (1.0 - share) * (1.0 - share).ln();
    let shrinkage = bought.sigmas[149] / (2.0 * first_loss).sqrt();
    assert!(bought.training_losses[149] < 1e-3);
    assert!((0.098..0.102).contains(&shrinkage), "{shrinkage}");
}

#[test]
fn divergence_is_an_error() {
    let data = synthetic::shop(300, 1);
    for learning_rate in [100.0, 1e300] {
        let settings = NetworkSettings {
            learning_rate,
            ..small(Weighting::Uncertainty)
        };
        assert!(fit(&data, &settings).is_err());
    }
}

#[test]
fn targets_of_any_magnitude_train_alike() {
    let data = synthetic::shop(300, 1);
    let expected = outputs(&data, &small(Weighting::Uncertainty));
    for factor in [2f64.powi(-900), 2f64.powi(900)] {
        let mut scaled = data.clone();
        scaled.targets[2]
            .values
            .iter_mut()
            .for_each(|cell| *cell *= factor);
        assert_eq!(outputs(&scaled, &small(Weighting::Uncertainty)), expected);
    }
}

#[test]
fn a_constant_target_leaves_the_others_alone() {
    let mut data = synthetic::shop(300, 1);
    data.targets[0].values.fill(1.0);
    data.targets[1].values.fill(0.1);
    let with = outputs(&data, &small(Weighting::Uncertainty));
    assert!(with.column(0).iter().all(|&logit| logit > 6.0));
    data.targets.drain(..2);
    let without = outputs(&data, &small(Weighting::Uncertainty));
    let moved = &with.column(2) - &without.column(0);
    assert!(moved.iter().all(|difference| difference.abs() < 1e-3));
}

#[test]
fn any_number_of_rows_and_batch_size_trains() {
    for rows in 1..12 {
        for batch_size in [1, 4, 5, usize::MAX] {
            let settings = NetworkSettings {
                batch_size,
                ..small(Weighting::Uncertainty)
            };
            assert!(
                outputs(&synthetic::shop(rows, 1), &settings)
                    .iter()
                    .all(|z| z.is_finite())
            );
        }
    }
}

#[test]
fn a_row_gets_the_same_bits_alone_and_among_others() {
    let data = synthetic::shop(300, 1);
    let settings = NetworkSettings {
        epochs: 3,
        ensemble: 3,
        ..Default::default()
    };
    let network = &fit(&data, &settings).unwrap().networks[0];
    let together = network.predict(data.frame.cells.view());
    for row in 0..data.rows() {
        let alone = network.predict(data.frame.cells.slice(s![row..=row, ..]));
        assert_eq!(alone.index_axis(Axis(0), 0), together.row(row));
    }
}

#[test]
fn a_damaged_network_is_unsound() {
    let network = fit(&synthetic::shop(20, 1), &small(Weighting::Equal))
        .unwrap()
        .networks
        .remove(0);
    assert!(network.validate(10) && !network.validate(11));
    for widths in [
        vec![],
        vec![3],
        vec![0, 3],
        vec![15, 3],
        vec![usize::MAX, 3],
    ] {
        let mut damaged = network.clone();
        damaged.widths = widths;
        assert!(!damaged.validate(10));
    }
    let mut damaged = network;
    damaged.parameters[7] = f32::NAN;
    assert!(!damaged.validate(10));
}
