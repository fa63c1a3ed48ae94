//! Tasks that come with the data: each value of the `task` column is one.

use ndarray::Axis;

use super::predictor::Readout;
use super::solve::PathProblem;
use crate::contract::{Fit, FitError, Training, Unsupported};
use crate::convex::{Loss, Tasks};
use crate::data::{Dataset, TargetKind};
use crate::prepare::Affine;

pub fn check(loss: Loss, balanced: bool, data: &Dataset) -> Result<(), Unsupported> {
    let target = &data.targets[0];
    let (name, labels) = (&target.name, target.labels.len());
    if target.kind == TargetKind::Class && labels != 2 {
        let cause =
            format!("with `task`, a class target needs two classes, and '{name}' has {labels}");
        return Err(Unsupported::new(cause, "remove `task`"));
    }
    if labels != 2 && loss != Loss::Squared {
        let cause = format!("each task predicts '{name}' as a number");
        return Err(Unsupported::new(cause, "add `loss: squared` to the method"));
    }
    if balanced {
        let cause = "`balanced` needs ranks and no `task`";
        return Err(Unsupported::new(cause, "remove it from the method"));
    }
    Ok(())
}

pub fn fit(solve: PathProblem, training: &Training) -> Vec<Result<Fit, FitError>> {
    let given = training.data.tasks.as_ref();
    let task_of = |row: &usize| given.map_or(0, |tasks| tasks.of_row[*row]);
    let mut trained: Vec<usize> = training.rows.iter().map(task_of).collect();
    trained.sort_unstable();
    trained.dedup();
    let position = |row| trained.partition_point(|&task| task < task_of(row));
    let task_of_row: Vec<usize> = training.rows.iter().map(position).collect();

    let is_binary = training.data.targets[0].labels.len() == 2;
    let code = |value: f64| if is_binary { 2.0 * value - 1.0 } else { value };
    let y: Vec<f64> = training.values(0).map(code).collect();
    let fill = |i, out: &mut [f64]| training.fill(i, out);
    let width = training.width();
    let weights: Vec<f64> = training.weights().collect();
    let tasks = Tasks::from_rows(
        y.len(),
        width,
        fill,
        &task_of_row,
        trained.len(),
        &y,
        Some(&weights),
    );

    // The weights of a task of one or two rows would give those rows away.
    let mut hidden = training.data.rare_tasks(training.rows);
    (hidden.iter_mut()).for_each(|is_hidden| *is_hidden &= training.test_rows.is_empty());
    solve.along_path(&tasks, |map| match given {
        Some(_) => (
            for_every_task(map, &trained, &hidden),
            if is_binary {
                Readout::OwnSign
            } else {
                Readout::OwnNumber
            },
        ),
        None => (map, Readout::Number),
    })
}

/// A task that is `hidden` or has no training rows gets the mean of the weights, and so does one
/// more output, which serves tasks that the data set never had.
fn for_every_task(mut map: Affine, trained: &[usize], hidden: &[bool]) -> Affine {
    let count = trained.len();
    let mean = map.weights.sum_axis(Axis(1)) / count as f64;
    map.weights.push_column(mean.view()).expect("it is as long");
    let intercept = map.intercepts.sum() / count as f64;
    let source = |(task, &is_hidden): (usize, &bool)| match trained.binary_search(&task) {
        Ok(own) if !is_hidden => own,
        _ => count,
    };
    let sources = Vec::from_iter(hidden.iter().enumerate().map(source).chain([count]));
    let intercept_of = |&source: &usize| *map.intercepts.get(source).unwrap_or(&intercept);
    Affine {
        weights: map.weights.select(Axis(1), &sources),
        intercepts: sources.iter().map(intercept_of).collect(),
    }
}
