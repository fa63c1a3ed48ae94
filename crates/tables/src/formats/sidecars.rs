//! LightGBM's files beside a LIBSVM file: the sizes of its queries, and the weights of its rows.

use std::path::{Path, PathBuf};

use super::reading::Reading;
use super::text::each_line;
use crate::fault::{InputError, counted, quoted};

/// The column that the weights become.
pub const WEIGHT: &str = "weight";

pub fn query_file(data: &Path) -> PathBuf {
    data.with_added_extension("query")
}

pub fn weight_file(data: &Path) -> PathBuf {
    data.with_added_extension(WEIGHT)
}

pub fn query_sizes(
    data: &Path,
    reading: &Reading,
    rows: usize,
) -> Result<Option<Vec<usize>>, InputError> {
    const REMEDY: &str = "write the number of rows of each query, in order, one on each line";
    let path = query_file(data);
    let sizes = values(
        &path,
        reading,
        |line| line.parse().ok(),
        ("the size of a query", REMEDY),
    )?;
    let total = sizes
        .iter()
        .flatten()
        .copied()
        .fold(0, usize::saturating_add);
    if sizes.is_some() && total != rows {
        let cause = format!(
            "the sizes add up to {total}, and the data has {}",
            counted(rows, "row")
        );
        return Err(InputError::new(path, cause).remedy(REMEDY));
    }
    Ok(sizes)
}

/// Without a file, every row has the weight 1.
pub fn weights(data: &Path, reading: &Reading, rows: usize) -> Result<Vec<f64>, InputError> {
    const REMEDY: &str = "write the weight of each row, in order, one on each line";
    let path = weight_file(data);
    let weight = |line: &str| {
        line.parse()
            .ok()
            .filter(|weight: &f64| weight.is_finite() && *weight >= 0.0)
    };
    let weights =
        values(&path, reading, weight, ("a weight", REMEDY))?.unwrap_or_else(|| vec![1.0; rows]);
    if weights.len() != rows {
        let cause = format!(
            "it has {}, and the data has {}",
            counted(weights.len(), "weight"),
            counted(rows, "row")
        );
        return Err(InputError::new(path, cause).remedy(REMEDY));
    }
    Ok(weights)
}

fn values<T>(
    path: &Path,
    reading: &Reading,
    parse: impl Fn(&str) -> Option<T>,
    (what, remedy): (&str, &str),
) -> Result<Option<Vec<T>>, InputError> {
    if !path.exists() {
        return Ok(None);
    }
    let mut values = Vec::new();
    each_line(path, reading, |number, line| {
        values.push(parse(line).ok_or_else(|| {
            let error = InputError::new(path, format!("{} is not {what}", quoted(line)));
            error.at(format!("line {number}")).remedy(remedy)
        })?);
        Ok(true)
    })?;
    Ok(Some(values))
}
