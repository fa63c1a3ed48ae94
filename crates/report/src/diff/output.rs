//! The changes as text or as Markdown.

use std::collections::BTreeSet;

use rankbench_tables::fault::counted;

use super::rows::{Change, ChangeKind};
use super::{Changes, FileChanges};
use crate::draw::table::escape as escape_markdown;
use crate::draw::table::{Cell, Table};
use crate::text::{printable, short};

impl Changes {
    /// `limit` is the most changes to list for each file. Changed verdicts are all listed.
    pub fn terminal(&self, limit: usize) -> String {
        self.paragraphs(limit, self.headline(), Table::terminal, printable)
    }

    pub fn markdown(&self, limit: usize) -> String {
        self.paragraphs(
            limit,
            format!("**{}**", self.headline()),
            Table::markdown,
            escape_markdown,
        )
    }

    fn paragraphs(
        &self,
        limit: usize,
        headline: String,
        table: fn(&Table) -> String,
        text: fn(&str) -> String,
    ) -> String {
        let mut paragraphs = vec![headline + "\n"];
        for file in &self.files {
            let listed = file.table(limit);
            paragraphs.push(if listed.rows.is_empty() {
                text(&listed.caption) + "\n"
            } else {
                table(&listed)
            });
        }
        paragraphs.extend(
            self.notes
                .iter()
                .map(|note| format!("Note: {}\n", text(note))),
        );
        paragraphs.join("\n")
    }

    fn headline(&self) -> String {
        let verdicts: usize = self
            .files
            .iter()
            .map(|file| file.rows(ChangeKind::ClaimVerdict))
            .sum();
        match (self.files.len(), verdicts) {
            (0, _) => format!("No differences in {}.", counted(self.compared, "row")),
            (files, 0) => format!("The results differ in {}.", counted(files, "file")),
            (files, _) => format!(
                "The results differ in {}, and {} changed.",
                counted(files, "file"),
                counted(verdicts, "verdict")
            ),
        }
    }
}

impl ChangeKind {
    fn name(self) -> &'static str {
        match self {
            Self::ClaimVerdict | Self::Changed => "changed",
            Self::Missing => "missing",
            Self::AddedColumn => "added",
        }
    }
}

impl FileChanges {
    fn rows(&self, kind: ChangeKind) -> usize {
        self.changes
            .iter()
            .filter(|change| change.kind == kind)
            .map(|change| &change.key)
            .collect::<BTreeSet<_>>()
            .len()
    }

    fn table(&self, limit: usize) -> Table {
        let mut parts = self.faults.clone();
        let mut listed: Vec<&Change> = Vec::new();
        for kind in [
            ChangeKind::ClaimVerdict,
            ChangeKind::Missing,
            ChangeKind::AddedColumn,
            ChangeKind::Changed,
        ] {
            let (noun, most) = match kind {
                ChangeKind::ClaimVerdict => ("verdict", usize::MAX),
                _ => ("row", limit),
            };
            let rows = self.rows(kind);
            parts.extend((rows > 0).then(|| format!("{} {}", counted(rows, noun), kind.name())));
            let of_kind = self.changes.iter().filter(|change| change.kind == kind);
            listed.extend(of_kind.take(most));
        }
        let header = [
            &["change"],
            self.keys,
            &["column", "old", "new", "difference"],
        ]
        .concat();
        let mut table = Table::new(
            String::new(),
            format!("{}: {}.", self.name, parts.join(", ")),
            &header,
            header.len(),
        );
        for change in &listed {
            let difference = change.difference().map(short).unwrap_or_default();
            let cells =
                change
                    .key
                    .iter()
                    .chain([&change.column, &change.old, &change.new, &difference]);
            table.rows.push(
                [Cell::new(change.kind.name())]
                    .into_iter()
                    .chain(cells.map(Cell::new))
                    .collect(),
            );
        }
        if listed.len() < self.changes.len() {
            table.notes.push(format!(
                "{} more; --limit lists them.",
                self.changes.len() - listed.len()
            ));
        }
        table
    }
}
