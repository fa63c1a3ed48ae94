//! Words and bounds among a column's numbers, which become a column of categories beside it.

use rankbench_models::data::{Column, FEW_LABELS, LEAST_ROWS};

use super::column::{ColumnReader, spelling_of};
use super::entry::{Entry, Notation};
use super::expect::Expect;
use super::labels::Spellings;

/// The first category, that of the cells that hold a number.
const A_NUMBER: &str = "a number";
/// The last one, where words are too rare to stand for themselves.
pub const RARE_WORDS: &str = "rare words";

pub struct Words {
    pub column: Column,
    /// For each row.
    pub values: Vec<f64>,
}

/// The categories of a column's words, and the position of each spelling that is one. Where the
/// column `is_varied`, rare words are pooled, so that no model holds them.
pub fn categories(
    reader: &ColumnReader,
    entries: &[Entry],
    is_varied: bool,
) -> (Vec<String>, Vec<f64>) {
    let mut words = Spellings::default();
    let all = || reader.spellings.all.iter().zip(entries);
    words.all.extend(
        all()
            .filter(|(_, entry)| entry.is_word())
            .map(|(word, _)| word.clone()),
    );
    let sorted = words.sorted(false);
    let mut counts = vec![0; sorted.labels.len()];
    words
        .all
        .iter()
        .zip(&sorted.positions)
        .for_each(|(word, &at)| counts[at] += word.count);
    let pools = is_varied || counts.len() > FEW_LABELS;
    let mut labels = vec![A_NUMBER.to_owned()];
    let place = |(label, count)| {
        (!pools || count >= LEAST_ROWS).then(|| {
            labels.push(label);
            labels.len() - 1
        })
    };
    let places: Vec<_> = sorted.labels.into_iter().zip(counts).map(place).collect();
    let pool = labels.len();
    labels.extend(places.contains(&None).then(|| RARE_WORDS.to_owned()));
    let mut of_words = sorted
        .positions
        .iter()
        .map(|&at| places[at].unwrap_or(pool) as f64);
    let position = |entry: &Entry| {
        entry
            .is_word()
            .then(|| of_words.next())
            .flatten()
            .unwrap_or(f64::NAN)
    };
    (labels, entries.iter().map(position).collect())
}

/// Turns what the reader gave into numbers, and hands each row's category to `keep`.
/// `positions` has that of each spelling that is a word.
pub fn separate<'a>(
    reader: &ColumnReader,
    (entries, notation): (&[Entry], &Notation),
    positions: &[f64],
    values: impl IntoIterator<Item = &'a mut f64>,
    mut keep: impl FnMut(f64),
) {
    let amounts: Vec<_> = entries.iter().map(|entry| entry.value(notation)).collect();
    for value in values {
        let spelling = match reader.expect {
            Expect::Anything => spelling_of(*value),
            _ => (!value.is_nan()).then_some(*value as usize),
        };
        *value = spelling.map_or(*value, |spelling| amounts[spelling]);
        keep(
            match spelling.filter(|&spelling| entries[spelling].is_word()) {
                Some(word) => positions[word],
                None if value.is_nan() => f64::NAN,
                None => 0.0,
            },
        );
    }
}
