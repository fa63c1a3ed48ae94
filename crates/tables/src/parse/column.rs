//! From the cells of one column to numbers, whatever the format.

use std::borrow::Cow;

use super::expect::Expect;
use super::gaps::Gaps;
use super::labels::{Spelling, Spellings, composed};
use crate::fault::limits::MAX_CATEGORIES;
use crate::fault::{InputError, counted, quoted, yaml};
use crate::formats::{Cell, Declared, Header, Hint, date, number, written_date};

/// Sums of anything larger would overflow.
pub const LARGEST: f64 = 1e300;

/// Among numbers, a spelling's number stands as one of the values past [`LARGEST`].
fn disguised(spelling: usize) -> f64 {
    f64::from_bits(LARGEST.to_bits() + 1 + spelling as u64)
}

pub(super) fn spelling_of(value: f64) -> Option<usize> {
    (value > LARGEST).then(|| (value.to_bits() - LARGEST.to_bits() - 1) as usize)
}

/// A cell that a message can point to.
#[derive(Clone, Debug)]
pub struct Witness {
    pub row: usize,
    pub text: String,
}

pub struct ColumnReader {
    pub column: usize,
    pub spellings: Spellings,
    pub numbers: usize,
    pub gaps: Gaps,
    pub expect: Expect,
    /// That of its dates, where they are expected.
    pub format: Option<String>,
    pub(super) decimal: Option<char>,
    /// How many of the spellings are marks such as `.`, which may yet prove to be missing cells.
    dots: usize,
    /// How many are numerals such as 007, which may yet prove to be numbers.
    numerals: usize,
    first_number: Option<Witness>,
    first_nonzero: Option<Witness>,
    /// The first cell that gave each `Hint`.
    hints: [Option<Witness>; 4],
}

impl ColumnReader {
    pub fn new(
        header: &Header,
        column: usize,
        expect: Expect,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        header.check_unique(column)?;
        let declared = &header.declared[column];
        if let Declared::Unreadable(kind) = declared {
            return Err(header
                .at_column(column, format!("values of the type {kind} cannot be used"))
                .remedy(format!(
                    "store numbers or text, or {}",
                    drop_line(header, column)
                )));
        }
        Ok(Self {
            column,
            spellings: Spellings::default(),
            numbers: 0,
            gaps: match expect.is_labels() {
                true => Gaps::among_labels(declared),
                false => Gaps::default(),
            },
            expect,
            decimal,
            format: None,
            dots: 0,
            numerals: 0,
            first_nonzero: None,
            first_number: None,
            hints: Default::default(),
        })
    }

    /// For a column that must hold numbers in the end, such as a target, or else labels.
    pub fn is_missing(&self, cell: Cell<'_>) -> bool {
        self.gaps.holds(cell, self.decimal) || (!self.expect.is_labels() && cell.is_dot())
    }

    /// The cell's value, or NaN if it is missing. Text gives the number of its spelling; where
    /// numbers may stand beside it, that is disguised until [`Self::settle`].
    #[inline(always)]
    pub fn read(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        match cell {
            // Most cells of a typed table: one more number in a column of them.
            Cell::Real(value)
                if self.first_nonzero.is_some()
                    && value.abs() <= LARGEST
                    && !self.gaps.has_codes() =>
            {
                self.numbers += 1;
                Ok(value + 0.0)
            }
            _ => self.read_any(header, row, cell),
        }
    }

    #[inline(never)]
    fn read_any(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        if self.gaps.holds(cell, self.decimal) {
            return Ok(f64::NAN);
        }
        let cell = match self.expect {
            Expect::Numbers => flag_as_number(cell),
            Expect::Either | Expect::Anything if header.is_in_test_file(row) => {
                self.flag_as_in_training(cell)
            }
            _ => cell,
        };
        let number = match cell {
            Cell::Instant(time) if self.expect == Expect::Dates => Some((date::days(time), None)),
            _ if !matches!(
                self.expect,
                Expect::Either | Expect::Anything | Expect::Numbers
            ) =>
            {
                None
            }
            Cell::Text(text) => number::parse(text, self.decimal),
            Cell::Real(value) => Some((value, None)),
            Cell::Integer(value) => Some((value as f64, None)),
            Cell::Flag(_) | Cell::Instant(_) => None,
        };
        let Some((value, hint)) = number else {
            return self.read_text(header, row, cell);
        };
        let witness = || Witness {
            row,
            text: cell.spelling().into_owned(),
        };
        if let Some(hint) = hint {
            self.hints[hint as usize].get_or_insert_with(witness);
        }
        if self.expect == Expect::Anything && self.may_be_label(cell, value) {
            let known = self.spellings.all.len();
            let spelling = self.spellings.number(&cell.spelling(), row);
            self.numerals += usize::from(spelling == known && value.abs() <= LARGEST);
            return Ok(disguised(spelling));
        } else if value.abs() > LARGEST {
            return Err(too_large(header, row, self.column, &cell.spelling(), value));
        }
        self.numbers += 1;
        self.first_number.get_or_insert_with(witness);
        if value != 0.0 {
            self.first_nonzero.get_or_insert_with(witness);
        }
        Ok(value + 0.0)
    }

