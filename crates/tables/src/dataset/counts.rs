//! Tables whose rows stand for several cases each.

use super::loaded::Loaded;
use crate::fault::{InputError, limits};
use crate::formats::Header;

/// With each row as often as `counts` say, so that no later step needs to know of them.
pub fn write_out(
    header: &Header,
    column: usize,
    mut loaded: Loaded,
    counts: &[f64],
) -> Result<Loaded, InputError> {
    let total = counts.iter().sum::<f64>() as usize;
    // Each case also has a target, a row number and a place in each split.
    let width = loaded.data.frame.columns.len() + 4;
    limits::check_memory(&header.path, total, width).map_err(|error| {
        let cause = format!("the counts add up to {total} cases; {}", error.cause);
        header
            .at_column(column, cause)
            .remedy("divide the counts by a common factor, and round them")
    })?;
    let repeated = |(row, &count): (usize, &f64)| std::iter::repeat_n(row, count as usize);
    let rows = Vec::from_iter(counts.iter().enumerate().flat_map(repeated));
    loaded.data = loaded.data.with_rows(&rows);
    for subgroups in &mut loaded.subgroups {
        subgroups.of_row = rows.iter().map(|&row| subgroups.of_row[row]).collect();
    }
    let mut splits = loaded.data.given_splits.iter().flatten();
    if total == 0 || splits.any(|split| split.train.is_empty() || split.test.is_empty()) {
        let error = header.at_column(column, "the counts leave no case to train on or to test on");
        return Err(error.remedy("give some rows on each side a count above 0"));
    }
    Ok(loaded)
}
