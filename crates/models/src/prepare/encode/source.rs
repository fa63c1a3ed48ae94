//! Ways to read a row as a few of many terms.

use super::formula::{Formula, label};
use super::lexicon::Lexicon;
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
        }
    }
}
