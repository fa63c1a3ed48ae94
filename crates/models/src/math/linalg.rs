//! Dense linear algebra by faer. Its generics are slow to compile, so they are used here alone.

use faer::{Accum, MatMut, MatRef, Par, Side};
use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, s};

fn borrow<'a>(matrix: ArrayView2<'a, f64>) -> MatRef<'a, f64> {
    let ((rows, columns), strides) = (matrix.dim(), matrix.strides());
    // SAFETY: the view guarantees this shape and these strides, for the same lifetime.
    unsafe { MatRef::from_raw_parts(matrix.as_ptr(), rows, columns, strides[0], strides[1]) }
}

/// `out = a b`.
pub fn multiply(mut out: ArrayViewMut2<f64>, a: ArrayView2<f64>, b: ArrayView2<f64>) {
    let ((rows, columns), down, across) = (out.dim(), out.strides()[0], out.strides()[1]);
    // SAFETY: as in `borrow`; the mutable view also guarantees that no two cells overlap.
    let out = unsafe { MatMut::from_raw_parts_mut(out.as_mut_ptr(), rows, columns, down, across) };
    faer::linalg::matmul::matmul(out, Accum::Replace, borrow(a), borrow(b), 1.0, Par::Seq);
}

pub fn product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    multiply(out.view_mut(), a, b);
    out
}

/// `a' b`, where that is known to be symmetric, in little more than half the time.
pub fn symmetric_product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Array2<f64> {
    /// Narrower strips are multiplied less efficiently.
    const NARROWEST: usize = 48;
    let side = a.ncols();
    let (mut out, strip) = (Array2::zeros((side, side)), NARROWEST * (1 + side / 512));
    for start in (0..side).step_by(strip) {
        let end = side.min(start + strip);
        let (left, right) = (a.slice(s![.., start..end]), b.slice(s![.., start..]));
        multiply(out.slice_mut(s![start..end, start..]), left.t(), right);
        let (above, mut below) =
            out.multi_slice_mut((s![start..end, end..], s![end.., start..end]));
        below.assign(&above.t());
    }
    out
}

/// Ascending eigenvalues, and their vectors as columns. `None` if the matrix is not finite.
pub fn symmetric_eigen(matrix: ArrayView2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    if !matrix.iter().all(|cell| cell.is_finite()) {
        return None;
    }
    let eigen = borrow(matrix).self_adjoint_eigen(Side::Lower).ok()?;
    let values = eigen.S().column_vector().iter().copied().collect();
    Some((
        values,
        Array2::from_shape_fn(matrix.dim(), |at| eigen.U()[at]),
    ))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn products_follow_the_strides_of_their_views() {
        let a = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
        assert_eq!(product(a.view(), a.t()), array![[14.0, 32.0], [32.0, 77.0]]);
    }

    #[test]
    fn a_symmetric_product_is_the_whole_one() {
        let a = Array2::from_shape_fn((3, 100), |(i, j)| ((i + 2) * j % 7) as f64);
        assert_eq!(
            symmetric_product(a.view(), a.view()),
            product(a.t(), a.view())
        );
    }

    #[test]
    fn diagonalises_a_small_matrix() {
        let matrix = array![[2.0, 1.0], [1.0, 2.0]];
        let (values, vectors) = symmetric_eigen(matrix.view()).unwrap();
        assert!((values[0] - 1.0).abs() + (values[1] - 3.0).abs() < 1e-14);
        assert!((vectors[(0, 1)] - vectors[(1, 1)]).abs() < 1e-14);
    }
}
