//! What reads without a fault and still is probably not what the user meant.

use rankbench_models::data::LEAST_ROWS;

use super::column::{ColumnReader, drop_line};
use super::entry::Entry;
use super::labels::Spelling;
use crate::fault::{InputError, fold, quoted, yaml};
use crate::formats::{Header, number};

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

pub fn about_emptiness(header: &Header, column: usize) -> InputError {
    let doubt = header.at_column(column, "the column has no values");
    doubt.remedy(drop_line(header, column))
}

/// A word that hardly recurs among numbers may be a slip, or a mark for a missing cell.
pub fn about_stray_word(
    header: &Header,
    reader: &ColumnReader,
    entries: &[Entry],
) -> Option<InputError> {
    let mut all = reader.spellings.all.iter().zip(entries);
    let (word, _) =
        all.find(|(word, entry)| matches!(entry, Entry::Word) && word.count < LEAST_ROWS)?;
    let cause = format!(
        "{} is a word among numbers, and is kept as a value of its own",
        quoted(&word.text)
    );
    let remedy = "if it stands for a missing cell, list it under `missing`";
    Some(
        header
            .at_cell(word.first_row, reader.column, cause)
            .remedy(remedy),
    )
}

/// Categories that may be slips for one another.
pub fn about_twins(
    header: &Header,
    reader: &ColumnReader,
    is_listed: bool,
    keeps_case: impl Fn(&str) -> bool,
) -> Option<InputError> {
    let column = reader.column;
    let listing = format!("`categorical: [{}]`", yaml(&header.names[column]));
    if !is_listed && reader.spellings.are_flags() {
        return None;
    }
    let merged = |(later, _): &(&Spelling, &Spelling)| !keeps_case(&fold(&later.text));
    let case_twins = reader.spellings.all_twins(fold).find(merged);
    let near = |(a, b): &(&Spelling, &Spelling)| is_listed || fold(&a.text) != fold(&b.text);
    let is_typed = !is_listed && header.declared[column].tells_case();
    let slips = || reader.spellings.all_twins(outline).find(near);
    let (later, earlier) = case_twins.or_else(|| (!is_typed).then(slips)?)?;
    let (reading, remedy) = match case_twins {
        Some(_) => ("one category", format!("to keep them apart, add {listing}")),
        None => (
            "two categories",
            "if they are one, spell them alike".to_owned(),
        ),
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
