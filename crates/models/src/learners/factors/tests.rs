use std::time::Instant;

use ndarray::{Array1, Array2, Axis};

use super::Neighbours;
use super::draw::solve;
use crate::contract::Pipeline;
use crate::control::Progress;
use crate::data::{Dataset, Kind, TargetKind, examples};
use crate::learners::Fold;
use crate::learners::tests::tables::{push, push_labels};
use crate::learners::tests::{all_rows, fit, fit_rows, settings};
use crate::math::{Cholesky, Lanes, Random, Seed};
use crate::store::tests::reloaded;

const TESTED: usize = 2000;
const ROWS: usize = 9000;
const USERS: usize = 120;
const ITEMS: usize = 60;
const NOISE: f64 = 0.5;

/// A user likes the even items as much as they dislike the odd ones, so neither column says
/// anything alone. With each row's noiseless score.
fn ratings(kind: TargetKind, thresholds: &[f64]) -> (Dataset, Vec<f64>) {
    let random = &mut Random::new(3);
    let tastes = Vec::from_iter((0..USERS).map(|_| random.normal()));
    let pairs = Vec::from_iter((0..ROWS).map(|_| (random.below(USERS), random.below(ITEMS))));
    let score = |&(user, item): &(usize, usize)| tastes[user] * [1.0, -1.0][item % 2];
    let scores = Vec::from_iter(pairs.iter().map(score));
    let values = Vec::from_iter(scores.iter().map(|score| {
        let latent = score + NOISE * random.normal();
        match kind {
            TargetKind::Real => 100.0 + 10.0 * latent,
            _ => thresholds.iter().filter(|&&cut| latent > cut).count() as f64,
        }
    }));
    let mut data = examples::dataset(Array2::zeros((ROWS, 0)), kind, &values);
    push_labels(&mut data, "user", Kind::Category, |row| {
        pairs[row].0.to_string()
    });
    push_labels(&mut data, "item", Kind::Category, |row| {
        pairs[row].1.to_string()
    });
    (data, scores)
}

fn trained(data: &Dataset, learner: &str) -> Pipeline {
    fit_rows(data, &Vec::from_iter(TESTED..ROWS), &settings(learner)).pipeline
}

fn root_mean_square(errors: impl Iterator<Item = f64>) -> f64 {
    Array1::from_iter(errors).pow2().mean().unwrap().sqrt()
}

#[test]
fn the_probabilities_are_near_those_that_made_the_ranks() {
    for (kind, thresholds) in [
        (TargetKind::Ordinal, &[-1.0, 0.0, 0.4][..]),
        (TargetKind::Class, &[0.3]),
    ] {
        let (data, scores) = ratings(kind, thresholds);
        for learner in ["factors", "auto"] {
            let model = reloaded(&trained(&data, learner));
            assert!(model.validate(&data.frame.columns, 0));
            let prediction = model
                .predict_rows(&data, &Vec::from_iter(0..TESTED))
                .remove(0);
            let mut below = prediction.probabilities.unwrap();
            below.accumulate_axis_inplace(Axis(1), |&before, here| *here += before);
            for (at, threshold) in thresholds.iter().enumerate() {
                let truth =
                    |score: f64| 0.5 * libm::erfc((score - threshold) / NOISE / 2f64.sqrt());
                let errors = (0..TESTED).map(|row| below[(row, at)] - truth(scores[row]));
                // A model without the interaction is off by over 0.25.
                let error = root_mean_square(errors);
                assert!(error < 0.11, "{learner} {threshold}: {error}");
            }
        }
    }
}

#[test]
fn a_real_target_is_recovered_in_its_units() {
    let (data, scores) = ratings(TargetKind::Real, &[]);
    let values = &trained(&data, "factors").predict_rows(&data, &all_rows(&data))[0].values;
    let error = root_mean_square((0..TESTED).map(|row| values[row] - 100.0 - 10.0 * scores[row]));
    assert!(error < 2.0, "{error}");
}

