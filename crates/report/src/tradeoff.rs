//! What each blend of the predicted targets gains on one of them and loses on another.

use rankbench_models::data::{Dataset, Split};
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_models::model::Record;
use rankbench_study::plan::{Blends, FRONT};
use rankbench_tables::write::File;
use rayon::prelude::*;

use crate::page::Section;
use crate::plots::{Axis, Lines, Panel, Plot, Series};
use crate::run::Run;
use crate::scores::Measure;
use crate::sheet::{Field, Sheet};
use crate::text::exact;
use crate::{sheet, stats};

const MOST_PANELS: usize = 12;

/// A score for each target. All are from 0 to 1, and higher is better.
type Point = Vec<f64>;

/// The point of each blend on one split. `None` if some target has no gain there.
fn points(
    blends: &Blends,
    metric: &Metric,
    data: &Dataset,
    targets: &[usize],
    split: &Split,
    record: &Record,
) -> Option<Vec<Point>> {
    let point = |weights: &Vec<f64>| {
        let term = |i: usize| {
            targets
                .iter()
                .zip(weights)
                .map(move |(&t, w)| w * record.predictions[t].scores[i])
        };
        let blended = Prediction {
            values: Vec::new(),
            scores: (0..split.test.len()).map(|i| term(i).sum()).collect(),
            probabilities: None,
        };
        (targets.iter())
            .map(|&target| metric.score(data, target, &split.test, &blended))
            .collect()
    };
    blends.weights.iter().map(point).collect()
}

fn is_on_front(point: &Point, all: &[Point]) -> bool {
    let dominates = |other: &Point| other != point && other.iter().zip(point).all(|(a, b)| a >= b);
    !all.iter().any(dominates)
}

/// The volume of all that some point is at least as good as, slice by slice along the first axis.
fn hypervolume(mut points: Vec<&[f64]>) -> f64 {
    if points[0].is_empty() {
        return 1.0;
    }
    points.sort_by(|a, b| b[0].total_cmp(&a[0]));
    if points[0].len() == 1 {
        return points[0][0];
    }
    let slice = |i: usize| {
        let thickness = points[i][0] - points.get(i + 1).map_or(0.0, |next| next[0]);
        thickness * hypervolume(points[..=i].iter().map(|point| &point[1..]).collect())
    };
    (0..points.len()).map(slice).sum()
}

/// One figure for each split's front, so that tests and claims can compare fronts.
pub fn measure(run: Run) -> Option<Measure> {
    let (plan, blends) = (run.plan, run.plan.blends.as_ref()?);
    let mut values = run.tabulate(&|outcome, record| {
        let (dataset, targets) = (
            &plan.datasets[outcome.dataset],
            &blends.positions[outcome.dataset],
        );
        let split = &dataset.splits[outcome.split];
        let all = points(
            blends,
            blends.metrics[0],
            &dataset.data,
            targets.as_ref()?,
            split,
            record,
        )?;
        let front = all.iter().filter(|point| is_on_front(point, &all));
        Some(hypervolume(front.map(Vec::as_slice).collect()))
    });
    for (methods, _) in values
        .iter_mut()
        .zip(&blends.positions)
        .filter(|(_, at)| at.is_none())
    {
        methods.iter_mut().for_each(Vec::clear);
    }
    Some(Measure {
        name: FRONT.to_owned(),
        title: format!("Hypervolume of the {} front", blends.metrics[0].title),
        slug: FRONT.to_owned(),
        rope: plan.reporting.rope(FRONT),
        values,
        ..Measure::default()
    })
}

/// One method's blends on one data set, by one metric, over the splits.
struct Curve {
    dataset: usize,
    method: usize,
    metric: &'static Metric,
    means: Vec<Point>,
    deviations: Vec<Vec<Option<f64>>>,
}

