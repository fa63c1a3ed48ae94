//! The rows of a text table that are not blank, each with the line that it starts on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use csv::StringRecord;

use super::file::unreadable;
use super::reading::Reading;
use super::text::Text;
use crate::fault::InputError;
use crate::parse::Cell;
use crate::parse::number;

/// Stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

/// In the order of preference.
pub const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', SPACES];

struct Input {
    text: Text,
    tabs_are_spaces: bool,
    exhausted: bool,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.exhausted = length == 0;
        if self.tabs_are_spaces {
            let tabs = buffer[..length].iter_mut().filter(|byte| **byte == b'\t');
            tabs.for_each(|tab| *tab = b' ');
        }
        Ok(length)
    }
}

pub struct Records {
    path: PathBuf,
    separator: u8,
    reader: csv::Reader<Input>,
    record: StringRecord,
    /// A row of this many empty cells, or more, is not blank.
    pub empty_row: Option<usize>,
}

impl Records {
    pub fn open(path: &Path, reading: &Reading, separator: u8) -> Result<Self, InputError> {
        let input = Input {
            text: Text::open(path, reading)?,
            tabs_are_spaces: separator == SPACES,
            exhausted: false,
        };
        Ok(Self {
            path: path.to_owned(),
            separator,
            reader: csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(separator)
                .from_reader(input),
            record: StringRecord::new(),
            empty_row: None,
        })
    }

    /// Moves to the next row and gives its line.
    pub fn advance(&mut self) -> Result<Option<usize>, InputError> {
        loop {
            let found = self.reader.read_record(&mut self.record);
            if !found.map_err(|error| match error.kind() {
                csv::ErrorKind::Io(error) => unreadable(&self.path, error),
                _ => InputError::new(&self.path, error.to_string()),
            })? {
                return Ok(None);
            }
            // The reader's own start position lies before any blank lines, so count back.
            let breaks = memchr::memchr_iter(b'\n', self.record.as_slice().as_bytes()).count();
            let line = self.reader.position().line() as usize - breaks;
            if self.reader.get_ref().exhausted {
                return Err(
                    InputError::new(&self.path, "a quote opens here and never closes")
                        .at(format!("line {line}"))
                        .remedy("close the quote, or remove it"),
                );
            }
            if !self.record.iter().all(|field| cell(field).is_empty())
                || self
                    .empty_row
                    .is_some_and(|width| self.cells().len() >= width)
            {
                return Ok(Some(line - 1));
            }
        }
    }

    pub fn cells(&self) -> Vec<Cell<'_>> {
        let mut cells = Vec::with_capacity(self.record.len());
        let fields = self.record.iter();
        cells.extend(
            fields
                .filter(|f| self.separator != SPACES || !f.is_empty())
                .map(cell),
        );
        cells
    }

    /// A cell whose lines, with the cells around it, make whole rows with numbers in them.
    pub fn cell_spanning_rows(&self) -> Option<usize> {
        let (separator, width) = (char::from(self.separator), self.record.len());
        if self.separator == SPACES || width < 2 || !self.record.as_slice().contains('\n') {
            return None;
        }
        self.record.iter().enumerate().position(|(column, text)| {
            let counts: Vec<usize> = text
                .split('\n')
                .map(|line| line.matches(separator).count())
                .collect();
            let [first, between @ .., last] = &counts[..] else {
                return false;
            };
            (*first, *last) == (width - 1 - column, column)
                && between.iter().all(|&count| count == width - 1)
                && text
                    .split([separator, '\n'])
                    .any(|cell| number::value(cell).is_some())
        })
    }

    pub fn bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }
}

#[inline]
fn cell(field: &str) -> Cell<'_> {
    // A quote that follows a space does not open a quoted field, so it is still there.
    match Cell::text(field) {
        Cell::Text(text) if field.starts_with([' ', '\t']) => {
            let inner = text
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'));
            Cell::text(inner.unwrap_or(text))
        }
        cell => cell,
    }
}
