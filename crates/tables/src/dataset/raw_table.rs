//! The training rows of a table, gathered column by column.

use std::ops::Range;

use super::strays::Strays;
use crate::column::RawColumn;
use crate::fault::{InputError, counted, limits};
use crate::formats::{Batch, Header, Table};
use crate::schema::Role;
use crate::schema::infer::Roles;

pub struct RawTable {
    /// For each of the roles' columns, unless its cells are not needed.
    pub columns: Vec<Option<RawColumn>>,
    /// Where each row stands in its file.
    pub places: Vec<usize>,
    /// For each row without a target, the number of rows kept before it.
    pub left_out: Vec<usize>,
    /// Their number, or the sum of their `counts`.
    pub cases_left_out: usize,
    first_left_out: Option<usize>,
}

/// The longest ranges of `0..rows` on which `test` is the same, each with its result.
pub fn runs(
    rows: usize,
    test: impl Fn(usize) -> bool,
) -> impl Iterator<Item = (bool, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let result = (start < rows).then(|| test(start))?;
        let end = (start + 1..rows)
            .find(|&row| test(row) != result)
            .unwrap_or(rows);
        Some((result, std::mem::replace(&mut start, end)..end))
    })
}

impl RawTable {
    pub fn read(
        table: Table,
        roles: &Roles,
        decimal: Option<char>,
        strays: &mut Strays,
        warnings: &mut Vec<InputError>,
    ) -> Result<Self, InputError> {
        let header = &table.header;
        let columns = roles
            .columns
            .iter()
            .map(|spec| spec.raw_column(header, decimal));
        let mut raw = Self {
            columns: columns.collect::<Result<_, _>>()?,
            places: Vec::new(),
            left_out: Vec::new(),
            cases_left_out: 0,
            first_left_out: None,
        };
        let mut is_needed = Vec::from_iter(header.names.iter().map(String::is_empty));
        raw.columns
            .iter()
            .flatten()
            .for_each(|column| is_needed[column.index] = true);
        (table.batches)(header, &is_needed, &mut |batch| {
            raw.add(header, roles, &batch, strays)
        })?;
        warnings.extend(strays.finish(header)?);
        super::summary_rows::check_values(header, raw.columns.iter().flatten(), &raw.places)?;
        if let Some(first) = raw.first_left_out {
            let rows = counted(raw.left_out.len(), "row");
            warnings.push(header.at_row(
                first,
                format!("the target is missing; left out {rows} like this"),
            ));
        } else if raw.places.is_empty() {
            let error = header.error("there are no rows below the header");
            return Err(error.remedy("save the table again, with a row for each example"));
        }
        Ok(raw)
    }

    fn add(
        &mut self,
        header: &Header,
        roles: &Roles,
        batch: &Batch,
        strays: &mut Strays,
    ) -> Result<(), InputError> {
        let cells = batch.columns();
        strays.note_first_rows(&cells, &batch.places);
        let count =
            |is_it: fn(Role) -> bool| roles.columns.iter().filter(|one| is_it(one.role)).count();
        let (rows, width) = (
            self.places.len() + batch.rows(),
            count(|role| role == Role::Feature),
        );
        limits::check_cells(&header.path, rows, width)?;
        let targets = &self.columns[..count(|role| matches!(role, Role::Target(_)))];
        let has_target =
            |row| (targets.iter().flatten()).any(|one| !one.is_missing(cells[one.index].get(row)));
        let mut labelled = Vec::new();
        for (has_target, rows) in runs(batch.rows(), has_target) {
            if has_target {
                strays.check(header, &cells, rows.clone(), &batch.places)?;
                self.places.extend(&batch.places[rows.clone()]);
                labelled.push(rows);
            } else {
                self.first_left_out.get_or_insert(batch.places[rows.start]);
                let cases = |row| match roles.index_of(Role::Counts) {
                    Some(counts) => cells[counts].get(row).number().unwrap_or(0.0),
                    None => 1.0,
                };
                let cases = rows.clone().map(cases).sum::<f64>() as u32;
                self.cases_left_out += cases as usize;
                self.left_out.extend(rows.map(|_| self.places.len()));
            }
        }
        for column in self.columns.iter_mut().flatten() {
            (column.try_reserve(batch.rows()))
                .map_err(|_| limits::out_of_memory(&header.path, rows, width))?;
            for rows in &labelled {
                column.extend(header, &cells[column.index], rows.clone(), &batch.places)?;
            }
        }
        limits::check_spare_memory(&header.path, rows, width)
    }
}
