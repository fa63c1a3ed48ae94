//! An ordinal regression, as a paper reports it.

mod assumption;
mod contrasts;
mod csv_files;
mod effect;
mod findings;
mod joint_tests;
mod margins;
mod plots;
mod table;

use rankbench_models::contract::regression::Regression;
use rankbench_models::data::Frame;
use rankbench_models::model::Model;
use serde::Serialize;

use super::explanation::Explanation;
use crate::draw::table::Table;
use crate::pages::page::Section;

pub fn explain(model: &Model, regression: &Regression) -> Explanation {
    let target = &model.targets[0];
    let coefficients = table::coefficients(regression, &target.name);
    let checks = assumption::table(regression);
    let (tests, effects) = (joint_tests::table(regression), contrasts::table(regression));
    let tables = [&coefficients]
        .into_iter()
        .chain(&tests)
        .chain(&effects)
        .chain(&checks);
    Explanation {
        findings: findings::all(regression, target),
        csv_files: csv_files::all(regression),
        terminal: Vec::from_iter(tables.map(Table::terminal)).join("\n"),
        sections: vec![
            Section {
                title: "Coefficients".to_owned(),
                tables: [coefficients].into_iter().chain(tests).collect(),
                plots: Vec::from_iter(plots::forest(regression, &target.name)),
            },
            Section {
                title: "Curves and interactions".to_owned(),
                tables: Vec::from_iter(effects),
                plots: (contrasts::curves(regression)
                    .into_iter()
                    .chain(contrasts::forest(regression)))
                .collect(),
            },
            Section {
                title: "Adjusted probabilities".to_owned(),
                tables: Vec::from_iter(margins::table(regression, &target.name)),
                plots: margins::plots(regression, &target.name),
            },
            Section {
                title: "Is each effect the same at every threshold?".to_owned(),
                tables: Vec::from_iter(checks),
                plots: Vec::from_iter(plots::by_threshold(regression)),
            },
        ],
        warnings: Vec::new(),
    }
}

/// The same for a program that shows it by itself.
#[derive(Serialize)]
pub struct Summary {
    text: String,
    markdown: String,
    latex: String,
    findings: Vec<String>,
    tables: Vec<Table>,
    /// SVG.
    plots: Vec<String>,
    /// Each CSV file's name and text.
    csv_files: Vec<(String, String)>,
}

/// `None` for a model without coefficients.
pub fn summary(model: &Model) -> Option<Summary> {
    let all = explain(model, &model.regression()?);
    let text = all.text();
    let plots = all.sections.iter().flat_map(|section| &section.plots);
    let plots = plots.map(|plot| plot.svg()).collect();
    let tables = Vec::from_iter(all.sections.into_iter().flat_map(|section| section.tables));
    let as_text = |(name, bytes): (String, Vec<u8>)| (name, String::from_utf8_lossy(&bytes).into());
    Some(Summary {
        text,
        markdown: tables[0].markdown(),
        latex: tables[0].latex(&model.targets[0].name, Default::default()),
        findings: all.findings,
        tables,
        plots,
        csv_files: all.csv_files.into_iter().map(as_text).collect(),
    })
}

/// The first of two `rows` against the second: the odds ratio, or under another link the difference
/// in score, and the ends of its interval. Rows that differ in a free term have one for each
/// threshold. `None` for a model that keeps no covariance.
pub fn contrast(model: &Model, rows: &Frame) -> Option<Vec<[Option<f64>; 3]>> {
    let regression = model
        .regression()
        .filter(|one| !one.correlations.is_empty())?;
    let shown = |estimate| {
        let shown = effect::effect(&regression, estimate, 1.0);
        let (low, high) = shown.and_then(|shown| shown.interval).unzip();
        [shown.map(|shown| shown.value), low, high]
    };
    Some(model.contrast(rows)?.into_iter().map(shown).collect())
}
