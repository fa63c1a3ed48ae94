//! All of a model but its pipeline: what it reads and predicts, and how it was made.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::packed::Packed;
use super::parts::columns::{Column, Conventions};
use super::parts::decision::{Calibration, Costs, Relevance};
use super::parts::targets::NamedTarget;
use super::parts::training::TrainingSummary;
use super::stored::Stored;
use crate::contract::Pipeline;
use crate::model::Model;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    dataset: String,
    method: String,
    settings: Map<String, Value>,
    columns: Vec<Column>,
    task: Option<Column>,
    targets: Vec<NamedTarget>,
    #[serde(default)]
    conventions: Conventions,
    #[serde(default)]
    standard_errors: Packed<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Costs>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relevance: Vec<Relevance>,
    #[serde(default)]
    calibrations: Vec<Option<Calibration>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    training: Option<TrainingSummary>,
}

impl About {
    pub fn of(model: &Model) -> Self {
        Self {
            dataset: model.dataset.clone(),
            method: model.method.clone(),
            settings: model.settings.clone(),
            columns: Stored::of(&model.columns),
            task: Stored::of(&model.task),
            targets: Stored::of(&model.targets),
            conventions: Stored::of(&model.conventions),
            standard_errors: Stored::of(&model.standard_errors),
            costs: Stored::of(&model.costs),
            relevance: Stored::of(&model.relevance),
            calibrations: Stored::of(&model.calibrations),
            training: Stored::of(&model.training),
        }
    }

    pub fn with(self, pipeline: Pipeline) -> Option<Model> {
        Some(Model {
            dataset: self.dataset,
            method: self.method,
            settings: self.settings,
            columns: self.columns.restore()?,
            task: self.task.restore()?,
            targets: self.targets.restore()?,
            conventions: self.conventions.restore()?,
            standard_errors: self.standard_errors.restore()?,
            costs: self.costs.restore()?,
            relevance: self.relevance.restore()?,
            calibrations: self.calibrations.restore()?,
            training: self.training.restore()?,
            pipeline,
        })
    }

    pub fn learner(&self) -> Option<&str> {
        self.settings.get("learner")?.as_str()
    }
}
