//! Labels that hold amounts or ranges, or that are numbered.

use super::place::{by_place, is_among};
use crate::parse::number;

/// Spellings, what they measure, and their size.
const UNITS: [(&str, &str, f64); 24] = [
    ("k thousand", "", 1e3),
    ("m mn million", "", 1e6),
    ("bn billion", "", 1e9),
    ("s sec second", "time", 1.0),
    ("min minute", "time", 60.0),
    ("h hr hour", "time", 3600.0),
    ("d day", "time", 86_400.0),
    ("wk week", "time", 604_800.0),
    ("mo month", "time", 2_629_800.0),
    ("yr year", "time", 31_557_600.0),
    ("mg", "mass", 1e-3),
    ("g gram", "mass", 1.0),
    ("kg", "mass", 1e3),
    ("oz ounce", "mass", 28.35),
    ("lb", "mass", 453.6),
    ("mm", "length", 1e-3),
    ("cm", "length", 1e-2),
    ("m metre meter", "length", 1.0),
    ("km", "length", 1e3),
    ("mi mile", "length", 1609.344),
    ("kb", "bytes", 1e3),
    ("mb", "bytes", 1e6),
    ("gb", "bytes", 1e9),
    ("tb", "bytes", 1e12),
];
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
const BELOW: &str = "under less fewer below < ≤";
const ABOVE: &str = "over more above greater older higher > ≥";
const FILLERS: &str = "to or and than up at least between from but about plus";
const NOTHING: &str = "none never no nothing";

struct Amount<'a> {
    low: f64,
    high: f64,
    /// Whether the label lies below `low` (-1), starts at it (0) or lies above it (1).
    side: i8,
    measures: &'a str,
    /// Those that could be a unit that we do not know.
    other_words: Vec<&'a str>,
}

pub fn order(labels: &[String]) -> Option<Vec<usize>> {
    let currencies = labels.iter().flat_map(|label| label.matches(CURRENCIES));
    if std::collections::HashSet::<_>::from_iter(currencies).len() > 1 {
        return None;
    }
    // A minus may stand before the currency, and accountants write brackets for it.
    let signed = |label: &String| match crate::parse::amount::Amount::owed(label) {
        Some(owed) if label.contains(CURRENCIES) => owed.value('.').to_string(),
        _ => label.replace(CURRENCIES, ""),
    };
    let labels = &Vec::from_iter(labels.iter().map(signed));
    // "m" is a million or a metre, whichever suits all the labels.
    let by = |units: &[_]| {
        by_amount(
            labels
                .iter()
                .map(|label| amount(label, units))
                .collect::<Option<_>>()?,
        )
    };
    (by(&UNITS).or_else(|| by(&UNITS[2..]))).or_else(|| by_numbering(labels))
}

fn by_amount(amounts: Vec<Amount>) -> Option<Vec<usize>> {
    // Nothing is nothing in any unit.
    let some = Vec::from_iter(
        amounts
            .iter()
            .filter(|one| one.low != 0.0 || one.high != 0.0),
    );
    let first = some.first()?;
    let is_alike =
        |one: &&Amount| (one.measures, &one.other_words) == (first.measures, &first.other_words);
    let order = by_place(
        amounts
            .iter()
            .map(|one| Some((one.low, one.side, one.high))),
    )?;
    let are_apart = order.is_sorted_by(|&a, &b| amounts[a].high <= amounts[b].low);
    (some.iter().all(is_alike) && are_apart).then_some(order)
}

