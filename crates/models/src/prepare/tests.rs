use ndarray::{Array2, array, s};

use super::preprocessor::Preprocessor;
use super::*;
use crate::data::{Dataset, TargetKind, examples};
use crate::math::Seed;

const NAN: f64 = f64::NAN;

fn table(x: Array2<f64>) -> Dataset {
    let values = vec![0.0; x.nrows()];
    examples::dataset(x, TargetKind::Ordinal, &values)
}

/// Every row's features, learned from the first `training` rows.
fn prepared(data: &Dataset, training: usize, standardize: bool, rbf: Option<Rbf>) -> Array2<f64> {
    let rows: Vec<usize> = (0..data.rows()).collect();
    let preprocessing = Preprocessing { standardize, rbf };
    let preprocessor =
        Preprocessor::fit(data, &rows[..training], preprocessing, Seed::default()).unwrap();
    assert!(preprocessor.validate(&data.frame.columns));
    preprocessor.matrix(data.frame.cells.view(), &rows)
}

#[track_caller]
fn assert_close(found: &Array2<f64>, expected: &Array2<f64>) {
    assert_eq!(found.dim(), expected.dim());
    assert!((found - expected).iter().all(|e| e.abs() < 1e-9), "{found}");
}

#[test]
fn missing_numbers_take_the_training_mean_before_scaling() {
    let data = table(array![[1.], [NAN], [NAN], [5.], [7.], [NAN]]);
    let unit = 2f64.sqrt();
    let expected = array![[-unit], [0.], [0.], [unit], [2. * unit], [0.]];
    assert_close(&prepared(&data, 4, true, None), &expected);
    let imputed = array![[1.], [3.], [3.], [5.], [7.], [3.]];
    assert_eq!(prepared(&data, 4, false, None), imputed);
}

#[test]
fn constant_and_empty_columns_become_zero_even_on_test_rows() {
    let data = table(array![[0.1, NAN], [0.1, NAN], [0.1, NAN], [9., 9.]]);
    assert_eq!(prepared(&data, 3, true, None), Array2::<f64>::zeros((4, 2)));
}

#[test]
fn units_do_not_matter() {
    let data = table(array![[1e200, 1e-200, 1e9], [3e200, 3e-200, 1e9 + 1.]]);
    let expected = array![[-1., -1., -1.], [1., 1., 1.]];
    assert_close(&prepared(&data, 2, true, None), &expected);
}

#[test]
fn an_unseen_category_is_all_zeros_and_a_missing_one_is_the_mean() {
    let mut data = table(array![[0.], [2.], [1.], [NAN]]);
    data.frame.columns[0].kind =
        crate::data::Kind::Category(vec!["a".into(), "b".into(), "c".into()]);
    let indicators = array![[1., 0.], [0., 1.], [0., 0.], [0., 0.]];
    assert_eq!(prepared(&data, 2, false, None), indicators);
    let standardised = array![[1., -1.], [-1., 1.], [-1., -1.], [0., 0.]];
    assert_eq!(prepared(&data, 2, true, None), standardised);
}

#[test]
fn at_the_landmarks_the_features_give_the_kernel_exactly() {
    let points = array![[0., 1.], [2., 0.], [1., 3.], [5., 2.]];
    // Five rows at each of the first three points, and a new row.
    let x = Array2::from_shape_fn((16, 2), |(row, column)| points[(row / 5, column)]);
    let rbf = Rbf {
        landmarks: 3,
        width: 0.5,
    };
    let features = prepared(&table(x.clone()), 15, false, Some(rbf));
    let kernel = Array2::from_shape_fn((16, 15), |(i, j)| {
        (-0.25 * (&x.row(i) - &x.row(j)).pow2().sum()).exp()
    });
    assert_eq!(features.ncols(), 3);
    assert_close(&features.dot(&features.slice(s![..15, ..]).t()), &kernel);
}

