//! The columns of new rows that say nothing to a model, as it has not seen their values.

use super::encoders::{ColumnTransform, Encoders};
use super::formula::label;
use super::source::Source;
use super::words::{Unit, Words};
use crate::data::Frame;

/// So many cells of a column are looked at.
const SAMPLE: usize = 400;

impl Encoders {
    /// The high-cardinality and text columns in which most cells that are filled are unknown.
    pub fn unknown_columns(&self, frame: &Frame) -> Vec<usize> {
        let is_unknown = |&column: &usize| {
            let cells = || (0..frame.rows()).filter_map(|row| label(frame, row, column));
            let sample = cells().step_by(cells().count().div_ceil(SAMPLE).max(1));
            let (known, unknown): (Vec<_>, Vec<_>) =
                sample.partition(|text| self.knows(column, text));
            unknown.len() > known.len() && self.reads(column)
        };
        let many_valued = self.transforms.iter().filter(|(_, transform)| {
            matches!(
                transform,
                ColumnTransform::Common(_) | ColumnTransform::Pooled(_)
            )
        });
        many_valued.map(|one| one.0).filter(is_unknown).collect()
    }

    /// Whether they hold any label or term of a column.
    fn reads(&self, column: usize) -> bool {
        let mut labels = self.labels_of(column).flat_map(|known| known.texts());
        labels.any(|label| !label.is_empty()) || self.vocabularies(column).next().is_some()
    }

    fn vocabularies(&self, column: usize) -> impl Iterator<Item = &super::Vocabulary> {
        self.lookups
            .iter()
            .filter_map(move |one| match &one.source {
                Source::Words {
                    column: at,
                    vocabulary,
                } if *at == column => Some(vocabulary),
                _ => None,
            })
    }

    fn knows(&self, column: usize, text: &str) -> bool {
        if (self.labels_of(column)).any(|known| known.position_of_label(text).is_some()) {
            return true;
        }
        let words = Words::of(text);
        self.vocabularies(column).any(|vocabulary| {
            let (mut all, mut known) = (0, 0);
            words.terms(vocabulary.unit, |term| {
                all += 1;
                known += usize::from(vocabulary.terms.position(term).is_some());
            });
            // Most pairs of words are new in any text, and many runs of letters are known in any.
            match vocabulary.unit {
                Unit::Words => 8 * known > all,
                Unit::Letters => 2 * known > all,
            }
        })
    }
}
