//! Which cells of a column are missing.

use super::raw::ReadAs;
use crate::fault::fold;
use crate::formats::Declared;
use crate::parse::{Cell, number};

/// The usual marks, less those that the column has as labels, and the spec's own codes.
#[derive(Clone, Debug, Default)]
pub struct MissingValues {
    /// In a format with nulls of its own, all text is a value.
    keeps_all: bool,
    /// Whether Stata's and SAS's marks are missing, as they are among numbers.
    has_dots: bool,
    kept: Vec<String>,
    texts: Vec<String>,
    numbers: Vec<f64>,
}

impl MissingValues {
    pub fn new(read_as: ReadAs, declared: &Declared) -> Self {
        let mut missing = Self {
            keeps_all: read_as == ReadAs::Labels && declared.is_text(),
            has_dots: matches!(read_as, ReadAs::Numbers | ReadAs::Dates),
            ..Self::default()
        };
        if let (ReadAs::Labels, Declared::Categorical(values)) = (read_as, declared) {
            missing.keep(values);
        }
        missing
    }

    /// Says that these are labels, even if they look like a mark such as NA.
    pub fn keep<'a>(&mut self, labels: impl IntoIterator<Item = &'a String>) {
        let marks = labels.into_iter().filter(|l| Cell::text(l).is_missing());
        self.kept.extend(marks.cloned());
    }

    pub fn add_codes(&mut self, codes: &[String], declared: &Declared) {
        for code in codes.iter().map(|code| code.trim()) {
            self.texts.push(fold(code));
            self.texts.extend(declared.text_code_of(code).map(fold));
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
            || (self.has_dots && cell.is_dot())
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
            Cell::Flag(_) | Cell::Instant(..) => {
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
