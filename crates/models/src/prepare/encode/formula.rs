//! Numbers that follow from a row's cells, with nothing learned.

use std::f64::consts::TAU;

use super::calendar::Cycle;
use crate::data::{Column, Frame};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Cell(usize),
    /// The month, day, weekday or hour of a date.
    Part {
        column: usize,
        cycle: Cycle,
    },
    /// A sine or cosine that turns so many times in a cycle.
    Wave {
        column: usize,
        cycle: Cycle,
        turns: u8,
        is_cosine: bool,
    },
    /// The days from one date to another.
    Between {
        from: usize,
        to: usize,
    },
    /// The logarithm of a text's length.
    Length(usize),
}

impl Formula {
    pub fn value(self, frame: &Frame, row: usize) -> f64 {
        let cell = |column: usize| frame.cells[(row, column)];
        match self {
            Self::Cell(column) => cell(column),
            Self::Part { column, cycle } => cycle.part(cell(column)),
            Self::Wave {
                column,
                cycle,
                turns,
                is_cosine,
            } => {
                let angle = TAU * f64::from(turns) * cycle.phase(cell(column));
                if is_cosine { angle.cos() } else { angle.sin() }
            }
            Self::Between { from, to } => cell(to) - cell(from),
            Self::Length(column) => (label(frame, row, column).map_or(0, str::len) as f64).ln_1p(),
        }
    }

    /// The two columns that it reads, or the one twice.
    pub fn columns(self) -> [usize; 2] {
        match self {
            Self::Cell(column)
            | Self::Length(column)
            | Self::Part { column, .. }
            | Self::Wave { column, .. } => [column; 2],
            Self::Between { from, to } => [from, to],
        }
    }

    pub fn validate(self, columns: &[Column]) -> bool {
        self.columns().iter().all(|&at| at < columns.len())
    }
}

/// `None` for a missing cell.
pub fn label(frame: &Frame, row: usize, column: usize) -> Option<&str> {
    let (cell, labels) = (frame.cells[(row, column)], frame.columns[column].labels()?);
    (!cell.is_nan()).then(|| labels[cell as usize].as_str())
}
