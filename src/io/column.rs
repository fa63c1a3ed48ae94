//! From the cells of one column to numbers, whatever the format.

use super::InputError;
use super::labels::Spellings;
use super::limits::MAX_CATEGORIES;
use super::number::{self, Hint};
use super::table::{Cell, Declared, Header};
use super::words::{counted, quoted, yaml};

/// What the cells may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Numbers or text, but not both.
    Either,
    Numbers,
    /// Labels, even where they look like numbers.
    Labels,
}

/// A cell that a message can point to.
#[derive(Clone, Debug)]
struct Witness {
    row: usize,
    text: String,
}

pub struct ColumnReader {
    pub column: usize,
    pub spellings: Spellings,
    pub numbers: usize,
    expect: Expect,
    decimal: Option<char>,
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
        if let Declared::Unreadable(kind) = &header.declared[column] {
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
            expect,
            decimal,
            first_number: None,
            hints: Default::default(),
        })
    }

    /// The cell's value, the number of its spelling, or NaN if it is missing.
    pub fn read(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<f64, InputError> {
        if cell.is_missing() {
            return Ok(f64::NAN);
        }
        let number = match cell {
            _ if self.expect == Expect::Labels => None,
            Cell::Text(text) => number::parse(text, self.decimal),
            Cell::Real(value) => Some((value, None)),
            Cell::Integer(value) => Some((value as f64, None)),
        };
        let Some((value, hint)) = number else {
            return self.read_text(header, row, cell);
        };
        let witness = || Witness {
            row,
            text: cell.spelling().into_owned(),
        };
        // Beyond this a variance overflows.
        if value.abs() > 1e150 {
            let fault = if value.is_finite() {
                "too large to compute with"
            } else {
                "infinite"
            };
            return Err(header
                .at_cell(
                    row,
                    self.column,
                    format!("{} is {fault}", quoted(&witness().text)),
                )
                .remedy("write a finite value of ordinary size, or NA if it is unknown"));
        }
        self.numbers += 1;
        self.first_number.get_or_insert_with(witness);
        if let Some(hint) = hint {
            self.hints[hint as usize].get_or_insert_with(witness);
        }
        Ok(value + 0.0)
    }

    fn read_text(
        &mut self,
        header: &Header,
        row: usize,
        cell: Cell<'_>,
    ) -> Result<f64, InputError> {
        let label = cell.label();
        if self.expect == Expect::Numbers {
            return Err(header
                .at_cell(
                    row,
                    self.column,
                    format!("{} is not a number", quoted(&label)),
                )
                .remedy("correct the cell, or write NA if the value is unknown"));
        }
        let number = self.spellings.number(&label, row);
        if number == MAX_CATEGORIES {
            let cause = format!(
                "with {} the column has more than {MAX_CATEGORIES} different texts, the limit",
                quoted(&label)
            );
            return Err(header.at_cell(row, self.column, cause).remedy(format!(
                "if they are identifiers, dates or free text, {}; if they are numbers, remove \
                 their units",
                drop_line(header, self.column)
            )));
        }
        Ok(number as f64)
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

pub fn drop_line(header: &Header, column: usize) -> String {
    format!("add `drop: [{}]`", yaml(&header.names[column]))
}

/// Refuses numbers whose marks disagree, or could be read in two ways.
pub fn check_decimal_marks<'a>(
    header: &Header,
    readers: impl Iterator<Item = &'a ColumnReader> + Clone,
    decimal: Option<char>,
) -> Result<(), InputError> {
    let first = |hint: Hint| {
        let mut readers = readers.clone();
        readers.find_map(|reader| Some((reader.column, reader.hints[hint as usize].as_ref()?)))
    };
    let refuse = |(column, cell): (usize, &Witness), fault: &str, remedy: &str| {
        let cause = format!("{} {fault}", quoted(&cell.text));
        Err(header.at_cell(cell.row, column, cause).remedy(remedy))
    };
    let one_mark = "use one decimal mark throughout, or list a column of codes under `categorical`";
    let (point, comma) = (first(Hint::Point), first(Hint::Comma));
    let doubtful = match (decimal, point, comma) {
        (Some(','), Some(cell), _) | (Some('.'), _, Some(cell)) => {
            return refuse(
                cell,
                "has another decimal mark than `decimal` names",
                one_mark,
            );
        }
        (Some(_), ..) => None,
        (None, Some((_, point)), Some(comma)) => {
            let (text, row) = (quoted(&point.text), header.row(point.row));
            let fault = format!("has a decimal comma, but {text} ({row}) has a decimal point");
            return refuse(comma, &fault, one_mark);
        }
        (None, Some(_), None) => first(Hint::DoubtfulComma),
        (None, None, Some(_)) => first(Hint::DoubtfulPoint),
        (None, None, None) if header.semicolons => first(Hint::DoubtfulPoint),
        (None, None, None) => first(Hint::DoubtfulComma),
    };
    doubtful.map_or(Ok(()), |cell| {
        refuse(
            cell,
            "may hold a decimal mark or a thousands separator",
            "name the file's decimal mark: `decimal: \".\"` or `decimal: \",\"`",
        )
    })
}
