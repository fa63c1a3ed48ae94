//! Which code serves which learner.

use super::baselines::{multinomial, rank_svm, ridge, thresholds};
use super::{Fit, FitError, Learner, Settings, Training, majority, multitask, network};
use crate::data::{Dataset, TargetKind};

type Check = fn(&Settings, &Dataset) -> Result<(), String>;
type FitPath = fn(&Training, &[Settings]) -> Vec<Result<Fit, FitError>>;

fn entry(learner: Learner) -> (Check, FitPath) {
    match learner {
        Learner::SingleTask | Learner::MtlFeat | Learner::MtlSelect => {
            (multitask::check, multitask::fit)
        }
        Learner::Network => (network::check, network::fit),
        Learner::Pom | Learner::LogisticAt => (needs_order, thresholds::fit),
        Learner::Multinomial => (needs_labels, multinomial::fit),
        Learner::Ridge => (ridge::check, ridge::fit),
        Learner::RankSvm => (needs_order, rank_svm::fit),
        Learner::Majority => (|_, _| Ok(()), majority::fit),
    }
}

/// Whether the learner suits this shape of data; if not, why, and what to change.
pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    entry(settings.learner).0(settings, data)
}

/// A fit for each of `path`, whose settings have passed [`check`] and differ only in gamma.
pub fn fit_path(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let has_one_label = match training.data.targets.as_slice() {
        [target] => target.kind != TargetKind::Real && training.ranks(0).present.len() < 2,
        _ => false,
    };
    if has_one_label || training.width() == 0 {
        // There is nothing to learn, as happens in the inner folds of a tiny training set.
        return majority::fit(training, path);
    }
    entry(path[0].learner).1(training, path)
}

/// The kind of the only target.
pub(super) fn only_kind(data: &Dataset) -> Result<TargetKind, String> {
    match data.targets.as_slice() {
        [target] => Ok(target.kind),
        several => Err(format!(
            "it learns one target, and the data set has {}; use `learner: network`, or list the \
             data set once for each target",
            several.len()
        )),
    }
}

fn needs_labels(_: &Settings, data: &Dataset) -> Result<(), String> {
    match only_kind(data)? {
        TargetKind::Real => Err(format!(
            "it predicts labels, and '{}' is real; cut it into ranks with `bins`, or use \
             `learner: ridge`",
            data.targets[0].name
        )),
        _ => Ok(()),
    }
}

/// Two classes are as good as two ranks.
pub(super) fn needs_order(settings: &Settings, data: &Dataset) -> Result<(), String> {
    needs_labels(settings, data)?;
    let target = &data.targets[0];
    if target.kind == TargetKind::Class && target.labels.len() > 2 {
        return Err(format!(
            "it needs ordered ranks, and the classes of '{}' have no order; make the target \
             ordinal, or use `learner: multinomial` or `decomposition: oao`",
            target.name
        ));
    }
    Ok(())
}
