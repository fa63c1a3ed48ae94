//! Tables in GitHub's Markdown.

use super::cells::{Cell, Table};
use crate::text::printable;

/// Text that shows as it is written, in a paragraph or in a cell.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn cell(cell: &Cell) -> String {
    let stars = if cell.bold { "**" } else { "" };
    format!("{stars}{}{stars}{}", escape(&cell.text), cell.mark)
}

impl Table {
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut text = format!("{}\n\n", escape(&self.caption_with_legend()));
        text += &line(self.header.iter().map(|title| escape(title)).collect());
        text += &line(
            (0..self.header.len())
                .map(|i| if i < self.labels { ":--" } else { "--:" }.to_owned())
                .collect(),
        );
        text.extend(
            self.all_rows()
                .map(|row| line(row.iter().map(cell).collect())),
        );
        text.extend(
            self.notes
                .iter()
                .map(|note| format!("\n{}\n", escape(note))),
        );
        text
    }
}
