//! The one unit and decimal mark of a column's amounts.

use crate::column::{RawColumn, Spelling, too_large};
use crate::fault::{InputError, quoted, yaml};
use crate::formats::Header;
use crate::parse::amount::Unit;
use crate::parse::number::{Hint, LARGEST};
use crate::parse::token::{Notation, Token};

/// The unit and the decimal mark that the cells share.
pub fn shared(header: &Header, raw: &RawColumn, tokens: &[Token]) -> Result<Notation, InputError> {
    let all = tokens.iter().zip(&raw.spellings.all);
    let amounts = all
        .flat_map(|(token, spelling)| token.amounts().iter().map(move |amount| (amount, spelling)));
    let exact = tokens
        .iter()
        .filter(|token| !token.is_word())
        .flat_map(Token::amounts);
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
    let shown = |hint| first(hint).is_some() || raw.hint(hint).is_some();
    let refuse = |spelling: &Spelling, fault: &str, remedy: &str| {
        let cause = format!("{} {fault}", quoted(&spelling.text));
        Err(header
            .at_cell(spelling.first_row, raw.index, cause)
            .remedy(remedy))
    };
    let of_file = raw.spellings.decimal.unwrap_or('.');
    let is_money = matches!(unit, Unit::Money(_));
    let decimal = match (shown(Hint::Point), shown(Hint::Comma), raw.decimal) {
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
    let has_units = tokens
        .iter()
        .any(|token| matches!(token, Token::Amount(amount) if amount.unit != Unit::None));
    let name = yaml(&header.names[raw.index]);
    check(
        header,
        raw,
        tokens,
        &notation,
        has_units && !is_money,
        &format!("if the cells are labels, add `categorical: [{name}]`"),
    )?;
    Ok(notation)
}

/// Refuses typos and amounts in another unit. Where the column `needs_unit`, only 0 may go without.
pub fn check(
    header: &Header,
    raw: &RawColumn,
    tokens: &[Token],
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
            .at_cell(row, raw.index, cause)
            .remedy(format!("write every amount in one unit; {if_meant}")))
    };
    for (
        token,
        Spelling {
            text, first_row, ..
        },
    ) in tokens.iter().zip(&raw.spellings.all)
    {
        let value = token.value(notation);
        match token {
            Token::Malformed => {
                let error = header.at_cell(
                    *first_row,
                    raw.index,
                    format!("{} is not a number", quoted(text)),
                );
                return Err(error.remedy(format!(
                    "correct the cell, or write NA if the value is unknown; {if_meant}"
                )));
            }
            Token::Amount(_) if value.abs() > LARGEST => {
                let error = too_large(header, *first_row, raw.index, text, value);
                let remedy = format!(
                    "{}; {if_meant}",
                    error.remedy.as_deref().unwrap_or_default()
                );
                return Err(error.remedy(remedy));
            }
            Token::Amount(amount)
                if value.is_nan() || (needs_unit && amount.unit == Unit::None && value != 0.0) =>
            {
                return in_other_unit(*first_row, text);
            }
            _ => {}
        }
    }
    match raw.first_nonzero.as_ref().filter(|_| needs_unit) {
        Some(bare) => {
            let with_unit = tokens.iter().zip(&raw.spellings.all).find(|(token, _)| {
                token
                    .amounts()
                    .iter()
                    .any(|amount| amount.unit != Unit::None)
            });
            match with_unit.filter(|_| raw.text_count() < raw.number_count) {
                Some((_, rare)) => {
                    let cause = format!(
                        "{} has a unit, in a column of plain numbers",
                        quoted(&rare.text)
                    );
                    Err(header
                        .at_cell(rare.first_row, raw.index, cause)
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
