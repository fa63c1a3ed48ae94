//! A model with the names of what it reads and predicts: all that a model file holds.

use ndarray::{Array2, Axis};
use serde_json::{Map, Value};

use super::summary::TrainingSummary;
use crate::contract::{Pipeline, Settings};
use crate::data::{Column, Conventions, Costs, Dataset, Frame, Grouping, Kind, RARE, Relevance};
use crate::decide::choose_cheapest;
use crate::learners::{Linear, Readout};
use crate::metrics::{Calibration, Calibrations, Prediction, score_by_given_gains};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// What a spec called its data set and its method, if one did.
    pub dataset: String,
    pub method: String,
    /// The learner and each key that it used, as a spec would give them. Predicting reads none.
    pub settings: Map<String, Value>,
    pub columns: Vec<Column>,
    /// The column whose categories are the tasks, if each has weights of its own.
    pub task: Option<Column>,
    pub targets: Vec<NamedTarget>,
    pub conventions: Conventions,
    /// The standard errors of its coefficients. Only files of version 2 hold them here.
    pub standard_errors: Vec<Option<f64>>,
    /// With costs, it predicts the label of least expected cost.
    pub costs: Option<Costs>,
    /// Within queries, a target's score is the expectation of its gains. Empty if the spec gave none.
    pub relevance: Vec<Relevance>,
    /// For each target, if it has ranges. Empty in a model from before there were any.
    pub calibrations: Vec<Option<Calibration>>,
    /// `None` in an older model, and in one that is not to be saved.
    pub training: Option<TrainingSummary>,
    pub pipeline: Pipeline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedTarget {
    pub name: String,
    pub labels: Vec<String>,
    /// Set if the labels came from a program, such as Python, and not from a file.
    pub typed: Option<TypedLabels>,
}

/// A target's labels as the program that fitted the model knows them.
#[derive(Clone, Debug, PartialEq)]
pub struct TypedLabels {
    /// For each label a number, a flag or a text.
    pub values: Vec<Value>,
    /// The positions of the labels whose probabilities it gives, in its own order.
    pub classes: Vec<usize>,
}

impl NamedTarget {
    fn validate(&self) -> bool {
        self.typed.iter().all(|TypedLabels { values, classes }| {
            let is_label =
                |value: &Value| value.is_number() || value.is_boolean() || value.is_string();
            values.len() == self.labels.len()
                && values.iter().all(is_label)
                && (1..=values.len()).contains(&classes.len())
                && classes.iter().all(|&position| position < values.len())
        })
    }
}

impl Model {
    pub(super) fn new(
        data: &Dataset,
        rows: &[usize],
        settings: &Settings,
        pipeline: Pipeline,
    ) -> Self {
        let named = |tasks: &Grouping| {
            let names = tasks.names.iter().zip(data.rare_tasks(rows));
            let names = names.map(|(name, is_rare)| if is_rare { RARE } else { name }.to_owned());
            Column::category(&tasks.column, names.collect())
        };
        let tasks = (data.tasks.as_ref()).filter(|_| pipeline.predictor.reads_tasks());
        let targets = data.targets.iter().map(|target| NamedTarget {
            name: target.name.clone(),
            labels: target.labels.clone(),
            typed: None,
        });
        let mut conventions = data.conventions.clone();
        for (at, column) in data.frame.columns.iter().enumerate() {
            if let Some(order) = conventions.bases.get_mut(&column.name) {
                order.retain(|label| pipeline.encoders.holds_label(at, label));
            }
        }
        Self {
            dataset: String::new(),
            method: String::new(),
            settings: settings.to_json(),
            columns: pipeline
                .encoders
                .stored_columns(&data.frame.columns, &data.conventions),
            task: tasks.map(named),
            targets: targets.collect(),
            conventions,
            standard_errors: Vec::new(),
            costs: data.costs.clone(),
            relevance: data.relevance.clone(),
            calibrations: vec![None; data.targets.len()],
            training: None,
            pipeline,
        }
    }

    /// A prediction of `rows` for each target. `frame` has the model's [`columns`](Self::columns).
    /// `tasks` has the task of each of its rows, or is empty if the model reads none.
    pub fn predict(&self, frame: &Frame, tasks: &[usize], rows: &[usize]) -> Vec<Prediction> {
        self.with_costs_and_gains(self.pipeline.predict_frame(frame, tasks, rows))
    }

    pub(crate) fn with_costs_and_gains(&self, mut predictions: Vec<Prediction>) -> Vec<Prediction> {
        choose_cheapest(&mut predictions, self.costs.as_ref());
        score_by_given_gains(&mut predictions, self.scored_gains());
        predictions
    }

    /// With users and no queries, gains are for the metrics alone.
    pub(super) fn scored_gains(&self) -> &[Relevance] {
        match self.pipeline.scores_by_gain {
            true => &self.relevance,
            false => &[],
        }
    }

