//! From members and folds to a stack that has learned from every row.

use ndarray::Array2;
use serde::Serialize;

use super::fold::fit_fold;
use super::member_fits::{BestCandidate, MemberFits};
use super::predictor::Stacked;
use super::search::{MemberSearch, TIME_MARGIN};
use super::weights::left_out;
use crate::contract::{Fit, FitError, Member, MemberWeight, Notes, OutOfFold, Training};
use crate::data::{Split, Splitter, TargetKind};
use crate::learners::relative_to;
use crate::math::Purpose;

#[derive(Clone, Debug, Serialize)]
pub struct Stack {
    pub members: Vec<Member>,
    pub bags: usize,
    /// How many of the folds are fitted, if not all.
    pub fitted_bags: Option<usize>,
    /// After this many folds, members with no weight so far are pruned.
    pub prune_after: Option<usize>,
    /// The name of a slow member, which stays only if it beats the first member on the first fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenger: Option<&'static str>,
    pub balanced: bool,
}

pub fn fit(stack: &Stack, training: &Training) -> Result<Fit, FitError> {
    training.needs_values()?;
    let (data, mut warnings, mut members) = (training.data, Vec::new(), Vec::new());
    let mean_weight = data.mean_weight(training.rows);
    let scaled = Vec::from_iter(stack.members.iter().map(|member| Member {
        name: member.name.clone(),
        candidates: relative_to(&member.candidates, mean_weight),
    }));
    for member in &scaled {
        match member.check(data) {
            Ok(()) => members.push(MemberFits::new(member)),
            Err(fault) => warnings.push(left_out(&member.name, &fault)),
        }
    }
    let random = &mut training.seed.stream(Purpose::Bags);
    let mut folds = Splitter::new(data, training.rows).folds(stack.bags, random);
    let count = folds.len();
    if count == 0 {
        // Folds over the rows of one group or time can weigh the members, but not calibrate them.
        let untied = data.without_groups_or_times();
        folds = Splitter::new(&untied, training.rows).folds(stack.bags, random);
    }
    let planned = folds.len();
    // One row cannot be split, so the members are judged on what they learned from.
    folds.extend((planned == 0).then(|| training.split(training.rows)));
    // The last fold first, since with a time split it has the most training rows.
    folds.reverse();
    folds.truncate(stack.fitted_bags.unwrap_or(usize::MAX));

    let mut search = MemberSearch {
        training,
        folds: &folds,
        done: 0,
        members,
        warnings,
    };
    let share = stack.share_of_folds(data);
    let mut chosen = search.run(stack, &training.progress.part(share))?;
    let mut notes = Notes {
        warnings: search.warnings,
        ..Notes::default()
    };
    for member in &stack.members {
        let best = chosen.iter().find(|one| one.member.name == member.name);
        notes
            .members
            .extend((0..data.targets.len()).map(|target| MemberWeight {
                member: member.name.clone(),
                target,
                weight: best.map_or(0.0, |one| one.part.weights[target]),
            }));
    }
    let out_of_fold = (count > 0).then(|| out_of_fold(&chosen, &folds[..search.done]));
    // No time fold trains on the latest rows, and only all folds together use every row equally.
    if (data.times.is_some() && count > 0) || search.done < planned {
        refit_on_all_rows(&mut chosen, training)?;
    }
    let ranks = |at: usize| (data.targets[at].kind != TargetKind::Real).then(|| training.ranks(at));
    let fit = Fit::direct(Stacked {
        ranks: (0..data.targets.len()).map(ranks).collect(),
        parts: chosen.into_iter().map(|one| one.part).collect(),
    });
    Ok(Fit {
        notes,
        out_of_fold,
        ..fit
    })
}

fn out_of_fold(chosen: &[BestCandidate], folds: &[Split]) -> OutOfFold {
    let blend = |target: usize| {
        let mut sum = Array2::zeros(chosen[0].means[target].dim());
        for one in chosen {
            sum.scaled_add(one.part.weights[target], &one.means[target]);
        }
        sum
    };
    OutOfFold {
        rows: folds.iter().flat_map(|fold| fold.test.clone()).collect(),
        means: (0..chosen[0].means.len()).map(blend).collect(),
    }
}

/// Fits each member to all rows, as far as there is time. That model joins those of the folds, or
/// replaces them where they lack whole groups or the latest rows.
fn refit_on_all_rows(chosen: &mut [BestCandidate], training: &Training) -> Result<(), FitError> {
    let (data, progress) = (training.data, training.progress);
    let whole = training.split(&[]);
    let replaces = data.groups.is_some() || data.times.is_some();
    let (count, share) = (chosen.len(), (1.0 - progress.done()) / chosen.len() as f64);
    for (at, one) in chosen.iter_mut().enumerate() {
        // With a time split, a fold's validation rows may be unlike the latest rows.
        let own = &one.member.candidates[one.candidate];
        let settings = one.refit_settings.as_ref().filter(|_| data.times.is_none());
        let needed = if replaces { 0.5 } else { TIME_MARGIN } * one.seconds;
        if progress.seconds_left().is_some_and(|left| left < needed) {
            continue;
        }
        let turn = if replaces && at + 1 < count { 0.7 } else { 1.0 };
        let progress = &progress.part(share).with_time_share(turn);
        let settings = std::slice::from_ref(settings.unwrap_or(own));
        let model = fit_fold(&training.with_progress(progress), settings, &whole).remove(0)?;
        if replaces {
            one.part.models.clear();
        }
        if replaces || !progress.is_past_deadline() {
            one.part.models.push(model.pipeline);
        }
    }
    Ok(())
}
