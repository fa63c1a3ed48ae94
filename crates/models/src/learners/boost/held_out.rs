//! The bags' out-of-fold predictions.

use ndarray::{Array2, Axis, concatenate};

use super::predictor::Trees;
use crate::contract::{OutOfFold, Training};
use crate::data::Split;
use crate::trees::Ensemble;

/// Each bag predicts at most this many rows, which costs a large table next to nothing.
const MOST_ROWS: usize = OutOfFold::ENOUGH;

/// The predictions of one output group.
pub struct HeldOut {
    rows: Vec<usize>,
    /// Those rows by the group's outputs.
    outputs: Array2<f64>,
}

impl HeldOut {
    /// `None` without any bag, and within a stack, which predicts its folds itself.
    pub fn of<'a>(
        training: &Training,
        bags: impl Iterator<Item = (&'a Ensemble, &'a Split)>,
    ) -> Option<Self> {
        if !training.validation.is_empty() {
            return None;
        }
        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        for (bag, fold) in bags {
            let step = fold.test.len().div_ceil(MOST_ROWS).max(1);
            let some = Vec::from_iter(fold.test.iter().copied().step_by(step));
            let x = training
                .inputs
                .matrix(training.data.frame.cells.view(), &some);
            parts.push(bag.predict(x.view()));
            rows.extend(some);
        }
        let outputs = concatenate(Axis(0), &Vec::from_iter(parts.iter().map(Array2::view)));
        Some(Self {
            rows,
            outputs: outputs.ok()?,
        })
    }
}

/// The groups have the same folds, unless a deadline left them different bags.
pub fn out_of_fold(trees: &Trees, groups: Vec<Option<HeldOut>>) -> Option<OutOfFold> {
    let groups: Vec<HeldOut> = groups.into_iter().collect::<Option<_>>()?;
    let rows = &groups.first()?.rows;
    let outputs = (groups.iter()).map(|group| (group.rows == *rows).then(|| group.outputs.view()));
    let outputs = concatenate(Axis(1), &outputs.collect::<Option<Vec<_>>>()?).ok()?;
    Some(OutOfFold {
        rows: rows.clone(),
        means: trees.means(outputs.view()),
    })
}
