//! Words and bounds among a column's numbers, which become a column of categories beside it.

use std::collections::HashSet;

use rankbench_models::data::{FEW_LABELS, LEAST_ROWS};

use crate::column::{RawColumn, Spellings};
use crate::formats::Header;
use crate::parse::token::Token;
use crate::schema::apply::RARE_WORDS;

/// The first category, that of the cells that hold a number.
const A_NUMBER: &str = "a number";

/// Empty if there are no words. In a column of many values, rare words are pooled, so that no
/// model holds them.
pub fn categories(raw: &RawColumn, tokens: &[Token]) -> Vec<String> {
    let mut words = Spellings::default();
    let all = raw.spellings.all.iter().zip(tokens);
    words.all.extend(
        all.filter(|(_, token)| token.is_word())
            .map(|(word, _)| word.clone()),
    );
    if words.all.is_empty() {
        return Vec::new();
    }
    let (sorted, mut seen) = (words.sorted(false), HashSet::new());
    let room = FEW_LABELS.saturating_sub(tokens.len());
    let pools = tokens.len() > FEW_LABELS
        || raw
            .numbers()
            .any(|value| seen.insert(value.to_bits()) && seen.len() > room);
    let is_rare = |count: &usize| pools && *count < LEAST_ROWS;
    let pool = sorted
        .counts
        .iter()
        .any(is_rare)
        .then(|| RARE_WORDS.to_owned());
    let common = sorted
        .labels
        .into_iter()
        .zip(&sorted.counts)
        .filter(|word| !is_rare(word.1));
    let labels = [A_NUMBER.to_owned()]
        .into_iter()
        .chain(common.map(|word| word.0));
    labels.chain(pool).collect()
}

/// One that the table does not have.
pub fn column_name(header: &Header, source: &str) -> String {
    let mut name = format!("{source} (words)");
    while header.position(&name).is_some() {
        name.push('_');
    }
    name
}
