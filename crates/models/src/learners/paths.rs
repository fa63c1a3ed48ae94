//! Candidates that differ only in gamma, and so warm-start each other.

use super::majority::Majority;
use crate::contract::{Fit, FitError, Learner, Settings, Training};
use crate::data::TargetKind;

pub struct GammaPath {
    /// The strongest penalty first, and without what only acts after fitting.
    pub fits: Vec<Settings>,
    /// Each candidate that the path serves, with the position in `fits` that serves it.
    pub uses: Vec<(usize, usize)>,
}

/// The fewest paths that serve all of `candidates`.
pub fn paths(candidates: &[Settings]) -> Vec<GammaPath> {
    let parts: Vec<Settings> = candidates.iter().map(Settings::fit_part).collect();
    let gamma = |settings: &Settings| settings.gamma().unwrap_or(0.0);
    let path = |(_, members): (_, Vec<usize>)| {
        let mut fits = distinct(members.iter().map(|&candidate| &parts[candidate]));
        fits.sort_by(|a, b| gamma(b.0).total_cmp(&gamma(a.0)));
        let mut uses = Vec::new();
        for (fit, (_, served)) in fits.iter().enumerate() {
            uses.extend(served.iter().map(|&member| (members[member], fit)));
        }
        let fits = fits.into_iter().map(|(fit, _)| fit.clone()).collect();
        GammaPath { fits, uses }
    };
    let without_gamma = parts
        .iter()
        .map(|part| (part.with("gamma", 0.0), part.encoder_options()));
    distinct(without_gamma).into_iter().map(path).collect()
}

/// A grid of several gammas is meant for rows of weight 1, so each is multiplied by the `mean_weight`.
pub fn relative_to(grid: &[Settings], mean_weight: f64) -> Vec<Settings> {
    let is_tuned = grid.iter().any(|one| one.gamma() != grid[0].gamma());
    let scaled = |one: &Settings| match one.gamma() {
        Some(gamma) if is_tuned && mean_weight != 1.0 => one.with("gamma", gamma * mean_weight),
        _ => one.clone(),
    };
    grid.iter().map(scaled).collect()
}

/// The distinct keys in order of appearance, each with the positions that hold it.
pub fn distinct<K: PartialEq>(keys: impl Iterator<Item = K>) -> Vec<(K, Vec<usize>)> {
    let mut found: Vec<(K, Vec<usize>)> = Vec::new();
    for (position, key) in keys.enumerate() {
        match found.iter_mut().find(|other| other.0 == key) {
            Some(other) => other.1.push(position),
            None => found.push((key, vec![position])),
        }
    }
    found
}

/// A fit for each of `path`, whose settings suit the data and differ only in a descending gamma.
pub fn fit_path(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let has_one_label = match training.data.targets.as_slice() {
        [target] => target.kind != TargetKind::Real && training.ranks(0).present.len() < 2,
        _ => false,
    };
    if has_one_label || training.width() == 0 {
        // There is nothing to learn, as happens in the inner folds of a tiny training set.
        let balanced = path[0].decision().balanced;
        return vec![Majority { balanced }.fit(training); path.len()];
    }
    let gammas: Option<Vec<f64>> = path.iter().map(|settings| settings.gamma()).collect();
    (gammas.and_then(|gammas| path[0].fit_path(training, &gammas)))
        .unwrap_or_else(|| path.iter().map(|one| one.fit(training)).collect())
}
