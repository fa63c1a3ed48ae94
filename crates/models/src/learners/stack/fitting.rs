//! Runs the members on the folds, and weighs them.

use rayon::prelude::*;
use serde::Serialize;

use super::predictor::{Part, Stacked};
use super::trial::{Entrant, Trial, fit_fold};
use super::weights::greedy;
use crate::contract::{Fit, FitError, Member, MemberWeight, Notes, Training};
use crate::data::{Split, Splitter, TargetKind};
use crate::math::Purpose;

/// Up to this many cells, members and folds are fitted side by side. Above, they would hold too
/// many copies, and use threads themselves.
const PARALLEL_CELLS: usize = 2_000_000;

#[derive(Clone, Debug, Serialize)]
pub struct Stack {
    pub members: Vec<Member>,
    pub bags: usize,
    /// How many of the folds are fitted, if not all.
    pub fitted_bags: Option<usize>,
    /// After this many folds, members without weight so far are given up.
    pub heat: Option<usize>,
    pub balanced: bool,
}

pub fn fit(stack: &Stack, training: &Training) -> Result<Fit, FitError> {
    training.needs_values()?;
    let (data, mut notes, mut trials) = (training.data, Notes::default(), Vec::new());
    for member in &stack.members {
        match member.check(data) {
            Ok(()) => trials.push(Trial::new(member)),
            Err(fault) => notes.warnings.push(left_out(&member.name, &fault)),
        }
    }
    let folds = folds(stack, training);
    let (heat, rest) = folds.split_at(stack.heat.map_or(0, |heat| heat.min(folds.len())));
    if !heat.is_empty() && !rest.is_empty() {
        run(&mut trials, training, heat);
        let entrants = weigh(&trials, training, heat, &mut notes)?;
        let pays = |trial: &Trial| {
            entrants
                .iter()
                .any(|one| one.member.name == trial.member.name)
        };
        trials.retain(pays);
        run(&mut trials, training, rest);
    } else {
        run(&mut trials, training, &folds);
    }
    let entrants = weigh(&trials, training, &folds, &mut notes)?;

    for member in &stack.members {
        let entrant = entrants.iter().find(|one| one.member.name == member.name);
        notes
            .members
            .extend((0..data.targets.len()).map(|target| MemberWeight {
                member: member.name.clone(),
                target,
                weight: entrant.map_or(0.0, |one| one.part.weights[target]),
            }));
    }
    let finish = |Entrant {
                      member,
                      candidate,
                      part,
                      ..
                  }| match data.times {
        // No fold in time trains on the latest rows.
        Some(_) => {
            let whole = Split {
                train: training.rows.to_vec(),
                test: Vec::new(),
            };
            let model =
                fit_fold(training, &member.candidates[candidate..=candidate], &whole).remove(0)?;
            Ok(Part {
                models: vec![model],
                ..part
            })
        }
        None => Ok(part),
    };
    let ranks = |at: usize| (data.targets[at].kind != TargetKind::Real).then(|| training.ranks(at));
    let fit = Fit::direct(Stacked {
        ranks: (0..data.targets.len()).map(ranks).collect(),
        parts: entrants
            .into_iter()
            .map(finish)
            .collect::<Result<_, FitError>>()?,
    });
    Ok(Fit { notes, ..fit })
}

fn left_out(member: &str, cause: &dyn std::fmt::Display) -> String {
    format!("the member '{member}' was left out: {cause}")
}

fn folds(stack: &Stack, training: &Training) -> Vec<Split> {
    let random = &mut training.seed.stream(Purpose::Bags);
    let mut folds = Splitter::new(training.data, training.rows).folds(stack.bags, random);
    // The last ones, since in time they have the most rows.
    folds.drain(
        ..folds
            .len()
            .saturating_sub(stack.fitted_bags.unwrap_or(usize::MAX)),
    );
    if folds.is_empty() {
        // One row or group cannot be split, so the members are judged on what they learned from.
        folds.push(Split {
            train: training.rows.to_vec(),
            test: training.rows.to_vec(),
        });
    }
    folds
}

fn run(trials: &mut [Trial], training: &Training, folds: &[Split]) {
    let pairs: Vec<_> = (0..trials.len())
        .flat_map(|at| folds.iter().map(move |fold| (at, fold)))
        .collect();
    let fit = |&(at, fold): &(usize, &Split)| (at, trials[at].run(training, fold));
    let results: Vec<_> =
        match training.rows.len() * training.data.prepared_width() <= PARALLEL_CELLS {
            true => pairs.par_iter().with_max_len(1).map(fit).collect(),
            false => pairs.iter().map(fit).collect(),
        };
    results
        .into_iter()
        .for_each(|(at, fold)| trials[at].add(fold));
}

/// The members that get some weight on these folds.
fn weigh<'a>(
    trials: &[Trial<'a>],
    training: &Training,
    folds: &[Split],
    notes: &mut Notes,
) -> Result<Vec<Entrant<'a>>, FitError> {
    let rows: Vec<usize> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
    let (mut entrants, mut first_error) = (Vec::new(), None);
    for trial in trials {
        match trial.best(training, &rows) {
            Ok(entrant) => entrants.push(entrant),
            Err(error) => {
                notes.warnings.push(left_out(&trial.member.name, &error));
                first_error.get_or_insert(error);
            }
        }
    }
    if entrants.is_empty() {
        return Err(FitError::NoMember(Box::new(
            first_error.expect("a member suits the data"),
        )));
    }
    for target in 0..training.data.targets.len() {
        let weights = greedy(&Vec::from_iter(
            entrants.iter().map(|one| &one.errors[target]),
        ));
        (entrants.iter_mut().zip(weights)).for_each(|(one, weight)| one.part.weights.push(weight));
    }
    entrants.retain(|one| one.part.weights.iter().any(|&weight| weight > 0.0));
    Ok(entrants)
}
