//! Parquet files, a few row groups at a time.

use std::path::Path;
use std::sync::Arc;

use polars::prelude::{ArrowDataType, ArrowSchema, ParallelStrategy, ParquetReader, SerReader};
use polars_arrow::datatypes::TimeUnit;
use polars_parquet::parquet::metadata::FileMetadata;
use polars_parquet::parquet::schema::types::PhysicalType;
use polars_parquet::write::schema_to_metadata_key;

use super::batch::Batch;
use super::builder::nulls;
use super::declared::Declared;
use super::file::open_file;
use super::header::{Header, Numbering};
use super::parquet_notes::Notes;
use super::reading::Reading;
use super::table::{Table, VisitBatch};
use super::{arrow, guard};
use crate::fault::{InputError, limits};

const FORMAT: &str = "Parquet";
const BATCH_CELLS: usize = 1 << 20;

pub fn open(path: &Path, reading: &Reading) -> Result<Table, InputError> {
    let mut reader = ParquetReader::new(open_file(path)?);
    let schema = guard::with_polars(path, FORMAT, || reader.schema())?;
    let metadata = guard::with_polars(path, FORMAT, || reader.get_metadata().cloned())?;
    let (positions, fields): (Vec<_>, Vec<_>) = schema
        .iter_values()
        .enumerate()
        .filter(|(_, field)| !arrow::is_unnamed_index(field))
        .unzip();
    let names = fields
        .iter()
        .map(|field| field.name.trim().to_owned())
        .collect();
    let mut header = Header::new(path, names, Numbering::Rows, None);
    let notes = Notes::new(path, &metadata);
    let declared = || fields.iter().map(|field| notes.declared(field)).collect();
    header.declared = guard::guarded(path, FORMAT, declared)?;
    header.aside = fields
        .iter()
        .map(|field| arrow::is_index(&notes.pandas, field))
        .collect();
    let widened = (!reading.as_format_3).then(|| with_wide_int96(&metadata, &schema));
    let metadata = widened.flatten().map_or(metadata, Arc::new);

    let batches = move |header: &Header, is_needed: &[bool], visit: &mut VisitBatch<'_>| {
        let (path, width) = (header.path.as_path(), header.names.len());
        limits::check_cells(path, metadata.num_rows, width)?;
        let is_read = |column: &usize| {
            is_needed[*column] && !matches!(header.declared[*column], Declared::Unreadable(_))
        };
        let projection: Vec<_> = (0..width).filter(is_read).map(|c| positions[c]).collect();
        let (mut start, mut length) = (0, 0);
        for (index, group) in metadata.row_groups.iter().enumerate() {
            length = group.num_rows().saturating_add(length);
            let is_last = index + 1 == metadata.row_groups.len();
            if length.saturating_mul(width) < BATCH_CELLS && !is_last {
                continue;
            }
            // Polars aborts when memory runs out, so try for the mapped and the decoded cells.
            limits::check_memory(path, length, 2 * width).map_err(|_| {
                header
                    .error(format!(
                        "there is not enough memory to decode {length} rows at once"
                    ))
                    .remedy("allow more memory, or write the file with smaller row groups")
            })?;
            let mut reader = ParquetReader::new(open_file(path)?)
                .read_parallel(ParallelStrategy::None)
                .with_slice(Some((start, length)))
                .with_projection(Some(projection.clone()));
            reader.set_metadata(metadata.clone());
            let read = guard::with_polars(path, FORMAT, || {
                let columns = reader.finish()?.into_columns();
                let plain = columns
                    .iter()
                    .map(|one| arrow::to_plain(&*arrow::to_array(one)));
                Ok(Vec::from_iter(plain))
            })?;
            if read.iter().any(|column| column.len() != length) {
                return Err(guard::damaged(path, FORMAT, "a row group is cut short"));
            }
            let mut read = read.into_iter();
            let columns = (0..width).map(|column| {
                let cells = is_read(&column).then(|| read.next()).flatten();
                cells.unwrap_or_else(|| nulls(length))
            });
            visit(Batch::new(
                columns.collect(),
                (start + 1..=start + length).collect(),
            ))?;
            (start, length) = (start + length, 0);
        }
        Ok(())
    };
    Ok(Table {
        header,
        batches: Box::new(batches),
    })
}

/// polars reads Spark's INT96 timestamps as nanoseconds, which reach from 1677 to 2262 only, unless
/// the file's Arrow schema says otherwise. This makes it say microseconds, if there are any.
fn with_wide_int96(metadata: &FileMetadata, schema: &ArrowSchema) -> Option<FileMetadata> {
    let mut widened = None;
    for column in metadata.schema().columns() {
        if column.descriptor.primitive_type.physical_type == PhysicalType::Int96
            && let Some(field) =
                (widened.get_or_insert_with(|| schema.clone())).get_mut(&column.path_in_schema[0])
            && let ArrowDataType::Timestamp(unit, _) = &mut field.dtype
        {
            *unit = TimeUnit::Microsecond;
        }
    }
    Some(FileMetadata {
        key_value_metadata: Some(vec![schema_to_metadata_key(&widened?)]),
        ..metadata.clone()
    })
}
