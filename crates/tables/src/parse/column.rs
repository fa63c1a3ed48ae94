//! From the cells of one column to numbers, whatever the format.

use std::borrow::Cow;

use super::expect::Expect;
use super::gaps::Gaps;
use super::labels::Spellings;
use crate::fault::limits::MAX_CATEGORIES;
use crate::fault::{InputError, counted, quoted, yaml};
use crate::formats::{Cell, Declared, Header, Hint, date, number};

/// Sums of anything larger would overflow.
pub const LARGEST: f64 = 1e300;
/// Among numbers, the spelling n of a mark such as `.` stands as n + 1 times this.
const DOT: f64 = 1e304;
pub const A_DATE: &str = "a date such as 2024-02-29";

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
    decimal: Option<char>,
    /// How many of the spellings are dates, which the limit on categories does not count.
    dates: usize,
    /// How many are marks such as `.`, which may yet prove to be missing cells.
    dots: usize,
    first_number: Option<Witness>,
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
            dates: 0,
            dots: 0,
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
    #[inline]
    pub fn read(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        if self.gaps.holds(cell, self.decimal) {
            return Ok(f64::NAN);
        }
        let cell = match self.expect {
            Expect::Numbers => flag_as_number(cell),
            Expect::Either if header.is_in_test_file(row) => self.flag_as_in_training(cell),
            _ => cell,
        };
        let number = match cell {
            Cell::Instant(time) if self.expect == Expect::Dates => Some((date::days(time), None)),
            _ if !matches!(self.expect, Expect::Either | Expect::Numbers) => None,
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
        if value.abs() > LARGEST {
            return Err(self.too_large(header, witness(), value));
        }
        self.numbers += 1;
        self.first_number.get_or_insert_with(witness);
        if let Some(hint) = hint {
            self.hints[hint as usize].get_or_insert_with(witness);
        }
        Ok(value + 0.0)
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

    #[cold]
    fn too_large(&self, header: &Header, cell: Witness, value: f64) -> InputError {
        let fault = match value.is_finite() {
            true => "too large to compute with",
            false => "infinite",
        };
        let cause = format!("{} is {fault}", quoted(&cell.text));
        header
            .at_cell(cell.row, self.column, cause)
            .remedy("write a finite value of ordinary size, or NA if it is unknown")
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
            Expect::Dates => return date::parse(&label).ok_or_else(|| refuse(A_DATE)),
            _ => {}
        }
        let known = self.spellings.all.len();
        let number = self.spellings.number(&label, row);
        if number == known && self.expect != Expect::Identifiers {
            self.dates += usize::from(date::parse(&label).is_some());
            self.dots += usize::from(cell.is_dot());
            if self.categories() > MAX_CATEGORIES {
                return Err(self.too_many(header, number));
            }
        }
        Ok(match self.expect == Expect::Either && cell.is_dot() {
            true => (number + 1) as f64 * DOT,
            false => number as f64,
        })
    }

    /// The cell as a label: typed text as it is, a code by its name, and otherwise 3.0 as 3.
    pub fn label<'a>(&self, header: &'a Header, cell: Cell<'a>) -> Cow<'a, str> {
        match (&header.declared[self.column], cell) {
            (declared, _) if declared.is_text() => cell.spelling(),
            (Declared::Single, Cell::Real(value)) if value.fract() != 0.0 => {
                (value as f32).to_string().into()
            }
            (declared @ Declared::Coded { .. }, _) => cell
                .number()
                .and_then(|code| declared.label_of(code))
                .map_or_else(|| cell.label(), Cow::from),
            _ => cell.label(),
        }
    }

    /// The spellings so far that are no dates.
    pub fn categories(&self) -> usize {
        self.spellings.all.len() - self.dates
    }

    pub fn has_dates(&self) -> bool {
        self.dates > 0
    }

    /// Ends the reading, once the file's decimal mark is known. `values` is what `read` gave.
    pub fn settle<'a>(
        &mut self,
        header: &Header,
        decimal: char,
        values: impl IntoIterator<Item = &'a mut f64>,
    ) {
        if self.dots > 0 && self.expect == Expect::Either {
            let are_missing = self.dots == self.spellings.all.len();
            for value in values.into_iter().filter(|value| **value > LARGEST) {
                *value = if are_missing {
                    f64::NAN
                } else {
                    (*value / DOT).round() - 1.0
                };
            }
            if are_missing {
                self.spellings = Spellings::default();
            }
        }
        if !header.declared[self.column].is_text() {
            self.spellings.settle(decimal);
        }
    }

    /// For spellings that stay labels, dates or not.
    pub fn check_categories(&self, header: &Header) -> Result<(), InputError> {
        match self.expect != Expect::Identifiers && self.spellings.all.len() > MAX_CATEGORIES {
            true => Err(self.too_many(header, MAX_CATEGORIES)),
            false => Ok(()),
        }
    }

    fn too_many(&self, header: &Header, spelling: usize) -> InputError {
        let spelling = &self.spellings.all[spelling];
        let cause = format!(
            "with {} the column has more than {MAX_CATEGORIES} different texts, the limit",
            quoted(&spelling.text)
        );
        let error = header.at_cell(spelling.first_row, self.column, cause);
        error.remedy(format!(
            "if they are identifiers or free text, {}; if they are numbers, remove their units; \
             if they are dates, write them as in 2024-02-29",
            drop_line(header, self.column)
        ))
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

fn flag_as_number(cell: Cell<'_>) -> Cell<'_> {
    cell.flag().map_or(cell, |flag| Cell::Integer(flag.into()))
}

pub fn drop_line(header: &Header, column: usize) -> String {
    format!("add `drop: [{}]`", yaml(&header.names[column]))
}
