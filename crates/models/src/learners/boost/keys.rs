//! The ranges of the keys that `boost` and `forest` share.

use std::ops::RangeInclusive;

use crate::contract::Range;

pub const SHARE: Range = Range {
    words: "a number above 0 and at most 1",
    holds: |share| share > 0.0 && share <= 1.0,
};
pub const DEPTHS: RangeInclusive<usize> = 1..=32;
