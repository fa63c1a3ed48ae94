//! Checks of the data that several learners share.

use super::error::Unsupported;
use crate::data::{Dataset, TargetKind};
use crate::neural::Weighting;

/// The kind of the only target.
pub fn only_kind(data: &Dataset) -> Result<TargetKind, Unsupported> {
    match data.targets.as_slice() {
        [target] => Ok(target.kind),
        several => Err(Unsupported::new(
            format!(
                "it learns one target, and the data set has {}",
                several.len()
            ),
            "use `learner: auto`, `boost` or `network`, or list the data set once for each target",
        )),
    }
}

pub fn needs_labels(data: &Dataset) -> Result<(), Unsupported> {
    match only_kind(data)? {
        TargetKind::Real => Err(Unsupported::new(
            format!("it predicts labels, and '{}' is real", data.targets[0].name),
            "cut it into ranks with `bins`, or use `learner: ridge`",
        )),
        _ => Ok(()),
    }
}

/// The target must be ordinal or binary.
pub fn needs_order(data: &Dataset) -> Result<(), Unsupported> {
    needs_labels(data)?;
    let target = &data.targets[0];
    if target.kind == TargetKind::Class && target.labels.len() > 2 {
        return Err(Unsupported::new(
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
pub fn can_balance(balanced: bool, data: &Dataset) -> Result<(), Unsupported> {
    let is_real = data.targets.iter().all(|t| t.kind == TargetKind::Real);
    match balanced && is_real {
        true => Err(Unsupported::new(
            "`balanced` needs ranks, and the target is real",
            "remove it from the method",
        )),
        false => Ok(()),
    }
}

/// Fixed weights must name some target, and leave some target to learn.
pub fn can_weigh(weighting: &Weighting, data: &Dataset) -> Result<(), Unsupported> {
    let Weighting::Fixed(weights) = weighting else {
        return Ok(());
    };
    let names: Vec<&str> = data.targets.iter().map(|target| &*target.name).collect();
    let own = || weights.iter().filter(|(name, _)| names.contains(&&**name));
    if own().count() == 0 {
        let remedy = format!("name one of {}", names.join(", "));
        Err(Unsupported::new(
            "`weighting` names none of the targets",
            remedy,
        ))
    } else if own().filter(|(_, weight)| *weight == 0.0).count() == names.len() {
        Err(Unsupported::new(
            "every target has the weight 0",
            "give one a weight above 0",
        ))
    } else {
        Ok(())
    }
}
