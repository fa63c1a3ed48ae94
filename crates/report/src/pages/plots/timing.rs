//! Each method's score against the time that it takes.

use super::outliers;
use super::results::shown_datasets;
use crate::draw::{Axis, LinePanel, Lines, Plot, Series};
use crate::findings::analysis::Analysis;

/// `seconds` gives the mean time of a split, by data set and method. `kind` says which time it is.
pub fn against_time(
    analysis: &Analysis,
    kind: &str,
    seconds: &dyn Fn(usize, usize) -> Option<f64>,
) -> Option<Plot> {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let (methods, (datasets, fewer)) = (outliers::inliers(analysis), shown_datasets(analysis));
    let panel = |&d: &usize| {
        let point = |(style, &m): (usize, &usize)| {
            Some(Series::new(style, [seconds(d, m).zip(measure.mean(d, m))?]))
        };
        LinePanel {
            title: scores.datasets[d].name.clone(),
            series: methods.iter().enumerate().filter_map(point).collect(),
        }
    };
    let chart = Lines {
        x: Axis::log(format!("Seconds of {kind} time for a split")),
        y: Axis::linear(measure.heading()),
        legend: methods.iter().map(|&m| scores.methods[m].clone()).collect(),
        panels: datasets.iter().map(panel).collect(),
        reference: None,
    };
    let corner = if measure.lower_is_better {
        "bottom"
    } else {
        "top"
    };
    let caption = format!(
        "Mean {} against mean {kind} time. The {corner} left is best.{}{fewer}",
        measure.title,
        outliers::note(analysis, &methods)
    );
    (!methods.is_empty())
        .then(|| Plot::new(format!("{kind}-time-{}", measure.slug), caption, chart))
}