    /// For each row of a frame that has the [`inputs`](Self::inputs), whether the model holds its
    /// user. `None` without `user`.
    pub fn knows_users(&self, frame: &Frame) -> Option<Vec<bool>> {
        let name = self.conventions.user.as_ref()?;
        let at = self
            .columns
            .iter()
            .position(|column| column.name == *name)?;
        let is_listed = matches!(self.columns[at].kind, Kind::Category(_));
        let knows = |label: &String| is_listed || self.pipeline.encoders.knows_label(at, label);
        let is_known = Vec::from_iter(frame.columns[at].labels()?.iter().map(knows));
        let of_cell = |&cell: &f64| !cell.is_nan() && is_known[cell as usize];
        Some(frame.cells.column(at).iter().map(of_cell).collect())
    }

    pub fn has_probabilities(&self, target: usize) -> bool {
        let columns = self.inputs();
        let cells = Array2::from_elem((1, columns.len()), f64::NAN);
        self.predict_all(&Frame { columns, cells })[target]
            .probabilities
            .is_some()
    }

    /// The columns that new rows need: the features, and then that of the tasks.
    pub fn inputs(&self) -> Vec<Column> {
        self.columns.iter().chain(&self.task).cloned().collect()
    }

    /// Predicts every row of a frame that has the [`inputs`](Self::inputs).
    pub fn predict_all(&self, frame: &Frame) -> Vec<Prediction> {
        let rows = Vec::from_iter(0..frame.rows());
        if self.task.is_none() {
            return self.predict(frame, &[], &rows);
        }
        let (cells, tasks) = frame.cells.view().split_at(Axis(1), self.columns.len());
        let task = |&cell: &f64| self.task_of(cell);
        let features = Frame {
            columns: frame.columns[..self.columns.len()].to_vec(),
            cells: cells.as_standard_layout().into_owned(),
        };
        self.predict(&features, &Vec::from_iter(tasks.iter().map(task)), &rows)
    }

    /// The task that a cell of the task column stands for. The last is that of unknown ones.
    pub(crate) fn task_of(&self, cell: f64) -> usize {
        match cell.is_nan() {
            true => self.tasks().len(),
            false => cell as usize,
        }
    }

    /// The same with its calibrations, from which metrics take ranges of any coverage.
    pub fn predict_to_score(&self, frame: &Frame) -> Vec<Prediction> {
        self.calibrated(self.predict_all(frame))
    }

    pub(super) fn calibrated(&self, mut predictions: Vec<Prediction>) -> Vec<Prediction> {
        for (prediction, calibration) in predictions.iter_mut().zip(&self.calibrations) {
            if let Some(calibration) = calibration {
                let rows = prediction.values.len();
                prediction.calibrations = Calibrations::one(calibration.clone(), rows);
            }
        }
        predictions
    }

    /// For each target, what the rows of such a frame are ranked by.
    pub fn scores(&self, frame: &Frame) -> Vec<Vec<f64>> {
        let predictions = self.predict_all(frame).into_iter();
        predictions.map(|prediction| prediction.scores).collect()
    }

    /// Its weights, if it is linear in its features.
    pub fn linear(&self) -> Option<&Linear> {
        self.pipeline.predictor.of()
    }

    /// The values of the task column.
    pub fn tasks(&self) -> &[String] {
        let names = self.task.as_ref().and_then(|task| task.labels());
        names.unwrap_or_default()
    }

    /// A name for each column of [`Linear::task_weights`].
    pub fn task_names(&self, linear: &Linear) -> Vec<String> {
        let labels = &self.targets[0].labels;
        match &linear.readout {
            Readout::Votes(code_matrix) => code_matrix.task_names(labels),
            Readout::Softmax(ranks) => ranks.present.iter().map(|&r| labels[r].clone()).collect(),
            Readout::OwnNumber | Readout::OwnSign => self.tasks().to_vec(),
            Readout::Cuts(_) | Readout::Number => vec![self.targets[0].name.clone()],
        }
    }

    /// Whether the parts of a value that was read from a file fit each other.
    pub fn validate(&self) -> bool {
        let counts = self.targets.iter().map(|target| target.labels.len());
        let reads_tasks = self.pipeline.predictor.reads_tasks();
        counts.eq(self.pipeline.targets.iter().map(|target| target.labels))
            && self.targets.iter().all(NamedTarget::validate)
            && self.costs.iter().all(|costs| {
                let mut shapes = self.pipeline.targets.iter();
                shapes.all(|shape| shape.labels == 0 || shape.accepts_costs(costs))
            })
            && (self.calibrations.iter().zip(&self.targets))
                .all(|(one, target)| one.iter().all(|one| one.validate(target.labels.len())))
            && (self.relevance.iter().zip(&self.targets))
                .all(|(given, target)| given.validate(target.labels.len()))
            && reads_tasks == self.task.is_some()
            && reads_tasks != self.tasks().is_empty()
            && self.pipeline.validate(&self.columns, self.tasks().len())
            && self.training.iter().all(|summary| summary.validate(self))
    }
}
