//! A training table and a test table as one.

use super::cell::Cell;
use super::declared::Declared;
use super::header::Header;
use super::indices;
use super::table::{Table, Visit};
use crate::fault::{InputError, counted};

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
    let rows = move |header: &Header, visit: &mut Visit<'_>| {
        let mut has_numbers = vec![false; positions.len()];
        let is_coded = |at: usize| matches!(second.declared[at], Declared::Coded { .. });
        let coded: Vec<_> = (0..positions.len())
            .filter(|&c| positions[c].is_some_and(is_coded))
            .collect();
        (train.rows)(&first, &mut |row, cells| {
            for &column in &coded {
                has_numbers[column] |= cells[column].number().is_some();
            }
            visit(row, cells)
        })?;
        (test.rows)(&second, &mut |row, cells| {
            let cell = |(column, position): (usize, &Option<usize>)| match *position {
                Some(at) => recoded(
                    cells[at],
                    &second.declared[at],
                    &header.declared[column],
                    has_numbers[column],
                ),
                None => Cell::EMPTY,
            };
            let cells: Vec<_> = positions.iter().enumerate().map(cell).collect();
            visit(offset + row, &cells)
        })
    };
    Ok(Table {
        header,
        rows: Box::new(rows),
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
        Declared::Coded { complete, .. } => match training.code_of(label) {
            Some(code) => Cell::Real(code),
            None if *complete => Cell::Text(label),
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
