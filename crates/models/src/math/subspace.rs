//! The leading eigenvectors of a positive semidefinite matrix, by subspace iteration.

use ndarray::Array2;

use super::cholesky::Cholesky;
use super::linalg::product;

/// A column that keeps less than this share of its squared length is rounding noise.
const NOISE: f64 = 1e-9;

/// Multiplies the columns of `basis` by the matrix and orthonormalises them, `iterations` times.
/// Where the matrix spans no more, a column is 0.
pub fn subspace_iteration(
    mut basis: Array2<f64>,
    iterations: usize,
    multiply: impl Fn(&Array2<f64>) -> Array2<f64>,
) -> Array2<f64> {
    for _ in 0..iterations {
        let image = multiply(&basis);
        let factor = Cholesky::of(product(image.t(), image.view()).view(), NOISE);
        basis = product(image.view(), factor.inverse_transpose().view());
    }
    basis
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn finds_the_eigenvectors_in_order_and_no_more_than_the_rank() {
        let matrix = Array2::from_diag(&array![1.0, 0.0, 10.0]);
        let start = array![[1.0, 2.0, 1.0], [1.0, 1.0, 3.0], [1.0, -1.0, 2.0]];
        let basis = subspace_iteration(start, 12, |basis| product(matrix.view(), basis.view()));
        let errors = basis.abs() - array![[0.0, 1.0, 0.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
        assert!(errors.iter().all(|error| error.abs() < 1e-9), "{basis}");
    }
}