#[test]
fn a_new_user_gets_the_ranks_of_all_users() {
    let (mut data, _) = ratings(TargetKind::Ordinal, &[-1.0, 0.0, 0.4]);
    let model = trained(&data, "factors");
    data.frame.cells.column_mut(0).fill(f64::NAN);
    let all = model
        .predict_rows(&data, &all_rows(&data))
        .remove(0)
        .probabilities
        .unwrap();
    for (rank, column) in all.columns().into_iter().enumerate() {
        let ranks = data.targets[0].values.iter();
        let share = ranks.filter(|&&value| value == rank as f64).count() as f64 / ROWS as f64;
        assert!((column.mean().unwrap() - share).abs() < 0.04, "{rank}");
        assert!(column.std(0.0) < 0.05, "{rank}");
    }
}

#[test]
fn rows_of_little_weight_teach_little() {
    let (mut data, scores) = ratings(TargetKind::Real, &[]);
    let is_wrong = |row: usize| row >= TESTED && row.is_multiple_of(2);
    for row in (0..ROWS).filter(|&row| is_wrong(row)) {
        data.targets[0].values[row] = 200.0 - data.targets[0].values[row];
    }
    data.weights = Some(
        (0..ROWS)
            .map(|row| if is_wrong(row) { 1e-3 } else { 1.0 })
            .collect(),
    );
    let values = &trained(&data, "factors").predict_rows(&data, &all_rows(&data))[0].values;
    let error = root_mean_square((0..TESTED).map(|row| values[row] - 100.0 - 10.0 * scores[row]));
    assert!(error < 3.0, "{error}");
}

#[test]
fn neither_one_heavy_row_nor_useless_columns_hide_the_tastes() {
    let (data, _) = ratings(TargetKind::Ordinal, &[-1.0, 0.0, 0.4]);
    let error = |data: &Dataset| {
        let rows = Vec::from_iter(TESTED..2 * TESTED);
        let model = fit_rows(data, &rows, &settings("factors")).pipeline;
        let scores = &model.predict_rows(data, &all_rows(data))[0].scores;
        root_mean_square((0..TESTED).map(|row| scores[row] - data.targets[0].values[row]))
    };
    let (mut heavy, mut noisy) = (data.clone(), data.clone());
    heavy.weights = Some(
        (0..ROWS)
            .map(|row| if row == TESTED { 300.0 } else { 1.0 })
            .collect(),
    );
    let random = &mut Random::new(9);
    for column in 0..20 {
        let cells = (0..ROWS).map(|_| random.normal()).collect();
        push(&mut noisy, &format!("noise {column}"), Kind::Number, cells);
    }
    let errors = [&data, &heavy, &noisy].map(error);
    assert!(
        errors.iter().all(|&one| one < 1.1 * errors[0]),
        "{errors:?}"
    );
}

#[test]
fn ids_that_are_read_as_numbers_get_a_warning() {
    let (mut data, _) = ratings(TargetKind::Ordinal, &[0.0]);
    assert!(fit(&data, &settings("factors")).notes.warnings.is_empty());
    (data.frame.columns.iter_mut()).for_each(|column| column.kind = Kind::Number);
    assert!(fit(&data, &settings("factors")).notes.warnings[0].contains("'user' and 'item'"));
}

#[test]
fn the_product_of_two_numbers_survives_the_mean_over_sweeps() {
    let random = &mut Random::new(5);
    let x = Array2::from_shape_simple_fn((1000, 2), || random.normal());
    let products = &x.column(0) * &x.column(1);
    let noisy = products.mapv(|product| product + NOISE * random.normal());
    let data = examples::dataset(x, TargetKind::Real, &noisy.to_vec());
    let model = fit(&data, &settings("factors")).pipeline;
    let values = &model.predict_rows(&data, &all_rows(&data))[0].values;
    let error = root_mean_square(values.iter().zip(products).map(|(a, b)| a - b));
    assert!(error < 0.15, "{error}");
}

#[test]
fn many_columns_on_few_rows_do_not_make_it_sure_of_noise() {
    let random = &mut Random::new(8);
    let x = Array2::from_shape_simple_fn((1080, 10), || random.normal());
    let ranks = Vec::from_iter((0..1080).map(|_| random.below(3) as f64));
    let data = examples::dataset(x, TargetKind::Ordinal, &ranks);
    let model = fit_rows(&data, &Vec::from_iter(1000..1080), &settings("factors")).pipeline;
    let tested = Vec::from_iter(0..1000);
    let prediction = model.predict_rows(&data, &tested).remove(0);
    let errors = prediction.probabilities.unwrap() - 1.0 / 3.0;
    // A model that is certain is off by 0.47.
    let error = root_mean_square(errors.into_iter());
    assert!(error < 0.25, "{error}");
}

