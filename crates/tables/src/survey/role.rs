//! The parts that a column can play in a study.

use crate::formats::Declared;
use crate::parse::Expect;

/// What a column that is neither feature nor target says about each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Task,
    Group,
    Query,
    Weight,
    Counts,
    Split,
    Time,
}

impl Role {
    /// In the spec.
    pub fn key(self) -> &'static str {
        match self {
            Self::Split | Self::Time => "split",
            Self::Counts => "counts",
            _ => self.noun(),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Group => "group",
            Self::Query => "query",
            Self::Weight => "weight",
            Self::Counts => "count",
            Self::Split => "fold",
            Self::Time => "time",
        }
    }

    pub fn expect(self, declared: &Declared) -> Expect {
        match self {
            Self::Task | Self::Split => Expect::Labels,
            Self::Group | Self::Query => Expect::Identifiers,
            Self::Time if *declared == Declared::Date => Expect::Dates,
            Self::Time => Expect::Either,
            Self::Weight | Self::Counts => Expect::Numbers,
        }
    }
}
