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
    let rows = repeated_rows(header, column, counts, loaded.data.frame.columns.len())?;
    loaded.data = loaded.data.with_rows(&rows);
    for subgroups in &mut loaded.subgroups {
        subgroups.of_row = rows.iter().map(|&row| subgroups.of_row[row]).collect();
    }
    let mut splits = loaded.data.given_splits.iter().flatten();
    if rows.is_empty() || splits.any(|split| split.train.is_empty() || split.test.is_empty()) {
        let error = header.at_column(column, "the counts leave no case to train on or to test on");
        return Err(error.remedy("give some rows on each side a count above 0"));
    }
    Ok(loaded)
}

/// Each row as often as `counts` say, if there is memory for so many of `width` cells.
pub fn repeated_rows(
    header: &Header,
    column: usize,
    counts: &[f64],
    width: usize,
) -> Result<Vec<usize>, InputError> {
    let total = counts.iter().sum::<f64>() as usize;
    // Each case also has a target, a row number and a place in each split.
    limits::check_memory(&header.path, total, width + 4).map_err(|error| {
        let cause = format!("the counts add up to {total} cases; {}", error.cause);
        header
            .at_column(column, cause)
            .remedy("divide the counts by a common factor, and round them")
    })?;
    let repeated = |(row, &count): (usize, &f64)| std::iter::repeat_n(row, count as usize);
    Ok(counts.iter().enumerate().flat_map(repeated).collect())
}
