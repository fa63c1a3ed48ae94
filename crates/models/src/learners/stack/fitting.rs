//! From members and folds to a stack that has learned from every row.

use ndarray::Array2;
use serde::Serialize;

use super::fold::fit_fold;
use super::predictor::{Part, Stacked};
use super::race::{MARGIN, Race};
use super::trial::{Entrant, Trial};
use super::weights::left_out;
use crate::contract::{Fit, FitError, Member, MemberWeight, Notes, OutOfFold, Training};
use crate::data::{Split, Splitter, TargetKind};
use crate::math::Purpose;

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
    let all = Splitter::new(data, training.rows)
        .folds(stack.bags, &mut training.seed.stream(Purpose::Bags));
    // One row or group cannot be split, so the members are judged on what they learned from.
    let unsplit = Vec::from_iter(all.is_empty().then(|| Split {
        train: training.rows.to_vec(),
        test: training.rows.to_vec(),
    }));
    let (count, mut folds) = (all.len(), if all.is_empty() { unsplit } else { all });
    // The last first, since in time they have the most rows.
    folds.reverse();
    folds.truncate(stack.fitted_bags.unwrap_or(usize::MAX));

    let mut race = Race::new(training, &folds, trials);
    let mut entrants = race.run(
        stack.heat,
        &training.progress.part(stack.share_of_folds(data)),
    )?;
    notes.warnings.append(&mut race.warnings);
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
    let out_of_fold = (count > 0).then(|| out_of_fold(&entrants, &folds[..race.done]));
    // No fold in time trains on the latest rows, and only all folds together treat rows alike.
    if data.times.is_some() || race.done < count {
        learn_from_all_rows(&mut entrants, training)?;
    }
    let ranks = |at: usize| (data.targets[at].kind != TargetKind::Real).then(|| training.ranks(at));
    let fit = Fit::direct(Stacked {
        ranks: (0..data.targets.len()).map(ranks).collect(),
        parts: Vec::<Part>::from_iter(entrants.into_iter().map(|one| one.part)),
    });
    Ok(Fit {
        notes,
        out_of_fold,
        ..fit
    })
}

fn out_of_fold(entrants: &[Entrant], folds: &[Split]) -> OutOfFold {
    let blend = |target: usize| {
        let mut sum = Array2::zeros(entrants[0].means[target].dim());
        for one in entrants {
            sum.scaled_add(one.part.weights[target], &one.means[target]);
        }
        sum
    };
    OutOfFold {
        rows: folds.iter().flat_map(|fold| fold.test.clone()).collect(),
        means: (0..entrants[0].means.len()).map(blend).collect(),
    }
}

/// Fits each member to all rows, as far as there is time. That model joins those of the folds, or
/// replaces them where they lack whole groups or the latest rows.
fn learn_from_all_rows(entrants: &mut [Entrant], training: &Training) -> Result<(), FitError> {
    let (data, progress) = (training.data, training.progress);
    let whole = Split {
        train: training.rows.to_vec(),
        test: Vec::new(),
    };
    let replaces = data.groups.is_some() || data.times.is_some();
    let (count, share) = (
        entrants.len(),
        (1.0 - progress.done()) / entrants.len() as f64,
    );
    for (at, one) in entrants.iter_mut().enumerate() {
        // In time, the rows that a fold stopped on may be unlike the latest ones.
        let own = &one.member.candidates[one.candidate];
        let settings = one.again.as_ref().filter(|_| data.times.is_none());
        let needed = if replaces { 0.5 } else { MARGIN } * one.seconds;
        if progress.seconds_left().is_some_and(|left| left < needed) {
            continue;
        }
        let turn = if replaces && at + 1 < count { 0.7 } else { 1.0 };
        let progress = &progress.part(share).with_time_share(turn);
        let settings = std::slice::from_ref(settings.unwrap_or(own));
        let (model, _) = fit_fold(
            &Training {
                progress,
                ..*training
            },
            settings,
            &whole,
        )
        .remove(0)?;
        if replaces {
            one.part.models.clear();
        }
        if replaces || !progress.is_past_deadline() {
            one.part.models.push(model);
        }
    }
    Ok(())
}
