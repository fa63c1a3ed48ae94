//! The subgroups as `subgroups.csv`, a section of the page and sentences of the answer.

mod calibration;
mod naming;
mod scores;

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
    let with_subgroups =
        (plan.datasets.iter().enumerate()).filter(|(_, one)| !one.subgroups.is_empty());
    let tested = Vec::from_iter(with_subgroups.map(|(d, one)| (d, PooledTestSet::new(one))));
    let analyses = SubgroupAnalysis::all(run, &measured, &tested);
    analyses.first()?;
    let mut section = Section::of_plots("Subgroups", Vec::new());
    // Of a sweep, only the last.
    let is_last = |analysis: &&SubgroupAnalysis| {
        (plan.datasets.get(analysis.dataset + 1))
            .is_none_or(|next| next.family != analysis.planned.family)
    };
    let shown = Vec::from_iter(analyses.iter().filter(is_last).take(MOST_ANALYSES));
    for (number, analysis) in shown.iter().enumerate() {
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
        section.tables.push(scores::table(&view));
        section.plots.push(scores::plot(&view));
        let mut sentences = Vec::from_iter(scores::sentence(&view));
        if let Some(found) = calibration::CalibrationView::new(&view) {
            section.tables.push(found.table());
            section.plots.push(found.plot());
            sentences.extend(found.sentence());
        }
        (answers[at].sentences).extend(sentences.iter().map(|text| printable(text)));
    }
    Some((section, file(run, &analyses)))
}

fn file(run: Run, analyses: &[SubgroupAnalysis]) -> File {
    let mut writer = CsvWriter::new(&csv_file::SUBGROUPS);
    for analysis in analyses {
        for (m, method) in run.plan.methods.iter().enumerate() {
            for subgroup in &analysis.subgroups {
                for (measured, score) in analysis.measured.iter().zip(&subgroup.scores[m]) {
                    let [mean, low, high] =
                        csv_file::CsvValue::of_estimate(score.map(|one| one.estimate));
                    let keys = [
                        &*analysis.planned.name,
                        &method.name,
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
