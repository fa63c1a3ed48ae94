use std::sync::Arc;

use ndarray::{Array2, ArrayView1, Axis, array};

use super::Background;
use crate::contract::{ModelShape, Predictor, RowBatch, SharedPredictor};
use crate::control::Progress;
use crate::data::{Frame, TargetKind, examples};
use crate::decide::RawPrediction;
use crate::learners::tests::{settings, tuning};
use crate::math::{Random, Seed};
use crate::metrics::Prediction;
use crate::model::{FitContext, Model, select};
use crate::prepare::Inputs;

type Score = dyn Fn(ArrayView1<f64>) -> f64 + Send + Sync;

struct Function(Arc<Score>);

impl std::fmt::Debug for Function {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a function")
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Predictor for Function {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let scores = batch.x.rows().into_iter().map(&*self.0);
        vec![RawPrediction::Numbers(scores.collect())]
    }

    fn validate(&self, _: ModelShape) -> bool {
        true
    }
}

/// A model whose score is this function of so many cells.
fn model(columns: usize, score: impl Fn(ArrayView1<f64>) -> f64 + Send + Sync + 'static) -> Model {
    let context = FitContext {
        data: &examples::dataset(
            Array2::zeros((2, columns)),
            TargetKind::Ordinal,
            &[0.0, 1.0],
        ),
        rows: &[0, 1],
        test_rows: &[],
        tuning: tuning("mae"),
        seed: Seed::default(),
        progress: &Progress::new(None),
    };
    let mut model = select(context, &[&[settings("majority")]])
        .remove(0)
        .unwrap()
        .0
        .model;
    model.pipeline.encoders = Default::default();
    model.pipeline.inputs = Inputs(None);
    model.pipeline.predictor = SharedPredictor::new(Function(Arc::new(score)));
    model
}

struct Contributions {
    base: f64,
    parts: Array2<f64>,
}

fn explained(background: &Array2<f64>, rows: &Array2<f64>, model: &Model) -> Contributions {
    let scorer = |all: Vec<Prediction>| all.into_iter().map(|one| one.scores).collect();
    let [background, rows] = [background, rows].map(|cells| Frame::of_numbers(cells.clone()));
    let background = Background::of(model, &scorer, &background, None).unwrap();
    Contributions {
        base: background.bases()[0],
        parts: background.contributions(model, &scorer, &rows).remove(0),
    }
}

/// Few values, so that rows often agree in a column, and some cells are missing.
fn table(rows: usize, columns: usize, random: &mut Random) -> Array2<f64> {
    Array2::from_shape_fn((rows, columns), |_| {
        [f64::NAN, -1.0, 0.5, 2.0][random.below(4)]
    })
}

fn filled(row: ArrayView1<f64>) -> Vec<f64> {
    row.iter()
        .map(|&x| if x.is_nan() { 0.3 } else { x })
        .collect()
}

fn permutations(columns: usize) -> Vec<Vec<usize>> {
    (0..columns).fold(vec![Vec::new()], |shorter, column| {
        let with = |order: &Vec<usize>, at| [&order[..at], &[column], &order[at..]].concat();
        let all = shorter
            .iter()
            .flat_map(|order| (0..=column).map(move |at| with(order, at)));
        all.collect()
    })
}

