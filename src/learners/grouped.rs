//! A task for each group of rows.

use ndarray::Axis;

use super::linear::Readout;
use super::{Fit, FitError, Settings, Training, multitask};
use crate::data::{Dataset, TargetKind};
use crate::features::Affine;
use crate::optim::{Loss, Tasks};

pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    let target = &data.targets[0];
    let is_binary = target.labels.len() == 2;
    if target.kind == TargetKind::Class && !is_binary {
        return Err(format!(
            "with `task`, a class target needs two classes, and '{}' has {}; remove `task`",
            target.name,
            target.labels.len()
        ));
    }
    if !is_binary && settings.loss != Loss::Squared {
        return Err(format!(
            "each task predicts '{}' as a number; add `loss: squared` to the method",
            target.name
        ));
    }
    if settings.balanced {
        return Err("`balanced` needs ranks and no `task`; remove it from the method".into());
    }
    Ok(())
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let groups = training.data.tasks.as_ref();
    let group_of = |row: &usize| groups.map_or(0, |groups| groups.of_row[*row]);
    let mut trained: Vec<usize> = training.rows.iter().map(group_of).collect();
    trained.sort_unstable();
    trained.dedup();
    let task_of = |row| trained.partition_point(|&group| group < group_of(row));
    let task_of_row: Vec<usize> = training.rows.iter().map(task_of).collect();

    let is_binary = training.data.targets[0].labels.len() == 2;
    let code = |value: f64| if is_binary { 2.0 * value - 1.0 } else { value };
    let y: Vec<f64> = training.values(0).map(code).collect();
    let fill = |i, out: &mut [f64]| training.fill(i, out);
    let width = training.width();
    let tasks = Tasks::from_groups(y.len(), width, fill, &task_of_row, trained.len(), &y);

    multitask::solve(&tasks, path, |map| match groups {
        Some(groups) => (
            for_every_group(map, &trained, groups.names.len()),
            if is_binary {
                Readout::OwnSign
            } else {
                Readout::OwnNumber
            },
        ),
        None => (map, Readout::Number),
    })
}

/// A group without training rows gets the mean of the others' weights, and so does one more
/// output, which serves groups that the data set never had.
fn for_every_group(mut map: Affine, trained: &[usize], groups: usize) -> Affine {
    let count = trained.len();
    let mean = map.weights.sum_axis(Axis(1)) / count as f64;
    map.weights.push_column(mean.view()).expect("it is as long");
    let intercept = map.intercepts.sum() / count as f64;
    let sources: Vec<usize> = (0..=groups)
        .map(|group| trained.binary_search(&group).unwrap_or(count))
        .collect();
    let intercept_of = |&source: &usize| *map.intercepts.get(source).unwrap_or(&intercept);
    Affine {
        weights: map.weights.select(Axis(1), &sources),
        intercepts: sources.iter().map(intercept_of).collect(),
    }
}
