//! The plots and the file of the trade-off between targets.

use rankbench_study::plan::Blends;
use rankbench_tables::write::File;

use super::page::Section;
use crate::draw::{Axis, LinePanel, Lines, Plot, Series};
use crate::findings::tradeoff::{Curve, curves};
use crate::folder::csv_file;
use crate::folder::csv_file::{CsvValue, CsvWriter};
use crate::scores::Run;
use crate::scores::blends::is_on_front;
use crate::text::exact;

const MOST_PANELS: usize = 12;

/// The plots of the fronts, and `tradeoff.csv`.
pub fn report(run: Run) -> Option<(Section, File)> {
    let blends = run.plan.blends.as_ref()?;
    let curves = curves(run, blends);
    let count = blends.targets.len();
    let pairs = (0..count).flat_map(|y| (y + 1..count).map(move |x| (x, y)));
    let section = Section::of_plots(
        "Trade-off",
        pairs
            .filter_map(|(x, y)| plot(run, blends, &curves, x, y))
            .collect(),
    );
    Some((section, file(run, blends, &curves)))
}

fn file(run: Run, blends: &Blends, curves: &[Curve]) -> File {
    let mut writer = CsvWriter::new(&csv_file::TRADEOFF);
    for curve in curves {
        let (dataset, method) = (
            &run.plan.datasets[curve.dataset].name,
            &run.plan.methods[curve.method].name,
        );
        for (blend, weights) in blends.weights.iter().enumerate() {
            let terms = blends
                .targets
                .iter()
                .zip(weights)
                .map(|(name, &w)| format!("{name}={}", exact(w)));
            let name = terms.collect::<Vec<_>>().join(",");
            let is_on_front = is_on_front(&curve.means[blend], &curve.means).to_string();
            for (t, target) in blends.targets.iter().enumerate() {
                let metric = format!("{}:{target}", curve.metric.name);
                writer.row(
                    &[dataset, method, &name, &metric].map(|text| CsvValue::Text(text)),
                    &[
                        CsvValue::of(curve.means[blend][t]),
                        CsvValue::Number(curve.deviations[blend][t]),
                        CsvValue::Text(&is_on_front),
                    ],
                );
            }
        }
    }
    writer.finish()
}

fn plot(run: Run, blends: &Blends, curves: &[Curve], x: usize, y: usize) -> Option<Plot> {
    let metric = blends.metrics[0];
    let panel = |curves: &[Curve]| LinePanel {
        title: run.plan.datasets[curves[0].dataset].name.clone(),
        series: (curves.iter().filter(|curve| curve.metric == metric))
            .map(|curve| Series::new(curve.method, curve.front(x, y)))
            .collect(),
    };
    let label = |target: usize| format!("{} of {}", metric.title, blends.targets[target]);
    let chart = Lines {
        x: Axis::linear(label(x)),
        y: Axis::linear(label(y)),
        legend: run
            .plan
            .methods
            .iter()
            .map(|method| method.name.clone())
            .collect(),
        panels: (curves
            .chunk_by(|a, b| a.dataset == b.dataset)
            .take(MOST_PANELS))
        .map(panel)
        .collect(),
        reference: None,
    };
    let caption = "Each method's Pareto front: the blends that no other of its blends beats on both \
        targets, as means over the splits. The top right is best. tradeoff.csv has every blend.";
    (!curves.is_empty()).then(|| Plot::new(format!("tradeoff-{}-{}", y + 1, x + 1), caption, chart))
}
