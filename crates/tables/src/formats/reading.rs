//! What a file may leave open about how it is read.

/// A format that a file's name and content may not give away.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// LIBSVM, SVMlight or LETOR.
    Libsvm,
}

/// How to read a file. The default leaves everything to the file.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The decimal mark.
    pub decimal: Option<char>,
    pub headerless: bool,
    pub format: Option<Format>,
    /// The queries that an earlier file has numbered.
    pub earlier_queries: usize,
    /// A line of separators alone is a row of missing cells, and not a blank line.
    pub keeps_empty_rows: bool,
    /// For a model file of format 1 to 3, which must get its cells as they were in training.
    pub as_format_3: bool,
    /// A model's own columns are passed through too, if they can tell its rows apart.
    pub keeps_ids: bool,
}
