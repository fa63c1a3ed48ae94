//! Whether a column with text in it is one of numbers, with units, bounds, stray words or typos.

use std::collections::HashSet;

use rankbench_models::data::FEW_LABELS;

use crate::column::RawColumn;
use crate::parse::amount::Amount;
use crate::parse::token::{Token, demote_other_units, is_code, read_anchor};

const UNITS_OF_TIME: [&str; 6] = ["min", "h", "d", "wk", "mo", "yr"];

/// What each spelling is, if the column is one of numbers.
pub fn among_numbers(raw: &RawColumn) -> Option<Vec<Token>> {
    let spellings = &raw.spellings.all;
    // Most columns of text can be told at once.
    if raw.number_count == 0
        && !spellings
            .iter()
            .any(|spelling| Amount::parse(&spelling.text).is_some())
    {
        return None;
    }
    let mut tokens: Vec<_> = spellings
        .iter()
        .map(|spelling| Token::of(&spelling.text))
        .collect();
    // The ends and the middle of a scale may be worded. If every point is, they may be mere codes.
    let anchors = Vec::from_iter(spellings.iter().map(|one| read_anchor(&one.text)));
    let has_numerals =
        raw.number_count > 0 || spellings.iter().any(|one| one.text.parse::<f64>().is_ok());
    if has_numerals && anchors.iter().flatten().count() <= 3 {
        for (token, anchor) in tokens.iter_mut().zip(anchors) {
            *token = anchor.unwrap_or(std::mem::replace(token, Token::Word));
        }
    }
    // An unknown word is a unit only if every amount has it.
    let units: HashSet<_> = tokens
        .iter()
        .flat_map(Token::amounts)
        .map(|amount| amount.unit.symbol())
        .filter(|unit| !unit.is_empty())
        .collect();
    // Such as 1 week, 2 weeks and 1 month, or none, 500 mg and 1 g.
    let are_answers =
        units.iter().all(|unit| UNITS_OF_TIME.contains(unit)) || tokens.iter().any(Token::is_word);
    if units.len() > 1
        && are_answers
        && spellings.len() <= FEW_LABELS
        && raw.number_count <= raw.text_count()
    {
        return None;
    } else if units.len() > 1 || raw.number_count > 0 {
        demote_other_units(&mut tokens, "");
    }
    let count = |test: &dyn Fn(&Token, &str) -> bool| {
        let found = tokens
            .iter()
            .zip(spellings)
            .filter(|(token, spelling)| test(token, &spelling.text));
        found.fold((0, 0), |(kinds, cells), (_, spelling)| {
            (kinds + 1, cells + spelling.count)
        })
    };
    let has_digits = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let (_, amounts) = count(&|token, _| matches!(token, Token::Amount(_)));
    let (quantities, quantity_cells) = count(&|token, _| !token.amounts().is_empty());
    let (words, word_cells) = count(&|token, _| matches!(token, Token::Word));
    let (typos, typo_cells) = count(&|token, _| matches!(token, Token::Malformed));
    let (codes, code_cells) =
        count(&|token, text| matches!(token, Token::Word) && has_digits(text));
    let (numeral_codes, _) =
        count(&|token, text| matches!(token, Token::Amount(_)) && is_code(text));
    let mut plain = HashSet::new();
    for value in raw.numbers() {
        if plain.insert(value.to_bits()) && plain.len() > words + typos + 1 {
            break;
        }
    }
    let (quantities, quantity_cells) =
        (quantities + plain.len(), quantity_cells + raw.number_count);
    let are_codes = (codes + typos >= 3 && 10 * (code_cells + typo_cells) > quantity_cells)
        || (codes > 0 && numeral_codes > 0);
    let prevail = quantities > words + typos
        || (words == 0 && quantity_cells >= typo_cells)
        || (quantities > 1 && quantity_cells >= 4 * (word_cells + typo_cells));
    (amounts + raw.number_count > 0 && prevail && !are_codes).then_some(tokens)
}