fn amount<'a>(label: &'a str, units: &[(&'a str, &'a str, f64)]) -> Option<Amount<'a>> {
    let (mut numbers, mut other_words) = (Vec::<(f64, Option<f64>)>::new(), Vec::new());
    let (mut side, mut measures, mut last) = (0, "", "");
    for token in tokens(label) {
        let singular = token
            .strip_suffix('s')
            .filter(|rest| !rest.is_empty())
            .unwrap_or(token);
        let follows_number = last.ends_with(|c: char| c.is_ascii_digit());
        let unit = units
            .iter()
            .find(|unit| follows_number && is_among(unit.0, singular));
        if token.ends_with(|c: char| c.is_ascii_digit()) {
            numbers.push((number::parse(token, Some('.'))?.0, None));
        } else if let (Some(unit), Some(number)) = (unit, numbers.last_mut()) {
            (number.1, measures) = (Some(unit.2), unit.1);
        } else if is_among(BELOW, token) || (last, token) == ("up", "to") {
            side = -1;
        } else if is_among(ABOVE, token) {
            side = i8::from(numbers.is_empty());
        } else if !is_among(FILLERS, token) {
            other_words.push(singular);
        }
        last = token;
    }
    let (low, high) = match numbers[..] {
        [] if is_among(NOTHING, tokens(label).first()?) => {
            return Some(Amount {
                low: 0.0,
                high: 0.0,
                side: -2,
                measures,
                other_words,
            });
        }
        [(only, unit)] => (only * unit.unwrap_or(1.0), only * unit.unwrap_or(1.0)),
        // The unit of "10-20k" is that of both ends, and the unit of "500-1k" is not.
        [(low, own), (high, unit)] => {
            side = 0;
            (
                low * own.or(unit.filter(|_| low <= high)).unwrap_or(1.0),
                high * unit.unwrap_or(1.0),
            )
        }
        _ => return None,
    };
    (low <= high).then_some(Amount {
        low,
        high,
        side,
        measures,
        other_words,
    })
}

/// Numbers with their signs, words, and the marks that say something of an amount.
fn tokens(label: &str) -> Vec<&str> {
    let (mut tokens, mut at) = (Vec::<&str>::new(), 0);
    while let Some(first) = label[at..].chars().next() {
        let (before, rest) = label.split_at(at);
        let run = |from: usize, belongs: fn(char) -> bool| {
            rest[from..]
                .find(|c| !belongs(c))
                .map_or(rest.len(), |end| from + end)
        };
        // Elsewhere a dash joins the ends of a range, or a number to a word.
        let is_minus = first == '-'
            && rest[1..].starts_with(|c: char| c.is_ascii_digit())
            && (tokens.iter().all(|token| "<>≤≥".contains(token))
                || [", ", "to ", "- ", "than "]
                    .iter()
                    .any(|end| before.ends_with(end)));
        let token = if first.is_ascii_digit() || is_minus {
            rest[..run(1, |c| c.is_ascii_digit() || ".,".contains(c))].trim_end_matches(['.', ','])
        } else if first.is_alphabetic() {
            &rest[..run(0, char::is_alphabetic)]
        } else {
            &rest[..first.len_utf8()]
        };
        let says_something = token.ends_with(char::is_alphanumeric) || "<>≤≥¢".contains(first);
        tokens.extend(says_something.then_some(token));
        at += token.len();
    }
    tokens
}

/// Such as "1. Never" or "5 (best)". With a mere space, as in "1 Poor", the word could be a unit.
fn by_numbering(labels: &[String]) -> Option<Vec<usize>> {
    let numbered = |label: &String| {
        let label = label.trim_start_matches(['(', '[']);
        let words = label.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: u32 = label[..label.len() - words.len()].parse().ok()?;
        let bare = words.trim_start_matches([' ', '.', ')', ']', '(', ':', '=', '-', '_']);
        let is_marked = bare.len() < words.trim_start().len() || words.is_empty();
        let may_be_unit = |word: &str| {
            (word.ends_with('s')
                && !word.ends_with("us")
                && !word.ends_with("ss")
                && !is_among("always sometimes", word))
                || is_among("per a", word)
                || UNITS.iter().any(|unit| is_among(unit.0, word))
        };
        let is_name =
            is_marked || (words.starts_with(' ') && !bare.split(' ').take(1).any(may_be_unit));
        (is_name && !bare.starts_with(|c: char| c.is_ascii_digit())).then_some((number, is_marked))
    };
    let numbers: Vec<_> = labels.iter().map(numbered).collect::<Option<_>>()?;
    let order = by_place(numbers.iter().map(|one| Some(one.0)))?;
    let count_up = order.is_sorted_by(|&a, &b| numbers[b].0 - numbers[a].0 == 1);
    (count_up || numbers.iter().all(|one| one.1)).then_some(order)
}
