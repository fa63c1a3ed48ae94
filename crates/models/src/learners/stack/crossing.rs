//! Whether two high-cardinality columns cross, as users do with the items that they rate.

use std::cmp::Reverse;

use crate::data::{Dataset, FEW_LABELS};

/// The columns with the most values that are tried against each other.
const MOST_TRIED: usize = 5;
/// Each value meets at least this many of the other column's, on average. With 1 they are nested.
const LEAST_PARTNERS: usize = 3;

/// From the columns alone.
pub fn may_cross(data: &Dataset) -> bool {
    data.users.is_some() || high_cardinality(data).len() > 1
}

/// Whether `user` is declared, or most of `rows` have a pair of values of their own. Such pairs
/// have no mean to learn, so only factors can tell how the two columns interact.
pub fn has_crossing(data: &Dataset, rows: &[usize]) -> bool {
    let columns = high_cardinality(data);
    let crosses = |(first, most): (usize, usize), second: usize| {
        let fewest_pairs = (LEAST_PARTNERS * most) as f64;
        (data.frame).crosses([first, second], rows.iter().copied(), fewest_pairs)
    };
    data.users.is_some()
        || (0..columns.len())
            .any(|at| (columns[at + 1..].iter()).any(|other| crosses(columns[at], other.0)))
}

/// Positions with their numbers of values, the most first.
fn high_cardinality(data: &Dataset) -> Vec<(usize, usize)> {
    let counts = (data.frame.columns.iter()).map(|column| column.labels().map_or(0, <[_]>::len));
    let mut columns = Vec::from_iter(counts.enumerate().filter(|one| one.1 > FEW_LABELS));
    columns.sort_by_key(|one| Reverse(one.1));
    columns.truncate(MOST_TRIED);
    columns
}
