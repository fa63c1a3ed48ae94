//! Every file format as one thing: a header, then rows of cells.

mod arff;
mod cell;
mod delimited;
mod frame;
mod header;
mod header_row;
mod parquet;
mod partitions;
mod records;
mod text;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use cell::Cell;
pub use delimited::embedded;
pub use header::{Declared, Header};
pub use partitions::partitions;

use super::InputError;

/// How to read a file, where the file itself leaves it open.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// The text encoding, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The sheet of a workbook [default: the one that holds the columns]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The decimal mark, '.' or ',', where numbers such as 1,234 leave it open
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<char>,
}

/// Takes a row's number, for messages, and a cell for each name in the header.
pub type Visit<'a> = dyn FnMut(usize, &[Cell<'_>]) -> Result<(), InputError> + 'a;

/// Hands over the rows one by one, so that no format holds more of its file than it must.
pub type Rows = Box<dyn FnOnce(&Header, &mut Visit<'_>) -> Result<(), InputError>>;

pub struct Table {
    pub header: Header,
    pub rows: Rows,
}

/// The `expected` column names show which row is the header, and what separates its cells.
pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    if let Some(mark) = reading.decimal.filter(|mark| !".,".contains(*mark)) {
        return Err(
            InputError::new(path, format!("'{mark}' is not a decimal mark"))
                .remedy("write `decimal: \".\"` or `decimal: \",\"`"),
        );
    }
    let mut start = Vec::new();
    let read = open_file(path)?.take(4).read_to_end(&mut start);
    read.map_err(|error| unreadable(path, &error))?;
    let has_extension = |wanted| {
        path.extension()
            .is_some_and(|e| e.eq_ignore_ascii_case(wanted))
    };
    match start.as_slice() {
        [] => Err(empty(path)),
        b"PK\x03\x04" => workbook::open(path, reading, expected),
        b"\xd0\xcf\x11\xe0" => Err(InputError::new(
            path,
            "this is an old .xls workbook, or one with a password",
        )
        .remedy("save it as .xlsx or CSV, without a password")),
        [0x1f, 0x8b, ..] => {
            Err(InputError::new(path, "the file is compressed").remedy("unpack it"))
        }
        _ if reading.sheet.is_some() => {
            Err(InputError::new(path, "only a workbook has sheets").remedy("remove `sheet`"))
        }
        // PAR1 could also be the first name in a header.
        b"PAR1" if !["csv", "tsv", "txt"].into_iter().any(has_extension) => parquet::open(path),
        _ if has_extension("parquet") => parquet::open(path),
        _ if has_extension("arff") || arff::starts_like_one(path, reading) => {
            arff::open(path, reading)
        }
        _ => delimited::open(path, reading, expected),
    }
}

fn open_file(path: &Path) -> Result<File, InputError> {
    // Opening a pipe can wait for ever, and the readers go through a file more than once.
    let metadata = path.metadata().map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(InputError::new(path, "this is not a regular file")
            .remedy("name a table; a folder of train and test files goes under `partitions`"));
    }
    File::open(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &std::io::Error) -> InputError {
    match error
        .get_ref()
        .and_then(|inner| inner.downcast_ref::<InputError>())
    {
        Some(error) => error.clone(),
        None => InputError::new(path, format!("cannot read it: {error}"))
            .remedy("check the path; one in a spec is relative to the spec's folder"),
    }
}

fn empty(path: &Path) -> InputError {
    InputError::new(path, "the file is empty")
        .remedy("save the table again, with a header and a row for each example")
}
