//! Parquet files, a few row groups at a time.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use polars::prelude::{ArrowDataType, ParquetReader, PolarsResult, SerReader};

use super::header::Numbering;
use super::{Declared, Header, Table, Visit, frame, open_file};
use crate::io::{InputError, limits};

const BATCH_CELLS: usize = 1 << 22;

pub fn open(path: &Path) -> Result<Table, InputError> {
    let mut reader = ParquetReader::new(open_file(path)?);
    let schema = guarded(path, || reader.schema())?;
    let metadata = guarded(path, || reader.get_metadata().cloned())?;
    // pandas stores row labels that nobody named under such a name.
    let (positions, fields): (Vec<_>, Vec<_>) = schema
        .iter_values()
        .enumerate()
        .filter(|(_, field)| !field.name.starts_with("__index_level_"))
        .unzip();
    let names = fields
        .iter()
        .map(|field| field.name.trim().to_owned())
        .collect();
    let mut header = Header::new(path, names, Numbering::Rows, None)?;
    header.declared = fields.iter().map(|field| declared(&field.dtype)).collect();

    let rows = move |header: &Header, visit: &mut Visit<'_>| {
        let (path, width) = (header.path.as_path(), header.names.len());
        limits::check_cells(path, metadata.num_rows, width)?;
        let is_read = |column: &usize| !matches!(header.declared[*column], Declared::Unreadable(_));
        let projection: Vec<_> = (0..width).filter(is_read).map(|c| positions[c]).collect();
        let (mut start, mut length) = (0, 0);
        for (index, group) in metadata.row_groups.iter().enumerate() {
            length = group.num_rows().saturating_add(length);
            let is_last = index + 1 == metadata.row_groups.len();
            if length.saturating_mul(width) < BATCH_CELLS && !is_last {
                continue;
            }
            // Polars aborts when memory runs out, so try for the mapped and the decoded cells.
            limits::reserve(path, &mut Vec::new(), length, 2 * width).map_err(|_| {
                header
                    .error(format!(
                        "there is not enough memory to decode {length} rows at once"
                    ))
                    .remedy("allow more memory, or write the file with smaller row groups")
            })?;
            let mut reader = ParquetReader::new(open_file(path)?)
                .with_slice(Some((start, length)))
                .with_projection(Some(projection.clone()));
            reader.set_metadata(metadata.clone());
            let frame = guarded(path, || reader.finish())?;
            let mut read = frame.columns().iter();
            let columns: Vec<_> = (0..width)
                .map(|column| if is_read(&column) { read.next() } else { None })
                .collect();
            frame::visit(header, &columns, start + 1..=start + frame.height(), visit)?;
            (start, length) = (start + length, 0);
        }
        Ok(())
    };
    Ok(Table {
        header,
        rows: Box::new(rows),
    })
}

fn declared(kind: &ArrowDataType) -> Declared {
    use ArrowDataType::*;
    match kind {
        Dictionary(_, values, _) => declared(values),
        Null
        | Boolean
        | Int8
        | Int16
        | Int32
        | Int64
        | UInt8
        | UInt16
        | UInt32
        | UInt64
        | Float32
        | Float64
        | Decimal(..)
        | Utf8
        | LargeUtf8
        | Utf8View
        | Date32
        | Date64
        | Timestamp(_, None) => Declared::Nothing,
        other => {
            let name = format!("{other:?}");
            Declared::Unreadable(name.split('(').next().unwrap_or_default().to_owned())
        }
    }
}

/// Polars panics on some damaged files, in any of its threads. That becomes a plain error.
fn guarded<T>(path: &Path, read: impl FnOnce() -> PolarsResult<T>) -> Result<T, InputError> {
    static READS: AtomicUsize = AtomicUsize::new(0);
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if READS.load(SeqCst) == 0 {
                report(info);
            }
        }));
    });
    READS.fetch_add(1, SeqCst);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READS.fetch_sub(1, SeqCst);
    let cause = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it is damaged".to_owned(),
    };
    Err(
        InputError::new(path, format!("cannot read it as Parquet: {cause}"))
            .remedy("copy or export the file again"),
    )
}
