//! Whether a cell of a high-cardinality or text column says anything to a model.

use super::encoders::Encoders;
use super::source::Source;
use super::words::{Unit, Words};

impl Encoders {
    /// Whether they hold any label or term of a column.
    pub(crate) fn reads(&self, column: usize) -> bool {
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

    pub(crate) fn knows_label(&self, column: usize, label: &str) -> bool {
        (self.labels_of(column)).any(|known| known.position_of_label(label).is_some())
    }

    /// As a label, or by its words.
    pub(crate) fn knows(&self, column: usize, text: &str) -> bool {
        if self.knows_label(column, text) {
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
