//! The plots of a network's training: its sigmas and its raw losses over the epochs.

use rankbench_models::neural::TargetHistory;

use super::fitting::{MOST_LINES, shown_datasets};
use crate::draw::{Axis, LinePanel, Lines, MOST_PANELS, Plot, Series, Ticks};
use crate::scores::Run;

/// Leaves room for three targets of each.
const MOST_DATASETS: usize = MOST_PANELS / 3;

/// By epoch: a solid line, and a dashed one.
type Curves = [Vec<f64>; 2];

pub fn sigmas(run: Run) -> Option<Plot> {
    let curves = |history: &TargetHistory| {
        let kept = history.sigma.map(|sigma| vec![sigma; history.sigmas.len()]);
        [history.sigmas.clone(), kept.unwrap_or_default()]
    };
    let chart = chart(run, "Sigma, in the target's units", &curves)?;
    let caption = "The learned sigmas on the first split. A dashed line marks the sigma of the \
                   epoch that early stopping kept. Methods with the same curves are drawn once.";
    Some(Plot::new("sigmas", caption, chart))
}

pub fn losses(run: Run) -> Option<Plot> {
    let curves = |history: &TargetHistory| {
        [&history.validation_losses, &history.training_losses].map(Vec::clone)
    };
    let chart = chart(run, "Mean squared error or cross-entropy", &curves)?;
    let caption = "The unweighted losses on the first split, in each target's units: solid on the \
                   validation rows, dashed on the training rows. Methods with the same curves are \
                   drawn once.";
    Some(Plot::new("losses", caption, chart))
}

/// A panel for each objective of each data set, and a colour for each method.
fn chart(run: Run, label: &str, curves: &dyn Fn(&TargetHistory) -> Curves) -> Option<Lines> {
    let places = places(run, curves);
    let (mut legend, mut drawn) = (Vec::new(), Vec::<Vec<Curves>>::new());
    for (m, method) in run.plan.methods.iter().enumerate() {
        let in_place = |&(d, objective): &(usize, &str)| {
            let history = histories(run, d, m).find(|history| history.target == objective);
            history.map(curves).unwrap_or_default()
        };
        let own: Vec<Curves> = places.iter().map(in_place).collect();
        if drawn.len() < MOST_LINES && own.iter().any(has_points) && !drawn.contains(&own) {
            legend.push(method.name.clone());
            drawn.push(own);
        }
    }
    let panels = places
        .iter()
        .enumerate()
        .map(|(place, &(d, objective))| LinePanel {
            title: format!("{}: {objective}", run.plan.datasets[d].name),
            series: (drawn.iter().enumerate())
                .flat_map(|(style, own)| series(style, &own[place]))
                .collect(),
        });
    (!legend.is_empty()).then(|| Lines {
        x: Axis {
            ticks: Ticks::Whole,
            ..Axis::linear("Epoch")
        },
        y: Axis::log(label),
        legend,
        panels: panels.collect(),
        reference: None,
    })
}

/// The data set and the objective of each panel. The data sets share the room equally.
fn places<'a>(run: Run<'a>, curves: &dyn Fn(&TargetHistory) -> Curves) -> Vec<(usize, &'a str)> {
    let datasets = shown_datasets(run, MOST_DATASETS);
    let mut places = Vec::new();
    for &d in &datasets {
        let full = places.len() + MOST_PANELS / datasets.len();
        for history in (0..run.plan.methods.len()).flat_map(|m| histories(run, d, m)) {
            let place = (d, history.target.as_str());
            if places.len() < full && !places.contains(&place) && has_points(&curves(history)) {
                places.push(place);
            }
        }
    }
    places
}

fn histories(run: Run<'_>, dataset: usize, method: usize) -> impl Iterator<Item = &TargetHistory> {
    run.records(dataset, method)
        .take(1)
        .flat_map(|record| &record.notes.histories)
}

fn has_points(curves: &Curves) -> bool {
    curves.iter().any(|curve| !curve.is_empty())
}

fn series(style: usize, [solid, dashed]: &Curves) -> [Series; 2] {
    [(dashed, true), (solid, false)].map(|(values, dashed)| {
        let points = (1u32..).map(f64::from).zip(values.iter().copied());
        Series {
            dashed,
            ..Series::new(style, points)
        }
    })
}
