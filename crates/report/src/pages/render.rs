//! The report of a run: its files, its page and its terminal output.

use std::collections::{BTreeMap, BTreeSet};

use rankbench_study::plan::{Method, Plan, Reporting};
use rankbench_study::runner::EvaluationResult;
use rankbench_study::{outside, runner};
use rankbench_tables::fault::counted;
use rankbench_tables::write::File;
use rayon::prelude::*;

use crate::draw::table::Table;
use crate::findings::ablation::Ablation;
use crate::findings::analysis::Analysis;
use crate::findings::leaderboard::MethodCost;
use crate::findings::verdicts;
use crate::findings::verdicts::Finding;
use crate::folder::manifest::Manifest;
use crate::pages::ablation;
use crate::pages::answer::{self, Answer};
use crate::pages::files;
use crate::pages::manifest;
use crate::pages::page::{Page, Section};
use crate::pages::plots;
use crate::pages::search;
use crate::pages::seeds;
use crate::pages::subgroups;
use crate::pages::tables;
use crate::pages::timings;
use crate::pages::tradeoff;
use crate::scores;
use crate::scores::{Run, Scores};
use crate::text::{printable, wrap};

/// With more pairs of methods than this, the terminal leaves their table to the files.
const MOST_PAIRS_IN_TERMINAL: usize = 6;

