//! A fitted predictor: a map from rows to raw predictions.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

use ndarray::{ArrayView2, s};

use super::batches::by_batches;
use super::walk::WalkBatch;
use crate::data::{Column, TargetShape};
use crate::decide::{DecideOptions, RawPrediction};
use crate::metrics::Prediction;

/// To be saved, a predictor needs a stored type in [`store`](crate::store).
pub trait Predictor: Comparable + Debug + Send + Sync {
    /// A raw prediction for each target. That of a row must not depend on the other rows.
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>>;

    /// The same for the rows of walks, if it can follow their changes. Otherwise they are written
    /// out for [`predict`](Self::predict).
    fn predict_walks(&self, _batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        None
    }

    /// Marks the features that can change a prediction.
    fn mark_read(&self, is_read: &mut [bool]) {
        is_read.fill(true);
    }

    /// Whether a value that was read from a file can predict for this shape without a panic.
    fn validate(&self, shape: ModelShape) -> bool;

    /// Whether it reads each row's task.
    fn reads_tasks(&self) -> bool {
        false
    }
}

/// Equality between values of any types. Deriving `PartialEq` gives it.
pub trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// Rows to predict.
#[derive(Clone, Copy)]
pub struct RowBatch<'a> {
    /// Rows by features, row-major, and preprocessed as the training rows were.
    pub x: ArrayView2<'a, f64>,
    /// Each row's index in its table.
    pub rows: &'a [usize],
    /// The task of every row of that table, or empty if it has none.
    pub tasks: &'a [usize],
    pub targets: &'a [TargetShape],
}

/// What a predictor reads and predicts.
#[derive(Clone, Copy)]
pub struct ModelShape<'a> {
    pub columns: &'a [Column],
    /// The number of features.
    pub width: usize,
    pub targets: &'a [TargetShape],
    /// The number of known tasks.
    pub tasks: usize,
}

/// Any learner's predictor, which is cheap to share.
#[derive(Clone, Debug)]
pub struct SharedPredictor(Arc<dyn Predictor>);

impl SharedPredictor {
    pub fn new(predictor: impl Predictor) -> Self {
        Self(Arc::new(predictor))
    }

    /// The predictor, if it is a `P`.
    pub fn of<P: Predictor>(&self) -> Option<&P> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// A prediction for each target.
    pub fn decide(&self, batch: RowBatch, options: DecideOptions) -> Vec<Prediction> {
        let raw_predictions = self.predict(batch).into_iter().zip(batch.targets);
        raw_predictions
            .map(|(raw_prediction, &target)| raw_prediction.decide(target, options))
            .collect()
    }

    /// The same for any number of rows, a few at a time.
    pub fn decide_all(&self, all: RowBatch, options: DecideOptions) -> Vec<Prediction> {
        by_batches(all.rows.len(), &|part| {
            let batch = RowBatch {
                x: all.x.slice(s![part.clone(), ..]),
                rows: &all.rows[part],
                tasks: all.tasks,
                targets: all.targets,
            };
            self.decide(batch, options)
        })
    }
}

impl Deref for SharedPredictor {
    type Target = dyn Predictor;

    fn deref(&self) -> &dyn Predictor {
        &*self.0
    }
}

impl PartialEq for SharedPredictor {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).equals(&*other.0)
    }
}
