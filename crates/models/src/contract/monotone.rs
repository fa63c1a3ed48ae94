//! The `monotone` key, for learners that support monotone constraints.

use serde::Serialize;

use super::error::Unsupported;
use super::external::Params;
use crate::data::{Column, Dataset, TargetKind};

/// The columns along which no P(y > j), and no real prediction, may fall (`up`) or rise (`down`).
#[derive(Clone, Debug, Default, Serialize)]
pub struct Monotone(pub Params);

impl Monotone {
    pub const UP: &str = "up";
    pub const DOWN: &str = "down";

    pub fn columns(&self) -> Vec<String> {
        self.0.map().keys().cloned().collect()
    }

    /// The position of each constrained column among `columns`, with 1 for up and -1 for down.
    pub fn signs(&self, columns: &[Column]) -> Vec<(usize, f32)> {
        let sign = |(at, column): (usize, &Column)| {
            let word = self.0.map().get(&column.name)?;
            Some((at, if word == Self::UP { 1.0 } else { -1.0 }))
        };
        columns.iter().enumerate().filter_map(sign).collect()
    }

    /// The columns and the targets must all have an order.
    pub fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        for name in self.0.map().keys() {
            let Some(column) = data.frame.columns.iter().find(|one| one.name == *name) else {
                return Err(Unsupported::new(
                    format!("`monotone` names '{name}', which is not among the features"),
                    "name a feature, or remove it",
                ));
            };
            if column.labels().is_some() {
                return Err(Unsupported::new(
                    format!("`monotone` names '{name}', whose values have no order"),
                    format!(
                        "list them from the lowest up, as in `ordered: {{{name}: [low, high]}}`"
                    ),
                ));
            }
            let mut targets = data.targets.iter();
            if let Some(target) =
                targets.find(|t| t.kind == TargetKind::Class && t.labels.len() > 2)
            {
                return Err(Unsupported::new(
                    format!(
                        "`monotone` needs an order, and the classes of '{}' have none",
                        target.name
                    ),
                    "make the target ordinal, or remove `monotone`",
                ));
            }
        }
        Ok(())
    }
}
