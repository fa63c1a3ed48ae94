//! Which items a factorisation machine has placed close together.

use rankbench_models::learners::Neighbours;
use rankbench_models::model::Model;

use super::explanation::Explanation;
use crate::draw::table::{Cell, Table};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::pages::page::Section;
use crate::text::{file_stem, listed};

/// What fits a page; the file holds everything.
const SHOWN_LABELS: usize = 15;
const SHOWN_NEIGHBOURS: usize = 3;

/// Of the `item` column if there is one, and else of each column of many values but the users'.
pub fn neighbours(model: &Model) -> Option<Explanation> {
    let conventions = &model.conventions;
    let is_wanted = |name: &str| match &conventions.item {
        Some(item) => item == name,
        None => !conventions.is_user_or_item(name),
    };
    let all = Neighbours::all(&model.pipeline, &model.columns, is_wanted);
    let tables = Vec::from_iter(all.iter().map(table));
    let mut writer = CsvWriter::new(&csv_file::NEIGHBOURS);
    for one in &all {
        for (label, nearest) in one.labels.iter().zip(&one.nearest) {
            for &(other, similarity) in nearest {
                let names = [&one.column, label, &one.labels[other]];
                writer.row(
                    &names.map(|name| CsvValue::Text(name)),
                    &[CsvValue::of(similarity)],
                );
            }
        }
    }
    Some(Explanation {
        csv_files: vec![writer.finish_unless_empty()?],
        findings: all.iter().map(finding).collect(),
        terminal: Vec::from_iter(tables.iter().map(Table::terminal)).join("\n"),
        sections: vec![Section {
            title: "What lies close together".to_owned(),
            tables,
            plots: Vec::new(),
        }],
        warnings: Vec::new(),
    })
}

fn finding(one: &Neighbours) -> String {
    let nearest = one.nearest[0].iter().take(SHOWN_NEIGHBOURS);
    format!(
        "The commonest value of {}, {}, lies closest to {}.",
        one.column,
        one.labels[0],
        listed(nearest.map(|&(other, _)| &one.labels[other]))
    )
}

fn table(one: &Neighbours) -> Table {
    let mut table = Table::new(
        format!("neighbours-{}", file_stem(&one.column)),
        format!("The commonest values of {}, and their nearest", one.column),
        [&one.column, "Nearest", "Second", "Third"],
        1 + SHOWN_NEIGHBOURS,
    );
    let row = |(label, nearest): (&String, &Vec<(usize, f64)>)| {
        let cell = |&(other, similarity): &(usize, f64)| {
            Cell::new(format!("{} ({similarity:.2})", one.labels[other]))
        };
        let nearest = nearest.iter().take(SHOWN_NEIGHBOURS).map(cell);
        [Cell::new(label)].into_iter().chain(nearest).collect()
    };
    let rows = one.labels.iter().zip(&one.nearest).take(SHOWN_LABELS);
    table.rows.extend(rows.map(row));
    table.notes.push(
        "In brackets is the cosine of the two values' factors. Near 1, whatever raises one's rank \
         raises the other's. How high each ranks on average plays no part."
            .to_owned(),
    );
    table
}
