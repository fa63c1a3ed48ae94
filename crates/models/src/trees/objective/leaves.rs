//! From a leaf's sums to its step for each task.

/// `tasks` has each one's gradient and Hessian. Replaces the gradients with the solution of
/// (diag(Hessians) + ridge + smoothing times the path Laplacian) step = -gradients, by the Thomas
/// algorithm.
pub fn newton_step(tasks: &mut [[f64; 2]], l2: f64, smoothing: f64) {
    let last = tasks.len() - 1;
    let (mut inverse_pivot, mut carried) = (0.0, 0.0);
    for (at, task) in tasks.iter_mut().enumerate() {
        let [gradient, hessian] = *task;
        let neighbours = f64::from(u8::from(at > 0) + u8::from(at < last));
        let ratio = smoothing * inverse_pivot;
        carried = ratio * carried - gradient;
        inverse_pivot = 1.0 / (hessian + l2 + smoothing * (neighbours - ratio));
        *task = [carried, inverse_pivot];
    }
    let mut next = 0.0;
    for [step, inverse_pivot] in tasks.iter_mut().rev() {
        next = (*step + smoothing * next) * *inverse_pivot;
        *step = next;
    }
}
