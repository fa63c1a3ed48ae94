//! What went wrong in a run, each kind said once however many jobs it touched.

use std::collections::{BTreeMap, BTreeSet};

use rankbench_models::contract::Value;
use rankbench_models::control::Status;
use rankbench_models::model::Record;
use rankbench_tables::fault::counted;

use super::outcome::EvaluationResult;
use crate::plan::{Method, Plan};

/// How many data sets, methods or causes a message names.
const NAMED: usize = 5;

/// A message for each cause of failure.
pub fn failures(plan: &Plan, outcomes: &[EvaluationResult]) -> Vec<String> {
    let mut by_cause: BTreeMap<&str, Vec<&EvaluationResult>> = BTreeMap::new();
    for outcome in outcomes {
        if let Err(cause) = &outcome.result {
            by_cause.entry(cause).or_default().push(outcome);
        }
    }
    let total = outcomes.len();
    let message = |(cause, failed): (&&str, &Vec<&EvaluationResult>)| {
        let (count, places) = (failed.len(), places(plan, failed));
        format!("{count} of {total} fits failed ({places}): {cause}")
    };
    let mut messages: Vec<String> = by_cause.iter().take(NAMED).map(message).collect();
    let others: usize = by_cause.values().skip(NAMED).map(Vec::len).sum();
    if others > 0 {
        messages.push(format!(
            "{others} more failed for other reasons; see fits.csv"
        ));
    }
    messages
}

/// What the learners had to say, such as that a stack left a member out.
pub fn notes(plan: &Plan, outcomes: &[EvaluationResult]) -> Vec<String> {
    let mut by_text: BTreeMap<&str, Vec<&EvaluationResult>> = BTreeMap::new();
    for outcome in outcomes {
        let fits = outcome.result.iter().flat_map(Record::by_seed);
        for text in fits.flat_map(|record| &record.notes.warnings) {
            by_text.entry(text).or_default().push(outcome);
        }
    }
    let message = |(text, fits): (&&str, &Vec<&EvaluationResult>)| {
        format!(
            "in {} ({}), {text}",
            counted(fits.len(), "fit"),
            places(plan, fits)
        )
    };
    by_text.iter().take(NAMED).map(message).collect()
}

/// Where tuning keeps choosing the least or the greatest of a key's numbers, a better value may lie beyond.
/// A learner's own grid already spans what is worth trying.
pub fn grid_edges(plan: &Plan, outcomes: &[EvaluationResult]) -> Vec<String> {
    /// With fewer values or splits than this, an edge is chosen too often by chance.
    const FEWEST: usize = 3;
    let mut by_edge: BTreeMap<String, Vec<&EvaluationResult>> = BTreeMap::new();
    let grids: Vec<_> = plan.methods.iter().map(Method::tuned_numbers).collect();
    for splits in outcomes.chunk_by(|a, b| (a.dataset, a.method) == (b.dataset, b.method)) {
        for (key, values) in &grids[splits[0].method] {
            let mut grid: Vec<f64> = values.iter().flatten().copied().collect();
            grid.sort_by(f64::total_cmp);
            grid.dedup();
            let keys = plan.methods[splits[0].method].candidates[0].all();
            let is_own = |own: &[f64]| {
                own.iter().all(|value| grid.contains(value)) && own.len() == grid.len()
            };
            let is_own = keys.iter().any(|own| own.name == key && is_own(own.grid));
            let mut ranges = plan.methods[splits[0].method].ranges.iter();
            if is_own
                || ranges.any(|range| range.name() == key)
                || grid.len() < FEWEST
                || splits.len() < FEWEST
            {
                continue;
            }
            for (edge, word) in [(grid[0], "least"), (grid[grid.len() - 1], "greatest")] {
                let chose = |o: &&EvaluationResult| {
                    o.result
                        .as_ref()
                        .is_ok_and(|r| values[r.chosen] == Some(edge))
                };
                // Nothing lies beyond 0.
                if edge != 0.0 && 4 * splits.iter().filter(chose).count() >= 3 * splits.len() {
                    let edge = format!("the {word} `{key}` of its grid, {}", Value::Number(edge));
                    by_edge.entry(edge).or_default().push(&splits[0]);
                }
            }
        }
    }
    let message = |(edge, fits): (&String, &Vec<&EvaluationResult>)| {
        format!(
            "tuning chose {edge}, on three splits in four or more ({}); extend the grid under `tune`",
            places(plan, fits)
        )
    };
    by_edge.iter().take(NAMED).map(message).collect()
}

