//! The scores of one side of a claim.

use rankbench_study::spec::{ScoreSource, Side};

use crate::scores::Measure;
use crate::stats;

/// A side's score on each split. `None` if any is missing: the splits that fail are seldom typical.
pub fn by_split(measure: &Measure, side: &Side, dataset: usize) -> Option<Vec<f64>> {
    let values = &measure.values[dataset];
    (0..values[0].len())
        .map(|split| figure(side, dataset, |m| values[m][split]))
        .collect()
}

/// A side's score on each resample of the test rows, if there are any. NaN is undefined.
pub fn by_resample(measure: &Measure, side: &Side, dataset: usize) -> Option<Vec<f64>> {
    let values = &measure.resamples.get(&dataset)?.values;
    let on = |draw: usize| figure(side, dataset, |m| Some(values[m][draw])).unwrap_or(f64::NAN);
    Some((0..values[0].len()).map(on).collect())
}

fn figure(side: &Side, dataset: usize, of_method: impl Fn(usize) -> Option<f64>) -> Option<f64> {
    match &side.figures {
        ScoreSource::Given(figures) => figures[dataset],
        ScoreSource::Methods(methods) => stats::mean(
            &methods
                .iter()
                .map(|&m| of_method(m))
                .collect::<Option<Vec<_>>>()?,
        ),
    }
}
