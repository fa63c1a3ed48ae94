//! What every reader gives.

use super::batch::Batch;
use super::builder::ColumnBuilder;
use super::header::Header;
use crate::fault::InputError;
use crate::parse::Cell;

/// A batch of a text format has about this many cells, so that it stays in the processor's cache.
const BATCH_CELLS: usize = 1 << 16;
const FEWEST_BATCH_ROWS: usize = 256;

pub type VisitBatch<'a> = dyn FnMut(Batch) -> Result<(), InputError> + 'a;

/// Takes a row's place in its file, and a cell for each name in the header.
pub type VisitRow<'a> = dyn FnMut(usize, &[Cell<'_>]) -> Result<(), InputError> + 'a;

/// Hands over the batches in turn, so that no format holds more of its file than it must. A
/// column whose flag is false is not needed, and may be left empty.
pub type Batches = Box<dyn FnOnce(&Header, &[bool], &mut VisitBatch<'_>) -> Result<(), InputError>>;

pub struct Table {
    pub header: Header,
    pub batches: Batches,
}

impl Table {
    /// For a format that is stored row by row.
    pub(super) fn from_rows(
        header: Header,
        rows: impl FnOnce(&Header, &mut VisitRow<'_>) -> Result<(), InputError> + 'static,
    ) -> Self {
        let batches = |header: &Header, _: &[bool], visit: &mut VisitBatch<'_>| {
            let most = (BATCH_CELLS / header.names.len().max(1)).max(FEWEST_BATCH_ROWS);
            let mut columns = Vec::from_iter(header.names.iter().map(|_| ColumnBuilder::default()));
            let mut places = Vec::new();
            let mut flush = |columns: &mut [ColumnBuilder], places: &mut Vec<usize>| {
                let columns = columns.iter_mut().map(|one| std::mem::take(one).finish());
                visit(Batch::new(columns.collect(), std::mem::take(places)))
            };
            let read = rows(header, &mut |place, cells| {
                (columns.iter_mut().zip(cells)).for_each(|(column, &cell)| column.push(cell));
                places.push(place);
                match places.len() < most {
                    true => Ok(()),
                    false => flush(&mut columns, &mut places),
                }
            });
            // The rows above a malformed one go first, so that the first fault is the one named.
            flush(&mut columns, &mut places).and(read)
        };
        Self {
            header,
            batches: Box::new(batches),
        }
    }

    /// For a small table whose rows are records, such as one of scores.
    pub fn for_each_row(
        self,
        mut visit: impl FnMut(usize, &[Cell<'_>]) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let all = vec![true; self.header.names.len()];
        (self.batches)(&self.header, &all, &mut |batch| {
            let columns = batch.columns();
            let cells = |row| Vec::from_iter(columns.iter().map(|column| column.get(row)));
            (0..batch.rows()).try_for_each(|row| visit(batch.places[row], &cells(row)))
        })
    }
}

/// The name of a column in a table without a header.
pub fn unnamed(column: usize) -> String {
    format!("c{}", column + 1)
}
