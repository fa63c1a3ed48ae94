//! A model with the names of what it reads and predicts: all that a model file holds.

use serde::{Deserialize, Serialize};

use super::{Linear, Model, Readout, Settings};
use crate::data::{Column, Conventions, Dataset};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedModel {
    pub dataset: String,
    pub method: String,
    /// The learner and each key that it used, as a spec would give them. Predicting reads none.
    pub settings: serde_json::Map<String, serde_json::Value>,
    pub columns: Vec<Column>,
    /// The column whose categories are the tasks, if each has weights of its own.
    pub task: Option<Column>,
    pub targets: Vec<NamedTarget>,
    #[serde(default)]
    pub conventions: Conventions,
    /// Of its [`coefficients`](super::coefficients), if it has any that were not shrunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub standard_errors: Vec<Option<f64>>,
    pub model: Model,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedTarget {
    pub name: String,
    pub labels: Vec<String>,
}

impl NamedModel {
    /// `model` was fitted to `rows`.
    pub fn new(
        dataset: &str,
        method: &str,
        data: &Dataset,
        rows: &[usize],
        settings: &Settings,
        model: Model,
    ) -> Self {
        let tasks = (data.tasks.as_ref()).filter(|_| model.predictor.reads_tasks());
        let targets = data.targets.iter().map(|target| NamedTarget {
            name: target.name.clone(),
            labels: target.labels.clone(),
        });
        let mut named = Self {
            dataset: dataset.to_owned(),
            method: method.to_owned(),
            settings: settings.to_json(),
            columns: data.columns.clone(),
            task: tasks.map(|tasks| Column {
                name: tasks.column.clone(),
                categories: Some(tasks.names.clone()),
            }),
            targets: targets.collect(),
            conventions: data.conventions.clone(),
            standard_errors: Vec::new(),
            model,
        };
        named.standard_errors = super::standard_errors(&named, data, rows).unwrap_or_default();
        named
    }

    /// The values of the task column.
    pub fn tasks(&self) -> &[String] {
        let names = self
            .task
            .as_ref()
            .and_then(|task| task.categories.as_deref());
        names.unwrap_or_default()
    }

    /// A name for each column of [`Linear::task_weights`].
    pub fn task_names(&self, linear: &Linear) -> Vec<String> {
        let labels = &self.targets[0].labels;
        match &linear.readout {
            Readout::Votes(ballot) => ballot.task_names(labels),
            Readout::Softmax(ranks) => ranks.present.iter().map(|&r| labels[r].clone()).collect(),
            Readout::OwnNumber | Readout::OwnSign => self.tasks().to_vec(),
            Readout::Cuts(_) | Readout::Number => vec![self.targets[0].name.clone()],
        }
    }

    /// Whether the parts of a value that was read from a file fit each other.
    pub fn is_sound(&self) -> bool {
        let counts = self.targets.iter().map(|target| target.labels.len());
        let reads_tasks = self.model.predictor.reads_tasks();
        counts.eq(self.model.targets.iter().map(|target| target.labels))
            && reads_tasks == self.task.is_some()
            && reads_tasks != self.tasks().is_empty()
            && self.model.is_sound(&self.columns, self.tasks().len())
    }
}
