//! A table's column names, and how messages point into it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::declared::Declared;
use super::indices::Indices;
use crate::fault::{InputError, counted, fold, listed, nearest, quoted};

/// The rows of a `test` file are numbered from here on.
const CONTINUED: usize = 1 << (usize::BITS - 2);
/// What NumPy puts before the first name.
pub const COMMENT: &str = "# ";

/// What the number that comes with each row counts.
#[derive(Clone, Debug)]
pub enum Numbering {
    Lines,
    Rows,
    Sheet(String),
    /// A position in this list of files and lines.
    Scattered(Vec<(PathBuf, usize)>),
}

/// What stands between the names and the data.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Further {
    /// How many rows are part of the header.
    pub rows: usize,
    /// Whether the next one looks so too, but may be data.
    pub is_open: bool,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub path: PathBuf,
    /// Empty where a column has no name.
    pub names: Vec<String>,
    pub declared: Vec<Declared>,
    /// Semicolons between the cells suggest that a comma is the decimal mark.
    pub semicolons: bool,
    /// For each column, whether the file itself says that it is no feature.
    pub aside: Vec<bool>,
    /// The column by which the file says that its rows are weighted.
    pub weight: Option<usize>,
    pub is_headerless: bool,
    /// Whether a person listed its categories, so that their order may be meant.
    pub has_written_lists: bool,
    /// A row of empty cells may be a mere gap, as spreadsheets leave them.
    pub may_have_gaps: bool,
    /// It names only those features that are not 0.
    pub is_sparse: bool,
    /// Those of such a file.
    pub indices: Option<Indices>,
    pub further: Further,
    /// The last number of queries that the file merely counts.
    pub counted_queries: usize,
    test: Option<Box<Header>>,
    numbering: Numbering,
    row: Option<usize>,
    by_folded_name: HashMap<String, Vec<usize>>,
}

fn by_folded_name(names: &[String]) -> HashMap<String, Vec<usize>> {
    let mut columns = HashMap::<_, Vec<_>>::with_capacity(names.len());
    for (column, name) in names
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty())
    {
        columns.entry(fold(name)).or_default().push(column);
    }
    columns
}

impl Header {
    /// `row` is where the names stand, in formats that have such a row.
    pub fn new(path: &Path, names: Vec<String>, numbering: Numbering, row: Option<usize>) -> Self {
        Self {
            path: path.to_owned(),
            declared: vec![Declared::Nothing; names.len()],
            aside: vec![false; names.len()],
            weight: None,
            is_headerless: false,
            has_written_lists: false,
            may_have_gaps: false,
            is_sparse: false,
            indices: None,
            further: Further::default(),
            counted_queries: 0,
            test: None,
            by_folded_name: by_folded_name(&names),
            names,
            semicolons: false,
            numbering,
            row,
        }
    }

    /// Of a table that has none of its own.
    pub fn rename(&mut self, names: Vec<String>) {
        (self.by_folded_name, self.names) = (by_folded_name(&names), names);
    }

    /// The columns that have exactly this one's name.
    pub fn namesakes(&self, column: usize) -> impl Iterator<Item = usize> {
        let name = &self.names[column];
        let alike = self.by_folded_name.get(&fold(name)).into_iter().flatten();
        alike
            .copied()
            .filter(move |&other| self.names[other] == *name)
    }

    pub fn check_unique(&self, column: usize) -> Result<(), InputError> {
        let mut namesakes = self.namesakes(column).map(|column| column + 1);
        let (Some(first), Some(second)) = (namesakes.next(), namesakes.next()) else {
            return Ok(());
        };
        let name = quoted(&self.names[column]);
        let cause = format!("columns {first} and {second} are both named {name}");
        let error = match self.row {
            Some(row) => self.at_row(row, cause),
            None => self.error(cause),
        };
        Err(error.remedy("give each column a name of its own"))
    }

    /// Gives what to add to the row numbers of `test`, for messages to point into it.
    pub fn continue_with(&mut self, test: &Self) -> usize {
        self.test = Some(Box::new(test.clone()));
        CONTINUED
    }

    pub fn is_in_test_file(&self, row: usize) -> bool {
        row >= CONTINUED
    }

    /// Such a file continues the test file.
    pub fn is_in_validation_file(&self, row: usize) -> bool {
        row >= 2 * CONTINUED
    }

    pub fn is_sparse_feature(&self, column: usize) -> bool {
        self.is_sparse && self.names[column].starts_with('f')
    }

    /// The column of exactly this name, or else the only one that differs in letter case.
    pub fn position(&self, name: &str) -> Option<usize> {
        let name = name.trim();
        let Some(alike) = self.by_folded_name.get(&fold(name)) else {
            let bare = |name: &str| fold(name.strip_prefix(COMMENT).unwrap_or(name));
            return self
                .names
                .first()
                .filter(|first| bare(first) == bare(name))
                .map(|_| 0);
        };
        match alike.as_slice() {
            [only] => Some(*only),
            several => several.iter().copied().find(|&c| self.names[c] == name),
        }
    }

    /// `purpose` completes "there is no column 'x' ...".
    pub fn find(&self, name: &str, purpose: &str) -> Result<usize, InputError> {
        self.position(name).ok_or_else(|| {
            let columns = format!("the columns are {}", listed(&self.names));
            self.error(format!("there is no column {} {purpose}", quoted(name)))
                .remedy(match nearest(name, self.names.iter().map(String::as_str)) {
                    Some(near) => format!("did you mean {}? If not, {columns}", quoted(near)),
                    None => format!("check the name, and that the table has a header: {columns}"),
                })
        })
    }

    /// The warning, if rows under the names are no data.
    pub fn skipped_rows(&self) -> Option<InputError> {
        let rows = counted(self.further.rows, "row");
        let cause = format!("skipped {rows} under the names, as part of the header");
        (self.further.rows > 0).then(|| self.error(cause))
    }

    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(&self.path, cause)
    }

    pub fn at_column(&self, column: usize, cause: impl Into<String>) -> InputError {
        self.error(cause).at(self.column(column))
    }

    pub fn at_row(&self, row: usize, cause: impl Into<String>) -> InputError {
        if let Some(test) = self.test.as_ref().filter(|_| self.is_in_test_file(row)) {
            return test.at_row(row - CONTINUED, cause);
        }
        match &self.numbering {
            Numbering::Scattered(places) => {
                InputError::new(&places[row].0, cause).at(format!("line {}", places[row].1))
            }
            _ => self.error(cause).at(self.row(row)),
        }
    }

    pub fn at_cell(&self, row: usize, column: usize, cause: impl Into<String>) -> InputError {
        let mut error = self.at_row(row, cause);
        error.place = error
            .place
            .map(|row| format!("{row}, {}", self.column(column)));
        error
    }

    /// Such as "line 7".
    pub fn row(&self, row: usize) -> String {
        if let Some(test) = self.test.as_ref().filter(|_| self.is_in_test_file(row)) {
            return format!("{} of {}", test.row(row - CONTINUED), test.path.display());
        }
        match &self.numbering {
            Numbering::Lines => format!("line {row}"),
            Numbering::Rows => format!("row {row}"),
            Numbering::Sheet(sheet) => format!("sheet {}, row {row}", quoted(sheet)),
            Numbering::Scattered(places) => {
                format!("{}, line {}", places[row].0.display(), places[row].1)
            }
        }
    }

    fn column(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => format!("column {}", column + 1),
            name => format!("column {}", quoted(name)),
        }
    }
}