#[test]
fn a_users_day_is_learned() {
    let (mut data, scores) = ratings(TargetKind::Real, &[]);
    let random = &mut Random::new(6);
    let moods = Array2::from_shape_simple_fn((USERS, 4), || 10.0 * random.normal());
    let mood =
        Vec::from_iter((0..ROWS).map(|row| moods[(data.frame.cells[(row, 0)] as usize, row % 4)]));
    (data.targets[0].values.iter_mut().zip(&mood)).for_each(|(value, mood)| *value += mood);
    let days = (0..ROWS).map(|row| (19_000 + 30 * (row % 4)) as f64 + random.uniform());
    push(&mut data, "at", Kind::Date, days.collect());
    let model = reloaded(&trained(&data, "factors"));
    let values = &model.predict_rows(&data, &all_rows(&data))[0].values;
    let errors = (0..TESTED).map(|row| values[row] - 100.0 - 10.0 * scores[row] - mood[row]);
    let error = root_mean_square(errors);
    assert!(error < 3.5, "{error}");
}

#[test]
fn items_that_the_same_users_like_are_neighbours() {
    let (data, _) = ratings(TargetKind::Ordinal, &[-1.0, 0.0, 0.4]);
    for learner in ["factors", "auto"] {
        let all = Neighbours::all(&trained(&data, learner), &data.frame.columns, |name| {
            name == "item"
        });
        let [
            Neighbours {
                labels, nearest, ..
            },
        ] = &all[..]
        else {
            panic!("{learner}");
        };
        let parity = |at: usize| labels[at].parse::<usize>().unwrap() % 2;
        assert_eq!(labels.len(), ITEMS);
        for (own, others) in nearest.iter().enumerate() {
            assert!(
                others
                    .iter()
                    .all(|one| one.0 != own && parity(one.0) == parity(own))
            );
        }
    }
}

#[test]
fn a_fit_that_is_out_of_time_still_gives_a_model() {
    let (data, _) = ratings(TargetKind::Ordinal, &[0.0]);
    let fold = Fold {
        data: &data,
        rows: &all_rows(&data),
        validation: &[],
        test_rows: &[],
        seed: Seed::default(),
        progress: &Progress::new(Some(Instant::now())),
    };
    let fitted = fold.fit(&settings("factors")).unwrap();
    assert_eq!(fitted.fit.report.iterations, 1);
    assert!(
        fitted
            .pipeline(&data, Default::default())
            .validate(&data.frame.columns, 0)
    );
}

#[test]
fn the_lanes_solve_as_a_plain_cholesky_does() {
    const SIZE: usize = 6;
    let random = &mut Random::new(7);
    let x = Array2::from_shape_simple_fn((20, SIZE), || random.normal());
    let (gram, right) = (x.t().dot(&x), x.row(0));
    let lanes = |number: &f64| Lanes::splat(*number as f32);
    let mut matrix = Vec::from_iter(gram.iter().map(lanes));
    let mut rise = Vec::from_iter(right.iter().map(lanes));
    // A unit vector in each lane gives a root of the covariance.
    let unit = |at: usize| Lanes(std::array::from_fn(|lane| f32::from(lane == at)));
    let mut roots = Vec::from_iter((0..SIZE).map(unit));
    solve(&mut matrix, &[0.5; SIZE], &mut rise, &mut roots);
    let plain = Cholesky::of((gram + 2.0 * Array2::<f64>::eye(SIZE)).view(), 0.0);
    let is_near = |found: f32, expected: f64| (f64::from(found) - expected).abs() < 1e-4;
    for (at, unit) in Array2::eye(SIZE).rows().into_iter().enumerate() {
        assert!(is_near(rise[at].0[3], plain.solve(right)[at]));
        for (other, covariance) in plain.solve(unit).into_iter().enumerate() {
            assert!(is_near((roots[at] * roots[other]).sum(), covariance));
        }
    }
}
