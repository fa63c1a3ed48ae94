//! The table and the plot of permutation importance.

use rankbench_models::data::Column;
use rankbench_models::explain::{self, Importance};
use rankbench_models::model::Model;
use rankbench_tables::dataset::{self, LabelledRows};
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::Reading;
use rankbench_tables::schema::Origin;

use super::explanation::Explanation;
use crate::draw::table::{Cell, Table};
use crate::draw::{Intervals, Plot};
use crate::folder::csv_file;
use crate::folder::csv_file::{CsvValue, CsvWriter};
use crate::pages::dependence::dependence;
use crate::pages::page::Section;
use crate::stats;
use crate::stats::Estimate;
use crate::text::{listed, short};

const SHOWN: usize = 30;

/// `origin` is a table with the model's columns and its targets.
pub fn importance(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
) -> Result<Explanation, InputError> {
    let LabelledRows {
        data,
        warnings,
        path,
        absent_target,
        ..
    } = dataset::read_labelled(model, origin, reading)?;
    absent_target.map_or(Ok(()), Err)?;
    let Importance { metrics, rises } = explain::importance(model, &data).ok_or_else(|| {
        InputError::new(
            path,
            "no row has a target that the model knows, so nothing can be scored",
        )
        .remedy("give labelled rows, best those that the model was not trained on")
    })?;
    let estimate = |(column, rises): (&Column, Vec<f64>)| {
        let mean = stats::mean(&rises).unwrap_or(f64::NAN);
        (
            column.name.clone(),
            Estimate::around(mean, stats::sd(&rises)),
        )
    };
    let own = model.conventions.by_source(&data.frame.columns);
    let all: Vec<_> = own
        .iter()
        .map(|set| &data.frame.columns[set[0]])
        .zip(rises)
        .map(estimate)
        .collect();
    let mut leading = Vec::from_iter(0..all.len());
    leading.sort_by(|&a, &b| all[b].1.value.total_cmp(&all[a].1.value));
    let leading = Vec::from_iter(leading.iter().map(|&at| &own[at][..]));
    let label = match metrics[..] {
        [only] if only.lower_is_better => {
            format!("Rise in {} when the column is shuffled", only.title)
        }
        [only] => format!("Fall in {} when the column is shuffled", only.title),
        _ => "Mean relative rise in the targets' errors when the column is shuffled".to_owned(),
    };
    let mut explanation = Explanation {
        warnings,
        ..show(all, &label)
    };
    let (section, file) = dependence(model, &data, &leading);
    explanation.sections.push(section);
    explanation.csv_files.push(file);
    Ok(explanation)
}

/// `all` are in descending order. A column counts as used if its importance exceeds its standard
/// deviation over the shuffles, and is not negligible beside the largest.
fn findings(all: &[(String, Estimate)], label: &str) -> Vec<String> {
    /// The share of the largest rise below which a column hardly matters.
    const SLIGHT: f64 = 0.05;
    const NAMED: usize = 3;
    let counts = |(_, rise): &&(String, Estimate)| {
        rise.interval.map_or(rise.value, |(low, _)| low) > 0.0
            && rise.value > SLIGHT * all[0].1.value
    };
    let (used, idle): (Vec<_>, Vec<_>) = all.iter().partition(counts);
    let leading = &used[..used.len().min(NAMED)];
    let names = |columns: &[&(String, Estimate)]| listed(columns.iter().map(|one| &one.0));
    let rises = (leading.iter()).map(|(name, rise)| format!("{} for {name}", short(rise.value)));
    let mut findings = match leading {
        [] => return vec!["On these rows the model gains from none of its columns.".to_owned()],
        [first] => vec![format!("The model relies on {}.", first.0)],
        [first, next @ ..] => vec![format!(
            "The model relies most on {}, then on {}.",
            first.0,
            names(next)
        )],
    };
    findings.push(format!("{label}: {}.", listed(rises)));
    findings.extend(
        (!idle.is_empty()).then(|| format!("It gains little or nothing from {}.", names(&idle))),
    );
    findings
}

fn show(mut all: Vec<(String, Estimate)>, label: &str) -> Explanation {
    all.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let mut writer = CsvWriter::new(&csv_file::IMPORTANCE);
    for (name, estimate) in &all {
        writer.row(&[CsvValue::Text(name)], &[CsvValue::of(estimate.value)]);
    }
    let findings = findings(&all, label);
    all.truncate(SHOWN);
    let mut table = Table::new(String::new(), label.to_owned(), ["Column", "Importance"], 1);
    let cells = all
        .iter()
        .map(|(name, one)| vec![Cell::new(name), Cell::new(short(one.value))]);
    table.rows.extend(cells);
    let chart = Intervals {
        reference: Some(0.0),
        ..Intervals::single(label, all)
    };
    Explanation {
        findings,
        sections: vec![Section::of_plots(
            "What it relies on",
            vec![Plot::new("importance", label, chart)],
        )],
        csv_files: vec![writer.finish()],
        terminal: table.terminal(),
        warnings: Vec::new(),
    }
}
