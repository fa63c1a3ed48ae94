//! How well learned features recover a known subspace.

use ndarray::ArrayView2;

/// The mean squared sine of the principal angles: 0 for the same subspace, 1 for an orthogonal
/// one. A dimension that was not learned at all counts as a right angle.
pub fn error(learned: ArrayView2<f64>, truth: ArrayView2<f64>) -> f64 {
    let mut overlap = 0.0;
    for direction in learned.columns() {
        for true_direction in truth.columns() {
            overlap += direction.dot(&true_direction).powi(2);
        }
    }
    (1.0 - overlap / truth.ncols() as f64).max(0.0)
}
