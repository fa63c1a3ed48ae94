//! A column of numbers that has text in it: units, bounds, stray words or slips.

use std::collections::HashSet;

use super::column::{ColumnReader, LARGEST, spelling_of, too_large};
use super::labels::Spelling;
use crate::fault::{InputError, quoted, yaml};
use crate::formats::amount::{self, Amount, Unit};
use crate::formats::{Cell, Header, Hint, date};

/// How the amounts of a column are written.
pub struct Notation {
    /// Empty for plain numbers.
    pub unit: String,
    pub decimal: char,
}

/// What one spelling is.
pub enum Entry {
    Gap,
    Amount(Box<Amount>),
    Bound(Box<[Amount; 2]>),
    Word,
    Malformed,
}

impl Entry {
    pub fn of(text: &str) -> Self {
        if Cell::Text(text).is_missing() || Cell::Text(text).is_dot() {
            Self::Gap
        } else if !text.contains(|c: char| c.is_ascii_digit())
            && Cell::Text(text).number().is_none()
        {
            Self::Word
        } else if let Some(ends) =
            amount::bound(text).filter(|_| Cell::Text(text).number().is_none())
        {
            Self::Bound(ends.into())
        } else if let Some(amount) = Amount::parse(text) {
            Self::Amount(amount.into())
        } else if is_malformed(text) {
            Self::Malformed
        } else {
            Self::Word
        }
    }

    fn amounts(&self) -> &[Amount] {
        match self {
            Self::Amount(amount) => std::slice::from_ref(amount),
            Self::Bound(ends) => &**ends,
            Self::Gap | Self::Word | Self::Malformed => &[],
        }
    }

    /// Whether it is kept as a value of its own.
    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word | Self::Bound(_))
    }

    /// A bound stands at its end, and a range at its middle.
    pub fn value(&self, notation: &Notation) -> f64 {
        let value = |amount: &Amount| match amount.unit == Unit::None
            || amount.unit.symbol() == notation.unit
        {
            true => amount.value(notation.decimal),
            false => f64::NAN,
        };
        match self {
            Self::Amount(amount) => value(amount),
            Self::Bound(ends) => Some(value(&ends[0]).midpoint(value(&ends[1])))
                .filter(|value| value.abs() <= LARGEST)
                .unwrap_or(f64::NAN),
            Self::Gap | Self::Word | Self::Malformed => f64::NAN,
        }
    }
}

/// Such as 1.2.3, --1, 1O5, 2.5x, or a date that a spreadsheet made of a number.
fn is_malformed(text: &str) -> bool {
    let is_numeral = |c: char| c.is_ascii_digit() || ".,' Ool".contains(c);
    let digits = text.trim_matches(|c: char| "+-%$€£ ".contains(c));
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_fraction =
        rest.len() < digits.len() && matches!(rest.as_bytes(), [b'.' | b',', b'0'..=b'9', ..]);
    digits.chars().all(is_numeral)
        || (has_fraction && !rest.contains(' '))
        || date::parse(text).is_some()
}

