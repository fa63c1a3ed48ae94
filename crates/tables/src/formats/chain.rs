//! A training table and a test table as one.

use super::batch::Batch;
use super::builder::{nulls, to_column};
use super::declared::Declared;
use super::header::Header;
use super::indices;
use super::table::{Table, VisitBatch};
use crate::fault::{InputError, counted};
use crate::parse::Cell;

/// The test table must have the `needed` columns of the training table, in any order.
pub fn with_test(train: Table, test: Table, needed: &[usize]) -> Result<Table, InputError> {
    let (first, second) = (train.header, test.header);
    indices::check(second.indices, first.indices, &second.path)?;
    let mut header = first.clone();
    let mut positions = vec![None; first.names.len()];
    for &column in needed {
        let position = second.find(&first.names[column], "to match the training file's")?;
        second.check_unique(position)?;
        if let Declared::Unreadable(kind) = &second.declared[position] {
            let cause = format!("values of the type {kind} cannot be used");
            let error = second.at_column(position, cause);
            return Err(error.remedy("store the column as the training file does"));
        }
        positions[column] = Some(position);
        header.declared[column].adopt_labels(&second.declared[position]);
    }
    if first.is_headerless && first.names.len() != second.names.len() {
        let (own, other) = (counted(second.names.len(), "column"), first.names.len());
        let error = second.error(format!("it has {own}, and the training file has {other}"));
        return Err(error.remedy("without a header, both files need the same columns in one order"));
    }
    let offset = header.continue_with(&second);
    let batches = move |header: &Header, is_needed: &[bool], visit: &mut VisitBatch<'_>| {
        let is_coded = |declared: &Declared| matches!(declared, Declared::Coded { .. });
        let needs_recoding = Vec::from_iter(positions.iter().zip(&header.declared).map(
            |(at, declared)| {
                at.is_some_and(|at| is_coded(&second.declared[at]) || is_coded(declared))
            },
        ));
        let mut has_numbers = vec![false; positions.len()];
        (train.batches)(&first, is_needed, &mut |batch| {
            for (column, cells) in batch.columns().iter().enumerate() {
                let is_number = |row| cells.get(row).number().is_some();
                has_numbers[column] |= needs_recoding[column] && (0..batch.rows()).any(is_number);
            }
            visit(batch)
        })?;
        let mut is_needed = vec![false; second.names.len()];
        positions
            .iter()
            .flatten()
            .for_each(|&at| is_needed[at] = true);
        (test.batches)(&second, &is_needed, &mut |batch| {
            let cells = batch.columns();
            let columns = positions
                .iter()
                .enumerate()
                .map(|(column, position)| match *position {
                    None => nulls(batch.rows()),
                    Some(at) if !needs_recoding[column] => batch.frame.columns()[at].clone(),
                    Some(at) => to_column((0..batch.rows()).map(|row| {
                        let (own, training) = (&second.declared[at], &header.declared[column]);
                        recoded(cells[at].get(row), own, training, has_numbers[column])
                    })),
                });
            let places = batch.places.iter().map(|place| offset + place);
            visit(Batch::new(columns.collect(), places.collect()))
        })
    };
    Ok(Table {
        header,
        batches: Box::new(batches),
    })
}

/// A test file's cell as the training file would hold it. Each file numbers its labels by itself,
/// so a label carries over, and its code only to a column of bare numbers.
fn recoded<'a>(
    cell: Cell<'a>,
    own: &'a Declared,
    training: &Declared,
    has_numbers: bool,
) -> Cell<'a> {
    let label = match cell {
        Cell::Real(code) => own.label_of(code),
        Cell::Text(text)
            if matches!(training, Declared::Coded { .. }) && cell.number().is_none() =>
        {
            Some(text)
        }
        _ => None,
    };
    let Some(label) = label else { return cell };
    match training {
        Declared::Coded { .. } => match training.code_of(label) {
            Some(code) => Cell::Real(code),
            None if training.holds_labels() => Cell::Text(label),
            None => cell,
        },
        Declared::Nothing | Declared::Single | Declared::Duration
            if has_numbers && Cell::Text(label).number().is_none() =>
        {
            cell
        }
        _ => Cell::Text(label),
    }
}
