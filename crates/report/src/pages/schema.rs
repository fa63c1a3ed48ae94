//! How the data sets' columns were read: `schema.csv`, and a short table for the report.

use std::collections::BTreeMap;

use rankbench_study::plan::Plan;
use rankbench_tables::fault::listed;
use rankbench_tables::schema::{ColumnSchema, Role};
use rankbench_tables::write::File;

use crate::draw::table::{Cell, Table};
use crate::folder::csv_file::CsvValue::Text;
use crate::folder::csv_file::{CsvWriter, SCHEMA};

pub fn file(plan: &Plan) -> File {
    let mut csv = CsvWriter::new(&SCHEMA);
    for dataset in &plan.datasets {
        for column in &dataset.schema.columns {
            csv.row(
                &[&*dataset.name, &column.name, column.role.name()].map(Text),
                &[column.kind_name(), column.source.name(), &column.note()].map(Text),
            );
        }
    }
    csv.finish()
}

pub fn table(plan: &Plan) -> Table {
    let header = ["Data set", "Targets", "Features", "Other columns"];
    let caption = "How the columns were read.".to_owned();
    let mut table = Table::new("schema".to_owned(), caption, header, header.len());
    for variants in plan.datasets.chunk_by(|a, b| a.family == b.family) {
        let (mut targets, mut kinds, mut others) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for column @ ColumnSchema { name, source, .. } in &variants[0].schema.columns {
            match column.role {
                Role::Target(_) => targets.push(format!("{name} ({})", column.kind_name())),
                Role::Feature => *kinds.entry(column.kind_name()).or_insert(0) += 1,
                role => (others
                    .entry((role.name(), source.name()))
                    .or_insert_with(Vec::new))
                .push(name),
            }
        }
        let kinds = kinds.iter().map(|(kind, count)| format!("{count} {kind}"));
        let others = (others.iter())
            .map(|((role, source), names)| format!("{role} ({source}): {}", listed(names)));
        let cells = [
            variants[0].family.clone(),
            targets.join(", "),
            Vec::from_iter(kinds).join(", "),
            Vec::from_iter(others).join("; "),
        ];
        table.rows.push(cells.map(Cell::new).into());
        let copies = variants[0].schema.copies();
        table.notes.extend(copies.map(|(text, source)| {
            format!("In {}, {text} ({}).", variants[0].family, source.name())
        }));
    }
    let note =
        "schema.csv has each column, and whether the spec, the file or an inference decided it.";
    table.notes.push(note.to_owned());
    table
}
