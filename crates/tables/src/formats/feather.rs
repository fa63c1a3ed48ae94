//! Feather, which is Arrow's own file format, a record batch at a time.

use std::io::BufReader;
use std::path::Path;

use polars_arrow::io::ipc::read::{FileReader, read_file_metadata};

use super::batch::Batch;
use super::file::open_file;
use super::header::{Header, Numbering};
use super::table::{Table, VisitBatch};
use super::{arrow, guard};
use crate::fault::InputError;

const FORMAT: &str = "Feather";

pub fn open(path: &Path) -> Result<Table, InputError> {
    let mut file = BufReader::new(open_file(path)?);
    let metadata = guard::with_polars(path, FORMAT, || read_file_metadata(&mut file))?;
    let (positions, fields): (Vec<_>, Vec<_>) = (metadata.schema.iter_values().cloned())
        .enumerate()
        .filter(|(_, field)| !arrow::is_unnamed_index(field))
        .unzip();
    let pandas = metadata.custom_schema_metadata.as_ref();
    let pandas = pandas.and_then(|all| serde_json::from_str(all.get("pandas")?).ok());
    let mut reader = FileReader::new(file, metadata, None, None);
    let mut next = move |path: &Path| {
        let batch = guard::with_polars(path, FORMAT, || reader.next().transpose())?;
        Ok(batch.map(|batch| (batch.height(), batch.into_arrays())))
    };
    // A file has one dictionary for each column, which every batch shares.
    let mut batch = next(path)?;
    let names = fields.iter().map(|field| field.name.trim().to_owned());
    let mut header = Header::new(path, names.collect(), Numbering::Rows, None);
    for (column, (field, &position)) in fields.iter().zip(&positions).enumerate() {
        let chunks = batch.iter().map(|(_, arrays)| &*arrays[position]);
        header.declared[column] = arrow::declared(field, chunks);
        header.aside[column] = pandas.as_ref().is_some_and(|p| arrow::is_index(p, field));
    }
    let batches = move |header: &Header, _: &[bool], visit: &mut VisitBatch<'_>| {
        let mut first = 1;
        while let Some((rows, arrays)) = batch {
            let columns = positions.iter().map(|&at| arrow::to_plain(&*arrays[at]));
            let columns = guard::guarded(&header.path, FORMAT, || columns.collect())?;
            visit(Batch::new(columns, (first..first + rows).collect()))?;
            (first, batch) = (first + rows, next(&header.path)?);
        }
        Ok(())
    };
    Ok(Table {
        header,
        batches: Box::new(batches),
    })
}
