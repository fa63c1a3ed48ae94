//! The input and the result of a split search.

use super::tree::SplitRule;
use crate::trees::binning::{BinnedData, MISSING};
use crate::trees::objective::{Channel, GradPair};

pub struct SplitContext<'a> {
    pub codes: &'a BinnedData,
    pub channels: &'a [Channel],
    pub rows: &'a [u32],
    /// For each channel.
    pub totals: &'a [GradPair],
    /// The chance of each feature to be tried.
    pub column_share: f64,
}

pub struct SplitInfo {
    pub feature: usize,
    pub rule: SplitRule,
    /// The gain of both children together.
    pub gain: f32,
}

/// The monotone sign across a cut above the code `high`. Missing cells are not constrained.
#[inline(always)]
pub fn sign_across(high: u8, sign: f32) -> f32 {
    if high == MISSING { 0.0 } else { sign }
}
