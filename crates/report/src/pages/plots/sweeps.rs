//! Curves over a sweep of `train_size` or `bins`.

use std::collections::{BTreeMap, BTreeSet};

use super::results::{Pair, pair_name, shown_methods};
use super::stragglers;
use crate::draw::{Axis, Lines, MOST_PANELS, Panel, Plot, Series, Ticks};
use crate::findings::analysis::Analysis;
use crate::scores::slug;
use crate::stats;
use crate::stats::Wilcoxon;

/// A family's variants by their value of the swept key. Any other swept key is averaged over.
type Steps = BTreeMap<usize, Vec<usize>>;

pub fn curves(analysis: &Analysis, pairs: &[Pair]) -> Vec<Plot> {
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
        let name = format!("{}-{}", slug(key, &[]), measure.slug);
        plots.push(by_family(analysis, &families, &axis, &name));
        plots.extend(gain_across(analysis, &families, pairs, &axis, &name));
    }
    plots
}

fn by_family(analysis: &Analysis, families: &[(&String, Steps)], x: &Axis, name: &str) -> Plot {
    let (measure, (methods, fewer)) = (analysis.measure, shown_methods(analysis));
    let contenders = stragglers::contenders(analysis);
    let behind = stragglers::note(analysis, &contenders);
    let is_shown = |(_, m): &(usize, &usize)| contenders.contains(m);
    let panel = |(family, steps): &(&String, Steps)| {
        let line = |(style, &m): (usize, &usize)| {
            Series::new(
                style,
                steps.iter().filter_map(|(&x, variants)| {
                    Some((x as f64, measure.family_mean(variants, m)?))
                }),
            )
        };
        Panel {
            title: (*family).clone(),
            series: methods
                .iter()
                .enumerate()
                .filter(is_shown)
                .map(line)
                .collect(),
        }
    };
    let chart = Lines {
        x: x.clone(),
        y: Axis::linear(measure.heading()),
        legend: (methods.iter())
            .map(|m| match contenders.contains(m) {
                true => analysis.scores.methods[*m].clone(),
                false => String::new(),
            })
            .collect(),
        panels: families.iter().take(MOST_PANELS).map(panel).collect(),
        reference: None,
    };
    let cut = if families.len() > MOST_PANELS {
        format!(" Only the first {MOST_PANELS} data sets are shown.")
    } else {
        String::new()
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
    pairs: &[Pair],
    x: &Axis,
    name: &str,
) -> Option<Plot> {
    let measure = analysis.measure;
    let fullest = &families.iter().max_by_key(|(_, steps)| steps.len())?.1;
    let is_tested = |d: &usize| analysis.families.iter().any(|family| family.contains(d));
    // The variants of one file are not further samples, so the fullest stands for them.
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
    let line = |(style, &(a, b)): (usize, &Pair)| {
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
        legend: pairs
            .iter()
            .map(|&pair| pair_name(analysis, pair))
            .collect(),
        panels: vec![Panel {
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
