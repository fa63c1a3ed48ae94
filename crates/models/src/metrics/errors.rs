//! Metrics of the predicted values.

use super::sample::ScoredRows;
use crate::data::Costs;

pub fn cost(sample: &ScoredRows, costs: &Costs) -> f64 {
    sample.mean(
        sample
            .pairs()
            .map(|(y, p)| costs.of(y as usize, p as usize)),
    )
}

pub fn mae(sample: &ScoredRows) -> f64 {
    sample.mean(sample.pairs().map(|(y, p)| (y - p).abs()))
}

pub fn mze(sample: &ScoredRows) -> f64 {
    sample.mean(sample.pairs().map(|(y, p)| f64::from(y != p)))
}

pub fn accuracy(sample: &ScoredRows) -> f64 {
    sample.mean(sample.pairs().map(|(y, p)| f64::from(y == p)))
}

pub fn within_one(sample: &ScoredRows) -> f64 {
    sample.mean(sample.pairs().map(|(y, p)| f64::from((y - p).abs() <= 1.0)))
}

pub fn balanced_accuracy(sample: &ScoredRows) -> f64 {
    let recalls = recalls(sample);
    recalls.iter().sum::<f64>() / recalls.len() as f64
}

pub fn min_sensitivity(sample: &ScoredRows) -> f64 {
    recalls(sample).into_iter().fold(1.0, f64::min)
}

pub fn amae(sample: &ScoredRows) -> f64 {
    let errors = mae_by_rank(sample);
    errors.iter().sum::<f64>() / errors.len() as f64
}

pub fn mmae(sample: &ScoredRows) -> f64 {
    mae_by_rank(sample).into_iter().fold(0.0, f64::max)
}

fn mae_by_rank(sample: &ScoredRows) -> Vec<f64> {
    mean_by_label(sample, |y, p| (y - p).abs())
}

fn recalls(sample: &ScoredRows) -> Vec<f64> {
    mean_by_label(sample, |y, p| f64::from(y == p))
}

/// For the labels that occur in the truth.
fn mean_by_label(sample: &ScoredRows, term: fn(f64, f64) -> f64) -> Vec<f64> {
    let mut totals = vec![(0.0, 0.0); sample.labels];
    for (row, (y, p)) in sample.pairs().enumerate() {
        let (sum, count) = &mut totals[y as usize];
        *sum += sample.weight(row) * term(y, p);
        *count += sample.weight(row);
    }
    let present = totals.into_iter().filter(|&(_, count)| count > 0.0);
    present.map(|(sum, count)| sum / count).collect()
}

/// With quadratic weights, the disagreement expected by chance follows from the means and
/// variances, so no confusion matrix is needed and absent ranks keep their distances.
pub fn qwk(sample: &ScoredRows) -> f64 {
    let moments = |values: &[f64]| {
        if values.iter().all(|&value| value == values[0]) {
            // A weighted mean could miss the constant by a rounding error.
            return (values[0], 0.0);
        }
        let mean = sample.mean(values.iter().copied());
        (mean, sample.mean(values.iter().map(|v| (v - mean).powi(2))))
    };
    let (true_mean, true_variance) = moments(sample.truth);
    let (mean, variance) = moments(sample.values);
    1.0 - mse(sample) / (true_variance + variance + (true_mean - mean).powi(2))
}

fn mse(sample: &ScoredRows) -> f64 {
    sample.mean(sample.pairs().map(|(y, p)| (y - p).powi(2)))
}

pub fn rmse(sample: &ScoredRows) -> f64 {
    mse(sample).sqrt()
}

pub fn r2(sample: &ScoredRows) -> f64 {
    explained_variance(&ScoredRows {
        tasks: None,
        ..*sample
    })
}

/// Against each task's own mean on these rows.
pub fn explained_variance(sample: &ScoredRows) -> f64 {
    let task_of = |row: usize| sample.tasks.map_or(0, |tasks| tasks[row]);
    let last_task = (0..sample.truth.len()).map(task_of).max().unwrap_or(0);
    // Welford's update gives a constant target exactly no variance.
    let mut tasks = vec![(0.0, 0.0); last_task + 1];
    let mut squares = 0.0;
    for (row, &y) in sample.truth.iter().enumerate() {
        let (count, mean) = &mut tasks[task_of(row)];
        let (before, weight) = (y - *mean, sample.weight(row));
        *count += weight;
        *mean += before / (*count / weight);
        squares += weight * before * (y - *mean);
    }
    1.0 - mse(sample) * sample.total_weight() / squares
}
