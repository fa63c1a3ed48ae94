//! The weights and counts of new rows, in the columns that the model was trained with.

use std::ops::Range;

use ndarray::Axis;
use rankbench_models::data::Conventions;

use super::row_buffer::NewRows;
use super::{counts, design};
use crate::column::RawColumn;
use crate::fault::{InputError, quoted};
use crate::formats::{Cells, Header};
use crate::schema::infer::{ColumnSpec, DeclaredKind, Remarks, infer_column};
use crate::schema::{Role, apply};

/// The default reads neither.
#[derive(Default)]
pub struct RowWeights {
    /// Those that the table has. The counts come last, as they repeat the weights.
    columns: Vec<(ColumnSpec, RawColumn)>,
    places: Vec<usize>,
    remarks: Remarks,
}

impl RowWeights {
    pub fn new(
        header: &Header,
        conventions: &Conventions,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        let mut all = Self::default();
        for (role, name) in [
            (Role::Weight, &conventions.weight),
            (Role::Counts, &conventions.counts),
        ] {
            let Some(name) = name else { continue };
            if let Some(index) = header.position(name) {
                let mut spec = ColumnSpec::new(index, role, DeclaredKind::Open);
                spec.missing = conventions.missing.get(name).cloned().unwrap_or_default();
                let raw = spec.raw_column(header, decimal)?;
                all.columns.extend(raw.map(|raw| (spec, raw)));
            } else if role == Role::Weight {
                let cause = format!(
                    "there is no column {}, so all rows weigh the same",
                    quoted(name)
                );
                all.remarks.warnings.push(header.error(cause));
            }
        }
        Ok(all)
    }

    pub fn raw_columns(&self) -> impl Iterator<Item = &RawColumn> + Clone {
        self.columns.iter().map(|(_, raw)| raw)
    }

    /// Adds these `rows` of a batch, which stand at `places` in their file.
    pub fn extend(
        &mut self,
        header: &Header,
        cells: &[Cells<'_>],
        rows: Range<usize>,
        places: &[usize],
    ) -> Result<(), InputError> {
        if !self.columns.is_empty() {
            self.places.extend(&places[rows.clone()]);
        }
        (self.columns.iter_mut())
            .try_for_each(|(_, raw)| raw.extend(header, &cells[raw.index], rows.clone(), places))
    }

    /// Gives the whole table its weights, and each row as often as its count says. Gives the warnings.
    pub fn apply_to(
        mut self,
        table: &mut NewRows,
        header: &Header,
        decimal: char,
    ) -> Result<Vec<InputError>, InputError> {
        for (spec, raw) in &mut self.columns {
            raw.finish(header, decimal);
            let schema = infer_column(header, spec, Some(raw), decimal, &mut self.remarks)?;
            let values = apply(header, &schema, raw)?.values;
            design::check_amounts(header, spec.index, spec.role, &values, &self.places)?;
            if !values.is_empty() && values.iter().all(|&value| value == 0.0) {
                let noun = spec.role.noun();
                let error = header.at_column(spec.index, format!("every {noun} is zero"));
                return Err(error.remedy(format!(
                    "give some rows a {noun} above 0, or remove the column"
                )));
            }
            if spec.role == Role::Weight {
                table.weights = Some(values);
            } else {
                let width = header.names.len();
                repeat(
                    table,
                    &counts::repeated_rows(header, spec.index, &values, width)?,
                );
            }
        }
        Ok(self.remarks.warnings)
    }
}

fn repeat(table: &mut NewRows, rows: &[usize]) {
    fn pick<T: Clone>(all: &mut Vec<T>, rows: &[usize]) {
        *all = rows.iter().map(|&row| all[row].clone()).collect();
    }
    let cells = table.frame.cells.select(Axis(0), rows);
    table.frame.cells = cells.as_standard_layout().into_owned();
    (table.weights.iter_mut()).for_each(|weights| pick(weights, rows));
    (table.queries.iter_mut()).for_each(|queries| pick(&mut queries.of_row, rows));
    (table.unseen.values_mut()).for_each(|unseen| pick(&mut unseen.rows, rows));
    (table.others.iter_mut()).for_each(|(_, cells)| pick(cells, rows));
}
