use ndarray::{Array2, ArrayView1, Axis, array};

use super::{Background, Contributions};
use crate::data::{Column, Conventions, Frame, Kind};
use crate::math::Random;

fn explained(
    background: &Array2<f64>,
    rows: &Array2<f64>,
    score: &(impl Fn(ArrayView1<f64>) -> f64 + Sync),
) -> Contributions {
    let scorer = |frame: &Frame| vec![frame.cells.rows().into_iter().map(score).collect()];
    let background = Background::of(
        &Frame::of_numbers(background.clone()),
        None,
        &Conventions::default(),
        &scorer,
    )
    .unwrap();
    (background.contributions(&Frame::of_numbers(rows.clone()), &scorer)).remove(0)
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
        let score = |row: ArrayView1<f64>| {
            let x = filled(row);
            x.iter()
                .zip(&weights)
                .map(|(x, w)| x * w)
                .sum::<f64>()
                .sin()
                + x.iter().product::<f64>()
        };
        let (found, orders) = (explained(&background, &rows, &score), permutations(columns));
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
    let found = explained(&background, &rows, &score);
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
    let together = explained(&background, &rows, &score);
    let alone = explained(&background, &rows.select(Axis(0), &[2]), &score);
    assert_eq!(alone.parts.row(0), together.parts.row(2));
    assert!((alone.base + alone.parts.sum() - score(rows.row(2))).abs() < 1e-10);
}

#[test]
fn texts_are_compared_by_their_words_and_not_by_their_positions() {
    let frame = |texts: &[&str], cells| Frame {
        columns: vec![Column {
            name: "note".into(),
            kind: Kind::Text(texts.iter().map(|&text| text.into()).collect()),
        }],
        cells,
    };
    let length = |frame: &Frame| {
        let texts = frame.columns[0].labels().unwrap();
        vec![Vec::from_iter(
            frame
                .cells
                .iter()
                .map(|&at| texts[at as usize].len() as f64),
        )]
    };
    let background = Background::of(
        &frame(&["unused", "a", "bbb"], array![[2.0], [1.0]]),
        None,
        &Conventions::default(),
        &length,
    );
    let rows = frame(&["ccccccc", "a", "dddd"], array![[0.0], [1.0], [2.0]]);
    let found = background.unwrap().contributions(&rows, &length).remove(0);
    assert_eq!(
        (found.base, found.parts),
        (2.0, array![[5.0], [-1.0], [2.0]])
    );
}

#[test]
fn a_columns_numbers_and_its_words_are_one_player() {
    let conventions = Conventions {
        words: [("x2".to_owned(), "x0".to_owned())].into(),
        ..Conventions::default()
    };
    let product = |frame: &Frame| vec![frame.cells.product_axis(Axis(1)).to_vec()];
    let background = Background::of(
        &Frame::of_numbers(Array2::zeros((1, 3))),
        None,
        &conventions,
        &product,
    );
    let row = Frame::of_numbers(Array2::ones((1, 3)));
    let found = background.unwrap().contributions(&row, &product).remove(0);
    assert_eq!(found.parts, array![[0.5, 0.5, 0.0]]);
}