pub struct Report {
    pub manifest: Manifest,
    pub files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

/// `outcomes` are sorted by data set, method and split. `notices` were given as the spec was read.
/// With a `reference`, each method is tested against that one alone.
pub fn render(
    plan: &Plan,
    outcomes: &[EvaluationResult],
    notices: &[String],
    reference: Option<usize>,
) -> Report {
    let run = Run { plan, outcomes };
    let scores = Scores {
        reference,
        ..scores::of_run(run)
    };
    let analyses = analyse(&scores);
    let leading = leading(&analyses);
    let findings = verdicts::judge(&plan.reporting.claims, &scores, &scores::of_fits(run));
    let traits: Vec<_> = plan
        .methods
        .iter()
        .map(|method| method.traits.as_slice())
        .collect();
    let (mut sections, mut terminal) = sections(&analyses, &plan.reporting, &traits);
    let costs = costs(plan);
    let boards = answer::leaderboards(&leading, &costs);
    let mut answers = Vec::from_iter(boards.iter().map(|board| Answer::new(board, &findings)));
    let mut answer_plots = Vec::from_iter(answer::ranking_plot(&boards));
    let (mut fronts, tradeoff) = tradeoff::report(run, &boards).unzip();
    let lead = fronts.as_mut().and_then(|fronts| fronts.lead.take());
    // A lone method has no rival, so the blend takes the place of what would be said of it.
    let is_alone = lead.is_some() && boards[0].comparisons.is_empty();
    if let Some((answer, plot)) = lead {
        answers.splice(..usize::from(is_alone), [answer]);
        answer_plots.insert(0, plot);
    }
    for answer in &mut answers {
        (answer.sentences).extend(plan.caveats().map(|text| printable(&(text + "."))));
    }
    let first = answers.len() - boards.len();
    let (by_subgroup, subgroups) = subgroups::report(run, &boards, &mut answers[first..]).unzip();
    if is_alone && subgroups.is_none() {
        answers.truncate(1);
    }
    let fronts = fronts.map(|fronts| Section::of_plots("Trade-off", fronts.plots));
    sections.splice(0..0, fronts.into_iter().chain(by_subgroup));
    terminal += &conclusions(&answers, &findings);
    sections.push(seeds::section(plan, &leading));
    sections.push(Section::of_plots("Errors", plots::of_errors(run, &leading)));
    sections.push(claim_figures(&findings));
    sections.push(Section {
        title: "Data, methods and fitting".to_owned(),
        tables: [super::schema::table(plan), tables::settings(plan)]
            .into_iter()
            .chain(search::budgets(plan))
            .chain(tables::decompositions(plan))
            .collect(),
        plots: plots::of_fits(run),
    });

    let warnings = [
        Vec::from_iter(runner::non_convergence(plan, outcomes)),
        runner::notes(plan, outcomes),
        runner::grid_edges(plan, outcomes),
        runner::range_ends(plan, outcomes),
        Vec::from_iter(scores::small_test_sets(plan)),
        left_out(&analyses),
    ]
    .concat();
    let page = Page {
        title: plan.name.clone(),
        answers,
        answer_plots,
        size: format!("{}, seed {}", size(&scores), plan.seed),
        description: plan.description.as_deref(),
        findings: &findings,
        warnings: &[&runner::failures(plan, outcomes), notices, &warnings].concat(),
        sections,
        table_width: plan.reporting.tables.width,
    };
    let (mut files, csv_files) = rayon::join(
        || page.files(),
        || {
            let mut csv_files = vec![files::scores(&scores), files::summary(&scores)];
            csv_files.extend(files::statistics(&analyses));
            csv_files.push(super::schema::file(plan));
            csv_files.extend(files::fits(run));
            csv_files.extend(search::file(run));
            csv_files.extend(seeds::file(plan, &scores));
            csv_files.extend(files::claims(&findings));
            csv_files.extend(ablation::file(&analyses));
            csv_files.extend(tradeoff.into_iter().chain(subgroups));
            csv_files.extend(timings::files(run, &leading));
            csv_files
        },
    );
    files.extend(csv_files);
    Report {
        manifest: manifest::of_run(plan, &scores),
        files,
        terminal,
        warnings,
    }
}

pub(super) fn costs(plan: &Plan) -> Vec<MethodCost> {
    let method_cost = |method: &Method| MethodCost {
        complexity: method.complexity() as usize,
        work: (!outside::is_within(&method.candidates)).then(|| {
            (plan.datasets.iter())
                .map(|d| method.cost(&d.data, d.most_training_rows(), plan.tune_folds))
                .sum()
        }),
    };
    plan.methods.iter().map(method_cost).collect()
}

/// The first metric of each target.
pub(super) fn leading<'a>(analyses: &'a [Analysis<'a>]) -> Vec<&'a Analysis<'a>> {
    let mut targets = BTreeSet::new();
    (analyses
        .iter()
        .filter(|analysis| targets.insert(analysis.measure.target())))
    .collect()
}

pub(super) fn claim_figures(findings: &[Finding]) -> Section {
    Section::of_plots(
        "Figures for the claims",
        findings.iter().filter_map(Finding::plot).collect(),
    )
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
        counted(scores.datasets.len(), "data set"),
        counted(scores.methods.len(), "method")
    )
}

/// A section for each measure, and the tables of it that the terminal shows.
pub(super) fn sections(
    analyses: &[Analysis],
    reporting: &Reporting,
    traits: &[&[(String, String)]],
) -> (Vec<Section>, String) {
    let (mut sections, mut terminal, firsts) = (Vec::new(), Vec::new(), leading(analyses));
    for analysis in analyses {
        let leading = firsts.iter().any(|&first| std::ptr::eq(first, analysis));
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
                tables::ranks_among_published(analysis, published),
            ];
            terminal.extend(both.iter().map(Table::terminal));
            tables.splice(1..1, both);
        }
        let mut plots = plots::of_scores(analysis, leading, traits);
        if let Some(ablation) = Ablation::new(analysis) {
            terminal.extend(leading.then(|| ablation.table().terminal()));
            tables.push(ablation.table());
            plots.extend(leading.then(|| ablation.plot()));
        }
        sections.push(Section {
            title: analysis.measure.title.clone(),
            tables,
            plots,
        });
    }
    (sections, terminal.join("\n"))
}

/// For the terminal, where the last lines are read first.
pub(super) fn conclusions(answers: &[Answer], findings: &[Finding]) -> String {
    let mut text: String = answers.iter().map(Answer::terminal).collect();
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
