//! What reads without a fault and still is probably not what the user meant.

use super::column::{ColumnReader, drop_line};
use crate::fault::{InputError, fold, quoted, yaml};
use crate::formats::{Header, date, number};

/// Whether a column with so many different values names its rows and does not describe them.
pub fn is_id_like(distinct: usize, cells: usize) -> bool {
    distinct >= 10 && 2 * distinct > cells || distinct >= 4 && distinct == cells
}

/// Such as "12 kg", "5%" or "$3.50".
fn has_unit(text: &str) -> bool {
    let is_unit = |c: char| c.is_alphabetic() || c.is_whitespace() || "%°/$€£¥".contains(c);
    let amount = text
        .trim_start_matches(['$', '€', '£', '¥', ' '])
        .trim_end_matches(is_unit);
    number::value(amount).is_some()
}

/// Without what a slip of the hand changes: spacing, a full stop at the end, full-width letters.
fn outline(text: &str) -> String {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    let kept = text
        .trim_end_matches('.')
        .chars()
        .filter(|c| !c.is_whitespace());
    fold(&kept.map(narrow).collect::<String>())
}

pub fn about_feature(
    header: &Header,
    reader: &ColumnReader,
    is_listed: bool,
    keeps_case: bool,
) -> Option<InputError> {
    let (column, spellings) = (reader.column, &reader.spellings.all);
    let listing = format!("`categorical: [{}]`", yaml(&header.names[column]));
    let Some(first) = spellings.first() else {
        let doubt = header.at_column(column, "the column has no values");
        return (reader.numbers == 0).then(|| doubt.remedy(drop_line(header, column)));
    };
    if !is_listed && reader.spellings.are_flags() {
        return None;
    }
    let with_units = |text: &str| has_unit(text) && number::value(text).is_none();
    if !is_listed && spellings.len() > 1 && spellings.iter().all(|s| with_units(&s.text)) {
        let cause = format!(
            "cells such as {} are read as categories, not as numbers",
            quoted(&first.text)
        );
        let remedy = format!("remove the units from the cells, or confirm with {listing}");
        return Some(header.at_column(column, cause).remedy(remedy));
    }
    if !is_listed && spellings.iter().all(|s| date::is_ambiguous(&s.text)) {
        let cause = format!(
            "dates such as {} are read as categories, since the day and the month could be either way round",
            quoted(&first.text)
        );
        let remedy = format!("write them as in 2024-02-29, or confirm with {listing}");
        return Some(header.at_column(column, cause).remedy(remedy));
    }
    if is_id_like(spellings.len(), reader.texts()) {
        let cause = format!(
            "it looks like an identifier: {} different texts in {} cells, each read as a category",
            spellings.len(),
            reader.texts()
        );
        return Some(
            header
                .at_column(column, cause)
                .remedy(drop_line(header, column)),
        );
    }
    if keeps_case && !is_listed {
        return None;
    }
    let case_twins = reader.spellings.twins(fold);
    let (later, earlier) = case_twins.or_else(|| reader.spellings.twins(outline))?;
    let (reading, remedy) = if case_twins.is_some() && !keeps_case {
        ("one category", format!("to keep them apart, add {listing}"))
    } else {
        (
            "two categories",
            "if they are one, spell them alike".to_owned(),
        )
    };
    let cause = format!(
        "{} and {} are read as {reading}",
        quoted(&later.text),
        quoted(&earlier.text)
    );
    Some(
        header
            .at_cell(later.first_row, column, cause)
            .remedy(remedy),
    )
}

pub fn about_classes(header: &Header, reader: &ColumnReader) -> Option<InputError> {
    let spellings = reader.spellings.all.iter();
    let (numbers, texts): (Vec<_>, Vec<_>) =
        spellings.partition(|s| number::value(&s.text).is_some());
    let stray = texts.first().filter(|_| !numbers.is_empty())?;
    let cause = format!(
        "{} is read as a class, among classes that are numbers",
        quoted(&stray.text)
    );
    Some(header.at_cell(stray.first_row, reader.column, cause))
}

/// What a spreadsheet shows for a formula that failed is no label.
pub fn refuse_formula_errors(header: &Header, reader: &ColumnReader) -> Result<(), InputError> {
    const ERRORS: [&str; 8] = [
        "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    ];
    let Some(failed) = reader
        .spellings
        .all
        .iter()
        .find(|s| ERRORS.contains(&&*s.text))
    else {
        return Ok(());
    };
    let cause = format!("{} is the error of a formula", quoted(&failed.text));
    let remedy = format!(
        "mend the formula, or add `missing: [{}]`",
        yaml(&failed.text)
    );
    Err(header
        .at_cell(failed.first_row, reader.column, cause)
        .remedy(remedy))
}
