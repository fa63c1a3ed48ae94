//! The trade-off between targets: which blend to use, the plots of the fronts, and their file.

use rankbench_study::plan::{Blends, FRONT};
use rankbench_tables::write::File;

use super::answer::{self, Answer};
use crate::draw::{Axis, LabelledLines, LinePanel, Lines, Plot, PointLabel, Series};
use crate::findings::leaderboard::Leaderboard;
use crate::findings::tradeoff::{Curve, blend_name, curves};
use crate::folder::csv_file;
use crate::folder::csv_file::{CsvValue, CsvWriter};
use crate::scores::Run;
use crate::scores::blends::is_on_front;
use crate::text::exact;

const MOST_PANELS: usize = 12;
/// With longer names a label has the weights alone, as in 1 : 0.5.
const LONGEST_NAMES: usize = 16;

pub struct Tradeoff {
    /// The blend to use, with the plot of the first two targets.
    pub lead: Option<(Answer, Plot)>,
    /// One for each other pair of targets.
    pub plots: Vec<Plot>,
}

/// Also gives `tradeoff.csv`.
pub fn report(run: Run, boards: &[Leaderboard]) -> Option<(Tradeoff, File)> {
    let blends = run.plan.blends.as_ref()?;
    let curves = curves(run, blends);
    let board = (boards.iter()).find(|board| board.analysis.measure.name == FRONT);
    let is_chosen = |curve: &&Curve| {
        curve.metric == blends.metrics[0] && board.is_some_and(|one| one.choice == curve.method)
    };
    let chosen = Vec::from_iter(curves.iter().filter(is_chosen));
    let count = blends.targets.len();
    let pairs = (0..count).flat_map(|y| (y + 1..count).map(move |x| (x, y)));
    let mut plots = pairs.filter_map(|(x, y)| plot(run, blends, &curves, &chosen, x, y));
    let answer = board.and_then(|one| answer::blend::answer(one.analysis.scores, blends, &chosen));
    let tradeoff = Tradeoff {
        lead: answer.and_then(|answer| Some((answer, plots.next()?))),
        plots: plots.collect(),
    };
    Some((tradeoff, file(run, blends, &curves)))
}

fn file(run: Run, blends: &Blends, curves: &[Curve]) -> File {
    let mut writer = CsvWriter::new(&csv_file::TRADEOFF);
    for curve in curves {
        let (dataset, method) = (
            &run.plan.datasets[curve.dataset].name,
            &run.plan.methods[curve.method].name,
        );
        for blend in 0..blends.weights.len() {
            let name = blend_name(blends, blend);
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

fn plot(
    run: Run,
    blends: &Blends,
    curves: &[Curve],
    chosen: &[&Curve],
    x: usize,
    y: usize,
) -> Option<Plot> {
    let metric = blends.metrics[0];
    let panel = |curves: &[Curve]| LinePanel {
        title: run.plan.datasets[curves[0].dataset].name.clone(),
        series: (curves.iter().filter(|curve| curve.metric == metric))
            .map(|curve| Series::new(curve.method, curve.front(x, y)))
            .collect(),
    };
    let label = |target: usize| format!("{} of {}", metric.title, blends.targets[target]);
    let datasets = curves
        .chunk_by(|a, b| a.dataset == b.dataset)
        .take(MOST_PANELS);
    let names = |curves: &[Curve]| {
        let own = chosen.iter().find(|one| one.dataset == curves[0].dataset);
        own.map_or(Vec::new(), |curve| labels(blends, curve, x, y))
    };
    let lines = Lines {
        x: Axis::linear(label(x)),
        y: Axis::linear(label(y)),
        legend: run
            .plan
            .methods
            .iter()
            .map(|method| method.name.clone())
            .collect(),
        panels: datasets.clone().map(panel).collect(),
        reference: None,
    };
    let mut caption =
        "Each method's Pareto front: the blends that no other of its blends beats on \
        both targets, as means over the splits. The top right is best."
            .to_owned();
    if let Some(curve) = chosen.first() {
        let weights = match named_targets(blends) {
            Some(_) => "weights".to_owned(),
            None => format!("weights ({})", blends.targets.join(" : ")),
        };
        caption += &format!(
            " The blends of {} have their {weights} where there is room, and a ring marks the one \
             to use.",
            run.plan.methods[curve.method].name
        );
        let is_off = |at: &Vec<f64>, own: &Curve| !own.front(x, y).contains(&(at[x], at[y]));
        if (chosen.iter()).any(|own| own.means.iter().any(|at| is_off(at, own))) {
            caption += " Small points are off the front.";
        }
    }
    caption += " tradeoff.csv has every blend.";
    let is_wide = lines.panels.len() > 1;
    let chart = LabelledLines(lines, datasets.map(names).collect());
    let name = format!("tradeoff-{}-{}", y + 1, x + 1);
    (!curves.is_empty()).then(|| Plot {
        is_wide,
        ..Plot::new(name, caption, chart)
    })
}

/// The targets whose weights differ between the blends, if their names fit a label.
fn named_targets(blends: &Blends) -> Option<Vec<usize>> {
    let varies = |&t: &usize| (blends.weights.iter()).any(|one| one[t] != blends.weights[0][t]);
    let varied = Vec::from_iter((0..blends.targets.len()).filter(varies));
    let letters = varied.iter().map(|&t| blends.targets[t].chars().count());
    (1..=LONGEST_NAMES)
        .contains(&letters.sum())
        .then_some(varied)
}

/// Each blend's weights: first the one to use, then the front's ends, and then the rest of it.
fn labels(blends: &Blends, curve: &Curve, x: usize, y: usize) -> Vec<PointLabel> {
    let (front, named) = (curve.front(x, y), named_targets(blends));
    let leading = [curve.compromise(), curve.best_for(x), curve.best_for(y)];
    let at = |blend: usize| (curve.means[blend][x], curve.means[blend][y]);
    let mut order = Vec::from_iter(0..blends.weights.len());
    // From the right, crowded names form a staircase, and no leader crosses one.
    order.sort_by(|&a, &b| at(b).0.total_cmp(&at(a).0));
    order.sort_by_key(|&b| {
        (
            b != leading[0],
            !leading.contains(&b),
            !front.contains(&at(b)),
        )
    });
    let text = |weights: &[f64]| match &named {
        Some(targets) => {
            let term = |&t: &usize| format!("{}={}", blends.targets[t], exact(weights[t]));
            Vec::from_iter(targets.iter().map(term)).join(", ")
        }
        None => Vec::from_iter(weights.iter().copied().map(exact)).join(" : "),
    };
    let label = |blend: usize| PointLabel {
        text: text(&blends.weights[blend]),
        at: at(blend),
        style: curve.method,
        is_ringed: blend == leading[0],
    };
    order.into_iter().map(label).collect()
}
