//! Curves over a sweep of `train_size` or `bins`.

use std::collections::{BTreeMap, BTreeSet};

use super::outliers;
use super::results::{MethodPair, pair_names, shown_methods, truncate_datasets};
use crate::draw::{Axis, LinePanel, Lines, MOST_PANELS, Plot, Series, Ticks};
use crate::findings::analysis::Analysis;
use crate::stats;
use crate::stats::Wilcoxon;
use crate::text::file_stem;

/// A family's variants by their value of the swept key. Any other swept key is averaged over.
type Steps = BTreeMap<usize, Vec<usize>>;

pub fn curves(analysis: &Analysis, pairs: &[MethodPair]) -> Vec<Plot> {
    let (scores, measure) = (analysis.scores, analysis.measure);
    let keys: BTreeSet<&String> = scores
        .datasets
        .iter()
        .flat_map(|d| &d.sweep)
        .map(|(key, _)| key)
        .collect();
    let mut plots = Vec::new();
    for key in keys {
        let mut families: Vec<(&String, Steps)> = Vec::new();
        for family in scores.families(measure.datasets()) {
            let mut steps = Steps::new();
            for &d in &family {
                if let Some((_, value)) = scores.datasets[d]
                    .sweep
                    .iter()
                    .find(|(other, _)| other == key)
                {
                    steps.entry(*value).or_default().push(d);
                }
            }
            if steps.len() > 1 {
                families.push((&scores.datasets[family[0]].family, steps));
            }
        }
        let values: BTreeSet<usize> = families
            .iter()
            .flat_map(|(_, steps)| steps.keys().copied())
            .collect();
        let Some((&least, &most)) = values.first().zip(values.last()) else {
            continue;
        };
        let label = match key.as_str() {
            "train_size" => "Training rows",
            "bins" => "Bins",
            other => other,
        };
        let axis = Axis {
            label: label.to_owned(),
            log: least > 0 && most / least >= 5,
            ticks: Ticks::Values,
        };
        let name = format!("{}-{}", file_stem(key), measure.slug);
        plots.push(by_family(analysis, &families, &axis, &name));
        plots.extend(gain_across(analysis, &families, pairs, &axis, &name));
    }
    plots
}

fn by_family(analysis: &Analysis, families: &[(&String, Steps)], x: &Axis, name: &str) -> Plot {
    let (measure, (methods, fewer)) = (analysis.measure, shown_methods(analysis));
    let inliers = outliers::inliers(analysis);
    let behind = outliers::note(analysis, &inliers);
    let is_shown = |(_, m): &(usize, &usize)| inliers.contains(m);
    let panel = |(family, steps): &(&String, Steps)| {
        let line = |(style, &m): (usize, &usize)| {
            Series::new(
                style,
                steps.iter().filter_map(|(&x, variants)| {
                    Some((x as f64, measure.family_mean(variants, m)?))
                }),
            )
        };
        LinePanel {
            title: (*family).clone(),
            series: methods
                .iter()
                .enumerate()
                .filter(is_shown)
                .map(line)
                .collect(),
        }
    };
    let mut panels = Vec::from_iter(families.iter().map(panel));
    let cut = truncate_datasets(&mut panels, MOST_PANELS);
    let chart = Lines {
        x: x.clone(),
        y: Axis::linear(measure.heading()),
        legend: (methods.iter())
            .map(|m| match inliers.contains(m) {
                true => analysis.scores.methods[*m].clone(),
                false => String::new(),
            })
            .collect(),
        panels,
        reference: None,
    };
    Plot::new(
        format!("sweep-{name}"),
        format!("Mean {} over the sweep.{behind}{fewer}{cut}", measure.title),
        chart,
    )
}

/// Over the families that have every step, so that the curve compares like with like.
fn gain_across(
    analysis: &Analysis,
    families: &[(&String, Steps)],
    pairs: &[MethodPair],
    x: &Axis,
    name: &str,
) -> Option<Plot> {
    let measure = analysis.measure;
    let fullest = &families.iter().max_by_key(|(_, steps)| steps.len())?.1;
    let is_tested = |d: &usize| analysis.families.iter().any(|family| family.contains(d));
    // The variants of one file are not further samples, so only the full one is used.
    let stands = |family: &String, steps: &Steps| {
        steps
            .values()
            .flatten()
            .all(|&d| analysis.scores.datasets[d].source() == family)
    };
    let whole: Vec<&Steps> = (families
        .iter()
        .filter(|(family, steps)| stands(family, steps)))
    .map(|(_, steps)| steps)
    .filter(|steps| steps.keys().eq(fullest.keys()) && steps.values().flatten().all(is_tested))
    .collect();
    if whole.is_empty() || pairs.is_empty() {
        return None;
    }
    let line = |(style, &(a, b)): (usize, &MethodPair)| {
        let mut series = Series::new(style, []);
        for step in fullest.keys() {
            let means = whole.iter().filter_map(|steps| {
                measure
                    .family_mean(&steps[step], a)
                    .zip(measure.family_mean(&steps[step], b))
            });
            if let Some(Wilcoxon { gain, .. }) = Wilcoxon::test(&measure.gains(means)) {
                series.points.push((*step as f64, gain.value));
                series
                    .bars
                    .extend(gain.interval.map(|(low, high)| [*step as f64, low, high]));
            }
        }
        series
    };
    let chart = Lines {
        x: x.clone(),
        y: Axis::linear(format!("Gain in {}", measure.title)),
        legend: pair_names(analysis, pairs),
        panels: vec![LinePanel {
            title: String::new(),
            series: pairs.iter().enumerate().map(line).collect(),
        }],
        reference: Some(0.0),
    };
    let bars = if whole.len() < stats::fewest_pairs(1) {
        ""
    } else {
        ", with its 95% interval"
    };
    let across = rankbench_tables::fault::counted(whole.len(), "data set");
    let caption = format!(
        "The gain in {} over the sweep: the Hodges-Lehmann estimate across {across}{bars}.",
        measure.title
    );
    Some(Plot::new(format!("sweep-gain-{name}"), caption, chart))
}
