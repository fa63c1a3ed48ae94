//! What a search for a split is given, and what it finds.

use super::tree::Rule;
use crate::trees::binning::{Codes, MISSING};
use crate::trees::objective::{Channel, Pair};

pub struct Node<'a> {
    pub codes: &'a Codes,
    pub channels: &'a [Channel],
    pub rows: &'a [u32],
    /// For each channel.
    pub totals: &'a [Pair],
    /// The chance of each feature to be tried.
    pub column_share: f64,
}

pub struct Split {
    pub feature: usize,
    pub rule: Rule,
    /// Of both sides together.
    pub gain: f32,
}

/// The trend that must hold across a cut above the code `high`. Missing cells have no place in it.
#[inline(always)]
pub fn trend_across(high: u8, trend: f32) -> f32 {
    if high == MISSING { 0.0 } else { trend }
}
