//! Which reader a file needs.

use std::path::Path;
use std::sync::Arc;

use super::file::{empty, first_bytes};
use super::reading::{Format, Reading};
use super::table::Table;
use super::typed::{TypedTable, Values};
use super::{arff, delimited, further_header, guard, hive, libsvm, parquet, spss, stata, workbook};
use crate::fault::InputError;

type Columns = Vec<(String, Values)>;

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
        return hive::open(path);
    }
    let start = first_bytes(path)?;
    let name = path.to_string_lossy().to_lowercase();
    let has_extension = |wanted| {
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .is_some_and(|parts| parts.1 == wanted)
    };
    let typed = |format, read: &dyn Fn() -> Result<Columns, InputError>| {
        let columns = guard::guarded(path, format, read)??;
        let name = path.display().to_string();
        Arc::new(TypedTable { name, columns }).open()
    };
    match start.as_slice() {
        [] => Err(empty(path)),
        b"PK\x03\x04" => workbook::open(path, reading, expected).map(further_header::skip),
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
        [0x1f, 0x8b, ..] if ["sav", "parquet", "xlsx"].into_iter().any(has_extension) => Err(
            InputError::new(path, "this format cannot be read while it is gzipped")
                .remedy("unpack it"),
        ),
        _ if reading.sheet.is_some() => {
            Err(InputError::new(path, "only a workbook has sheets").remedy("remove `sheet`"))
        }
        _ if reading.format == Some(Format::Libsvm) => libsvm::open(path, reading, expected),
        b"$FL2" | b"$FL3" => typed("an SPSS file", &|| spss::read(path)),
        _ if start == b"<sta" || has_extension("dta") => {
            typed("a Stata file", &|| stata::read(path, reading))
        }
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
        _ => delimited::open(path, reading, expected).map(further_header::skip),
    }
}
