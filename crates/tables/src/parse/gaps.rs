//! Which cells of a column are missing.

use crate::fault::fold;
use crate::formats::{Cell, Declared, number};

/// The usual marks, less those that the column has as labels, and the spec's own codes.
#[derive(Debug, Default)]
pub struct Gaps {
    /// In a format with nulls of its own, all text is a value.
    keeps_all: bool,
    kept: Vec<String>,
    texts: Vec<String>,
    numbers: Vec<f64>,
}

impl Gaps {
    /// For a column whose cells are read as labels.
    pub fn among_labels(declared: &Declared) -> Self {
        let mut gaps = Self {
            keeps_all: declared.is_text(),
            ..Self::default()
        };
        if let Declared::Categorical(values) = declared {
            gaps.keep(values);
        }
        gaps
    }

    /// Says that these are labels, even if they look like a mark such as NA.
    pub fn keep<'a>(&mut self, labels: impl IntoIterator<Item = &'a String>) {
        let marks = labels.into_iter().filter(|l| Cell::text(l).is_missing());
        self.kept.extend(marks.cloned());
    }

    pub fn add_codes(&mut self, codes: &[String], declared: &Declared) {
        for code in codes.iter().map(|code| code.trim()) {
            self.texts.push(fold(code));
            let value = number::value(code).or_else(|| declared.code_of(code));
            self.numbers.extend(value);
            if *declared == Declared::Single {
                self.numbers.extend(value.map(|v| f64::from(v as f32)));
            }
        }
    }

    #[inline]
    pub fn has_codes(&self) -> bool {
        !self.texts.is_empty()
    }

    #[inline]
    pub fn holds(&self, cell: Cell<'_>, decimal: Option<char>) -> bool {
        (cell.is_missing() && !self.keeps(cell))
            || (self.has_codes() && self.is_code(cell, decimal))
    }

    fn keeps(&self, cell: Cell<'_>) -> bool {
        matches!(cell, Cell::Text(text) if !text.is_empty()
            && (self.keeps_all || self.kept.iter().any(|label| label == text)))
    }

    pub fn is_code(&self, cell: Cell<'_>, decimal: Option<char>) -> bool {
        let value = match cell {
            Cell::Real(value) => value,
            Cell::Integer(value) => value as f64,
            Cell::Flag(_) | Cell::Instant(_) => {
                return self.texts.contains(&fold(&cell.spelling()));
            }
            Cell::Text(text) => match number::parse(text, decimal) {
                Some((value, _)) => value,
                None => return self.texts.contains(&fold(text)),
            },
        };
        self.numbers.contains(&value)
    }
}
