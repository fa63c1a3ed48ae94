//! What a search for a split is given, and what it finds.

use super::tree::Rule;
use crate::trees::binning::Codes;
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