/// What each spelling is, if the column is one of numbers. `values` is what the reader gave.
pub fn among_numbers<'a>(
    reader: &ColumnReader,
    values: impl Iterator<Item = &'a f64>,
) -> Option<Vec<Entry>> {
    let spellings = &reader.spellings.all;
    // Most columns of text can be told at once.
    if reader.numbers == 0
        && !spellings
            .iter()
            .any(|spelling| Amount::parse(&spelling.text).is_some())
    {
        return None;
    }
    let mut entries: Vec<_> = spellings
        .iter()
        .map(|spelling| Entry::of(&spelling.text))
        .collect();
    // An unknown word is a unit only if every amount has it.
    let units: HashSet<_> = entries
        .iter()
        .flat_map(Entry::amounts)
        .map(|amount| amount.unit.symbol())
        .filter(|unit| !unit.is_empty())
        .collect();
    if units.len() > 1 || reader.numbers > 0 {
        demote_other_units(&mut entries, "");
    }
    let tally = |test: &dyn Fn(&Entry, &str) -> bool| {
        let found = entries
            .iter()
            .zip(spellings)
            .filter(|(entry, spelling)| test(entry, &spelling.text));
        found.fold((0, 0), |(kinds, cells), (_, spelling)| {
            (kinds + 1, cells + spelling.count)
        })
    };
    let has_digits = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let (_, amounts) = tally(&|entry, _| matches!(entry, Entry::Amount(_)));
    let (quantities, quantity_cells) = tally(&|entry, _| !entry.amounts().is_empty());
    let (words, word_cells) = tally(&|entry, _| matches!(entry, Entry::Word));
    let (slips, slip_cells) = tally(&|entry, _| matches!(entry, Entry::Malformed));
    let (codes, code_cells) =
        tally(&|entry, text| matches!(entry, Entry::Word) && has_digits(text));
    let (numeral_codes, _) =
        tally(&|entry, text| matches!(entry, Entry::Amount(_)) && is_code(text));
    let mut plain = HashSet::new();
    for value in values.filter(|value| !value.is_nan() && spelling_of(**value).is_none()) {
        if plain.insert(value.to_bits()) && plain.len() > words + slips + 1 {
            break;
        }
    }
    let (quantities, quantity_cells) = (quantities + plain.len(), quantity_cells + reader.numbers);
    let are_codes = (codes + slips >= 3 && 10 * (code_cells + slip_cells) > quantity_cells)
        || (codes > 0 && numeral_codes > 0);
    let prevail = quantities > words + slips
        || (words == 0 && quantity_cells >= slip_cells)
        || (quantities > 1 && quantity_cells >= 4 * (word_cells + slip_cells));
    (amounts + reader.numbers > 0 && prevail && !are_codes).then_some(entries)
}

/// A numeral that no quantity is written as: 007 or 9E34.
pub fn is_code(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes
        .iter()
        .all(|byte| byte.is_ascii_digit() || byte.eq_ignore_ascii_case(&b'e'))
        && (matches!(bytes, [b'0', _, ..]) || !bytes.iter().all(u8::is_ascii_digit))
        && Cell::Text(text).number().is_some()
}

/// Makes words of the amounts whose unit is an unknown word, and not `kept`.
pub fn demote_other_units(entries: &mut [Entry], kept: &str) {
    for entry in entries {
        if entry
            .amounts()
            .iter()
            .any(|amount| matches!(&amount.unit, Unit::Other(word) if word != kept))
        {
            *entry = Entry::Word;
        }
    }
}

