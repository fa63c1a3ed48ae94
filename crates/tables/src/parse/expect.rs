//! What a column is read as.

use crate::formats::Declared;

/// What the cells may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Numbers or text, but not both.
    Either,
    /// Numbers, text or both, of which `feature::frame` makes one kind.
    Anything,
    Numbers,
    Dates,
    /// Labels, even where they look like numbers.
    Labels,
    /// Labels, of which there may be any number.
    Identifiers,
}

impl Expect {
    /// For a feature of which the spec says nothing.
    pub fn of(declared: &Declared) -> Self {
        match declared {
            Declared::Categorical(_) | Declared::Text | Declared::Ordered(_) => Self::Labels,
            Declared::Coded { complete: true, .. } => Self::Labels,
            Declared::Date => Self::Dates,
            _ => Self::Anything,
        }
    }

    pub(super) fn is_labels(self) -> bool {
        matches!(self, Self::Labels | Self::Identifiers)
    }
}
