//! Whether the metrics of queries can tell a good order from a bad one on a data set.

use rankbench_models::data::{Dataset, Target};
use rankbench_models::metrics::{self, Metric, QueryCounts, RelevanceKind};
use rankbench_tables::fault::{InputError, quoted, yaml};

use super::planned::PlannedDataset;
use crate::spec::Node;

/// With this share of relevant rows, any order gets about as much of the best score.
const NEARLY_ALL: f64 = 0.85;
const MOST: f64 = 0.5;

/// `node` names the metric.
pub fn check(metric: &Metric, node: &Node, datasets: &[PlannedDataset]) -> Result<(), InputError> {
    let is_ranked = |d: &&PlannedDataset| metric.needs_queries() && d.data.ranked_lists().is_some();
    for PlannedDataset { data, family, .. } in datasets.iter().filter(is_ranked) {
        for (at, target) in data.targets.iter().enumerate() {
            let place = format!("{} of {}", quoted(&target.name), quoted(family));
            if let Some(row) = metrics::first_negative_gain(target) {
                let cause = format!(
                    "'{}' takes {place} for a gain, which cannot be negative, but row {} has {}",
                    metric.name,
                    data.file_row(row),
                    target.values[row]
                );
                let remedy =
                    "shift the column so that its least value is 0, or list other `metrics`";
                return Err(node.error(cause).remedy(remedy));
            }
            let share = assumed_relevant(metric, data, at).filter(|&share| share >= NEARLY_ALL);
            // By every convention a label of 0 is irrelevant and the others are not.
            let is_conventional = target.labels.first().is_some_and(|label| label == "0");
            if let Some(share) = share.filter(|&share| !is_conventional || share == 1.0) {
                let cause = format!(
                    "'{}' needs to know which values of {place} are relevant: if all with a gain are, that is {:.0}% of the rows, and any order scores well",
                    metric.name,
                    100.0 * share
                );
                return Err(node.error(cause).remedy(advice(data, target)));
            }
        }
    }
    Ok(())
}

/// The share of the rows that the metric takes for relevant, where the user had a choice and made none.
fn assumed_relevant(metric: &Metric, data: &Dataset, target: usize) -> Option<f64> {
    let is_said = (data.relevance.get(target)).is_some_and(|said| said.least.is_some());
    let is_open = metric.relevance_kind() == Some(RelevanceKind::Relevance) && !is_said;
    let counts = QueryCounts::of(data, target, RelevanceKind::Relevance).filter(|_| is_open)?;
    (data.targets[target].labels.len() != 2 || counts.relevant_share == 1.0)
        .then_some(counts.relevant_share)
}

fn advice(data: &Dataset, target: &Target) -> String {
    let mut values = Vec::from_iter(
        target
            .values
            .iter()
            .copied()
            .filter(|value| !value.is_nan()),
    );
    values.sort_unstable_by(f64::total_cmp);
    let middle = values[values.len() / 2];
    let value = values
        .iter()
        .copied()
        .find(|&value| value >= middle && value > values[0])
        .unwrap_or(middle);
    let example = target
        .labels
        .get(value as usize)
        .map_or(value.to_string(), |label| yaml(label).to_string());
    let example = match data.targets.len() {
        1 => example,
        _ => format!("{{{}: {example}}}", yaml(&target.name)),
    };
    format!("add the lowest value that counts to the data set, as in `relevant: {example}`")
}

/// On the queries that these metrics leave out, and on those that they cannot get wrong.
pub fn notes(names: &[String], datasets: &[PlannedDataset]) -> Vec<String> {
    let chosen = Vec::from_iter(names.iter().filter_map(|name| metrics::find(name)));
    let mut notes = Vec::new();
    for (relevance_kind, lacking, alike) in [
        (RelevanceKind::Gain, "no gain", "equal gains"),
        (
            RelevanceKind::Relevance,
            "no relevant row",
            "only relevant rows, which count as of equal gain",
        ),
    ] {
        let readers = Vec::from_iter(
            chosen
                .iter()
                .filter(|metric| metric.relevance_kind() == Some(relevance_kind)),
        );
        let Some(metric) = readers.first() else {
            continue;
        };
        let readers = Vec::from_iter(readers.iter().map(|metric| metric.name)).join(", ");
        let (mut empty, mut all_tied) = (Vec::new(), Vec::new());
        for variants in datasets.chunk_by(|a, b| a.family == b.family) {
            let (name, data) = (&variants[0].family, &*variants[0].data);
            for (at, target) in data
                .targets
                .iter()
                .enumerate()
                .filter(|(at, _)| metric.applies(data, *at))
            {
                let counts = QueryCounts::of(data, at, relevance_kind).expect("the metric applies");
                let lists = data.queries.as_ref().map_or("users", |_| "queries");
                let tell = |count: usize| {
                    (count > 0).then(|| {
                        format!(
                            "{count} of {} {lists} of {name} ({})",
                            counts.queries, target.name
                        )
                    })
                };
                empty.extend(tell(counts.empty));
                all_tied.extend(tell(counts.all_tied));
                notes.extend(assumed_relevant(metric, data, at).filter(|&share| share > MOST).map(|share| {
                    format!(
                        "for {readers}, every row of {name} with a gain in {} is relevant, which is {:.0}% of them\n  help: {}",
                        target.name,
                        100.0 * share,
                        advice(data, target)
                    )
                }));
            }
        }
        notes.extend((!empty.is_empty()).then(|| {
            format!(
                "queries with {lacking} are left out of {readers}: {}\n  \
                 help: LightGBM scores such a query 1 and scikit-learn 0, so their means differ",
                empty.join(", ")
            )
        }));
        notes.extend((!all_tied.is_empty()).then(|| {
            format!(
                "any order gets these queries right in {readers}, since they have one row or {alike}: {}\n  \
                 help: they count in the mean, as in other tools, and raise every method's alike",
                all_tied.join(", ")
            )
        }));
    }
    notes
}