#[test]
fn a_column_with_many_gaps_gets_a_flag_for_them() {
    let x = Array2::from_shape_fn((20, 1), |(row, _)| if row % 2 == 0 { 3. } else { NAN });
    let features = prepared(&table(x), 20, false, None);
    assert_eq!(features.slice(s![..2, ..]), array![[3., 0.], [3., 1.]]);
}

#[test]
fn the_affine_map_is_a_matrix_product() {
    let x = examples::noisy_ranks(37, 5, 3).frame.cells;
    let map = Affine {
        weights: examples::noisy_ranks(5, 3, 2).frame.cells,
        intercepts: array![1., -2., 0.5],
    };
    let margins = map.apply(x.view());
    let expected = x.dot(&map.weights) + &map.intercepts;
    assert_close(&margins, &expected.reversed_axes());
    let own = ndarray::Array1::from(map.apply_own(x.view(), &[2; 37]));
    assert!(
        (own - margins.row(2))
            .iter()
            .all(|error| error.abs() < 1e-12)
    );
}

#[test]
fn a_table_of_many_stripes_is_summarised_as_a_whole_on_any_threads() {
    let rows = 200_000;
    let x = Array2::from_shape_fn((rows, 4), |(row, column)| match column {
        0 => row as f64,
        1 if row < 5 => NAN,
        1 => 0.1,
        2 => f64::from(row == rows - 1),
        _ => f64::from(row >= rows / 4),
    });
    let mut data = table(x);
    data.frame.columns[3].kind = crate::data::Kind::Category(vec!["a".into(), "b".into()]);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| prepared(&data, rows, true, None))
    });
    assert_eq!(one, three);
    let (n, third) = (rows as f64, 3f64.sqrt().recip());
    let uniform = (3. * (n - 1.) / (n + 1.)).sqrt();
    let last = array![[uniform, 0., (n - 1.).sqrt(), -third, third]];
    assert_close(&one.slice(s![-1.., ..]).to_owned(), &last);
}

#[test]
fn a_column_that_differs_by_rounding_alone_is_constant() {
    let data = table(array![[0.3, 1e15], [0.1 + 0.2, 1e15 + 2.], [0.31, 1e15]]);
    let expected = array![[0., -1.], [0., 1.], [0., -1.]];
    assert_eq!(prepared(&data, 2, true, None), expected);
}

#[test]
fn a_row_of_weight_two_is_prepared_as_the_row_twice() {
    let x = array![[1., 0.], [NAN, 1.], [5., 1.], [-2., NAN]];
    let twice = x.select(ndarray::Axis(0), &[0, 1, 2, 3, 0, 1, 1]);
    let [mut weighted, repeated] = [x, twice.as_standard_layout().into_owned()].map(|x| {
        let mut data = table(x);
        data.frame.columns[1].kind = crate::data::Kind::Category(vec!["a".into(), "b".into()]);
        data
    });
    weighted.weights = Some(vec![2., 3., 1., 1.]);
    let expected = prepared(&repeated, 7, true, None).slice_move(s![..4, ..]);
    assert_close(&prepared(&weighted, 4, true, None), &expected);
}

#[test]
fn landmarks_follow_the_weights_and_ignore_equal_ones() {
    let mut data = examples::noisy_ranks(40, 2, 2);
    let rbf = Some(Rbf {
        landmarks: 1,
        width: 1.0,
    });
    let plain = prepared(&data, 40, false, rbf);
    data.weights = Some(vec![0.5; 40]);
    assert_eq!(prepared(&data, 40, false, rbf), plain);
    // The eight rows that are clustered are then the heavy ones.
    let is_heavy = |row: usize| row % 5 == 2;
    data.weights = Some(
        (0..40)
            .map(|row| if is_heavy(row) { 1e6 } else { 1.0 })
            .collect(),
    );
    (0..40)
        .filter(|&row| is_heavy(row))
        .for_each(|row| data.frame.cells.row_mut(row).fill(9.0));
    assert_eq!(prepared(&data, 40, false, rbf)[(17, 0)].abs(), 1.0);
}
