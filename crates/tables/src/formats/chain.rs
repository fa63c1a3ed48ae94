//! A training table and a test table as one.

use super::cell::Cell;
use super::declared::Declared;
use super::header::Header;
use super::table::{Table, Visit};
use crate::fault::{InputError, counted};

/// The test table must have the `needed` columns of the training table, in any order.
pub fn with_test(train: Table, test: Table, needed: &[usize]) -> Result<Table, InputError> {
    let (first, second) = (train.header, test.header);
    let mut header = first.clone();
    let mut positions = vec![None; first.names.len()];
    for &column in needed {
        let position = second.find(&first.names[column], "to match the training file's")?;
        if let Declared::Unreadable(kind) = &second.declared[position] {
            let cause = format!("values of the type {kind} cannot be used");
            let error = second.at_column(position, cause);
            return Err(error.remedy("store the column as the training file does"));
        }
        positions[column] = Some(position);
    }
    if first.is_headerless && first.names.len() != second.names.len() {
        let (own, other) = (counted(second.names.len(), "column"), first.names.len());
        let error = second.error(format!("it has {own}, and the training file has {other}"));
        return Err(error.remedy("without a header, both files need the same columns in one order"));
    }
    let offset = header.continue_with(&second);
    let rows = move |_: &Header, visit: &mut Visit<'_>| {
        (train.rows)(&first, visit)?;
        (test.rows)(&second, &mut |row, cells| {
            let cell = |position: &Option<usize>| position.map_or(Cell::EMPTY, |p| cells[p]);
            visit(
                offset + row,
                &positions.iter().map(cell).collect::<Vec<_>>(),
            )
        })
    };
    Ok(Table {
        header,
        rows: Box::new(rows),
    })
}
