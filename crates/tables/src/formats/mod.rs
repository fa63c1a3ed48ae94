//! Every file format as one thing: a header, then rows of cells.

mod arff;
mod cell;
mod chain;
pub mod date;
mod declared;
mod delimited;
mod frame;
mod guard;
mod header;
mod header_row;
mod hive;
mod libsvm;
pub mod memory;
pub mod number;
mod parquet;
mod parquet_notes;
mod partitions;
mod records;
mod spss;
mod stata;
mod text;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use cell::Cell;
pub use chain::with_test;
pub use declared::Declared;
pub use delimited::embedded;
pub use header::Header;
pub use libsvm::query_file;
pub use memory::{Frame, Values};
pub use number::Hint;
pub use partitions::partitions;

use crate::fault::InputError;
use crate::survey::Origin;

/// A format that a file's name and content may not give away.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// LIBSVM, SVMlight or LETOR
    Libsvm,
}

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
    /// Every line is data; the columns are c1, c2, ...
    #[arg(long = "no-header")]
    pub headerless: bool,
    /// The file's format [default: by its name and content]
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<Format>,
    /// The queries that an earlier file has numbered.
    #[arg(skip)]
    pub earlier_queries: usize,
}

/// Takes a row's number, for messages, and a cell for each name in the header.
pub type Visit<'a> = dyn FnMut(usize, &[Cell<'_>]) -> Result<(), InputError> + 'a;

/// Hands over the rows one by one, so that no format holds more of its file than it must.
pub type Rows = Box<dyn FnOnce(&Header, &mut Visit<'_>) -> Result<(), InputError>>;

type Columns = Vec<(String, Values)>;

pub struct Table {
    pub header: Header,
    pub rows: Rows,
}

/// The name of a column in a table without a header.
pub fn unnamed(column: usize) -> String {
    format!("c{}", column + 1)
}

/// For a file or a frame.
pub fn open_origin(
    origin: &Origin,
    reading: &Reading,
    expected: &[&str],
) -> Result<Table, InputError> {
    match origin {
        Origin::File(path) => open(path, reading, expected),
        Origin::Frame(frame) => memory::open(frame.clone()),
        _ => unreachable!("other origins have readers of their own"),
    }
}

/// The `expected` column names show which row is the header, and what separates its cells.
pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    if let Some(mark) = reading.decimal.filter(|mark| !".,".contains(*mark)) {
        return Err(
            InputError::new(path, format!("'{mark}' is not a decimal mark"))
                .remedy("write `decimal: \".\"` or `decimal: \",\"`"),
        );
    }
    if path.is_dir() {
        return hive::open(path);
    }
    let mut start = Vec::new();
    let read = open_file(path)?.take(4).read_to_end(&mut start);
    read.map_err(|error| unreadable(path, &error))?;
    let name = path.to_string_lossy().to_lowercase();
    let has_extension = |wanted| {
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .is_some_and(|parts| parts.1 == wanted)
    };
    let typed = |format, read: fn(&Path) -> Result<Columns, InputError>| {
        let columns = guard::guarded(path, format, || read(path))??;
        memory::open(
            Frame {
                name: path.display().to_string(),
                columns,
            }
            .into(),
        )
    };
    match start.as_slice() {
        [] => Err(empty(path)),
        b"PK\x03\x04" => workbook::open(path, reading, expected),
        b"\xd0\xcf\x11\xe0" => Err(InputError::new(
            path,
            "this is an old .xls workbook, or one with a password",
        )
        .remedy("save it as .xlsx or CSV, without a password")),
        [b'B', b'Z', b'h', b'1'..=b'9'] | b"\xfd7zX" | b"\x28\xb5\x2f\xfd" => Err(InputError::new(
            path,
            "the file is compressed, and not by gzip",
        )
        .remedy("unpack it")),
        _ if reading.sheet.is_some() => {
            Err(InputError::new(path, "only a workbook has sheets").remedy("remove `sheet`"))
        }
        _ if reading.format == Some(Format::Libsvm) => libsvm::open(path, reading, expected),
        b"$FL2" | b"$FL3" => typed("an SPSS file", spss::read),
        _ if start == b"<sta" || has_extension("dta") => typed("a Stata file", stata::read),
        // PAR1 could also be the first name in a header.
        b"PAR1" if !["csv", "tsv", "txt"].into_iter().any(has_extension) => parquet::open(path),
        _ if has_extension("parquet") => parquet::open(path),
        _ if has_extension("arff") || arff::starts_like_one(path, reading) => {
            arff::open(path, reading)
        }
        _ if ["svm", "libsvm"].into_iter().any(has_extension)
            || libsvm::starts_like_one(path, reading) =>
        {
            libsvm::open(path, reading, expected)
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