#[test]
fn contributions_are_the_mean_gains_over_all_orders_of_the_columns() {
    let random = &mut Random::new(1);
    for columns in (1..=6).cycle().take(18) {
        let (background, rows) = (
            table(1 + random.below(5), columns, random),
            table(3, columns, random),
        );
        let weights: Vec<f64> = (0..columns).map(|_| random.normal()).collect();
        let score = move |row: ArrayView1<f64>| {
            let x = filled(row);
            x.iter()
                .zip(&weights)
                .map(|(x, w)| x * w)
                .sum::<f64>()
                .sin()
                + x.iter().product::<f64>()
        };
        let (found, orders) = (
            explained(&background, &rows, &model(columns, score.clone())),
            permutations(columns),
        );
        for (row, parts) in rows.rows().into_iter().zip(found.parts.rows()) {
            let mut expected = vec![0.0; columns];
            for (other, order) in (background.rows().into_iter())
                .flat_map(|other| orders.iter().map(move |order| (other, order)))
            {
                let mut mixed = other.to_owned();
                for &column in order {
                    let before = score(mixed.view());
                    mixed[column] = row[column];
                    expected[column] +=
                        (score(mixed.view()) - before) / (orders.len() * background.nrows()) as f64;
                }
            }
            assert!(
                parts
                    .iter()
                    .zip(&expected)
                    .all(|(a, b)| (a - b).abs() < 1e-10)
            );
            assert!((found.base + parts.sum() - score(row)).abs() < 1e-10);
        }
    }
}

#[test]
fn on_a_wide_table_a_product_of_two_columns_is_still_shared_exactly() {
    let random = &mut Random::new(2);
    let (background, rows) = (table(30, 20, random), table(5, 20, random));
    let score = |row: ArrayView1<f64>| {
        let x = filled(row);
        3.0 * x[4] + x[7] * x[19]
    };
    let found = explained(&background, &rows, &model(20, score));
    for (row, parts) in rows.rows().into_iter().zip(found.parts.rows()) {
        let (x, mut expected) = (filled(row), [0.0; 20]);
        for z in background.rows().into_iter().map(filled) {
            expected[4] += 3.0 * (x[4] - z[4]) / 30.0;
            expected[7] += (x[7] - z[7]) * (x[19] + z[19]) / 60.0;
            expected[19] += (x[19] - z[19]) * (x[7] + z[7]) / 60.0;
        }
        assert!(
            parts
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-10)
        );
    }
}

#[test]
fn a_wide_rows_parts_add_up_and_are_the_same_alone() {
    let random = &mut Random::new(3);
    let (background, rows) = (table(300, 90, random), table(4, 90, random));
    let score = |row: ArrayView1<f64>| filled(row).iter().sum::<f64>().sin();
    let together = explained(&background, &rows, &model(90, score));
    let alone = explained(&background, &rows.select(Axis(0), &[2]), &model(90, score));
    assert_eq!(alone.parts.row(0), together.parts.row(2));
    assert!((alone.base + alone.parts.sum() - score(rows.row(2))).abs() < 1e-10);
}

#[test]
fn a_columns_numbers_and_its_words_are_one_player() {
    let mut model = model(3, |row| row.product());
    let name = |at: usize| model.columns[at].name.clone();
    model.conventions.words = [(name(2), name(0))].into();
    let found = explained(&Array2::zeros((1, 3)), &Array2::ones((1, 3)), &model);
    assert_eq!(found.parts, array![[0.5, 0.5]]);
}

#[test]
fn a_large_background_gives_its_mean_score_and_the_same_parts_in_any_order() {
    let random = &mut Random::new(4);
    for columns in [6, 7, 40] {
        let background = Array2::from_shape_simple_fn((700, columns), || random.normal());
        let score = |row: ArrayView1<f64>| (2.0 * row[0]).exp() + row[1] * row[2];
        let (rows, model) = (Array2::ones((1, columns)), model(columns, score));
        let mut order = Vec::from_iter(0..700);
        random.shuffle(&mut order);
        let shuffled = background.select(Axis(0), &order);
        let [found, again] = [&background, &shuffled.as_standard_layout().into_owned()]
            .map(|one| explained(one, &rows, &model));
        assert_eq!((found.base, &found.parts), (again.base, &again.parts));
        let mean = background.rows().into_iter().map(score).sum::<f64>() / 700.0;
        assert!((found.base - mean).abs() < 1e-10);
        assert!((mean + found.parts.sum() - score(rows.row(0))).abs() < 1e-10);
        assert!((found.parts[(0, 1)] - 0.5).abs() < 0.25 && found.parts[(0, 3)] == 0.0);
    }
}