/// The same for a search that keeps choosing from one end of a range.
pub fn range_ends(plan: &Plan, outcomes: &[EvaluationResult]) -> Vec<String> {
    /// The share of a range that counts as its end.
    const END: f64 = 0.1;
    let mut by_end: BTreeMap<String, Vec<&EvaluationResult>> = BTreeMap::new();
    let grids: Vec<_> = plan.methods.iter().map(Method::tuned_numbers).collect();
    for splits in outcomes.chunk_by(|a, b| (a.dataset, a.method) == (b.dataset, b.method)) {
        let method = splits[0].method;
        for range in &plan.methods[method].ranges {
            let Some(values) = grids[method].get(range.name()) else {
                continue;
            };
            let chosen = splits.iter().filter_map(|one| values[one.record()?.chosen]);
            let shares = Vec::from_iter(chosen.map(|value| range.share(value)));
            for (side, word) in ["low", "high"].into_iter().enumerate() {
                let is_at_end = |share: &&f64| (**share - side as f64).abs() <= END;
                let count = shares.iter().filter(is_at_end).count();
                if range.can_extend[side] && 4 * count >= 3 * splits.len() {
                    let end = format!("`{}` at the {word} end of its range, {range}", range.name());
                    by_end.entry(end).or_default().push(&splits[0]);
                }
            }
        }
    }
    let message = |(end, fits): (&String, &Vec<&EvaluationResult>)| {
        format!(
            "the search found the best {end}, on at least three quarters of the splits ({}); extend the range under `tune`",
            places(plan, fits)
        )
    };
    by_end.iter().take(NAMED).map(message).collect()
}

pub fn non_convergence(plan: &Plan, outcomes: &[EvaluationResult]) -> Option<String> {
    let (mut affected, mut final_fits, mut inner_fits) = (Vec::new(), 0, 0);
    let mut remedies = BTreeSet::new();
    for outcome in outcomes {
        let Ok(record) = &outcome.result else {
            continue;
        };
        let has_stopped = |one: &&Record| one.fit.status == Status::MaxIterations;
        let stopped = record.by_seed().filter(has_stopped).count();
        if stopped > 0 || record.unconverged_inner_fits > 0 {
            affected.push(outcome);
            final_fits += stopped;
            inner_fits += record.unconverged_inner_fits;
            // An inner fit may have been any candidate's.
            let candidates = match record.unconverged_inner_fits {
                0 => &plan.methods[outcome.method].candidates[record.chosen..][..1],
                _ => &plan.methods[outcome.method].candidates[..],
            };
            remedies.extend(candidates.iter().map(|settings| settings.advice()));
        }
    }
    let records = outcomes.iter().flat_map(|one| &one.result);
    let total = outcomes.len() + records.map(|one| one.reseeded.len()).sum::<usize>();
    let fits = match (final_fits, inner_fits) {
        (0, 0) => return None,
        (0, _) => format!("{inner_fits} fits in inner folds"),
        (_, 0) => format!("{final_fits} of {total} final fits (see fits.csv)"),
        _ => format!(
            "{final_fits} of {total} final fits (see fits.csv) and {inner_fits} in inner folds"
        ),
    };
    Some(format!(
        "{fits} did not converge ({}); {}",
        places(plan, &affected),
        Vec::from_iter(remedies).join(", and ")
    ))
}

/// "METHOD, METHOD on era, lev"
fn places(plan: &Plan, outcomes: &[&EvaluationResult]) -> String {
    let list = |names: BTreeMap<usize, &str>| {
        let shown: Vec<&str> = names.values().copied().take(NAMED).collect();
        match names.len() - shown.len() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    };
    let methods = outcomes
        .iter()
        .map(|o| (o.method, &*plan.methods[o.method].name));
    let datasets = outcomes
        .iter()
        .map(|o| (o.dataset, &*plan.datasets[o.dataset].name));
    format!(
        "{} on {}",
        list(methods.collect()),
        list(datasets.collect())
    )
}
