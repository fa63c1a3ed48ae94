//! The scores under each seed, and how much of their spread is due to the seeds.

use std::collections::BTreeSet;

use rankbench_study::plan::Plan;
use rankbench_tables::write::File;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::analysis::Analysis;
use crate::folder::csv_file::CsvValue::{Number, Text};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::pages::page::Section;
use crate::scores::Scores;
use crate::stats::VarianceComponents;
use crate::text::{listed, short};

/// `seeds.csv`, if the plan has several.
pub fn file(plan: &Plan, scores: &Scores) -> Option<File> {
    let mut writer = (plan.seeds > 1).then(|| CsvWriter::new(&csv_file::SEEDS))?;
    for (d, dataset) in plan.datasets.iter().enumerate() {
        for (m, method) in scores.methods.iter().enumerate() {
            for split in 0..dataset.splits.len() {
                let job = [Text(&dataset.name), Text(method), CsvValue::count(split)];
                for measure in &scores.measures {
                    let values = (measure.by_seed.get(d)).and_then(|all| all[m].get(split));
                    for (seed, &value) in values.into_iter().flatten().enumerate() {
                        let cells = [CsvValue::count(seed), Text(&measure.name), Number(value)];
                        writer.row(&job, &cells);
                    }
                }
            }
        }
    }
    Some(writer.finish())
}

/// `leading` has the first metric of each target.
pub fn section(plan: &Plan, leading: &[&Analysis]) -> Section {
    Section {
        title: "Seeds".to_owned(),
        tables: leading.iter().filter_map(|one| table(plan, one)).collect(),
        plots: Vec::new(),
    }
}

fn table(
    plan: &Plan,
    Analysis {
        scores, measure, ..
    }: &Analysis,
) -> Option<Table> {
    let caption = format!(
        "The standard deviation of {} between {} seeds and between splits.",
        measure.title, plan.seeds
    );
    let header = ["Data set", "Method", "Seeds", "Splits", "Due to seeds"];
    let mut table = Table::new(format!("seeds-{}", measure.slug), caption, header, 2);
    let mut unseeded = BTreeSet::new();
    for (dataset, methods) in scores.datasets.iter().zip(&measure.by_seed) {
        for (method, splits) in scores.methods.iter().zip(methods) {
            let whole =
                |seeds: &Vec<Option<f64>>| seeds.iter().copied().collect::<Option<Vec<_>>>();
            let splits = splits
                .iter()
                .filter_map(whole)
                .filter(|one| !one.is_empty());
            let splits = Vec::from_iter(splits);
            let Some(parts) = VarianceComponents::of(&splits) else {
                continue;
            };
            let is_constant = |seeds: &Vec<f64>| seeds.iter().all(|&score| score == seeds[0]);
            unseeded.extend(splits.iter().all(is_constant).then_some(method));
            let sd = |variance: f64| short(variance.sqrt());
            let percent = |share: f64| format!("{:.0}%", 100.0 * share);
            let cells = [
                &dataset.name,
                method,
                &sd(parts.seeds),
                &parts.splits.map_or(NONE.to_owned(), sd),
                &parts.share_of_seeds().map_or(NONE.to_owned(), percent),
            ];
            table.rows.push(cells.map(Cell::new).into());
        }
    }
    table.notes.push(
        "The last column is the seeds' share of the variance of one fit's score. A method that is not listed uses no \
         randomness. Scores and tests take each split's mean over the seeds; subgroups, blends and the plots of errors \
         and of fitting show the first seed."
            .to_owned(),
    );
    table.notes.extend((!unseeded.is_empty()).then(|| {
        format!(
            "On some data set, every seed gave {} the same scores. That shows no stability if the seed never reached \
             the method: a Python class gets it only through a random_state that is not set.",
            listed(unseeded)
        )
    }));
    (!table.rows.is_empty()).then_some(table)
}
