//! The columns that `--coverage` and `--why` add to predictions. A row's cells depend on it alone.

use rankbench_models::data::Frame;
use rankbench_models::explain::{Background, Scorer};
use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

const BASE: &str = "base";

#[derive(Default)]
pub struct Additions {
    /// From [`Model::limits`], or empty for no ranges.
    pub limits: Vec<Option<f64>>,
    pub background: Option<Background>,
}

pub(super) struct Added<'a> {
    pub header: String,
    pub values: Vec<f64>,
    /// What the values are positions in, unless they are numbers.
    pub labels: &'a [String],
}

impl Additions {
    /// `suffix` ends the names of this target's columns.
    pub(super) fn range<'a>(
        &self,
        model: &'a Model,
        target: usize,
        prediction: &Prediction,
        suffix: &str,
    ) -> Vec<Added<'a>> {
        let Some(&Some(limit)) = self.limits.get(target) else {
            return Vec::new();
        };
        let rows = 0..prediction.values.len();
        let ends = rows.map(|row| prediction.range(row, limit));
        let (lows, highs): (Vec<f64>, Vec<f64>) = ends.map(|[low, high]| (low, high)).unzip();
        let end = |(name, values)| Added {
            header: format!("{name}{suffix}"),
            values,
            labels: &model.targets[target].labels,
        };
        [("low", lows), ("high", highs)].map(end).into()
    }

    /// The scorer gives a score for each of `suffixes`.
    pub(super) fn reasons(
        &self,
        model: &Model,
        rows: &Frame,
        scorer: &Scorer,
        suffixes: &[String],
    ) -> Vec<Added<'_>> {
        let Some(background) = &self.background else {
            return Vec::new();
        };
        let (mut added, own) = (Vec::new(), model.conventions.by_source(&rows.columns));
        for (score, suffix) in background.contributions(rows, scorer).iter().zip(suffixes) {
            let mut add = |name: &str, values| {
                added.push(Added {
                    header: format!("why{suffix}:{name}"),
                    values,
                    labels: &[],
                });
            };
            add(BASE, vec![score.base; rows.rows()]);
            for (set, parts) in own.iter().zip(score.of_sets(&own).columns()) {
                let column = &rows.columns[set[0]];
                let is_taken = column.name.trim_start_matches("input:") == BASE;
                let prefix = if is_taken { "input:" } else { "" };
                add(&format!("{prefix}{}", column.name), parts.to_vec());
            }
        }
        added
    }
}