impl Curve {
    fn new(
        run: Run,
        blends: &Blends,
        dataset: usize,
        method: usize,
        metric: &'static Metric,
    ) -> Option<Self> {
        let (data, targets) = (
            &run.plan.datasets[dataset].data,
            blends.positions[dataset].as_ref()?,
        );
        let splits: Vec<Vec<Point>> = (run.tests(dataset, method))
            .filter_map(|(split, record)| points(blends, metric, data, targets, split, record))
            .collect();
        let summarise = |statistic: fn(&[f64]) -> Option<f64>, blend: usize| {
            let values = |t: usize| splits.iter().map(|all| all[blend][t]).collect::<Vec<_>>();
            (0..targets.len())
                .map(|t| statistic(&values(t)))
                .collect::<Vec<_>>()
        };
        let all = 0..blends.weights.len();
        Some(Self {
            dataset,
            method,
            metric,
            means: (all
                .clone()
                .map(|b| summarise(stats::mean, b).into_iter().collect()))
            .collect::<Option<_>>()?,
            deviations: all.map(|blend| summarise(stats::sd, blend)).collect(),
        })
    }

    /// The front between two targets, from left to right.
    fn series(&self, x: usize, y: usize) -> Series {
        let pairs: Vec<Point> = self
            .means
            .iter()
            .map(|point| vec![point[x], point[y]])
            .collect();
        let front = pairs.iter().filter(|pair| is_on_front(pair, &pairs));
        let mut series = Series::new(self.method, front.map(|pair| (pair[0], pair[1])));
        series.points.sort_by(|a, b| a.0.total_cmp(&b.0));
        series
    }
}

/// The plots of the fronts, and `tradeoff.csv`.
pub fn report(run: Run) -> Option<(Section, File)> {
    let (plan, blends) = (run.plan, run.plan.blends.as_ref()?);
    let places =
        (0..plan.datasets.len()).flat_map(|d| (0..plan.methods.len()).map(move |m| (d, m)));
    let places: Vec<_> = places
        .flat_map(|(d, m)| blends.metrics.iter().map(move |&metric| (d, m, metric)))
        .collect();
    let curves: Vec<Curve> = (places.into_par_iter())
        .filter_map(|(dataset, method, metric)| Curve::new(run, blends, dataset, method, metric))
        .collect();
    let count = blends.targets.len();
    let pairs = (0..count).flat_map(|y| (y + 1..count).map(move |x| (x, y)));
    let section = Section {
        title: "Trade-off".to_owned(),
        tables: Vec::new(),
        plots: pairs
            .filter_map(|(x, y)| plot(run, blends, &curves, x, y))
            .collect(),
    };
    Some((section, file(run, blends, &curves)))
}

fn file(run: Run, blends: &Blends, curves: &[Curve]) -> File {
    let mut sheet = Sheet::new(&sheet::TRADEOFF);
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
                sheet.row(
                    &[dataset, method, &name, &metric].map(|text| Field::Text(text)),
                    &[
                        Field::of(curve.means[blend][t]),
                        Field::Number(curve.deviations[blend][t]),
                        Field::Text(&is_on_front),
                    ],
                );
            }
        }
    }
    sheet.finish()
}

fn plot(run: Run, blends: &Blends, curves: &[Curve], x: usize, y: usize) -> Option<Plot> {
    let metric = blends.metrics[0];
    let panel = |curves: &[Curve]| Panel {
        title: run.plan.datasets[curves[0].dataset].name.clone(),
        series: (curves.iter().filter(|curve| curve.metric == metric))
            .map(|curve| curve.series(x, y))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hypervolume_is_that_of_the_union_of_boxes() {
        let volume = |points: &[&[f64]]| hypervolume(points.to_vec());
        assert_eq!(
            volume(&[&[1.0, 0.25], &[0.5, 1.0], &[0.25, 0.25]]),
            0.25 + 0.5 - 0.125
        );
        assert_eq!(
            volume(&[&[1.0, 0.5, 0.5], &[0.5, 1.0, 0.5]]),
            0.25 + 0.25 - 0.125
        );
    }

    #[test]
    fn equal_points_share_the_front_and_a_dominated_one_is_off_it() {
        let all = [
            vec![0.5, 0.5],
            vec![0.5, 0.5],
            vec![0.5, 0.4],
            vec![0.9, 0.1],
        ];
        assert_eq!(
            all.each_ref().map(|point| is_on_front(point, &all)),
            [true, true, false, true]
        );
    }
}
