//! The predictor of every learner that is linear in the features.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use crate::contract::{Fit, FitError, ModelShape, Predictor, RowBatch, WalkBatch};
use crate::control::{FitReport, Status};
use crate::data::TargetShape;
use crate::decide::RawPrediction;
use crate::math::softmax;
use crate::ordinal::{CodeMatrix, Cuts, Ranks};
use crate::prepare::Affine;

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub map: Affine,
    pub readout: Readout,
}

/// How the map's outputs become a prediction.
#[derive(Clone, Debug, PartialEq)]
pub enum Readout {
    /// An output for each binary task.
    Votes(CodeMatrix),
    /// An output for each present rank.
    Softmax(Ranks),
    /// One output, and where to cut it.
    Cuts(Cuts),
    /// One output: the value, rounded if the target has labels.
    Number,
    /// The same, from the output of the row's own task. The last output serves unknown tasks.
    OwnNumber,
    /// The output of the row's own task is the log-odds of the later of two labels.
    OwnSign,
}

impl Linear {
    pub fn into_fit(mut self, report: FitReport) -> Result<Fit, FitError> {
        if report.status == Status::Failed || !self.map.validate(self.map.weights.nrows()) {
            return Err(FitError::Overflow);
        }
        if !self.map.weights.is_standard_layout() {
            self.map.weights = self.map.weights.as_standard_layout().into_owned();
        }
        Ok(Fit::new(self, report))
    }

    /// Features by the tasks that were fitted.
    pub fn task_weights(&self) -> ArrayView2<'_, f64> {
        let tasks = self.map.outputs() - usize::from(self.reads_tasks());
        self.map.weights.slice(s![.., ..tasks])
    }
}

impl Readout {
    /// `margins` are outputs by rows, and of a model of tasks only the row's own output.
    fn of(&self, margins: Array2<f64>) -> RawPrediction<'_> {
        let only = |margins: Array2<f64>| margins.into_raw_vec_and_offset().0;
        match self {
            Self::Votes(code_matrix) => RawPrediction::Margins(code_matrix, margins),
            Self::Softmax(ranks) => RawPrediction::Classes(ranks, by_softmax(ranks, margins)),
            Self::Cuts(cuts) => RawPrediction::Scores(cuts, only(margins)),
            Self::Number | Self::OwnNumber => RawPrediction::Numbers(only(margins)),
            Self::OwnSign => RawPrediction::LogOdds(only(margins)),
        }
    }
}

impl Predictor for Linear {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let margins = if self.reads_tasks() {
            let tasks: Vec<usize> = batch.rows.iter().map(|&row| batch.tasks[row]).collect();
            Array1::from(self.map.apply_own(batch.x, &tasks)).insert_axis(Axis(0))
        } else {
            self.map.apply(batch.x)
        };
        vec![self.readout.of(margins)]
    }

    fn predict_walks(&self, batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        (!self.reads_tasks()).then(|| vec![self.readout.of(self.map.apply_to_walks(batch))])
    }

    fn validate(&self, shape: ModelShape) -> bool {
        let (outputs, &[TargetShape { labels, .. }]) = (self.map.outputs(), shape.targets) else {
            return false;
        };
        self.map.validate(shape.width)
            && outputs > 0
            && match &self.readout {
                Readout::Votes(code_matrix) => {
                    code_matrix.validate(labels) && outputs == code_matrix.tasks()
                }
                Readout::Softmax(ranks) => ranks.validate(labels) && outputs == ranks.present.len(),
                Readout::Cuts(cuts) => cuts.validate(labels) && outputs == 1,
                Readout::Number => outputs == 1,
                Readout::OwnNumber => outputs == shape.tasks + 1,
                Readout::OwnSign => outputs == shape.tasks + 1 && labels == 2,
            }
    }

    fn reads_tasks(&self) -> bool {
        matches!(self.readout, Readout::OwnNumber | Readout::OwnSign)
    }
}

/// From logits, present ranks by rows, to probabilities, rows by labels.
fn by_softmax(ranks: &Ranks, logits: Array2<f64>) -> Array2<f64> {
    let mut probabilities = Array2::zeros((logits.ncols(), ranks.total));
    let mut row = Vec::new();
    for (mut out, logits) in probabilities.rows_mut().into_iter().zip(logits.columns()) {
        row.clear();
        row.extend(logits);
        softmax(&mut row);
        for (&rank, &p) in ranks.present.iter().zip(&row) {
            out[rank] = p;
        }
    }
    probabilities
}
