//! A derived column as a sum, of which each summand reads one or two of the user's columns.

use super::encoders::Encoders;
use super::formula::Formula;
use super::source::Source;
use crate::data::Frame;

#[derive(Clone, Copy, Debug)]
pub enum Summand {
    Formula(Formula),
    /// The position of a lookup, and of a set of its weights.
    Lookup(usize, usize),
}

impl Encoders {
    /// For each derived column, what is added up.
    pub(crate) fn summands(&self) -> Vec<Vec<Summand>> {
        let formulas = self
            .derived
            .iter()
            .map(|one| one.formula.map(Summand::Formula));
        let mut all = Vec::from_iter(formulas.map(Vec::from_iter));
        for (at, lookup) in self.lookups.iter().enumerate() {
            for (weights, (derived, _)) in lookup.weights.iter().enumerate() {
                all[*derived].push(Summand::Lookup(at, weights));
            }
        }
        all
    }
}

impl Summand {
    /// The columns that it reads. They differ only for the days between two dates.
    pub fn columns(self, encoders: &Encoders) -> [usize; 2] {
        let formula = match self {
            Self::Formula(formula) => formula,
            Self::Lookup(at, _) => match encoders.lookups[at].source {
                Source::Labels { column, .. } | Source::Words { column, .. } => return [column; 2],
                Source::Bins { formula, .. } => formula,
            },
        };
        match formula {
            Formula::Between { from, to } => [from, to],
            Formula::Cell(column)
            | Formula::Length(column)
            | Formula::Part { column, .. }
            | Formula::Wave { column, .. } => [column; 2],
        }
    }

    pub fn value(self, encoders: &Encoders, frame: &Frame, row: usize) -> f64 {
        match self {
            Self::Formula(formula) => formula.value(frame, row),
            Self::Lookup(at, weights) => {
                let (lookup, mut sum) = (&encoders.lookups[at], 0.0);
                let weights = &lookup.weights[weights].1;
                (lookup.source).terms(frame, row, |term, value| {
                    sum += f64::from(value * weights[term])
                });
                sum
            }
        }
    }
}
