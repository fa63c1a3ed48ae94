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

    /// The positions among the derived columns of those that say nothing of words.
    pub(super) fn label_encodings(&self) -> impl Iterator<Item = usize> {
        let reads_words = |summand: &Summand| match *summand {
            Summand::Formula(formula) => matches!(formula, Formula::Length(_)),
            Summand::Lookup(at, _) => matches!(self.lookups[at].source, Source::Words { .. }),
        };
        let all = self.summands().into_iter().enumerate();
        all.filter_map(move |(at, summands)| (!summands.iter().all(reads_words)).then_some(at))
    }
}

impl Summand {
    /// The two columns that it reads, or the one twice.
    pub fn columns(self, encoders: &Encoders) -> [usize; 2] {
        match self {
            Self::Formula(formula) => formula.columns(),
            Self::Lookup(at, _) => encoders.lookups[at].source.columns(),
        }
    }

    /// Of a summand of two columns, what it reads of one: a date, or a term of a pair.
    pub fn side(self, side: usize, encoders: &Encoders, frame: &Frame, row: usize) -> f64 {
        if let Self::Lookup(at, _) = self
            && let Source::Pair { first, second, .. } = &encoders.lookups[at].source
        {
            let term = [first, second][side].term(frame, row);
            return term.map_or(f64::NAN, f64::from);
        }
        frame.cells[(row, self.columns(encoders)[side])]
    }

    /// Its value, from both [`side`](Self::side)s.
    pub fn of_sides(self, encoders: &Encoders, sides: [f64; 2]) -> f64 {
        let Self::Lookup(at, weights) = self else {
            return sides[1] - sides[0];
        };
        let lookup = &encoders.lookups[at];
        let term = match &lookup.source {
            Source::Pair { known, .. } if !sides.iter().any(|side| side.is_nan()) => {
                known.position(sides.map(|side| side as u32))
            }
            _ => None,
        };
        term.map_or(0.0, |term| lookup.weights[weights].1[term as usize].into())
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
