//! The values that a key may take.

use std::ops::RangeInclusive;

/// The range of a count such as `landmarks` or `epochs`. More can only be a typing error.
pub const SIZES: RangeInclusive<usize> = 1..=1_000_000;

pub const AUTO: &str = "auto";

/// The finite numbers that a key takes.
#[derive(Clone, Copy)]
pub struct Range {
    /// Completes the message "it must be ...".
    pub words: &'static str,
    pub holds: fn(f64) -> bool,
}

impl Range {
    pub const POSITIVE: Self = Self {
        words: "a number above 0",
        holds: |number| number > 0.0,
    };
    pub const NOT_NEGATIVE: Self = Self {
        words: "a number of 0 or more",
        holds: |number| number >= 0.0,
    };
}

/// The values that a key takes, which also decides how a spec's value is parsed.
#[derive(Clone)]
pub enum Domain {
    Flag,
    Count(RangeInclusive<usize>),
    /// `auto` leaves it to the learner.
    CountOrAuto(RangeInclusive<usize>),
    Number(Range),
    NumberOrWord(Range, &'static str),
    Word(Vec<&'static str>),
    /// A list of sizes.
    Layers,
    /// The name of a column.
    Column,
    /// A list of the names of features.
    Columns,
    /// A list of such lists.
    Products,
    /// One of these words, or a weight for each target.
    Weighting(Vec<&'static str>),
    /// One of these words for each of some columns.
    ByColumn(Vec<&'static str>),
    /// A count for each of some columns.
    CountByColumn(RangeInclusive<usize>),
    /// A list of methods.
    Members,
    /// The name of an external estimator.
    Name,
    /// A program and its arguments.
    Words,
    /// A map of arbitrary JSON values.
    Params,
}
