//! The plots of tuning and of the solver.

use rankbench_models::contract::Settings;
use rankbench_models::metrics::{self, Metric};

use crate::draw::{Axis, LinePanel, Lines, MOST_PANELS, Plot, Series, Ticks};
use crate::scores::Run;
use crate::stats;

pub const MOST_LINES: usize = 12;

/// The last variant of each of the first `most` families.
pub fn shown_datasets(run: Run, most: usize) -> Vec<usize> {
    let all = &run.plan.datasets;
    (0..all.len())
        .filter(|&d| {
            all[d + 1..]
                .iter()
                .all(|later| later.family != all[d].family)
        })
        .take(most)
        .collect()
}

/// A panel for each data set and a line for each method that has one, in its usual colour.
fn lines(
    run: Run,
    datasets: &[usize],
    x: Axis,
    y: Axis,
    line: &dyn Fn(usize, usize) -> Vec<(f64, f64)>,
) -> Option<Lines> {
    let (mut legend, mut drawn) = (vec![String::new(); run.plan.methods.len()], Vec::new());
    let title = |&d: &usize| LinePanel {
        title: run.plan.datasets[d].name.clone(),
        series: Vec::new(),
    };
    let mut panels: Vec<LinePanel> = datasets.iter().map(title).collect();
    for (m, method) in run.plan.methods.iter().enumerate() {
        let fits: Vec<Settings> = method.candidates.iter().map(Settings::fit_part).collect();
        let own: Vec<_> = datasets.iter().map(|&d| line(d, m)).collect();
        if drawn.len() < MOST_LINES
            && own.iter().any(|points| points.len() > 1)
            && !drawn.contains(&fits)
        {
            legend[m].clone_from(&method.name);
            drawn.push(fits);
            panels
                .iter_mut()
                .zip(own)
                .for_each(|(panel, points)| panel.series.push(Series::new(m, points)));
        }
    }
    panels.retain(|panel| panel.series.iter().any(|series| !series.points.is_empty()));
    (!drawn.is_empty()).then_some(Lines {
        x,
        y,
        legend,
        panels,
        reference: None,
    })
}

/// The tuning metric, unless a loss stands in for it because it does not suit the target.
fn inner_metric(run: Run, dataset: usize) -> Option<&'static Metric> {
    let data = &run.plan.datasets[dataset].data;
    let metric = metrics::find(&run.plan.tune_metric);
    metric.filter(|metric| data.targets.len() == 1 && metric.applies(data, 0))
}

/// What turns an inner score into a loss.
fn inner_sign(run: Run, dataset: usize) -> f64 {
    match inner_metric(run, dataset) {
        Some(metric) if !metric.lower_is_better => -1.0,
        _ => 1.0,
    }
}

fn inner_axis(run: Run, datasets: &[usize]) -> Axis {
    let metrics: Option<Vec<_>> = datasets.iter().map(|&d| inner_metric(run, d)).collect();
    let metric = metrics.and_then(|all| all.first().copied());
    let score = metric.map_or("Tuning score", |metric| metric.title);
    Axis::linear(format!("{score} on the inner folds"))
}

pub fn best_by_trial(run: Run) -> Option<Plot> {
    let datasets = shown_datasets(run, MOST_PANELS);
    let line = |d: usize, m: usize| {
        let (method, sign) = (&run.plan.methods[m], inner_sign(run, d));
        let records = Vec::from_iter(run.records(d, m).filter(|_| method.is_searched));
        let mut least = vec![f64::NAN; records.len()];
        let point = |trial: usize| {
            for (least, record) in least.iter_mut().zip(&records) {
                *least = least.min(sign * record.inner_scores[trial].unwrap_or(f64::NAN));
            }
            let mean = stats::mean(&least).filter(|mean| mean.is_finite())?;
            Some((trial as f64 + 1.0, sign * mean))
        };
        (0..method.candidates.len()).filter_map(point).collect()
    };
    let x = Axis {
        ticks: Ticks::Whole,
        ..Axis::linear("Trials")
    };
    let chart = lines(run, &datasets, x, inner_axis(run, &datasets), &line)?;
    let caption = "The best inner score after each number of trials, averaged over the splits. A line that has not \
                   levelled off asks for more trials. These scores are optimistic, since they made the choice.";
    Some(Plot::new("trials", caption, chart))
}

pub fn gamma_path(run: Run) -> Option<Plot> {
    let datasets = shown_datasets(run, MOST_PANELS);
    let line = |d: usize, m: usize| {
        // Where each gamma was drawn with other values of the other keys, there is no path.
        let method = &run.plan.methods[m];
        if method.is_searched && method.tuned_values().len() > 1 {
            return Vec::new();
        }
        let sign = inner_sign(run, d);
        let mut points: Vec<(f64, f64)> = (run.plan.methods[m].candidates.iter().enumerate())
            .filter_map(|(c, candidate)| {
                let scores: Vec<f64> = run
                    .records(d, m)
                    .filter_map(|record| *record.inner_scores.get(c)?)
                    .collect();
                candidate
                    .gamma()
                    .filter(|&gamma| gamma > 0.0)
                    .zip(stats::mean(&scores))
            })
            .collect();
        points.sort_by(|a, b| {
            a.0.total_cmp(&b.0)
                .then((sign * a.1).total_cmp(&(sign * b.1)))
        });
        points.dedup_by_key(|(gamma, _)| *gamma);
        points
    };
    let chart = lines(
        run,
        &datasets,
        Axis::log("gamma"),
        inner_axis(run, &datasets),
        &line,
    )?;
    let caption = "The gamma path: the score on the inner folds, averaged over the splits, at the best of any other \
                   tuned setting. A best score at the end of a line asks for a wider grid. Of methods that \
                   differ in voting alone, the first is drawn.";
    Some(Plot::new("gamma-path", caption, chart))
}

pub fn convergence(run: Run) -> Option<Plot> {
    let datasets = shown_datasets(run, 8);
    let line = |d: usize, m: usize| -> Vec<(f64, f64)> {
        let steps = run
            .records(d, m)
            .take(1)
            .flat_map(|record| &record.fit.trace);
        // A gap of 0 has no place on a log axis, and one below the rounding of its sums no meaning.
        steps
            .filter_map(|step| Some((step.iteration as f64, step.gap?.max(f64::EPSILON))))
            .collect()
    };
    let x = Axis {
        ticks: Ticks::Whole,
        ..Axis::linear("Iteration")
    };
    let mut chart = lines(run, &datasets, x, Axis::log("Relative duality gap"), &line)?;
    // Runs that differ in `tol` alone share a path, and the longest would hide where the others end.
    let end = |series: &Series| series.points.last().map_or(0.0, |point| point.0);
    for panel in &mut chart.panels {
        panel.series.sort_by(|a, b| end(b).total_cmp(&end(a)));
    }
    let series = chart.panels.iter().flat_map(|panel| &panel.series);
    if series
        .flat_map(|series| &series.points)
        .any(|&(iteration, _)| iteration > 100.0)
    {
        chart.x = Axis::log("Iteration");
    }
    let caption = "Convergence of the final fit on the first split, for up to eight data sets. The gap bounds how far \
                   the objective is above its optimum. Of methods that differ in voting alone, the first is drawn.";
    Some(Plot::new("convergence", caption, chart))
}
