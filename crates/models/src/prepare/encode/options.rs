//! The options of the encoders, which each learner chooses.

use crate::data::{Column, Conventions};

/// Fits with equal options share their encoders.
#[derive(Clone, Debug, PartialEq)]
pub struct EncoderOptions {
    pub mode: EncodingMode,
    /// Whether the numbers of new rows are clipped to the range of the training rows.
    pub clips: bool,
    /// Columns with a monotone constraint. Nothing is derived from them, as that could break it.
    pub monotone: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncodingMode {
    /// The table as it is, for an external method that encodes it itself.
    Raw,
    /// The user's own columns, since their coefficients are to be read. It alone keeps the rare
    /// labels of a small category, whose names a table of coefficients prints.
    Original,
    /// The user's own columns without rare labels, for a learner that has no use for more.
    Underived,
    /// For weighted sums and networks. Each derived column belongs to one of the user's.
    Smooth,
    Trees,
    /// For a learner with parameters for each label: all labels, and what a text's words say.
    Factors,
    /// For a stack, whose members are of every kind.
    Both,
}

impl EncoderOptions {
    /// If `column` has the words and bounds of a monotone column, that column's name.
    pub(super) fn monotone_source<'a>(
        &self,
        column: &Column,
        conventions: &'a Conventions,
    ) -> Option<&'a String> {
        (conventions.words.get(&column.name)).filter(|source| self.monotone.contains(source))
    }

    pub(super) fn derives_from(&self, column: &Column) -> bool {
        self.mode.derives() && !self.monotone.contains(&column.name)
    }
}

impl EncodingMode {
    pub(super) fn serves_smooth(self) -> bool {
        matches!(self, Self::Smooth | Self::Both)
    }

    pub(super) fn serves_trees(self) -> bool {
        matches!(self, Self::Trees | Self::Both)
    }

    pub(super) fn serves_factors(self) -> bool {
        matches!(self, Self::Factors | Self::Both)
    }

    pub(super) fn derives(self) -> bool {
        self.serves_smooth() || self.serves_trees() || self.serves_factors()
    }
}

impl From<EncodingMode> for EncoderOptions {
    fn from(mode: EncodingMode) -> Self {
        Self {
            mode,
            clips: false,
            monotone: Vec::new(),
        }
    }
}
