//! Tables in plain text.

use super::cells::{Cell, Table};
use crate::text::{printable, wrap};

/// Fixed, so that the output is the same in every terminal and in a file.
const WIDTH: usize = 120;

impl Table {
    pub fn terminal(&self) -> String {
        let widths: Vec<usize> = (self.cell_widths().into_iter().zip(&self.header))
            .map(|(cells, title)| cells.max(title.chars().count()))
            .collect();
        let legend = if self.has_bold() {
            &format!(" * is the best of its {}.", self.best_of)
        } else {
            ""
        };
        let mut lines = wrap(&format!("{}{legend}", self.caption), WIDTH);
        for columns in self.parts(
            &widths.iter().map(|width| width + 3).collect::<Vec<_>>(),
            WIDTH,
        ) {
            let line = |row: &Vec<Cell>| {
                let cells = columns.iter().map(|&i| {
                    let (Cell { text, bold, mark }, width) = (&row[i], widths[i]);
                    let mark = if *bold { "*" } else { mark };
                    if i < self.labels {
                        format!("{text:width$} ")
                    } else {
                        format!("{text:>width$}{mark:1}")
                    }
                });
                cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
            };
            let rule = "─".repeat(columns.iter().map(|&i| widths[i] + 3).sum::<usize>() - 2);
            lines.extend([
                String::new(),
                line(&self.header.iter().map(Cell::new).collect()),
                rule.clone(),
            ]);
            lines.extend(self.rows.iter().map(line));
            if !self.footer.is_empty() {
                lines.push(rule);
                lines.extend(self.footer.iter().map(line));
            }
        }
        if !self.notes.is_empty() {
            lines.push(String::new());
        }
        lines.extend(
            self.notes
                .iter()
                .flat_map(|note| wrap(&printable(note), WIDTH)),
        );
        lines.join("\n") + "\n"
    }
}
