//! Scores every candidate of every method on inner folds, fitting nothing twice.

use rayon::prelude::*;

use super::criterion::{Criterion, mean};
use crate::data::{self, Dataset, Split};
use crate::features::{Preparation, Recipe};
use crate::learners::{self, Decision, FitError, Kernel, Learner, Settings, TargetShape, Training};
use crate::optim::Status;
use crate::random::{Purpose, Seed};

/// The folds of linear fits run side by side between these numbers of training cells. Smaller
/// ones are over too soon, and larger ones would hold too many copies and use threads themselves.
const PARALLEL_CELLS: std::ops::Range<usize> = 20_000..5_000_000;

/// How one candidate fared on one fold, or on all of them.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub score: Option<f64>,
    /// Fits that failed or did not converge.
    pub unconverged: usize,
    pub error: Option<FitError>,
}

/// Fits that differ only in gamma, and so warm-start each other.
struct Path {
    fits: Vec<Settings>,
    /// A method, one of its candidates, and the position in `fits` that serves it.
    uses: Vec<(usize, usize, usize)>,
}

/// Two methods share a path only if it is the whole of each one's own, since a fit's last digits
/// depend on where it started.
fn paths(methods: &[&[Settings]]) -> Vec<Path> {
    let without_gamma = |settings: &Settings| Settings {
        gamma: None,
        ..settings.fit_part()
    };
    let mut paths: Vec<Path> = Vec::new();
    for (method, candidates) in methods.iter().enumerate().filter(|(_, all)| all.len() > 1) {
        let keys = candidates.iter().map(without_gamma);
        for (_, members) in group(keys) {
            let fit_of = |candidate: usize| candidates[candidate].fit_part();
            let mut fits = group(members.iter().map(|&candidate| fit_of(candidate)));
            let gamma = |settings: &Settings| settings.gamma.unwrap_or(0.0);
            fits.sort_by(|a, b| gamma(&b.0).total_cmp(&gamma(&a.0)));
            let mut uses = Vec::new();
            for (fit, (_, served)) in fits.iter().enumerate() {
                uses.extend(served.iter().map(|&member| (method, members[member], fit)));
            }
            let fits: Vec<Settings> = fits.into_iter().map(|(fit, _)| fit).collect();
            match paths.iter_mut().find(|path| path.fits == fits) {
                Some(path) => path.uses.extend(uses),
                None => paths.push(Path { fits, uses }),
            }
        }
    }
    paths
}

/// The distinct keys in order of appearance, each with the positions that hold it.
fn group<K: PartialEq>(keys: impl Iterator<Item = K>) -> Vec<(K, Vec<usize>)> {
    let mut groups: Vec<(K, Vec<usize>)> = Vec::new();
    for (position, key) in keys.enumerate() {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(position),
            None => groups.push((key, vec![position])),
        }
    }
    groups
}

pub struct InnerFolds<'a> {
    pub data: &'a Dataset,
    pub methods: &'a [&'a [Settings]],
    pub criterion: &'a Criterion<'a>,
    pub seed: Seed,
}

impl InnerFolds<'_> {
    /// For each method, a trial for each candidate, from `rows` alone.
    pub fn run(&self, rows: &[usize], folds: usize) -> Vec<Vec<Trial>> {
        let paths = paths(self.methods);
        let folds = if paths.is_empty() || rows.len() < 2 {
            Vec::new()
        } else {
            let random = &mut self.seed.stream(Purpose::InnerFolds);
            data::Splitter::new(self.data, rows).folds(folds, random)
        };
        let recipes = group(paths.iter().map(|path| path.fits[0].recipe()));
        let units: Vec<_> = (folds.iter())
            .flat_map(|fold| recipes.iter().map(move |recipe| (fold, recipe)))
            .collect();
        let run = |&(fold, (recipe, members)): &(&Split, &(Recipe, Vec<usize>))| {
            self.run_fold(fold, *recipe, members.iter().map(|&path| &paths[path]))
        };
        let results: Vec<_> = match self.is_worth_threads(rows.len()) {
            true => units.par_iter().with_max_len(1).map(run).collect(),
            false => units.iter().map(run).collect(),
        };

        let empty = |candidates: &&[Settings]| vec![Vec::new(); candidates.len()];
        let mut by_fold: Vec<Vec<Vec<Trial>>> = self.methods.iter().map(empty).collect();
        for (method, candidate, trial) in results.into_iter().flatten() {
            by_fold[method][candidate].push(trial);
        }
        let pool_each = |candidates: Vec<Vec<Trial>>| candidates.into_iter().map(pool).collect();
        by_fold.into_iter().map(pool_each).collect()
    }

    fn is_worth_threads(&self, rows: usize) -> bool {
        let cells = rows * self.data.columns.len();
        let is_slow = |settings: &Settings| {
            settings.kernel == Kernel::Rbf || settings.learner == Learner::Network
        };
        let any_slow = self.methods.iter().copied().flatten().any(is_slow);
        PARALLEL_CELLS.contains(&cells) || (any_slow && cells < PARALLEL_CELLS.start)
    }

    /// Prepares the fold once for all of these paths.
    fn run_fold<'p>(
        &self,
        fold: &Split,
        recipe: Recipe,
        paths: impl Iterator<Item = &'p Path>,
    ) -> Vec<(usize, usize, Trial)> {
        let data = self.data;
        let Some(preparation) = Preparation::fit(data, &fold.train, recipe, self.seed) else {
            let failed =
                |&(method, candidate, _)| (method, candidate, failure(FitError::overflow()));
            return paths.flat_map(|path| &path.uses).map(failed).collect();
        };
        let training = Training {
            data,
            rows: &fold.train,
            preparation: &preparation,
            seed: self.seed,
        };
        let targets = TargetShape::all(data);
        let groups: Vec<usize> = (data.tasks.iter())
            .flat_map(|groups| fold.test.iter().map(|&row| groups.of_row[row]))
            .collect();
        let mut held_out = None;
        let mut trials = Vec::new();
        for path in paths {
            let fits = learners::fit_path(&training, &path.fits);
            // Only now, when the learner has freed its copy of the training rows.
            let x = held_out.get_or_insert_with(|| preparation.matrix(data.x.view(), &fold.test));
            for &(method, candidate, fit) in &path.uses {
                let settings = &self.methods[method][candidate];
                let decision = Decision::new(settings, self.criterion.needs_probabilities());
                let trial = match &fits[fit] {
                    Ok(fit) => Trial {
                        score: self.criterion.score(
                            &fold.test,
                            &fit.predictor.predict(x.view(), &groups, &targets, decision),
                        ),
                        unconverged: usize::from(fit.report.status != Status::Converged),
                        error: None,
                    },
                    Err(error) => failure(error.clone()),
                };
                trials.push((method, candidate, trial));
            }
        }
        trials
    }
}

fn failure(error: FitError) -> Trial {
    Trial {
        score: None,
        unconverged: 1,
        error: Some(error),
    }
}

/// The mean over the folds whose score is defined. One failure disqualifies the candidate.
fn pool(folds: Vec<Trial>) -> Trial {
    let error = folds.iter().find_map(|fold| fold.error.clone());
    Trial {
        score: mean(folds.iter().filter_map(|fold| fold.score)).filter(|_| error.is_none()),
        unconverged: folds.iter().map(|fold| fold.unconverged).sum(),
        error,
    }
}
