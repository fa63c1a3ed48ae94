//! The subgroups as `subgroups.csv`, a section of the page and sentences of the answer.

mod calibration;
mod naming;
mod scores;

use rankbench_tables::write::File;

use crate::findings::field::Field;
use crate::findings::subgroups::Study;
use crate::folder::sheet;
use crate::folder::sheet::Field::{Number, Text};
use crate::folder::sheet::Sheet;
use crate::pages::answer::Answer;
use crate::pages::page::Section;
use crate::scores::{Run, Tested};
use crate::text::printable;
use naming::View;

/// The page shows this many targets and data sets. The file has all.
const MOST_STUDIES: usize = 6;

/// Adds what it finds to `answers`, which has one for each of `fields`.
pub fn report(run: Run, fields: &[Field], answers: &mut [Answer]) -> Option<(Section, File)> {
    let (plan, measured) = (run.plan, run.plan.measured());
    let with_subgroups =
        (plan.datasets.iter().enumerate()).filter(|(_, one)| !one.subgroups.is_empty());
    let tested = Vec::from_iter(with_subgroups.map(|(d, one)| (d, Tested::new(one))));
    let studies = Study::all(run, &measured, &tested);
    studies.first()?;
    let mut section = Section {
        title: "Subgroups".to_owned(),
        tables: Vec::new(),
        plots: Vec::new(),
    };
    // Of a sweep, only the last.
    let is_last = |study: &&Study| {
        (plan.datasets.get(study.dataset + 1))
            .is_none_or(|next| next.family != study.planned.family)
    };
    let shown = Vec::from_iter(studies.iter().filter(is_last).take(MOST_STUDIES));
    for (number, study) in shown.iter().enumerate() {
        let target = study.measured[0]
            .name
            .split_once(':')
            .map(|(_, target)| target);
        let Some(at) = fields
            .iter()
            .position(|field| field.analysis.measure.target() == target)
        else {
            continue;
        };
        let Some(view) = View::new(
            plan,
            study,
            &fields[at],
            (shown.len() > 1).then_some(number + 1),
        ) else {
            continue;
        };
        section.tables.push(scores::table(&view));
        section.plots.push(scores::plot(&view));
        let mut sentences = Vec::from_iter(scores::tell(&view));
        if let Some(found) = calibration::Calibrated::new(&view) {
            section.tables.push(found.table());
            section.plots.push(found.plot());
            sentences.extend(found.tell());
        }
        (answers[at].sentences).extend(sentences.iter().map(|text| printable(text)));
    }
    Some((section, file(run, &studies)))
}

fn file(run: Run, studies: &[Study]) -> File {
    let mut sheet = Sheet::new(&sheet::SUBGROUPS);
    for study in studies {
        for (m, method) in run.plan.methods.iter().enumerate() {
            for subgroup in &study.subgroups {
                for (measured, figure) in study.measured.iter().zip(&subgroup.figures[m]) {
                    let estimate = figure.map(|figure| figure.estimate);
                    let (low, high) = estimate.and_then(|one| one.interval).unzip();
                    let keys = [
                        &*study.planned.name,
                        &method.name,
                        subgroup.column,
                        subgroup.value,
                        &measured.name,
                    ];
                    let rows = Some(subgroup.rows as f64);
                    sheet.row(
                        &keys.map(Text),
                        &[rows, estimate.map(|one| one.value), low, high].map(Number),
                    );
                }
            }
        }
    }
    sheet.finish()
}
