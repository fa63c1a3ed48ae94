//! Parquet files, a few row groups at a time.

use std::path::Path;

use polars::prelude::{ArrowDataType, ArrowField, ParquetReader, PolarsResult, SerReader};

use super::declared::Declared;
use super::file::open_file;
use super::header::{Header, Numbering};
use super::parquet_notes::Notes;
use super::table::{Table, Visit};
use super::{guard, parquet_cells};
use crate::fault::{InputError, limits};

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
    let mut header = Header::new(path, names, Numbering::Rows, None);
    let notes = Notes::new(path, &metadata);
    let declare = |field: &&ArrowField| match declared(&field.dtype) {
        Declared::Text => notes.order(field).map_or(Declared::Text, Declared::Ordered),
        other => other,
    };
    header.declared = guarded(path, || Ok(fields.iter().map(declare).collect()))?;
    header.aside = fields
        .iter()
        .map(|field| notes.is_index(&field.name))
        .collect();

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
            parquet_cells::visit(header, &columns, start..start + frame.height(), visit)?;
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
        Utf8 | LargeUtf8 | Utf8View => Declared::Text,
        Date32 | Date64 | Timestamp(..) => Declared::Date,
        Float16 | Float32 => Declared::Single,
        Null | Boolean | Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64
        | Float64 | Decimal(..) => Declared::Nothing,
        Duration(_) => Declared::Duration,
        other => {
            let name = format!("{other:?}");
            Declared::Unreadable(name.split('(').next().unwrap_or_default().to_owned())
        }
    }
}

fn guarded<T>(path: &Path, read: impl FnOnce() -> PolarsResult<T>) -> Result<T, InputError> {
    guard::guarded(path, "Parquet", read)?.map_err(|error| guard::damaged(path, "Parquet", error))
}
