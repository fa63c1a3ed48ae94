//! Demands on the data that several learners make.

use serde::Serialize;

use super::code::Params;
use super::error::Unsuited;
use crate::data::{Column, Dataset, TargetKind};
use crate::neural::Weighting;

/// The kind of the only target.
pub fn only_kind(data: &Dataset) -> Result<TargetKind, Unsuited> {
    match data.targets.as_slice() {
        [target] => Ok(target.kind),
        several => Err(Unsuited::new(
            format!(
                "it learns one target, and the data set has {}",
                several.len()
            ),
            "use `learner: auto`, `boost` or `network`, or list the data set once for each target",
        )),
    }
}

pub fn needs_labels(data: &Dataset) -> Result<(), Unsuited> {
    match only_kind(data)? {
        TargetKind::Real => Err(Unsuited::new(
            format!("it predicts labels, and '{}' is real", data.targets[0].name),
            "cut it into ranks with `bins`, or use `learner: ridge`",
        )),
        _ => Ok(()),
    }
}

/// Two classes are as good as two ranks.
pub fn needs_order(data: &Dataset) -> Result<(), Unsuited> {
    needs_labels(data)?;
    let target = &data.targets[0];
    if target.kind == TargetKind::Class && target.labels.len() > 2 {
        return Err(Unsuited::new(
            format!(
                "it needs ordered ranks, and the classes of '{}' have no order",
                target.name
            ),
            "make the target ordinal, or use `learner: multinomial` or `decomposition: oao`",
        ));
    }
    Ok(())
}

/// `balanced` needs some target with labels.
pub fn can_balance(balanced: bool, data: &Dataset) -> Result<(), Unsuited> {
    let is_real = data.targets.iter().all(|t| t.kind == TargetKind::Real);
    match balanced && is_real {
        true => Err(Unsuited::new(
            "`balanced` needs ranks, and the target is real",
            "remove it from the method",
        )),
        false => Ok(()),
    }
}

/// Fixed weights must name some target, and leave some target to learn.
pub fn can_weigh(weighting: &Weighting, data: &Dataset) -> Result<(), Unsuited> {
    let Weighting::Fixed(weights) = weighting else {
        return Ok(());
    };
    let names: Vec<&str> = data.targets.iter().map(|target| &*target.name).collect();
    let own = || weights.iter().filter(|(name, _)| names.contains(&&**name));
    if own().count() == 0 {
        let remedy = format!("name one of {}", names.join(", "));
        Err(Unsuited::new(
            "`weighting` names none of the targets",
            remedy,
        ))
    } else if own().filter(|(_, weight)| *weight == 0.0).count() == names.len() {
        Err(Unsuited::new(
            "every target has the weight 0",
            "give one a weight above 0",
        ))
    } else {
        Ok(())
    }
}

/// The columns along which no P(y > j), and no real prediction, may fall (`up`) or rise (`down`).
#[derive(Clone, Debug, Default, Serialize)]
pub struct Monotone(pub Params);

impl Monotone {
    pub const UP: &str = "up";
    pub const DOWN: &str = "down";

    pub fn columns(&self) -> Vec<String> {
        self.0.map().keys().cloned().collect()
    }

    /// The place of each among `columns`, with 1 for up and -1 for down.
    pub fn trends(&self, columns: &[Column]) -> Vec<(usize, f32)> {
        let trend = |(at, column): (usize, &Column)| {
            let word = self.0.map().get(&column.name)?;
            Some((at, if word == Self::UP { 1.0 } else { -1.0 }))
        };
        columns.iter().enumerate().filter_map(trend).collect()
    }

    /// The columns and the targets must all have an order.
    pub fn check(&self, data: &Dataset) -> Result<(), Unsuited> {
        for name in self.0.map().keys() {
            let Some(column) = data.frame.columns.iter().find(|one| one.name == *name) else {
                return Err(Unsuited::new(
                    format!("`monotone` names '{name}', which is not among the features"),
                    "name a feature, or remove it",
                ));
            };
            if column.labels().is_some() {
                return Err(Unsuited::new(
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
                return Err(Unsuited::new(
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
