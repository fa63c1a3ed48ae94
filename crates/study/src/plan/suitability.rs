//! Checks that can be made only once the data is loaded: do the methods suit it?

use std::collections::BTreeSet;

use rankbench_models::contract::Value;
use rankbench_models::data::TargetKind;
use rankbench_tables::fault::InputError;

use super::memory::MemoryBudget;
use super::planned::PlannedDataset;
use crate::outside;
use crate::spec::{Method, UnnamedMethod, suggest};

pub fn check_method(
    draft: &UnnamedMethod<'_>,
    method: &Method,
    datasets: &[PlannedDataset],
    tune_folds: usize,
    budget: &MemoryBudget,
) -> Result<(), InputError> {
    let refuse = |cause: String, remedy: String| Err(draft.entry.error(cause).remedy(remedy));
    let targets = datasets.iter().flat_map(|dataset| &dataset.data.targets);
    let targets: BTreeSet<&str> = targets.map(|target| target.name.as_str()).collect();
    for settings in &method.candidates {
        if let Some(Value::Weights(weights)) = settings.value("weighting")
            && let Some((name, _)) = weights.iter().find(|w| !targets.contains(w.0.as_str()))
        {
            let cause = format!("'{name}' has a weight, but is not a target of any data set");
            return refuse(cause, suggest(name, &Vec::from_iter(targets)));
        }
    }
    for dataset in datasets {
        let pair = format!("method '{}' on '{}'", method.name, dataset.name);
        for settings in &method.candidates {
            let columns = dataset.data.frame.columns.iter();
            if let Some(Value::Params(rules)) = settings.value("monotone")
                && let features = Vec::from_iter(columns.map(|column| column.name.as_str()))
                && let Some(name) = rules
                    .map()
                    .keys()
                    .find(|name| !features.contains(&name.as_str()))
            {
                let cause = format!(
                    "`monotone` names '{name}', which is no feature of '{}'",
                    dataset.name
                );
                return refuse(cause, suggest(name, &features));
            }
            if let Err(fault) = settings.check(&dataset.data) {
                return refuse(format!("cannot run {pair}: {}", fault.cause), fault.remedy);
            }
            if settings.decision().balanced && dataset.data.costs.is_some() {
                let cause = "both `balanced` and `costs` say what a mistake is worth";
                let remedy = "remove `balanced`; a table of `costs` can make a rare rank dearer";
                return refuse(format!("cannot run {pair}: {cause}"), remedy.to_owned());
            }
        }
        let fewest = dataset.splits.iter().map(|split| split.train.len()).min();
        let has_folds = method.candidates.len() > 1 && dataset.validation.is_empty();
        if let Some(rows) = fewest.filter(|&rows| has_folds && rows < tune_folds) {
            let cause = format!("cannot tune {pair} by {tune_folds} folds of {rows} training rows");
            let remedy =
                "use fewer folds or more training rows, or fix the tuned keys (`gamma: 1`)";
            return refuse(cause, remedy.to_owned());
        }
    }
    let need = |d: &PlannedDataset| method.memory(&d.data, d.most_training_rows());
    if let Some(largest) = datasets.iter().max_by(|a, b| need(a).total_cmp(&need(b))) {
        let pair = format!("method '{}' on '{}'", method.name, largest.name);
        let remedy = "cap `train_size`, or use fewer ranks, categories, landmarks or hidden units";
        budget.check(need(largest), draft.entry, &pair, remedy)?;
    }
    Ok(())
}

/// One warning for all the methods that fit one model to the rows of all tasks.
pub fn ignored_tasks(methods: &[Method], datasets: &[PlannedDataset]) -> Option<String> {
    // Users and items are features too, so every method tells them apart.
    let column = datasets.iter().find_map(|PlannedDataset { data, .. }| {
        Some(&data.tasks.as_ref()?.column).filter(|name| !data.conventions.is_user_or_item(name))
    })?;
    let ignores = |method: &&Method| method.candidates.iter().any(|one| !one.uses_tasks());
    let names: Vec<&str> = methods.iter().filter(ignores).map(|m| &*m.name).collect();
    let is_outside = |method: &Method| outside::fits_targets_apart(&method.candidates);
    let joint = methods
        .iter()
        .any(is_outside)
        .then_some("; an outside method gets the tasks with `joint: true`");
    (!names.is_empty()).then(|| {
        format!(
            "`task` has no effect on {}: one model is fitted to all rows, without '{column}'\n  \
             help: with `categorical: [{column}]` in place of `task`, the column is a feature{}",
            names.join(", "),
            joint.unwrap_or_default()
        )
    })
}

/// One warning for all the outside methods that learn several targets one by one.
pub fn separate_targets(methods: &[Method], datasets: &[PlannedDataset]) -> Option<String> {
    datasets.iter().find(|d| d.data.targets.len() > 1)?;
    let apart = methods
        .iter()
        .filter(|m| outside::fits_targets_apart(&m.candidates));
    let names = Vec::from_iter(apart.map(|method| &*method.name));
    (!names.is_empty()).then(|| {
        format!(
            "the outside code of {} is fitted once for each target, so its scores are those of single-task learning\n  \
             help: with `joint: true`, one fit gets all targets",
            names.join(", ")
        )
    })
}

/// One warning for all the ranks that are absent from some training rows.
pub fn rare_ranks(datasets: &[PlannedDataset], tuned: bool) -> Option<String> {
    // Folds are stratified, so inner training rows lack a rank only if the split has just one of it.
    let enough = if tuned { 2 } else { 1 };
    let mut places = Vec::new();
    for family in datasets.chunk_by(|a, b| a.family == b.family) {
        let rare: BTreeSet<_> = family
            .iter()
            .flat_map(|d| scarce_labels(d, enough))
            .collect();
        let label = |&(target, _, label): &(usize, usize, &str)| match &family[0].data.targets[..] {
            [_] => label.to_owned(),
            targets => format!("{} {label}", targets[target].name),
        };
        let labels: Vec<String> = rare.iter().map(label).collect();
        if !labels.is_empty() {
            places.push(format!("{} ({})", family[0].family, labels.join(", ")));
        }
    }
    (!places.is_empty()).then(|| {
        format!(
            "some ranks are absent from some training folds, whose models do without them: {}\n  \
             help: an inner list in `levels` merges a rare rank with its neighbour",
            places.join(", ")
        )
    })
}

/// The target, position and text of each label that occurs, but in some split has fewer than
/// `enough` training rows.
fn scarce_labels(dataset: &PlannedDataset, enough: usize) -> BTreeSet<(usize, usize, &str)> {
    let mut scarce = BTreeSet::new();
    let targets = dataset.data.targets.iter().enumerate();
    for (index, target) in targets.filter(|(_, target)| target.kind != TargetKind::Real) {
        let count = |rows: &mut dyn Iterator<Item = usize>| {
            let mut counts = vec![0usize; target.labels.len()];
            let known = rows.map(|row| target.values[row]).filter(|v| !v.is_nan());
            known.for_each(|label| counts[label as usize] += 1);
            counts
        };
        let overall = count(&mut (0..dataset.data.rows()));
        for split in &dataset.splits {
            let counts = count(&mut split.train.iter().copied());
            let few = (0..counts.len()).filter(|&r| overall[r] > 0 && counts[r] < enough);
            scarce.extend(few.map(|rank| (index, rank, target.labels[rank].as_str())));
        }
    }
    scarce
}
