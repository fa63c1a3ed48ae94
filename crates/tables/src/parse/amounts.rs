//! Whether a column with text in it is one of numbers, with units, bounds, stray words or slips.

use std::collections::HashSet;

use rankbench_models::data::FEW_LABELS;

use super::column::{ColumnReader, spelling_of};
use super::entry::{Entry, demote_other_units, is_code};
use crate::formats::amount::Amount;

const UNITS_OF_TIME: [&str; 6] = ["min", "h", "d", "wk", "mo", "yr"];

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
    // Such as 1 week, 2 weeks and 1 month, or none, 500 mg and 1 g.
    let are_answers =
        units.iter().all(|unit| UNITS_OF_TIME.contains(unit)) || entries.iter().any(Entry::is_word);
    if units.len() > 1
        && are_answers
        && spellings.len() <= FEW_LABELS
        && reader.numbers <= reader.texts()
    {
        return None;
    } else if units.len() > 1 || reader.numbers > 0 {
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
