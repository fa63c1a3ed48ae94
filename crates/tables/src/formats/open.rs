//! Which reader a file needs.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::file::{empty, first_bytes, unpacked};
use super::reading::{Format, Reading};
use super::table::Table;
use super::{
    arff, delimited, feather, guard, hive, json_lines, libsvm, parquet, spss, stata, workbook,
};
use crate::fault::InputError;

/// The `expected` column names show which row is the header, and what separates its cells.
pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let table = open_with_repeats(path, reading, expected)?;
    (0..table.header.names.len()).try_for_each(|column| table.header.check_unique(column))?;
    Ok(table)
}

/// For a caller that does not need every column, and so not a name of its own for each.
pub fn open_with_repeats(
    path: &Path,
    reading: &Reading,
    expected: &[&str],
) -> Result<Table, InputError> {
    if let Some(mark) = reading.decimal.filter(|mark| !".,".contains(*mark)) {
        return Err(
            InputError::new(path, format!("'{mark}' is not a decimal mark"))
                .remedy("write `decimal: \".\"` or `decimal: \",\"`"),
        );
    }
    if path.is_dir() {
        return hive::open(path, reading);
    }
    let start = first_bytes(path)?;
    let name = path.to_string_lossy().to_lowercase();
    let has_extension = |wanted: &str| {
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .is_some_and(|parts| parts.1 == wanted)
    };
    refuse_other_formats(path, &has_extension)?;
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
        [0x1f, 0x8b, ..]
            if ["sav", "parquet", "xlsx", "feather", "arrow"]
                .into_iter()
                .any(has_extension) =>
        {
            Err(
                InputError::new(path, "this format cannot be read while it is gzipped")
                    .remedy("unpack it"),
            )
        }
        _ if reading.sheet.is_some() => {
            Err(InputError::new(path, "only a workbook has sheets").remedy("remove `sheet`"))
        }
        _ if reading.format == Some(Format::Libsvm) => libsvm::open(path, reading, expected),
        b"$FL2" | b"$FL3" => guard::guarded(path, "an SPSS file", || spss::open(path, reading))?,
        _ if start == b"<sta" || has_extension("dta") => {
            let frame = guard::guarded(path, "a Stata file", || stata::read(path, reading))??;
            Ok(Arc::new(frame).open())
        }
        // PAR1 could also be the first name in a header.
        b"PAR1" if !["csv", "tsv", "txt"].into_iter().any(has_extension) => {
            parquet::open(path, reading)
        }
        _ if has_extension("parquet") => parquet::open(path, reading),
        b"ARRO" if !["csv", "tsv", "txt"].into_iter().any(has_extension) => feather::open(path),
        _ if ["feather", "arrow"].into_iter().any(has_extension) => feather::open(path),
        _ if ["jsonl", "ndjson"].into_iter().any(has_extension)
            || json_lines::starts_like_one(path, reading) =>
        {
            json_lines::open(path, reading)
        }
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

/// Formats that are not read, each with the line that exports it.
fn refuse_other_formats(
    path: &Path,
    has_extension: &dyn Fn(&str) -> bool,
) -> Result<(), InputError> {
    const SAS_MAGIC: &[u8] = b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60";
    let mut start = Vec::new();
    // A file that does not unpack is left to its reader, which says so.
    let _ = unpacked(path)?.take(32).read_to_end(&mut start);
    let is = |magic: &[u8]| start.starts_with(magic);
    let (format, export) = if is(b"X\n\0\0\0") || has_extension("rds") {
        (
            "an R object (.rds)",
            "in R: write.csv(readRDS(FILE), \"table.csv\", row.names = FALSE)",
        )
    } else if is(b"RDX2\n") || is(b"RDX3\n") || has_extension("rdata") || has_extension("rda") {
        (
            "an R workspace (.RData)",
            "in R: write.csv(get(load(FILE)), \"table.csv\", row.names = FALSE)",
        )
    } else if is(SAS_MAGIC) || is(b"HEADER RECORD*******") || has_extension("sas7bdat") {
        (
            "a SAS file",
            "in Python: pandas.read_sas(FILE, encoding=\"latin1\").to_parquet(\"table.parquet\")",
        )
    } else if is(b"SQLite format 3\0") {
        (
            "an SQLite database",
            "with: sqlite3 -header -csv FILE \"select * from TABLE\" > table.csv",
        )
    } else {
        return Ok(());
    };
    Err(
        InputError::new(path, format!("this is {format}, which is not read"))
            .remedy(format!("export it {export}")),
    )
}
