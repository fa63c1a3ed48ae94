//! The subgroups as `subgroups.csv`, a section of the page and sentences of the answer.

mod calibration;
mod naming;
mod scores;
pub mod users;

use rankbench_tables::write::File;

use crate::findings::leaderboard::Leaderboard;
use crate::findings::subgroups::SubgroupAnalysis;
use crate::folder::csv_file;
use crate::folder::csv_file::CsvValue::Text;
use crate::folder::csv_file::CsvWriter;
use crate::pages::answer::Answer;
use crate::pages::page::Section;
use crate::scores::{PooledTestSet, Run};
use crate::text::printable;
use naming::SubgroupView;

/// The page shows this many targets and data sets. The file has all.
const MOST_ANALYSES: usize = 6;

/// Adds what it finds to `answers`, which has one for each of `boards`.
pub fn report(run: Run, boards: &[Leaderboard], answers: &mut [Answer]) -> Option<(Section, File)> {
    let (plan, measured) = (run.plan, run.plan.measured());
    let with_subgroups = (plan.datasets.iter().enumerate())
        .filter(|(_, one)| !one.subgroups.is_empty() || one.data.users.is_some());
    let mut tested = Vec::from_iter(with_subgroups.map(|(d, one)| (d, PooledTestSet::new(one))));
    if let Some(answer) = answers.first_mut() {
        answer.sentences.extend(users::of_run(plan, &tested));
    }
    tested.retain(|(_, one)| !one.subgroups.is_empty());
    let analyses = SubgroupAnalysis::all(run, &measured, &tested);
    analyses.first()?;
    let mut section = Section::of_plots("Subgroups", Vec::new());
    // Of a sweep, only the last.
    let is_last = |&&(at, _): &&(usize, SubgroupAnalysis)| {
        (plan.datasets.get(at + 1)).is_none_or(|next| next.family != plan.datasets[at].family)
    };
    let shown = Vec::from_iter(analyses.iter().filter(is_last).take(MOST_ANALYSES));
    for (number, (_, analysis)) in shown.iter().enumerate() {
        let target = analysis.measured[0]
            .name
            .split_once(':')
            .map(|(_, target)| target);
        let Some(at) = boards
            .iter()
            .position(|board| board.analysis.measure.target() == target)
        else {
            continue;
        };
        let Some(view) = SubgroupView::new(
            plan,
            analysis,
            &boards[at],
            (shown.len() > 1).then_some(number + 1),
        ) else {
            continue;
        };
        answers[at].sentences.extend(show(&view, &mut section));
    }
    let methods = Vec::from_iter(plan.methods.iter().map(|method| &*method.name));
    let named = analyses.iter().map(|(_, one)| (one.name, one));
    Some((section, file(&methods, named)))
}

/// Adds a saved model's tables and plots to `section`, and gives its sentences.
pub fn of_one_model(
    analysis: &SubgroupAnalysis,
    number: Option<usize>,
    section: &mut Section,
) -> Vec<String> {
    show(&SubgroupView::of_one_model(analysis, number), section)
}

fn show(view: &SubgroupView, section: &mut Section) -> Vec<String> {
    section.tables.push(scores::table(view));
    section.plots.push(scores::plot(view));
    let mut sentences = scores::sentences(view);
    if let Some(found) = calibration::CalibrationView::new(view) {
        section.tables.push(found.table());
        section.plots.push(found.plot());
        sentences.extend(found.sentence());
    }
    sentences.iter().map(|text| printable(text)).collect()
}

/// Each analysis comes with the name of its data set.
pub fn file<'a>(
    methods: &[&str],
    analyses: impl Iterator<Item = (&'a str, &'a SubgroupAnalysis<'a>)>,
) -> File {
    let mut writer = CsvWriter::new(&csv_file::SUBGROUPS);
    for (dataset, analysis) in analyses {
        for (m, &method) in methods.iter().enumerate() {
            for subgroup in &analysis.subgroups {
                for (measured, score) in analysis.measured.iter().zip(&subgroup.scores[m]) {
                    let [mean, low, high] =
                        csv_file::CsvValue::of_estimate(score.map(|one| one.estimate));
                    let keys = [
                        dataset,
                        method,
                        subgroup.column,
                        subgroup.value,
                        &measured.name,
                    ];
                    let rows = csv_file::CsvValue::count(subgroup.rows);
                    writer.row(&keys.map(Text), &[rows, mean, low, high]);
                }
            }
        }
    }
    writer.finish()
}
