//! A table of typed columns that is already in memory, such as a data frame from Python.

use std::path::Path;
use std::sync::Arc;

use super::cell::Cell;
use super::declared::Declared;
use super::header::{Header, Numbering};
use super::table::{Table, Visit};
use crate::fault::InputError;

#[derive(Debug, PartialEq)]
pub struct TypedTable {
    /// Stands for the file in messages.
    pub name: String,
    pub columns: Vec<(String, Values)>,
}

/// One column. `None` and NaN are missing.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    Real(Vec<f64>),
    /// In days.
    Durations(Vec<f64>),
    /// One column of a row-major matrix of this `width`, which it shares with its neighbours.
    Strided {
        matrix: Arc<Vec<f64>>,
        column: usize,
        width: usize,
    },
    Single(Vec<f32>),
    Integer(Vec<Option<i64>>),
    Boolean(Vec<Option<bool>>),
    Text(Vec<Option<String>>),
    Categories {
        labels: Vec<String>,
        /// Positions in `labels`.
        codes: Vec<Option<u32>>,
        ordered: bool,
    },
    /// Numbers, some of which have names. Those are sorted by number.
    Coded {
        values: Vec<f64>,
        labels: Vec<(f64, String)>,
    },
    /// Microseconds since the start of 1970, in UTC.
    Timestamps(Vec<Option<i64>>),
    /// The name of a type that cannot be used.
    Unreadable(String),
}

impl Values {
    /// A name that several codes share is told apart by the code.
    pub(super) fn coded(values: Vec<f64>, labels: impl Iterator<Item = (f64, String)>) -> Self {
        let mut labels: Vec<_> = labels
            .map(|(code, label)| (code + 0.0, label.trim().to_owned()))
            .collect();
        labels.retain(|(_, label)| !label.is_empty());
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut seen = std::collections::HashSet::new();
        for (code, label) in &mut labels {
            if !seen.insert(label.clone()) {
                *label = format!("{label} ({code})");
            }
        }
        if labels.is_empty() {
            Self::Real(values)
        } else {
            Self::Coded { values, labels }
        }
    }

    fn len(&self) -> Option<usize> {
        Some(match self {
            Self::Real(values) | Self::Durations(values) | Self::Coded { values, .. } => {
                values.len()
            }
            Self::Strided { matrix, width, .. } => matrix.len() / width,
            Self::Single(values) => values.len(),
            Self::Integer(values) | Self::Timestamps(values) => values.len(),
            Self::Boolean(values) => values.len(),
            Self::Text(values) => values.len(),
            Self::Categories { codes, .. } => codes.len(),
            Self::Unreadable(_) => return None,
        })
    }

    fn declared(&self) -> Declared {
        match self {
            Self::Single(_) => Declared::Single,
            Self::Durations(_) => Declared::Duration,
            Self::Timestamps(_) => Declared::Date,
            Self::Coded { values, labels } => {
                let has_name = |value: &f64| {
                    labels
                        .binary_search_by(|(code, _)| code.total_cmp(&(value + 0.0)))
                        .is_ok()
                };
                Declared::Coded {
                    labels: labels.clone(),
                    complete: values.iter().filter(|v| !v.is_nan()).all(has_name),
                }
            }
            Self::Categories {
                labels,
                ordered: true,
                ..
            } => Declared::Ordered(labels.clone()),
            Self::Text(_) | Self::Categories { .. } => Declared::Text,
            Self::Unreadable(kind) => Declared::Unreadable(kind.clone()),
            _ => Declared::Nothing,
        }
    }

    #[inline(always)]
    fn real(&self, row: usize) -> Option<f64> {
        let value = match self {
            Self::Real(values) | Self::Durations(values) | Self::Coded { values, .. } => {
                values[row]
            }
            Self::Strided {
                matrix,
                column,
                width,
            } => matrix[row * width + column],
            Self::Single(values) => values[row].into(),
            _ => return None,
        };
        (!value.is_nan()).then_some(value)
    }

    /// A cell that is not [`real`](Self::real).
    fn other(&self, row: usize) -> Cell<'_> {
        let cell = match self {
            Self::Integer(values) => values[row].map(Cell::Integer),
            Self::Boolean(values) => values[row].map(Cell::Flag),
            Self::Text(values) => values[row].as_deref().map(Cell::text),
            Self::Categories { labels, codes, .. } => {
                codes[row].and_then(|code| Some(Cell::text(labels.get(code as usize)?)))
            }
            Self::Timestamps(values) => values[row].map(Cell::Instant),
            _ => None,
        };
        cell.unwrap_or(Cell::EMPTY)
    }
}

impl TypedTable {
    /// The row-major matrix whose columns these are, if it is all that the table holds.
    pub(crate) fn as_matrix(&self) -> Option<&[f64]> {
        let Values::Strided { matrix: first, .. } = &self.columns.first()?.1 else {
            return None;
        };
        let is_in_place = |(at, (_, values)): (usize, &(String, Values))| {
            matches!(values, Values::Strided { matrix, column, width }
                if Arc::ptr_eq(matrix, first) && (*column, *width) == (at, self.columns.len()))
        };
        self.columns
            .iter()
            .enumerate()
            .all(is_in_place)
            .then_some(first)
    }

    pub(crate) fn open(self: Arc<Self>) -> Result<Table, InputError> {
        let names = self.columns.iter().map(|(name, _)| name.trim().to_owned());
        let mut header = Header::new(
            Path::new(&self.name),
            names.collect(),
            Numbering::Rows,
            None,
        );
        header.declared = self.columns.iter().map(|(_, v)| v.declared()).collect();
        let lengths: Vec<_> = self.columns.iter().map(|(_, v)| v.len()).collect();
        let rows = lengths.iter().find_map(|&length| length).unwrap_or(0);
        if let Some(column) = lengths.iter().position(|l| l.is_some_and(|l| l != rows)) {
            let cause = format!("its length is not {rows}, like that of the first column");
            let error = header.at_column(column, cause);
            return Err(error.remedy("give every column a value for each row"));
        }
        let rows = move |_: &Header, visit: &mut Visit<'_>| {
            let mut cells = vec![Cell::EMPTY; self.columns.len()];
            (0..rows).try_for_each(|row| {
                for (cell, (_, values)) in cells.iter_mut().zip(&self.columns) {
                    // Numbers are most cells, and are written in place.
                    match values.real(row) {
                        Some(value) => *cell = Cell::Real(value),
                        None => *cell = values.other(row),
                    }
                }
                visit(row + 1, &cells)
            })
        };
        Ok(Table {
            header,
            rows: Box::new(rows),
        })
    }
}
