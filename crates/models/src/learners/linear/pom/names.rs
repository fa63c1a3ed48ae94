//! How a table of coefficients orders categories, names thresholds and picks steps.

use crate::data::{Column, Conventions};
use crate::ordinal::Ranks;

/// Some of a column's categories, from the base on.
pub fn in_order(column: &Column, conventions: &Conventions, mut codes: Vec<usize>) -> Vec<usize> {
    if let (Some(first), Some(labels)) = (conventions.bases.get(&column.name), column.labels()) {
        let place = |&code: &usize| first.iter().position(|label| *label == labels[code]);
        codes.sort_by_cached_key(|code| place(code).unwrap_or(usize::MAX));
    }
    codes
}

/// `low|mid`, `mid|high`.
pub fn threshold_names(ranks: &Ranks, labels: &[String]) -> impl Iterator<Item = String> {
    (ranks.present.windows(2)).map(|pair| format!("{}|{}", labels[pair[0]], labels[pair[1]]))
}

/// The power of ten that suits a column with this standard deviation: 10 for ages, whose one year
/// would print as an odds ratio of 1.01.
pub fn round_step(deviation: f64) -> f64 {
    /// Here one unit is a fair step, as it is for a flag.
    const USUAL: std::ops::Range<f64> = 0.1..5.0;
    match deviation.is_normal() && !USUAL.contains(&deviation) {
        true => 10_f64.powi((2.0 * deviation).log10().floor() as i32),
        false => 1.0,
    }
}
