//! The best that a model can do without looking at any column.

use super::metric::Metric;
use super::prediction::Prediction;
use crate::data::Dataset;

impl Metric {
    /// The one prediction that scores best on `rows`: the median for MAE, the mode for MZE, and so on.
    /// `None` for a metric that does not tell constants apart.
    pub fn best_constant(&self, data: &Dataset, target: usize, rows: &[usize]) -> Option<f64> {
        if self.needs_probabilities()
            || self.needs_queries()
            || !(self.lower_is_better || self.is_mean)
        {
            return None;
        }
        let candidates = match data.targets[target].labels.len() {
            0 => centres(data, target, rows)?.into(),
            labels => Vec::from_iter((0..labels).map(|label| label as f64)),
        };
        let with_loss = |value: f64| {
            let all = vec![value; rows.len()];
            let constant = Prediction {
                values: all.clone(),
                scores: all,
                probabilities: None,
                calibrations: Default::default(),
            };
            let score = self.score(data, target, rows, &constant)?;
            Some((if self.lower_is_better { score } else { -score }, value))
        };
        let best = candidates
            .into_iter()
            .filter_map(with_loss)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, value)| value)
    }
}

/// The weighted mean and median of a real target.
fn centres(data: &Dataset, target: usize, rows: &[usize]) -> Option<[f64; 2]> {
    let cell = |&row: &usize| (data.targets[target].values[row], data.weight(row));
    let mut cells = Vec::from_iter(rows.iter().map(cell).filter(|cell| !cell.0.is_nan()));
    cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = cells.iter().map(|cell| cell.1).sum();
    let middle = cells.get(crate::ordinal::distribution::median(
        cells.iter().map(|cell| cell.1),
    ))?;
    Some([
        cells
            .iter()
            .map(|(value, weight)| value * weight / total)
            .sum(),
        middle.0,
    ])
}

#[cfg(test)]
mod tests {
    use crate::data::{TargetKind, examples};
    use crate::metrics::find;

    #[test]
    fn each_metric_has_its_own() {
        let values = [0., 0., 0., 1., 1., 4., 4.];
        let best = |kind, metric| {
            let data = examples::dataset(ndarray::Array2::zeros((7, 1)), kind, &values);
            find(metric)
                .unwrap()
                .best_constant(&data, 0, &Vec::from_iter(0..7))
        };
        assert_eq!(best(TargetKind::Ordinal, "mze"), Some(0.0));
        assert_eq!(best(TargetKind::Ordinal, "mae"), Some(1.0));
        assert_eq!(best(TargetKind::Ordinal, "rps"), None);
        assert!((best(TargetKind::Real, "rmse").unwrap() - 10.0 / 7.0).abs() < 1e-12);
    }
}
