//! A model's coefficients, as its learner gives them.

use super::named::Model;
use crate::contract::regression::{Estimate, Regression, StandardErrors};
use crate::contract::{self, Context, ModelView};
use crate::data::Frame;
use crate::learners::Cumulative;

impl Model {
    /// The score of the first of two `rows` less that of the second, with its error: one difference,
    /// or one for each threshold if they differ in a free term. `None` unless it is a regression that
    /// was fitted to the table's own columns.
    pub fn contrast(&self, rows: &Frame) -> Option<Vec<Estimate>> {
        let own = self
            .pipeline
            .predictor
            .of::<Cumulative>()
            .filter(|_| rows.rows() == 2)?;
        own.contrast(self.pipeline.encoders.transform(rows, &[0, 1]).view())
    }

    /// `None` unless it is a regression on the table's own columns.
    pub fn regression(&self) -> Option<Regression> {
        let learner = contract::find(self.settings.get("learner")?.as_str()?, Context::default())?;
        let mut regression = learner.regression(ModelView {
            pipeline: &self.pipeline,
            settings: &self.settings,
            columns: &self.columns,
            conventions: &self.conventions,
            labels: &self.targets[0].labels,
        })?;
        if !self.standard_errors.is_empty() {
            for (estimate, &error) in regression.estimates_mut().zip(&self.standard_errors) {
                *estimate = error.map_or(Estimate::default(), |_| Estimate { error, ..*estimate });
            }
            regression.errors = StandardErrors::Plain;
            regression.cautions.push(
                "an earlier release fitted this model: its errors take each row, and each unit of \
                 weight, as one independent case, and a term without an estimate is aliased or \
                 separates the ranks; fit it again before you publish it"
                    .to_owned(),
            );
        }
        Some(regression)
    }
}
