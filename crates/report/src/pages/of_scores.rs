//! The part of a report that needs nothing but scores: for `compare`, and a study without its data.

use rankbench_study::plan::Reporting;
use rankbench_study::spec::PlanOutline;
use rankbench_tables::write::File;
use serde::{Deserialize, Serialize};

use crate::findings::leaderboard::MethodCost;
use crate::findings::verdicts;
use crate::pages::answer::{self, Answer};
use crate::pages::page::Page;
use crate::pages::{ablation, files, render};
use crate::scores::{self, Measure, Run, Scores};

#[derive(Serialize, Deserialize)]
pub struct ScoreRecord {
    pub scores: Scores,
    /// The figures of the fits that claims can test, where known.
    pub fits: Vec<Measure>,
    /// For each method, where known.
    pub costs: Vec<MethodCost>,
    pub outline: PlanOutline,
    pub warnings: Vec<String>,
}

impl ScoreRecord {
    pub fn of_run(run: Run, reference: Option<usize>, warnings: Vec<String>) -> Self {
        Self {
            scores: Scores {
                reference,
                ..scores::of_run(run)
            },
            fits: scores::of_fits(run),
            costs: render::costs(run.plan),
            outline: run.plan.outline(),
            warnings,
        }
    }

    pub fn scores_file(&self) -> File {
        files::scores(&self.scores)
    }

    /// The files, the text for a terminal and the warnings.
    pub fn render(&self, title: &str, reporting: &Reporting) -> (Vec<File>, String, Vec<String>) {
        let scores = &self.scores;
        let analyses = render::analyse(scores);
        let (mut warnings, mut left_out) = (self.warnings.clone(), render::left_out(&analyses));
        left_out.retain(|reason| !warnings.contains(reason));
        warnings.extend(left_out);
        let findings = verdicts::judge(&reporting.claims, scores, &self.fits);
        let boards = answer::leaderboards(&render::leading(&analyses), &self.costs);
        let answers = Vec::from_iter(boards.iter().map(|board| Answer::new(board, &findings)));
        let traits = Vec::from_iter(self.outline.methods.iter().map(|one| &one.traits[..]));
        let (mut sections, mut terminal) = render::sections(&analyses, reporting, &traits);
        terminal += &render::conclusions(&answers, &findings);
        sections.push(render::claim_figures(&findings));
        let page = Page {
            title: title.to_owned(),
            size: render::size(scores),
            description: None,
            answers,
            answer_plots: Vec::from_iter(answer::ranking_plot(&boards)),
            findings: &findings,
            warnings: &warnings,
            sections,
            table_width: reporting.tables.width,
        };
        let mut files = page.files();
        files.push(files::summary(scores));
        files.extend(files::statistics(&analyses));
        files.extend(files::claims(&findings));
        files.extend(ablation::file(&analyses));
        (files, terminal, warnings)
    }
}
