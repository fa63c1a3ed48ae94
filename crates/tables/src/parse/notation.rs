//! The one unit and decimal mark of a column's amounts.

use super::column::{ColumnReader, LARGEST, too_large};
use super::entry::{Entry, Notation};
use super::labels::Spelling;
use crate::fault::{InputError, quoted, yaml};
use crate::formats::amount::Unit;
use crate::formats::{Header, Hint};

/// The unit and the decimal mark that the cells share.
pub fn shared(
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
                let error = too_large(header, *first_row, reader.column, text, value);
                let remedy = format!(
                    "{}; {if_meant}",
                    error.remedy.as_deref().unwrap_or_default()
                );
                return Err(error.remedy(remedy));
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
