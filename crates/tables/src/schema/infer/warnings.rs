//! What reads without a fault and still is probably not what the user meant.

use rankbench_models::data::LEAST_ROWS;

use crate::column::{RawColumn, Spelling, drop_line};
use crate::fault::{InputError, fold, quoted, yaml};
use crate::formats::Header;
use crate::parse::number;
use crate::parse::token::Token;

/// Without what a typo changes: spacing, a full stop at the end, full-width letters.
fn normalized(text: &str) -> String {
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

pub fn empty_column(header: &Header, column: usize) -> InputError {
    let warning = header.at_column(column, "the column has no values");
    warning.remedy(drop_line(header, column))
}

/// A word that hardly recurs among numbers may be a typo, or a mark for a missing cell.
pub fn stray_word(header: &Header, raw: &RawColumn, tokens: &[Token]) -> Option<InputError> {
    let mut all = raw.spellings.all.iter().zip(tokens);
    let (word, _) =
        all.find(|(word, token)| matches!(token, Token::Word) && word.count < LEAST_ROWS)?;
    let cause = format!(
        "{} is a word among numbers, and is kept as a value of its own",
        quoted(&word.text)
    );
    let remedy = "if it stands for a missing cell, list it under `missing`";
    Some(
        header
            .at_cell(word.first_row, raw.index, cause)
            .remedy(remedy),
    )
}

/// Categories that may be typos for one another.
pub fn near_duplicates(
    header: &Header,
    raw: &RawColumn,
    is_listed: bool,
    keeps_case: impl Fn(&str) -> bool,
) -> Option<InputError> {
    let column = raw.index;
    let listing = format!("`categorical: [{}]`", yaml(&header.names[column]));
    if !is_listed && raw.spellings.are_flags() {
        return None;
    }
    let merged = |(later, _): &(&Spelling, &Spelling)| !keeps_case(&fold(&later.text));
    let by_case = raw.spellings.duplicates(fold).find(merged);
    let near = |(a, b): &(&Spelling, &Spelling)| is_listed || fold(&a.text) != fold(&b.text);
    let is_typed = !is_listed && header.declared[column].tells_case();
    let typos = || raw.spellings.duplicates(normalized).find(near);
    let (later, earlier) = by_case.or_else(|| (!is_typed).then(typos)?)?;
    let (reading, remedy) = match by_case {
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

pub fn stray_class(header: &Header, raw: &RawColumn) -> Option<InputError> {
    let spellings = raw.spellings.all.iter();
    let (numbers, texts): (Vec<_>, Vec<_>) =
        spellings.partition(|s| number::value(&s.text).is_some());
    let stray = texts.first().filter(|_| !numbers.is_empty())?;
    let cause = format!(
        "{} is read as a class, among classes that are numbers",
        quoted(&stray.text)
    );
    Some(header.at_cell(stray.first_row, raw.index, cause))
}

/// What a spreadsheet shows for a formula that failed is no label.
pub fn refuse_formula_errors(header: &Header, raw: &RawColumn) -> Result<(), InputError> {
    const ERRORS: [&str; 8] = [
        "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    ];
    let Some(failed) = raw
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
        .at_cell(failed.first_row, raw.index, cause)
        .remedy(remedy))
}
