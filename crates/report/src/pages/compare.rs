//! The report on tables of scores from any tool.

use std::path::Path;

use rankbench_models::metrics;
use rankbench_study::plan::Reporting;
use rankbench_study::spec;
use rankbench_study::spec::{OutlinedDataset, OutlinedMethod, OutlinedMetric, PlanOutline};
use rankbench_tables::fault::InputError;
use serde_json::json;

use crate::folder::manifest::Command;
use crate::pages::manifest;
use crate::pages::of_scores::ScoreRecord;
use crate::pages::render::Report;
use crate::scores::table::ScoreTables;
use crate::scores::{DatasetInfo, Measure, Scores, slug};
use crate::text::listed;

/// The options of `compare` that apply once the scores are read.
pub struct CompareOptions<'a> {
    /// For the metrics whose names do not tell, or for all if every name does.
    pub lower_is_better: Option<bool>,
    pub rope: Option<f64>,
    /// The share of the rows that each split tested on.
    pub test_fraction: Option<f64>,
    pub claims: Option<&'a Path>,
    pub reference: Option<&'a str>,
    /// Whether folders may have other data under one name.
    pub allows_other_data: bool,
}

/// The position among `methods`, which come from `file`, of the one that the others are tested against.
pub fn find_reference(
    name: &str,
    methods: &[impl AsRef<str>],
    file: &Path,
) -> Result<usize, InputError> {
    let methods: Vec<&str> = methods.iter().map(AsRef::as_ref).collect();
    (methods.iter().position(|&method| method == name)).ok_or_else(|| {
        InputError::new(file, format!("there is no method '{name}' for --reference"))
            .remedy(spec::suggest(name, &methods))
    })
}

pub fn compare(mut read: ScoreTables, options: &CompareOptions) -> Result<Report, InputError> {
    let mut warnings = std::mem::take(&mut read.warnings);
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let title = match &read.sources[..] {
        [only] if only.manifest.is_none() => name(&only.table),
        all => listed(all.iter().map(|source| &source.label)),
    };
    let mut scores = arrange(read, options, &mut warnings)?;
    let mut reporting = Reporting::with_rope(options.rope);
    if let Some(path) = options.claims {
        reporting = reporting.with_file(path, &outline(&scores))?;
    }
    scores.tables = reporting.tables.clone();
    for measure in &mut scores.measures {
        measure.rope = reporting.rope(&measure.name);
        measure.equalise_rounding();
    }
    let record = ScoreRecord {
        outline: outline(&scores),
        scores,
        fits: Vec::new(),
        costs: Vec::new(),
        warnings,
    };
    let (files, terminal, warnings) = record.render(&title, &reporting);
    let scores = record.scores;
    let each = |value: fn(&Measure) -> serde_json::Value| match &scores.measures[..] {
        [only] => value(only),
        all => all.iter().map(value).collect(),
    };
    let mut settings = json!({
        "table": title,
        "metric": each(|measure| json!(measure.name)),
        "lower_is_better": each(|measure| json!(measure.lower_is_better)),
        "rope": each(|measure| json!(measure.rope)),
        "test_fraction": options.test_fraction,
    });
    if let Some(reference) = options.reference {
        settings["reference"] = json!(reference);
    }
    Ok(Report {
        manifest: manifest::of(Command::Compare, settings),
        files,
        terminal,
        warnings,
    })
}

fn arrange(
    read: ScoreTables,
    options: &CompareOptions,
    warnings: &mut Vec<String>,
) -> Result<Scores, InputError> {
    let given = options.test_fraction.map(|share| share / (1.0 - share));
    let datasets: Vec<DatasetInfo> = (read.datasets.iter().enumerate())
        .map(|(d, name)| dataset_info(name, given.or_else(|| read.test_ratio(d))))
        .collect();
    let reference = options
        .reference
        .map(|name| find_reference(name, &read.methods, &read.sources[0].table));
    let reference = reference.transpose()?;
    warnings.extend(read.check_pairing(options.allows_other_data)?);
    let directions = read.directions(options.lower_is_better)?;
    let mut measures: Vec<Measure> = Vec::new();
    for ((name, values), lower_is_better) in read.metrics.into_iter().zip(directions) {
        measures.push(Measure {
            title: metrics::find(&name)
                .map_or(&*name, |metric| metric.title)
                .to_owned(),
            slug: slug(&name, &measures),
            lower_is_better,
            name,
            values,
            ..Measure::default()
        });
    }
    let has_splits = |d: usize| measures.iter().any(|m| m.values[d][0].len() > 1);
    if (0..datasets.len()).any(|d| datasets[d].test_ratio.is_none() && has_splits(d)) {
        warnings.push(
            "there are no tests within a data set without --test-fraction, the share of the rows that each split tests on (0.1 for ten folds)".to_owned(),
        );
    }
    Ok(Scores {
        datasets,
        methods: read.methods,
        measures,
        reference,
        ..Scores::default()
    })
}

fn outline(scores: &Scores) -> PlanOutline {
    let datasets = scores.datasets.iter().map(|dataset| OutlinedDataset {
        name: dataset.name.clone(),
        family: dataset.family.clone(),
        sweep: dataset.sweep.clone(),
        full: dataset.full,
    });
    let methods = scores.methods.iter().map(|name| OutlinedMethod {
        name: name.clone(),
        traits: Vec::new(),
        settings: Vec::new(),
    });
    let metrics = scores.measures.iter().map(|measure| OutlinedMetric {
        name: measure.name.clone(),
        on_dataset: measure
            .values
            .iter()
            .map(|methods| !methods[0].is_empty())
            .collect(),
    });
    PlanOutline {
        datasets: datasets.collect(),
        methods: methods.collect(),
        metrics: metrics.collect(),
        fit_columns: &[],
    }
}

/// `abalone[bins=5,train_size=100]` is a variant of `abalone`.
fn dataset_info(name: &str, test_ratio: Option<f64>) -> DatasetInfo {
    let parts = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
    let (family, sweep) = parts
        .filter(|(family, _)| !family.is_empty())
        .unwrap_or((name, ""));
    let setting = |part: &str| {
        let (key, value) = part.split_once('=')?;
        let key = ["bins", "train_size"]
            .into_iter()
            .find(|known| *known == key.trim())?;
        Some((key.to_owned(), value.trim().parse().ok()?))
    };
    DatasetInfo {
        name: name.to_owned(),
        family: family.trim_end().to_owned(),
        sweep: sweep.split([',', '[', ']']).filter_map(setting).collect(),
        test_ratio,
        ..DatasetInfo::default()
    }
}
