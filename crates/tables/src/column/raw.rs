//! A column's cells as numbers and distinct texts, whatever the format.

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::missing::MissingValues;
use super::spellings::{Spellings, composed};
use crate::fault::{InputError, counted, quoted, yaml};
use crate::formats::{Cells, Declared, Header};
use crate::parse::Cell;
use crate::parse::date::Clock;
use crate::parse::number::{self, Hint, LARGEST};

/// From here on, neighbouring whole numbers are one `f64`.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
/// The code of a row whose cell is a number or missing.
const NO_TEXT: u32 = u32::MAX;

/// Which cells are kept as numbers. All others are kept as they are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadAs {
    Numbers,
    /// The same, but a numeral such as 007 keeps its spelling, in case the column holds labels.
    NumbersOrLabels,
    /// Typed dates, as days.
    Dates,
    /// None.
    Labels,
}

/// A cell that a message can point to.
#[derive(Clone, Debug)]
pub struct Example {
    pub row: usize,
    pub text: String,
}

#[derive(Clone)]
pub struct RawColumn {
    /// Its position in the header.
    pub index: usize,
    pub read_as: ReadAs,
    pub missing: MissingValues,
    /// The decimal mark, if the spec names it.
    pub decimal: Option<char>,
    pub clock: Clock,
    pub spellings: Spellings,
    /// How many cells are numbers.
    pub number_count: usize,
    /// Whether a number came as text, and not with a type.
    pub was_parsed: bool,
    pub first_missing: Option<Example>,
    pub first_nonzero: Option<Example>,
    first_number: Option<Example>,
    /// The first cell that gave each `Hint`.
    hints: [Option<Example>; 4],
    /// For each row. NaN if the cell is text or missing.
    numbers: Vec<f64>,
    /// For each row up to the last that has text, its position in `spellings`.
    codes: Vec<u32>,
    /// How many of the spellings are marks such as `.`, which may yet prove to be missing cells.
    dots: usize,
    /// How many are numerals such as 007, which may yet prove to be numbers.
    numerals: usize,
}

impl RawColumn {
    pub fn new(
        header: &Header,
        index: usize,
        read_as: ReadAs,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        header.check_unique(index)?;
        let declared = &header.declared[index];
        if let Declared::Unreadable(kind) = declared {
            let error =
                header.at_column(index, format!("values of the type {kind} cannot be used"));
            let remedy = format!("store numbers or text, or {}", drop_line(header, index));
            return Err(error.remedy(remedy));
        }
        Ok(Self {
            index,
            read_as,
            missing: MissingValues::new(read_as, declared),
            decimal,
            clock: Clock::Local,
            spellings: Spellings::default(),
            number_count: 0,
            was_parsed: false,
            first_missing: None,
            first_nonzero: None,
            first_number: None,
            hints: Default::default(),
            numbers: Vec::new(),
            codes: Vec::new(),
            dots: 0,
            numerals: 0,
        })
    }

    #[inline]
    pub fn is_missing(&self, cell: Cell<'_>) -> bool {
        self.missing.holds(cell, self.decimal)
    }

    /// Makes room for more rows, so that too little memory is an error and not an abort.
    pub fn try_reserve(&mut self, more: usize) -> Result<(), TryReserveError> {
        if self.numbers.capacity() - self.numbers.len() >= more {
            return Ok(());
        }
        // Growing by an eighth wastes little.
        let rows = (self.numbers.len() + more) / 8 * 9 + 8;
        self.numbers.try_reserve_exact(rows - self.numbers.len())?;
        match self.codes.len() {
            0 => Ok(()),
            coded => self.codes.try_reserve_exact(rows - coded),
        }
    }

