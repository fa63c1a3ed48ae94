//! New rows for a model whose training table had no header.

use rankbench_models::data::Conventions;

use crate::fault::{InputError, counted};
use crate::formats::{self, Reading, Table};
use crate::schema::Origin;

/// After training without a header, a file may have none either, with or without its targets.
pub fn open(
    origin: &Origin,
    names: &[&str],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<Table, InputError> {
    let mut reading = reading.clone();
    let named = origin.open(&reading, names);
    let has_a_name = |table: &Table| names.iter().any(|n| table.header.position(n).is_some());
    let is_target = match &conventions.headerless {
        Some(is_target) if !named.as_ref().is_ok_and(has_a_name) => is_target,
        _ => return named,
    };
    reading.headerless = true;
    let mut table = origin.open(&reading, names)?;
    let (width, all) = (table.header.names.len(), is_target.len());
    let rest: Vec<_> = (0..all).filter(|&column| !is_target[column]).collect();
    if width == rest.len() {
        table
            .header
            .rename(rest.into_iter().map(formats::unnamed).collect());
    } else if width != all {
        let (width, all) = (counted(width, "column"), counted(all, "column"));
        let error =
            (table.header).error(format!("it has {width}, and the training data had {all}"));
        return Err(
            error.remedy("give all of them, or all but the target, or add a header of c1, c2, ...")
        );
    }
    Ok(table)
}