/// The unit and the decimal mark that the cells share.
pub fn notation(
    header: &Header,
    reader: &ColumnReader,
    entries: &[Entry],
) -> Result<Notation, InputError> {
    let all = entries.iter().zip(&reader.spellings.all);
    let amounts = all
        .flat_map(|(entry, spelling)| entry.amounts().iter().map(move |amount| (amount, spelling)));
    let exact = entries
        .iter()
        .filter(|entry| !entry.is_word())
        .flat_map(Entry::amounts);
    let units = exact
        .chain(amounts.clone().map(|(amount, _)| amount))
        .map(|amount| &amount.unit);
    let unit = units
        .into_iter()
        .find(|unit| **unit != Unit::None)
        .unwrap_or(&Unit::None);
    let first = |hint| {
        amounts
            .clone()
            .find(|(amount, _)| amount.hint() == Some(hint))
            .map(|(_, spelling)| spelling)
    };
    let shown = |hint| first(hint).is_some() || reader.hint(hint).is_some();
    let refuse = |spelling: &Spelling, fault: &str, remedy: &str| {
        let cause = format!("{} {fault}", quoted(&spelling.text));
        Err(header
            .at_cell(spelling.first_row, reader.column, cause)
            .remedy(remedy))
    };
    let of_file = reader.spellings.decimal.unwrap_or('.');
    let is_money = matches!(unit, Unit::Money(_));
    let decimal = match (shown(Hint::Point), shown(Hint::Comma), reader.decimal) {
        (true, true, _) if let Some(cell) = first(Hint::Comma).or(first(Hint::Point)) => {
            return refuse(
                cell,
                "has another decimal mark than the rest of its column",
                "use one decimal mark throughout",
            );
        }
        (true, ..) => '.',
        (_, true, _) => ',',
        (.., Some(mark)) => mark,
        _ => {
            // Prices have no three decimals, but for that of fuel in dollars or pounds.
            let doubtful = match (
                first(Hint::DoubtfulPoint),
                first(Hint::DoubtfulComma),
                of_file,
            ) {
                (Some(cell), Some(_), _) => Some(cell),
                (Some(cell), _, '.') => {
                    Some(cell).filter(|_| is_money && !["$", "£"].contains(&unit.symbol()))
                }
                (Some(cell), ..) | (_, Some(cell), '.') => Some(cell).filter(|_| !is_money),
                (_, cell, _) => cell.filter(|_| is_money),
            };
            if let Some(cell) = doubtful {
                let remedy = "name the file's decimal mark: `decimal: \".\"` or `decimal: \",\"`";
                return refuse(
                    cell,
                    "may hold a decimal mark or a thousands separator",
                    remedy,
                );
            }
            of_file
        }
    };
    let notation = Notation {
        unit: unit.symbol().to_owned(),
        decimal,
    };
    let has_units = entries
        .iter()
        .any(|entry| matches!(entry, Entry::Amount(amount) if amount.unit != Unit::None));
    let name = yaml(&header.names[reader.column]);
    check(
        header,
        reader,
        entries,
        &notation,
        has_units && !is_money,
        &format!("if the cells are labels, add `categorical: [{name}]`"),
    )?;
    Ok(notation)
}

/// Refuses slips and amounts in another unit. Where the column `needs_unit`, only 0 may go without.
pub fn check(
    header: &Header,
    reader: &ColumnReader,
    entries: &[Entry],
    notation: &Notation,
    needs_unit: bool,
    if_meant: &str,
) -> Result<(), InputError> {
    let in_other_unit = |row, text: &str| {
        let cause = match notation.unit.as_str() {
            "" => format!("{} has a unit, in a column of plain numbers", quoted(text)),
            unit => format!(
                "{} is not in {}, as other cells of the column are",
                quoted(text),
                quoted(unit)
            ),
        };
        Err(header
            .at_cell(row, reader.column, cause)
            .remedy(format!("write every amount in one unit; {if_meant}")))
    };
    for (
        entry,
        Spelling {
            text, first_row, ..
        },
    ) in entries.iter().zip(&reader.spellings.all)
    {
        let value = entry.value(notation);
        match entry {
            Entry::Malformed => {
                let error = header.at_cell(
                    *first_row,
                    reader.column,
                    format!("{} is not a number", quoted(text)),
                );
                return Err(error.remedy(format!(
                    "correct the cell, or write NA if the value is unknown; {if_meant}"
                )));
            }
            Entry::Amount(_) if value.abs() > LARGEST => {
                return Err(too_large(header, *first_row, reader.column, text, value));
            }
            Entry::Amount(amount)
                if value.is_nan() || (needs_unit && amount.unit == Unit::None && value != 0.0) =>
            {
                return in_other_unit(*first_row, text);
            }
            _ => {}
        }
    }
    match reader.first_nonzero().filter(|_| needs_unit) {
        Some(bare) => {
            let with_unit = entries
                .iter()
                .zip(&reader.spellings.all)
                .find(|(entry, _)| {
                    entry
                        .amounts()
                        .iter()
                        .any(|amount| amount.unit != Unit::None)
                });
            match with_unit.filter(|_| reader.texts() < reader.numbers) {
                Some((_, rare)) => {
                    let cause = format!(
                        "{} has a unit, in a column of plain numbers",
                        quoted(&rare.text)
                    );
                    Err(header
                        .at_cell(rare.first_row, reader.column, cause)
                        .remedy(format!(
                            "give every cell the same unit, or none; {if_meant}"
                        )))
                }
                None => in_other_unit(bare.row, &bare.text),
            }
        }
        None => Ok(()),
    }
}