    /// Adds these `rows` of a batch, which stand at `places` in their file.
    pub fn extend(
        &mut self,
        header: &Header,
        cells: &Cells<'_>,
        mut rows: Range<usize>,
        places: &[usize],
    ) -> Result<(), InputError> {
        // Up to the first number that a message may point to.
        while self.first_nonzero.is_none()
            && let Some(row) = rows.next()
        {
            self.push(header, places[row], cells.get(row))?;
        }
        // Most columns of a typed table: ordinary numbers throughout.
        if let Cells::Real(array) = cells
            && array.validity().is_none()
            && self.is_plain(0.0)
            && let values = &array.values()[rows.clone()]
            && values
                .iter()
                .fold(true, |all, value| all & (value.abs() <= LARGEST))
        {
            self.number_count += values.len();
            self.numbers.extend(values.iter().map(|value| value + 0.0));
            return Ok(());
        }
        for row in rows {
            match cells.get(row) {
                Cell::Real(value) if self.is_plain(value) => self.push_number(value),
                Cell::Integer(value) if self.is_plain(0.0) && value.unsigned_abs() < EXACT => {
                    self.push_number(value as f64)
                }
                // Once a decimal point has been seen, a further one tells nothing new.
                cell @ Cell::Text(text)
                    if self.hints[Hint::Point as usize].is_some()
                        && self.decimal != Some(',')
                        && let Ok(value) = text.parse()
                        && self.is_plain(value)
                        && !self.may_be_label(cell, value) =>
                {
                    self.push_number(value)
                }
                cell => self.push(header, places[row], cell)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_plain(&self, value: f64) -> bool {
        self.first_nonzero.is_some() && value.abs() <= LARGEST && !self.missing.has_codes()
    }

    #[inline(always)]
    fn push_number(&mut self, value: f64) {
        self.number_count += 1;
        // Adding zero turns -0 into 0.
        self.numbers.push(value + 0.0);
    }

    fn push(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<(), InputError> {
        let example = || Example {
            row,
            text: cell.spelling().into_owned(),
        };
        if self.is_missing(cell) {
            self.first_missing.get_or_insert_with(example);
            self.numbers.push(f64::NAN);
            return Ok(());
        }
        let number = match (self.read_as, cell) {
            (ReadAs::Dates, Cell::Instant(time, offset)) => {
                self.push_number(self.clock.days(time, offset));
                return Ok(());
            }
            (ReadAs::Labels, Cell::Real(value))
                if (EXACT as f64..=LARGEST).contains(&value.abs()) =>
            {
                let cause =
                    format!("the code {value:e} is a float, which has lost its last digits");
                return Err((header.at_cell(row, self.index, cause))
                    .remedy("load the column as text or as integers, such as pandas' Int64"));
            }
            (ReadAs::Dates | ReadAs::Labels, _) => None,
            (_, Cell::Text(text)) => number::parse(text, self.decimal),
            _ => cell.number().map(|value| (value, None)),
        };
        let Some((value, hint)) = number else {
            let is_new = self.push_text(&self.label(header, cell), row);
            self.dots += usize::from(is_new && cell.is_dot());
            return Ok(());
        };
        self.was_parsed |= matches!(cell, Cell::Text(_));
        if let Some(hint) = hint {
            self.hints[hint as usize].get_or_insert_with(example);
        }
        if self.read_as == ReadAs::NumbersOrLabels && self.may_be_label(cell, value) {
            let is_new = self.push_text(&cell.spelling(), row);
            self.numerals += usize::from(is_new && value.abs() <= LARGEST);
        } else if value.abs() > LARGEST {
            return Err(too_large(header, row, self.index, &cell.spelling(), value));
        } else {
            self.first_number.get_or_insert_with(example);
            if value != 0.0 {
                self.first_nonzero.get_or_insert_with(example);
            }
            self.push_number(value);
        }
        Ok(())
    }

    /// Whether the text is new to the column.
    fn push_text(&mut self, text: &str, row: usize) -> bool {
        let known = self.spellings.all.len();
        let code = self.spellings.insert(text, row);
        self.codes.resize(self.numbers.len(), NO_TEXT);
        self.codes.push(code as u32);
        self.numbers.push(f64::NAN);
        code == known
    }

    /// Whether a numeral has more to it than its value, should the column prove to hold labels:
    /// 007, 9E34, a long code, the version 1.10 or the title 1,000. Many such, and no text, show
    /// that it does not.
    #[inline(always)]
    fn may_be_label(&self, cell: Cell<'_>, value: f64) -> bool {
        let text = match cell {
            Cell::Text(text) => text,
            _ => return matches!(cell, Cell::Integer(value) if value.unsigned_abs() >= EXACT),
        };
        let has_room =
            |most| self.numerals < most || self.spellings.all.len() > self.numerals + self.dots;
        match text.as_bytes() {
            _ if value.abs() > LARGEST => true,
            bytes if bytes.len() > 15 && bytes.iter().all(u8::is_ascii_digit) => true,
            [b'0', b'0'..=b'9', ..] => has_room(10_000),
            [.., b'.', b'1'..=b'9', b'0'] | [.., b',', _, _, _] => has_room(100),
            bytes => {
                bytes.iter().all(u8::is_ascii_alphanumeric)
                    && value.fract() == 0.0
                    && bytes.iter().any(u8::is_ascii_alphabetic)
                    && has_room(10_000)
            }
        }
    }

    /// The cell as a label: typed text as it is, a code by its name, and otherwise 3.0 as 3.
    pub fn label<'a>(&self, header: &'a Header, cell: Cell<'a>) -> Cow<'a, str> {
        composed(match (&header.declared[self.index], cell) {
            (declared @ Declared::CodedText { .. }, _) => (declared
                .label_of_text(&cell.spelling()))
            .map_or_else(|| cell.spelling(), Cow::from),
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

    /// Whether it may hold labels, but each cell so far is a numeral or missing.
    pub fn has_only_numerals(&self) -> bool {
        self.read_as == ReadAs::NumbersOrLabels
            && self.spellings.all.len() == self.dots + self.numerals
    }

    /// For each row, its number or NaN.
    pub fn row_numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// Ends the reading, once the file's decimal mark is known. If the only texts are numerals and
    /// dots, they become numbers and missing cells.
    pub fn finish(&mut self, header: &Header, decimal: char) {
        if self.has_only_numerals() && !self.spellings.all.is_empty() {
            let value = |text| number::parse(text, self.decimal).map_or(f64::NAN, |n| n.0 + 0.0);
            let values = Vec::from_iter(self.spellings.all.iter().map(|one| value(&one.text)));
            self.numbers = self.take_values(&values);
            self.number_count = self.numbers().count();
            self.take_texts();
        }
        if !header.declared[self.index].is_text() {
            self.spellings.set_decimal(decimal);
        }
    }

    /// Makes a spelling of every number.
    pub fn convert_to_labels(&mut self, header: &Header) {
        let first_row = self.first_number.take().map_or(0, |first| first.row);
        let mut known = FxHashMap::default();
        self.codes.resize(self.numbers.len(), NO_TEXT);
        for row in 0..self.numbers.len() {
            let value = std::mem::replace(&mut self.numbers[row], f64::NAN);
            if let Some(&code) = known.get(&value.to_bits()) {
                self.spellings.all[code as usize].count += 1;
                self.codes[row] = code;
            } else if !value.is_nan() {
                let label = self.label(header, Cell::Real(value));
                self.codes[row] = self.spellings.insert(&label, first_row) as u32;
                known.insert(value.to_bits(), self.codes[row]);
            }
        }
        (self.read_as, self.number_count, self.first_nonzero) = (ReadAs::Labels, 0, None);
    }

    /// Once they are known to be labels, its numerals say nothing of the file's decimal mark.
    pub fn forget_hints(&mut self) {
        self.hints = Default::default();
    }

    pub fn rows(&self) -> usize {
        self.numbers.len()
    }

    /// The cells that are numbers, in the order of the rows.
    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.numbers.iter().copied().filter(|value| !value.is_nan())
    }

    /// For each row, `of_number` of its number, the entry in `of_spelling` for its text, or NaN.
    pub fn map_rows(&self, of_number: impl Fn(f64) -> f64, of_spelling: &[f64]) -> Vec<f64> {
        let number = |&value: &f64| {
            if value.is_nan() {
                value
            } else {
                of_number(value)
            }
        };
        self.with_texts(self.numbers.iter().map(number).collect(), of_spelling)
    }

    /// The same with the numbers as they are, in their own memory. No row is left.
    pub fn take_values(&mut self, of_spelling: &[f64]) -> Vec<f64> {
        let numbers = std::mem::take(&mut self.numbers);
        let values = self.with_texts(numbers, of_spelling);
        self.codes = Vec::new();
        values
    }

    fn with_texts(&self, mut values: Vec<f64>, of_spelling: &[f64]) -> Vec<f64> {
        let texts = values
            .iter_mut()
            .zip(&self.codes)
            .filter(|row| *row.1 != NO_TEXT);
        texts.for_each(|(value, &code)| *value = of_spelling[code as usize]);
        values
    }

    /// The text of each spelling, after which their codes start anew.
    pub fn take_texts(&mut self) -> Vec<String> {
        (self.dots, self.numerals) = (0, 0);
        self.spellings.take_texts()
    }

    pub fn hint(&self, hint: Hint) -> Option<&Example> {
        self.hints[hint as usize].as_ref()
    }

    /// How many cells are text.
    pub fn text_count(&self) -> usize {
        self.spellings.all.iter().map(|one| one.count).sum()
    }

    /// Adds one cell, and gives it as a number, or NaN if it is missing.
    pub fn read_number(
        &mut self,
        header: &Header,
        row: usize,
        cell: Cell<'_>,
    ) -> Result<f64, InputError> {
        self.push(header, row, cell)?;
        match self.spellings.all.first() {
            Some(text) => Err(self.refuse(header, text, "a number")),
            None => Ok(self.numbers.pop().unwrap_or(f64::NAN)),
        }
    }

    /// The error for a text that is not what is `wanted`, such as "a number".
    pub fn refuse(&self, header: &Header, text: &super::Spelling, wanted: &str) -> InputError {
        let cause = format!("{} is not {wanted}", quoted(&text.text));
        let error = header.at_cell(text.first_row, self.index, cause);
        error.remedy("correct the cell, or write NA if the value is unknown")
    }

    /// Refuses a mix of numbers and text, and points at the rarer kind. `if_meant` is the remedy
    /// for a mix that is no mistake.
    pub fn check_unmixed(&self, header: &Header, if_meant: &str) -> Result<(), InputError> {
        let (Some(number), Some(text)) = (&self.first_number, self.spellings.all.first()) else {
            return Ok(());
        };
        let (row, cell, what, others) = match self.text_count() <= self.number_count {
            true => (
                text.first_row,
                &text.text,
                "not a number",
                counted(self.number_count, "number"),
            ),
            false => (
                number.row,
                &number.text,
                "a number",
                counted(self.text_count(), "text cell"),
            ),
        };
        let cause = format!("{} is {what}, in a column with {others}", quoted(cell));
        Err(header.at_cell(row, self.index, cause).remedy(format!(
            "correct the cell, or write NA if the value is unknown; {if_meant}"
        )))
    }
}

#[cold]
pub fn too_large(header: &Header, row: usize, column: usize, text: &str, value: f64) -> InputError {
    let fault = match value.is_finite() {
        true => "too large to compute with",
        false => "infinite",
    };
    let error = header.at_cell(row, column, format!("{} is {fault}", quoted(text)));
    error.remedy("write a finite value of ordinary size, or NA if it is unknown")
}

pub fn drop_line(header: &Header, column: usize) -> String {
    format!("add `drop: [{}]`", yaml(&header.names[column]))
}
