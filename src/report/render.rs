//! From scores to everything that a reader gets.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::analysis::Analysis;
use super::page::{Page, Section};
use super::run::Run;
use super::scores::Scores;
use super::text::{count, printable, wrap};
use super::verdicts::{self, Finding};
use super::{File, files, manifest, plots, tables};
use crate::experiment::{Plan, Reporting};
use crate::io::manifest::Manifest;
use crate::runner::{self, Outcome};

/// With more pairs of methods than this, the terminal leaves their table to the files.
const MOST_PAIRS_IN_TERMINAL: usize = 6;

pub struct Report {
    pub manifest: Manifest,
    pub files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

/// `outcomes` are sorted by data set, method and split.
pub fn render(plan: &Plan, outcomes: &[Outcome]) -> Report {
    let run = Run { plan, outcomes };
    let scores = run.scores();
    let analyses = analyse(&scores);
    let findings = verdicts::judge(&plan.reporting.claims, &scores, &run.fit_measures());
    let traits: Vec<_> = plan
        .methods
        .iter()
        .map(|method| method.traits.as_slice())
        .collect();
    let (mut sections, mut terminal) = sections(&analyses, &plan.reporting, &traits);
    terminal += &tell_verdicts(&findings);
    sections.push(Section {
        title: "Figures for the claims".to_owned(),
        tables: Vec::new(),
        plots: findings.iter().filter_map(Finding::plot).collect(),
    });
    sections.push(Section {
        title: "Data and fitting".to_owned(),
        tables: tables::decompositions(plan).into_iter().collect(),
        plots: plots::of_fits(run),
    });

    let mut troubles = runner::failures(plan, outcomes);
    troubles.extend(runner::non_convergence(plan, outcomes));
    let warnings = left_out(&analyses);
    let page = Page {
        title: &plan.name,
        size: format!("{}, seed {}", size(&scores), plan.seed),
        description: plan.description.as_deref(),
        findings: &findings,
        warnings: &[troubles, warnings.clone()].concat(),
        sections,
    };
    let (mut files, sheets) = rayon::join(
        || page.files(),
        || {
            let mut sheets = vec![files::scores(&scores), files::summary(&scores)];
            sheets.extend(files::statistics(&analyses));
            sheets.extend(files::fits(run));
            sheets.extend(files::claims(&findings));
            sheets
        },
    );
    files.extend(sheets);
    files.extend(
        tables::claims(&findings)
            .iter()
            .flat_map(|table| table.files(&plan.name)),
    );
    Report {
        manifest: manifest::of_run(plan, &scores),
        files,
        terminal,
        warnings,
    }
}

pub(super) fn analyse(scores: &Scores) -> Vec<Analysis<'_>> {
    scores
        .measures
        .par_iter()
        .map(|measure| Analysis::new(scores, measure))
        .collect()
}

/// Why data sets are missing from the tests, each reason once.
pub(super) fn left_out(analyses: &[Analysis]) -> Vec<String> {
    let mut reasons: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for analysis in analyses
        .iter()
        .filter(|analysis| analysis.methods.len() > 1)
    {
        for reason in &analysis.left_out {
            reasons
                .entry(reason)
                .or_default()
                .push(&analysis.measure.name);
        }
    }
    reasons
        .iter()
        .map(|(reason, metrics)| printable(&format!("{}: {reason}", metrics.join(", "))))
        .collect()
}

pub(super) fn size(scores: &Scores) -> String {
    format!(
        "{}, {}",
        count(scores.datasets.len(), "data set"),
        count(scores.methods.len(), "method")
    )
}

/// A section for each measure, and the tables of it that the terminal shows.
pub(super) fn sections(
    analyses: &[Analysis],
    reporting: &Reporting,
    traits: &[&[(String, String)]],
) -> (Vec<Section>, String) {
    let (mut sections, mut terminal, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for analysis in analyses {
        // The first metric of each target leads.
        let target = analysis
            .measure
            .name
            .split_once(':')
            .map(|(_, target)| target);
        let leading = !targets.contains(&target);
        targets.push(target);

        let mut tables = vec![tables::scores(analysis)];
        terminal.push(tables[0].terminal());
        if let Some(pairs) = tables::pairs(analysis) {
            terminal.extend(
                (leading && pairs.rows.len() <= MOST_PAIRS_IN_TERMINAL).then(|| pairs.terminal()),
            );
            tables.push(pairs);
        }
        if let Some(published) = reporting.published_for(&analysis.measure.name) {
            let both = [
                tables::beside_published(analysis, published),
                tables::standings(analysis, published),
            ];
            terminal.extend(both.iter().map(tables::Table::terminal));
            tables.splice(1..1, both);
        }
        sections.push(Section {
            title: analysis.measure.title.clone(),
            tables,
            plots: plots::of_scores(analysis, leading, traits),
        });
    }
    (sections, terminal.join("\n"))
}

fn tell_verdicts(findings: &[Finding]) -> String {
    let mut text = String::new();
    for Finding {
        claim, evidence, ..
    } in findings
    {
        text += &format!(
            "\n{:12}  {}\n",
            evidence.verdict.name(),
            printable(&claim.sentence)
        );
        text.extend(
            wrap(&printable(&evidence.text), 104)
                .iter()
                .map(|line| format!("{:14}{line}\n", "")),
        );
    }
    text
}
