//! From a spec file to a plan. Everything that can be checked without the data is checked first.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rankbench_models::contract;
use rankbench_models::contract::Context;
use rankbench_models::data::TargetKind;
use rankbench_models::math::Seed;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::NamedFrame;
use serde_json::json;

use super::blend::Blends;
use super::datasets::{Planner, Purpose};
use super::planned::Plan;
use super::{memory_limit, queries, saved_models, scoring, suitability};
use crate::spec;
use crate::spec::{
    Budget, Download, Entry, Fields, Home, Method, Node, Protocol, Reporting, methods, naming,
    read_text, sources, top_level,
};

/// Reads a spec and its data. `seed` replaces the spec's. Gives the plan and its warnings.
pub fn load(spec: &Path, seed: Option<u64>) -> Result<(Plan, Vec<String>), InputError> {
    load_text(spec, &read_text(spec)?, &[], seed)
}

/// The same for a spec that is in no file, and may name `frames`. `spec` is where it would be.
pub fn load_text(
    spec: &Path,
    text: &str,
    frames: &[Arc<NamedFrame>],
    seed: Option<u64>,
) -> Result<(Plan, Vec<String>), InputError> {
    plan(spec, text, frames, seed, memory_limit::available())
}

/// To describe the run of a spec. The plan may lack some of its splits.
pub fn preview(spec: &Path) -> Result<(Plan, Vec<String>), InputError> {
    let (text, limit) = (read_text(spec)?, memory_limit::available());
    plan_for(Purpose::Preview, spec, &text, &[], None, limit)
}

/// For training on all rows, where no split of the spec's is scored.
pub fn load_to_fit(spec: &Path, seed: Option<u64>) -> Result<(Plan, Vec<String>), InputError> {
    let text = read_text(spec)?;
    plan_for(
        Purpose::Fit,
        spec,
        &text,
        &[],
        seed,
        memory_limit::available(),
    )
}

/// For a process that runs only a part of the plan, and so need not have room for all of it.
pub fn load_for_shard(spec: &Path, seed: u64) -> Result<Plan, InputError> {
    let (mut plan, _) = plan(spec, &read_text(spec)?, &[], Some(seed), f64::INFINITY)?;
    plan.find_code(spec)?;
    Ok(plan)
}

/// The spec's data sets that have a `url`, each with its line. It opens no file of data, but first
/// finds the mistakes that need none, which are better known before a long download.
pub fn downloads(
    spec: &Path,
    text: &str,
    frames: &[Arc<NamedFrame>],
) -> Result<Vec<(Download, String)>, InputError> {
    let root = spec::parse(spec, text)?;
    let fields = top_level(&root)?;
    let protocol = Protocol::read(fields.get("protocol"))?;
    let folder = root.folder();
    let read = |listed| sources::read(listed, Home { folder, frames }, &protocol.sampling);
    let entries = fields.read("datasets", read)?.unwrap_or_default();
    let with_line = |entry: &Entry<'_>| Some((entry.download.clone()?, entry.node.place()));
    let downloads = Vec::from_iter(entries.iter().filter_map(with_line));
    if let Some(listed) = fields.get("methods").filter(|_| !downloads.is_empty()) {
        let (trials, seed) = (protocol.trials, Seed::DEFAULT);
        methods::expand(
            listed,
            context(&entries, &protocol),
            Budget { trials, seed },
        )?;
    }
    Ok(downloads)
}

pub(super) fn plan(
    spec: &Path,
    text: &str,
    frames: &[Arc<NamedFrame>],
    seed: Option<u64>,
    memory_limit: f64,
) -> Result<(Plan, Vec<String>), InputError> {
    plan_for(Purpose::Score, spec, text, frames, seed, memory_limit)
}

