//! Pairs of columns: when the encoders choose one, and what it gives a model.

use ndarray::{Array2, Axis};

use super::tables::{push_labels, saved};
use super::{all_rows, fit_rows, settings};
use crate::control::Progress;
use crate::data::{Dataset, Frame, Kind, TargetKind, examples};
use crate::explain::Background;
use crate::math::{Random, Seed};
use crate::metrics::Prediction;
use crate::prepare::encode::{Encoders, EncodingMode};
use crate::store::tests::reloaded;

const ROWS: usize = 6000;
const TESTED: usize = 1000;
/// More than trees take as categories.
const SHOPS: usize = 300;
const YEARS: usize = 3;

/// Each shop has a level, and an effect of this size in each year. The noise has unit variance.
fn inspections(interaction: f64, seed: u64) -> Dataset {
    let random = &mut Random::new(seed);
    let effects = Array2::from_shape_simple_fn((SHOPS, YEARS + 1), || random.normal());
    let keys = Vec::from_iter((0..ROWS).map(|_| (random.below(SHOPS), random.below(YEARS))));
    let values = Vec::from_iter(keys.iter().map(|&(shop, year)| {
        effects[(shop, YEARS)] + interaction * effects[(shop, year)] + random.normal()
    }));
    let noise = Array2::from_shape_simple_fn((ROWS, 1), || random.normal());
    let mut data = examples::dataset(noise, TargetKind::Real, &values);
    push_labels(&mut data, "shop", Kind::Category, |row| {
        format!("s{}", keys[row].0)
    });
    push_labels(&mut data, "year", Kind::Category, |row| {
        format!("y{}", keys[row].1)
    });
    data
}

/// The derived columns of pairs, with their values on the training rows.
fn pairs(data: &Dataset) -> Vec<(String, Vec<f64>)> {
    let (options, progress) = (&EncodingMode::Trees.into(), &Progress::new(None));
    let (_, table) = Encoders::fit_transform(
        data,
        &all_rows(data),
        &[],
        options,
        Seed::default(),
        progress,
    );
    let columns = table.frame.columns.iter().zip(table.frame.cells.columns());
    let pairs = columns.filter(|(column, _)| column.name.contains("(pair"));
    Vec::from_iter(pairs.map(|(column, cells)| (column.name.clone(), cells.to_vec())))
}

#[test]
fn a_pair_is_chosen_only_where_its_columns_interact() {
    for seed in 1..=3 {
        assert!(pairs(&inspections(0.0, seed)).is_empty());
        let chosen = pairs(&inspections(1.0, seed));
        assert!(chosen.len() == 1 && chosen[0].0.contains("shop with year"));
    }
}

#[test]
fn trees_learn_a_shop_in_a_year() {
    let data = inspections(2.0, 1);
    let model = fit_rows(&data, &Vec::from_iter(TESTED..ROWS), &settings("boost")).pipeline;
    let predicted = reloaded(&model).predict_rows(&data, &Vec::from_iter(0..TESTED));
    let errors = predicted[0].values.iter().zip(&data.targets[0].values);
    let mean_square = errors.map(|(a, b)| (a - b).powi(2)).sum::<f64>() / TESTED as f64;
    // From the shop alone it is at least 1 + 4 * 2 / 3.
    assert!(mean_square < 1.8, "{mean_square}");
}

#[test]
fn a_pair_of_two_rows_has_no_effect_of_its_own() {
    let data = inspections(2.0, 1);
    let key = |row: usize| [1, 2].map(|column| data.frame.cells[(row, column)]);
    let count = |row: usize| (0..ROWS).filter(|&other| key(other) == key(row)).count();
    let rare = Vec::from_iter((0..TESTED).filter(|&row| count(row) < 3));
    let (_, effects) = pairs(&data).remove(0);
    assert!(!rare.is_empty() && rare.iter().all(|&row| effects[row] == 0.0));
}

#[test]
fn the_reasons_of_a_pair_are_its_columns_shapley_values() {
    let data = inspections(2.0, 1);
    let model = saved(
        &data,
        &all_rows(&data),
        &settings("boost").with("rounds", 30),
    );
    let frame = |cells| Frame {
        columns: data.frame.columns.clone(),
        cells,
    };
    // With equal noise, only the shop and the year differ.
    let mut two = data.frame.cells.select(Axis(0), &[0, 1]);
    two.column_mut(0).fill(0.0);
    two.column_mut(2).assign(&ndarray::array![0.0, 1.0]);
    let mixed = Array2::from_shape_fn((4, 3), |(row, column)| {
        two[([0, row % 2, row / 2][column], column)]
    });
    let mixed = Dataset::new(frame(mixed), data.targets.clone());
    let scores = &model.pipeline.predict_rows(&mixed, &[0, 1, 2, 3])[0].scores;
    let scorer = |all: Vec<Prediction>| all.into_iter().map(|one| one.scores).collect();
    let [base, row] = [0, 1].map(|row| frame(two.select(Axis(0), &[row])));
    let background = Background::of(&model, &scorer, &base, None).unwrap();
    let parts = background.contributions(&model, &scorer, &row).remove(0);
    let of_shop = (scores[1] - scores[0] + scores[3] - scores[2]) / 2.0;
    let of_year = scores[3] - scores[0] - of_shop;
    assert!(of_shop.abs() > 0.01 && of_year.abs() > 0.01);
    assert!((parts[(0, 1)] - of_shop).abs() < 1e-5 && (parts[(0, 2)] - of_year).abs() < 1e-5);
}
