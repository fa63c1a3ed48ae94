//! A table as data.

use serde::Serialize;

use crate::text::printable;

/// Stands for a figure that is undefined.
pub const NONE: &str = "–";

/// Follows a score that is significantly worse than the best of its row.
pub const WORSE: &str = "†";

#[derive(Serialize)]
pub struct Table {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub header: Vec<String>,
    /// How many of the first columns hold text. The rest hold numbers.
    pub labels: usize,
    pub rows: Vec<Vec<Cell>>,
    /// Rows that sum up the others.
    pub footer: Vec<Vec<Cell>>,
    pub notes: Vec<String>,
    /// "row" or "column": what a bold cell is the best of.
    pub best_of: &'static str,
}

#[derive(Clone, Default, Serialize)]
pub struct Cell {
    pub text: String,
    /// The best of its row, or in a transposed table of its column.
    pub bold: bool,
    pub mark: &'static str,
}

impl Cell {
    pub fn new(text: impl AsRef<str>) -> Self {
        Self {
            text: printable(text.as_ref()),
            ..Self::default()
        }
    }
}

impl Table {
    pub fn new(
        name: String,
        caption: String,
        header: impl IntoIterator<Item = impl AsRef<str>>,
        labels: usize,
    ) -> Self {
        Self {
            name,
            caption: printable(&caption),
            header: header
                .into_iter()
                .map(|title| printable(title.as_ref()))
                .collect(),
            labels,
            rows: Vec::new(),
            footer: Vec::new(),
            notes: Vec::new(),
            best_of: "row",
        }
    }

    /// Of a table with one column of labels. `corner` says what its other columns stand for.
    pub fn transposed(self, corner: &str) -> Self {
        let names = self.all_rows().map(|row| row[0].text.clone());
        let row = |(column, title): (usize, &String)| {
            let cells = self.all_rows().map(|row| Cell::clone(&row[column]));
            [Cell::new(title)].into_iter().chain(cells).collect()
        };
        let header = [corner.to_owned()].into_iter().chain(names).collect();
        let rows = (1..).zip(&self.header[1..]).map(row).collect();
        Self {
            header,
            rows,
            footer: Vec::new(),
            best_of: "column",
            ..self
        }
    }

    /// The caption of a format that has bold type.
    pub(super) fn caption_with_legend(&self) -> String {
        match self.has_bold() {
            true => format!(
                "{} The best of each {} is in bold.",
                self.caption, self.best_of
            ),
            false => self.caption.clone(),
        }
    }

    pub(super) fn all_rows(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.rows.iter().chain(&self.footer)
    }

    pub(super) fn has_bold(&self) -> bool {
        self.all_rows().flatten().any(|cell| cell.bold)
    }

    /// The characters in each column's longest cell.
    pub(super) fn cell_widths(&self) -> Vec<usize> {
        let widest = |column: usize| {
            self.all_rows()
                .map(|row| row[column].text.chars().count())
                .max()
        };
        (0..self.header.len())
            .map(|column| widest(column).unwrap_or(0))
            .collect()
    }

    /// The columns of each part of a table that is cut to fit `room`. Each part repeats the labels.
    pub(super) fn parts(&self, widths: &[usize], room: usize) -> Vec<Vec<usize>> {
        let room = room.saturating_sub(widths[..self.labels].iter().sum());
        let numbers: Vec<usize> = (self.labels..widths.len()).collect();
        let fits =
            |part: &[usize]| part.iter().map(|&column| widths[column]).sum::<usize>() <= room;
        let size = (1..=numbers.len())
            .map(|parts| numbers.len().div_ceil(parts))
            .find(|&size| numbers.chunks(size).all(fits));
        let labels: Vec<usize> = (0..self.labels).collect();
        match numbers.is_empty() {
            true => vec![labels],
            false => numbers
                .chunks(size.unwrap_or(1))
                .map(|part| [&labels, part].concat())
                .collect(),
        }
    }
}
