//! Ways to read a row as a few of many terms.

use super::formula::{Formula, label};
use super::lexicon::Lexicon;
use super::pairs::{Pairs, day};
use super::vocabulary::Vocabulary;
use crate::data::{Column, Frame};

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A term for each known label. The empty label stands for a missing cell.
    Labels { column: usize, known: Lexicon },
    Words {
        column: usize,
        vocabulary: Vocabulary,
    },
    /// A term for each stretch between ascending edges, and a last one for a missing number.
    Bins { formula: Formula, edges: Vec<f64> },
    /// A term for each known pair of two columns' terms.
    Pair {
        first: Side,
        second: Side,
        known: Pairs,
    },
}

/// One side of a pair.
#[derive(Clone, Debug, PartialEq)]
pub enum Side {
    /// Of labels or bins.
    Term(Box<Source>),
    /// The day of a date.
    Day(usize),
}

impl Side {
    pub fn term(&self, frame: &Frame, row: usize) -> Option<u32> {
        match self {
            Self::Term(source) => source.only_term(frame, row),
            Self::Day(column) => day(frame.cells[(row, *column)]),
        }
    }

    pub fn column(&self) -> usize {
        match self {
            Self::Term(source) => source.columns()[0],
            Self::Day(column) => *column,
        }
    }

    fn validate(&self, columns: &[Column]) -> bool {
        match self {
            Self::Term(source) => {
                let [first, second] = source.columns();
                first == second && source.validate(columns)
            }
            Self::Day(column) => *column < columns.len(),
        }
    }
}

impl Source {
    /// About equally many of `rows` fall into each of at most `count` bins.
    pub fn bins(formula: Formula, frame: &Frame, rows: &[usize], count: usize) -> Self {
        const SAMPLE: usize = 20_000;
        let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE).max(1));
        let mut values: Vec<f64> = sample.map(|&row| formula.value(frame, row)).collect();
        values.retain(|value| !value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        let (mut edges, mut start) = (Vec::new(), 0);
        for end in 1..values.len() {
            if values[end - 1] < values[end] && (end - start) * count >= values.len() {
                edges.push(values[end - 1].midpoint(values[end]));
                start = end;
            }
        }
        edges.retain(|edge| edge.is_finite());
        Self::Bins { formula, edges }
    }

    /// How many terms there are.
    pub fn width(&self) -> usize {
        match self {
            Self::Labels { known, .. } => known.count(),
            Self::Words { vocabulary, .. } => vocabulary.terms.count(),
            Self::Bins { edges, .. } => edges.len() + 2,
            Self::Pair { known, .. } => known.count(),
        }
    }

    /// The two columns that it reads, or the one twice.
    pub fn columns(&self) -> [usize; 2] {
        match self {
            Self::Labels { column, .. } | Self::Words { column, .. } => [*column; 2],
            Self::Bins { formula, .. } => formula.columns(),
            Self::Pair { first, second, .. } => [first.column(), second.column()],
        }
    }

    /// A row's term, if the source gives it one and no more.
    pub fn only_term(&self, frame: &Frame, row: usize) -> Option<u32> {
        match self {
            Self::Labels { column, known } => {
                known.position_of_label(label(frame, row, *column).unwrap_or_default())
            }
            Self::Words { .. } => None,
            Self::Bins { formula, edges } => Some(match formula.value(frame, row) {
                value if value.is_nan() => edges.len() + 1,
                value => edges.partition_point(|&edge| edge < value),
            } as u32),
            Self::Pair {
                first,
                second,
                known,
            } => known.position([first.term(frame, row)?, second.term(frame, row)?]),
        }
    }

    /// Each of a row's terms, with its value.
    pub fn terms(&self, frame: &Frame, row: usize, mut visit: impl FnMut(usize, f32)) {
        if let Self::Words { column, vocabulary } = self {
            let vector = vocabulary.vector(label(frame, row, *column).unwrap_or_default());
            vector
                .into_iter()
                .for_each(|(term, value)| visit(term as usize, value));
        } else if let Some(term) = self.only_term(frame, row) {
            visit(term as usize, 1.0);
        }
    }

    pub fn validate(&self, columns: &[Column]) -> bool {
        match self {
            Self::Labels { column, .. } => *column < columns.len(),
            Self::Words { column, vocabulary } => *column < columns.len() && vocabulary.validate(),
            Self::Bins { formula, .. } => formula.validate(columns),
            Self::Pair { first, second, .. } => first.validate(columns) && second.validate(columns),
        }
    }
}
