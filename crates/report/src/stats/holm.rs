//! Holm's step-down adjustment.

/// Adjusted p-values, in the order given.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&i, &j| p[i].total_cmp(&p[j]));
    let mut adjusted = vec![0.0; p.len()];
    let mut floor: f64 = 0.0;
    for (step, i) in order.into_iter().enumerate() {
        floor = floor.max(p[i] * (p.len() - step) as f64).min(1.0);
        adjusted[i] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_step_is_never_below_an_earlier_one_or_above_one() {
        let adjusted = holm(&[0.15625, 0.03125, 0.125, 0.75, 0.625]);
        assert_eq!(adjusted, [0.5, 0.15625, 0.5, 1.0, 1.0]);
    }
}