    /// Whether a numeral has more to it than its value, should the column prove to hold labels:
    /// 007, 9E34, a long code, the version 1.10 or the title 1,000. Many such, and no text, show that it does not.
    #[inline]
    fn may_be_label(&self, cell: Cell<'_>, value: f64) -> bool {
        let Cell::Text(text) = cell else {
            return false;
        };
        let has_room =
            |most| self.numerals < most || self.spellings.all.len() > self.numerals + self.dots;
        match text.as_bytes() {
            _ if value.abs() > LARGEST => true,
            [b'0', b'0'..=b'9', ..] => has_room(10_000),
            [.., b'.', b'1'..=b'9', b'0'] | [.., b',', _, _, _] => has_room(100),
            bytes => {
                value.fract() == 0.0
                    && bytes.iter().all(u8::is_ascii_alphanumeric)
                    && (bytes.len() > 15 || bytes.iter().any(u8::is_ascii_alphabetic))
                    && has_room(10_000)
            }
        }
    }

    /// One file may write a flag as 0 and 1, and the other as false and true.
    fn flag_as_in_training<'a>(&self, cell: Cell<'a>) -> Cell<'a> {
        if self.numbers > 0 {
            return flag_as_number(cell);
        }
        let bit = self.spellings.are_flags().then(|| cell.number()).flatten();
        bit.filter(|&bit| bit == 0.0 || bit == 1.0)
            .map_or(cell, |bit| Cell::Flag(bit == 1.0))
    }

    fn read_text(
        &mut self,
        header: &Header,
        row: usize,
        cell: Cell<'_>,
    ) -> Result<f64, InputError> {
        let label = self.label(header, cell);
        let refuse = |wanted: &str| {
            let cause = format!("{} is not {wanted}", quoted(&label));
            header
                .at_cell(row, self.column, cause)
                .remedy("correct the cell, or write NA if the value is unknown")
        };
        match self.expect {
            Expect::Numbers | Expect::Dates if cell.is_dot() => return Ok(f64::NAN),
            Expect::Dates if label == "NaT" => return Ok(f64::NAN),
            Expect::Numbers => return Err(refuse("a number")),
            Expect::Dates => {
                let format = self.format.as_deref();
                return written_date::read(&label, format).ok_or_else(|| refuse(&a_date(format)));
            }
            _ => {}
        }
        let known = self.spellings.all.len();
        let number = self.spellings.number(&label, row);
        self.dots += usize::from(number == known && cell.is_dot());
        Ok(match self.expect {
            Expect::Anything => disguised(number),
            Expect::Either if cell.is_dot() => disguised(number),
            _ => number as f64,
        })
    }

    /// The cell as a label: typed text as it is, a code by its name, and otherwise 3.0 as 3.
    pub fn label<'a>(&self, header: &'a Header, cell: Cell<'a>) -> Cow<'a, str> {
        composed(match (&header.declared[self.column], cell) {
            (declared, _) if declared.is_text() => cell.spelling(),
            (Declared::Single, Cell::Real(value)) if value.fract() != 0.0 => {
                (value as f32).to_string().into()
            }
            (declared @ Declared::Coded { .. }, _) => cell
                .number()
                .and_then(|code| declared.label_of(code))
                .map_or_else(|| cell.label(), Cow::from),
            _ => cell.label(),
        })
    }

    /// Ends the reading, once the file's decimal mark is known. `values` is what `read` gave.
    pub fn settle<'a>(
        &mut self,
        header: &Header,
        decimal: char,
        values: impl IntoIterator<Item = &'a mut f64>,
    ) {
        let spellings = &self.spellings.all;
        let are_numbers = self.dots + self.numerals == spellings.len();
        let is_disguised = match self.expect {
            Expect::Either => self.dots > 0,
            Expect::Anything => are_numbers && !spellings.is_empty(),
            _ => false,
        };
        if is_disguised {
            let meaning = |(at, spelling): (usize, &Spelling)| match are_numbers {
                true => number::parse(&spelling.text, self.decimal).map_or(f64::NAN, |n| n.0 + 0.0),
                false => at as f64,
            };
            let meanings: Vec<_> = spellings.iter().enumerate().map(meaning).collect();
            for value in values {
                if let Some(spelling) = spelling_of(*value) {
                    *value = meanings[spelling];
                    self.numbers += usize::from(are_numbers && !value.is_nan());
                }
            }
            if are_numbers {
                self.spellings = Spellings::default();
            }
        }
        if !header.declared[self.column].is_text() {
            self.spellings.settle(decimal);
        }
    }

    /// Makes a spelling of every number, and each of the `values` a spelling's number.
    pub(super) fn take_for_labels<'a>(&mut self, values: impl IntoIterator<Item = &'a mut f64>) {
        if self.expect != Expect::Anything {
            return;
        }
        let row = self.first_number.take().map_or(0, |first| first.row);
        for value in values.into_iter().filter(|value| !value.is_nan()) {
            let number = || self.spellings.number(&Cell::Real(*value).spelling(), row);
            *value = spelling_of(*value).unwrap_or_else(number) as f64;
        }
        (self.expect, self.numbers, self.hints) = (Expect::Labels, 0, Default::default());
    }

    /// The text of each spelling, after which their numbers start anew.
    pub(super) fn take_texts(&mut self) -> Vec<String> {
        (self.dots, self.numerals) = (0, 0);
        self.spellings.take_texts()
    }

    /// For a column of tasks or of folds.
    pub fn check_categories(&self, header: &Header) -> Result<(), InputError> {
        let beyond = self.spellings.all.get(MAX_CATEGORIES);
        let Some(spelling) = beyond.filter(|_| self.expect != Expect::Identifiers) else {
            return Ok(());
        };
        let cause = format!(
            "with {} the column has more than {MAX_CATEGORIES} different values, the limit for tasks and folds",
            quoted(&spelling.text)
        );
        let error = header.at_cell(spelling.first_row, self.column, cause);
        Err(error
            .remedy("name a column with fewer values; rows that belong together are a `group`"))
    }

    pub(super) fn first_nonzero(&self) -> Option<&Witness> {
        self.first_nonzero.as_ref()
    }

    pub fn hint(&self, hint: Hint) -> Option<&Witness> {
        self.hints[hint as usize].as_ref()
    }

    pub fn texts(&self) -> usize {
        self.spellings
            .all
            .iter()
            .map(|spelling| spelling.count)
            .sum()
    }

    /// Refuses a mix of numbers and text, and points at the rarer kind. `if_meant` is the remedy
    /// for a mix that is no mistake.
    pub fn check_unmixed(&self, header: &Header, if_meant: &str) -> Result<(), InputError> {
        let (Some(number), Some(text)) = (&self.first_number, self.spellings.all.first()) else {
            return Ok(());
        };
        let (row, cause) = if self.texts() <= self.numbers {
            let (text, row, others) = (quoted(&text.text), text.first_row, self.numbers);
            (
                row,
                format!(
                    "{text} is not a number, in a column with {}",
                    counted(others, "number")
                ),
            )
        } else {
            let (number, row, others) = (quoted(&number.text), number.row, self.texts());
            (
                row,
                format!(
                    "{number} is a number, in a column with {}",
                    counted(others, "text cell")
                ),
            )
        };
        Err(header.at_cell(row, self.column, cause).remedy(format!(
            "correct the cell, or write NA if the value is unknown; {if_meant}"
        )))
    }
}

#[cold]
pub(super) fn too_large(
    header: &Header,
    row: usize,
    column: usize,
    text: &str,
    value: f64,
) -> InputError {
    let fault = match value.is_finite() {
        true => "too large to compute with",
        false => "infinite",
    };
    let error = header.at_cell(row, column, format!("{} is {fault}", quoted(text)));
    error.remedy("write a finite value of ordinary size, or NA if it is unknown")
}

pub(super) fn a_date(format: Option<&str>) -> String {
    match format {
        Some(format) => format!("a date of the form {}", quoted(format)),
        None => "a date such as 2024-02-29".to_owned(),
    }
}

fn flag_as_number(cell: Cell<'_>) -> Cell<'_> {
    cell.flag().map_or(cell, |flag| Cell::Integer(flag.into()))
}

pub fn drop_line(header: &Header, column: usize) -> String {
    format!("add `drop: [{}]`", yaml(&header.names[column]))
}
