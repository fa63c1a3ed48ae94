//! The report on a table of scores from any tool.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::page::Page;
use super::render::{Report, analyse, left_out, sections, size};
use super::scores::{Measure, Scores, Subject, slug};
use super::{files, manifest};
use crate::experiment::Reporting;
use crate::io::manifest::Command;
use crate::io::{InputError, Score};
use crate::metrics;

/// The signed-rank interval sorts every pair of data sets, for each pair of methods.
const MOST_DATASETS: usize = 2000;
/// Data sets times methods times splits, gaps included.
const MOST_CELLS: usize = 20_000_000;

/// How to read the scores.
pub struct Question<'a> {
    pub metric: &'a str,
    pub lower_is_better: bool,
    pub rope: f64,
    /// The share of the rows that each split tested on.
    pub test_fraction: Option<f64>,
}

/// `table` is the file that `rows` came from.
pub fn compare(table: &Path, rows: &[Score], question: &Question) -> Result<Report, InputError> {
    let scores = arrange(table, rows, question)?;
    let analyses = analyse(&scores);
    let mut warnings = left_out(&analyses);
    let has_splits = scores.measures[0]
        .values
        .iter()
        .any(|methods| methods[0].len() > 1);
    if has_splits && question.test_fraction.is_none() {
        warnings.push(
            "there are no tests within a data set without --test-fraction, the share of the rows that each split tests on (0.1 for ten folds)".to_owned(),
        );
    }
    let (sections, terminal) = sections(&analyses, &Reporting::default(), &[]);
    let title = table.file_name().unwrap_or_default().to_string_lossy();
    let page = Page {
        title: &title,
        size: size(&scores),
        description: None,
        findings: &[],
        warnings: &warnings,
        sections,
    };
    let mut files = page.files();
    files.push(files::summary(&scores));
    files.extend(files::statistics(&analyses));
    let settings = json!({
        "table": title,
        "metric": question.metric,
        "lower_is_better": question.lower_is_better,
        "rope": question.rope,
        "test_fraction": question.test_fraction,
    });
    Ok(Report {
        manifest: manifest::of(Command::Compare, settings),
        files,
        terminal,
        warnings,
    })
}

/// Names numbered in order of first appearance.
#[derive(Default)]
struct Names<'a> {
    all: Vec<&'a str>,
    positions: BTreeMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn position(&mut self, name: &'a str) -> usize {
        *self.positions.entry(name).or_insert_with(|| {
            self.all.push(name);
            self.all.len() - 1
        })
    }
}

fn arrange(table: &Path, rows: &[Score], question: &Question) -> Result<Scores, InputError> {
    let (mut datasets, mut methods, mut splits) =
        (Names::default(), Names::default(), Vec::<Names>::new());
    let mut places = Vec::new();
    for row in rows {
        let d = datasets.position(&row.dataset);
        splits.resize_with(datasets.all.len(), Names::default);
        places.push((
            d,
            methods.position(&row.method),
            splits[d].position(&row.split),
        ));
    }
    let cells = methods.all.len() * splits.iter().map(|names| names.all.len()).sum::<usize>();
    if datasets.all.len() > MOST_DATASETS || cells > MOST_CELLS {
        let cause = format!(
            "{} data sets with room for {cells} scores are too many; the limits are {MOST_DATASETS} and {MOST_CELLS}",
            datasets.all.len()
        );
        return Err(InputError::new(table, cause)
            .remedy("check that the columns 'dataset' and 'split' hold what they should"));
    }
    let mut values: Vec<_> = splits
        .iter()
        .map(|names| vec![vec![None; names.all.len()]; methods.all.len()])
        .collect();
    for (row, (d, m, split)) in rows.iter().zip(places) {
        values[d][m][split] = row.value;
    }
    let test_ratio = question
        .test_fraction
        .map(|fraction| fraction / (1.0 - fraction));
    Ok(Scores {
        datasets: datasets
            .all
            .iter()
            .map(|name| subject(name, test_ratio))
            .collect(),
        methods: methods.all.into_iter().map(str::to_owned).collect(),
        measures: vec![Measure {
            name: question.metric.to_owned(),
            title: metrics::find(question.metric)
                .map_or(question.metric, |metric| metric.title)
                .to_owned(),
            slug: slug(question.metric, &[]),
            lower_is_better: question.lower_is_better,
            rope: question.rope,
            values,
        }],
    })
}

/// `abalone[bins=5,train_size=100]` is a variant of `abalone`.
fn subject(name: &str, test_ratio: Option<f64>) -> Subject {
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
    Subject {
        name: name.to_owned(),
        family: family.trim_end().to_owned(),
        sweep: sweep.split([',', '[', ']']).filter_map(setting).collect(),
        test_ratio,
    }
}
