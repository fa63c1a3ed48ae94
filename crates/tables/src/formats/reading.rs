//! What a file may leave open about how it is read.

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
    #[arg(skip)]
    pub keeps_empty_rows: bool,
}