fn plan_for(
    purpose: Purpose,
    spec: &Path,
    text: &str,
    frames: &[Arc<NamedFrame>],
    seed: Option<u64>,
    memory_limit: f64,
) -> Result<(Plan, Vec<String>), InputError> {
    let root = spec::parse(spec, text)?;
    let fields = top_level(&root)?;
    let name = experiment_name(fields, spec)?;
    let description = fields.read("description", Node::text)?;
    let seed = seed
        .or(fields.read("seed", Node::seed)?)
        .unwrap_or(Seed::DEFAULT);
    let protocol = Protocol::read(fields.get("protocol"))?;
    let folder = spec.parent().unwrap_or(Path::new(""));
    let listed = fields.require("datasets", "[era, lev]")?;
    let entries = sources::read(listed, Home { folder, frames }, &protocol.sampling)?;
    let example = format!(
        "[{{learner: [{}, {}]}}]",
        contract::DEFAULT_BASELINE,
        contract::DEFAULT
    );
    let listed = fields.require("methods", &example)?;
    let trials = protocol.trials;
    let drafts = methods::expand(
        listed,
        context(&entries, &protocol),
        Budget { trials, seed },
    )?;
    let methods = naming::name(&drafts)?;
    for node in fields.get("metrics").map_or(&[][..], Node::items) {
        spec::metric(node)?;
    }

    let tuned = methods.iter().any(|method| method.candidates.len() > 1);
    let mut planner = Planner::new(purpose, seed, methods.len() * protocol.seeds, memory_limit);
    let (mut datasets, mut names) = (Vec::new(), BTreeSet::new());
    for (entry, loaded) in entries.iter().zip(planner.load_all(&entries)?) {
        let family = planner.family(entry, loaded)?;
        if let Some(twin) = family.iter().find(|d| !names.insert(d.name.clone())) {
            let error = entry
                .node
                .error(format!("another data set is named '{}'", twin.name));
            return Err(error.remedy("give this one its own `name`"));
        }
        datasets.extend(family);
    }
    planner
        .warnings
        .extend(suitability::rare_ranks(&datasets, tuned));
    for (draft, method) in drafts.iter().zip(&methods) {
        suitability::check_method(
            draft,
            method,
            &datasets,
            protocol.tune_folds,
            &planner.budget,
        )?;
    }
    (planner.warnings).extend(suitability::ignored_tasks(&methods, &datasets));
    (planner.warnings).extend(suitability::separate_targets(&methods, &datasets));
    let tune_metric = scoring::tuning_metric(&protocol, &datasets)?;
    let metrics = scoring::metrics(fields, &datasets)?;
    // A fit reports no score, and ranks only declared queries while it tunes.
    if purpose != Purpose::Fit || datasets.iter().any(|one| one.data.queries.is_some()) {
        (planner.warnings).extend(queries::notes(&metrics, &datasets));
    }

    let mut resolved = json!({
        "name": name,
        "description": description.map(str::trim),
        "seed": seed,
        "datasets": entries.iter().map(resolved_entry).collect::<Vec<_>>(),
        "tune": {"folds": protocol.tune_folds, "metric": tune_metric},
        "methods": methods.iter().map(resolved_method).collect::<Vec<_>>(),
        "metrics": metrics,
    });
    if let Some(trials) = trials {
        resolved["tune"]["trials"] = json!(trials);
    }
    if protocol.seeds > 1 {
        resolved["seeds"] = json!(protocol.seeds);
    }
    let files = entries.iter().flat_map(Entry::files);
    let mut plan = Plan {
        name,
        description: description.map(|text| text.trim().to_owned()),
        seed,
        datasets,
        methods,
        metrics,
        tune_folds: protocol.tune_folds,
        tune_metric: tune_metric.to_owned(),
        seeds: protocol.seeds,
        resolved,
        inputs: files.chain([spec.to_owned()]).collect(),
        saved: Default::default(),
        blends: None,
        reporting: Reporting::default(),
    };
    (planner.warnings).extend(saved_models::read(&mut plan, purpose, &drafts, &entries)?);
    let data = Vec::from_iter(plan.datasets.iter().map(|dataset| &*dataset.data));
    plan.blends = fields.read("blend", |node| Blends::read(node, &data, &plan.metrics))?;
    plan.reporting = Reporting::read(fields, &plan.outline())?;
    let mut seen = BTreeSet::new();
    planner
        .warnings
        .retain(|warning| seen.insert(warning.clone()));
    Ok((plan, planner.warnings))
}

fn experiment_name(fields: Fields<'_>, spec: &Path) -> Result<String, InputError> {
    let Some(node) = fields.get("name") else {
        return Ok(spec
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned());
    };
    let name = node.text()?;
    if name.contains(['/', '\\']) || name.contains(char::is_control) || matches!(name, "." | "..") {
        let error = node.error(format!("'{name}' cannot name the folder of the results"));
        return Err(error.remedy("use a name without slashes; `--out` puts results elsewhere"));
    }
    Ok(name.to_owned())
}

fn context(entries: &[Entry<'_>], protocol: &Protocol<'_>) -> Context {
    let real = |entry: &Entry<'_>| matches!(entry.source.targets[..], [(_, TargetKind::Real)]);
    Context {
        standardize: protocol.standardize,
        has_tasks: entries.iter().all(|entry| entry.source.task.is_some()),
        is_real: entries.iter().all(real),
    }
}

fn resolved_entry(entry: &Entry<'_>) -> serde_json::Value {
    let mut map = serde_json::Map::from_iter([("name".to_owned(), json!(entry.name))]);
    map.extend(entry.resolved());
    map.extend(spec::relevance::resolved(entry.node));
    for (key, sweep) in [
        ("bins", &entry.bins),
        ("train_size", &entry.sampling.train_size),
    ] {
        match sweep.values[..] {
            [None] => None,
            [value] if !sweep.listed => map.insert(key.to_owned(), json!(value)),
            _ => map.insert(key.to_owned(), json!(sweep.values)),
        };
    }
    map.into()
}

/// Every key that the method uses, defaults included, with the tuned ones under `tune`.
fn resolved_method(method: &Method) -> serde_json::Value {
    let typed = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| json!(text));
    let mut resolved = json!({"name": method.name});
    for (key, values) in method.settings() {
        match &values[..] {
            [value] => resolved[key] = typed(value),
            values if method.ranges.iter().any(|range| range.key == key) => {
                resolved["tune"][key] = json!(method.tuned_over(key, values));
            }
            values => resolved["tune"][key] = values.iter().map(typed).collect(),
        }
    }
    resolved["candidates"] = json!(method.candidates.len());
    resolved
}
