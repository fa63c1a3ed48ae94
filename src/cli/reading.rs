//! The flags of every command that reads a table.

use rankbench_tables::formats::{Format, Reading};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatFlag {
    /// LIBSVM, SVMlight or LETOR
    Libsvm,
}

/// How to read a file, where the file itself leaves it open.
#[derive(clap::Args)]
pub struct ReadingFlags {
    /// The text encoding, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook [default: the one that holds the columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, '.' or ',', where numbers such as 1,234 leave it open
    #[arg(long, value_name = "MARK")]
    decimal: Option<char>,
    /// Every line is data; the columns are c1, c2, ...
    #[arg(long = "no-header")]
    headerless: bool,
    /// The file's format [default: by its name and content]
    #[arg(long, value_name = "FORMAT")]
    format: Option<FormatFlag>,
}

impl ReadingFlags {
    pub fn reading(&self) -> Reading {
        Reading {
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            headerless: self.headerless,
            format: self.format.map(|FormatFlag::Libsvm| Format::Libsvm),
            ..Reading::default()
        }
    }
}
