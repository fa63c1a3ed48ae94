//! What one text is, in a column of numbers.

use super::amount::{self, Amount, Unit};
use super::number::LARGEST;
use super::{Cell, date};

/// How the amounts of a column are written.
#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    /// Empty for plain numbers.
    pub unit: String,
    pub decimal: char,
}

/// What one spelling is.
pub enum Token {
    Missing,
    Amount(Box<Amount>),
    Bound(Box<[Amount; 2]>),
    Word,
    Malformed,
}

impl Token {
    pub fn of(text: &str) -> Self {
        if Cell::Text(text).is_missing() || Cell::Text(text).is_dot() {
            Self::Missing
        } else if !text.contains(char::is_numeric) && Cell::Text(text).number().is_none() {
            Self::Word
        } else if let Some(ends) =
            amount::bound(text).filter(|_| Cell::Text(text).number().is_none())
        {
            Self::Bound(ends.into())
        } else if let Some(amount) = Amount::parse(text).or_else(|| Amount::owed(text)) {
            Self::Amount(amount.into())
        } else if is_malformed(text) {
            Self::Malformed
        } else {
            Self::Word
        }
    }

    pub fn amounts(&self) -> &[Amount] {
        match self {
            Self::Amount(amount) => std::slice::from_ref(amount),
            Self::Bound(ends) => &**ends,
            Self::Missing | Self::Word | Self::Malformed => &[],
        }
    }

    /// Whether it is kept as a value of its own.
    pub fn is_word(&self) -> bool {
        matches!(self, Self::Word | Self::Bound(_))
    }

    /// A bound stands at its end, and a range at its middle.
    pub fn value(&self, notation: &Notation) -> f64 {
        let value = |amount: &Amount| match amount.unit == Unit::None
            || amount.unit.symbol() == notation.unit
        {
            true => amount.value(notation.decimal),
            false => f64::NAN,
        };
        match self {
            Self::Amount(amount) => value(amount),
            Self::Bound(ends) => Some(value(&ends[0]).midpoint(value(&ends[1])))
                .filter(|value| value.abs() <= LARGEST)
                .unwrap_or(f64::NAN),
            Self::Missing | Self::Word | Self::Malformed => f64::NAN,
        }
    }
}

/// Such as 1.2.3, --1, 1O5, 2.5x, or a date that a spreadsheet made of a number.
fn is_malformed(text: &str) -> bool {
    let is_numeral = |c: char| c.is_numeric() || ".,'٫ Ool".contains(c);
    let digits = text.trim_matches(|c: char| "+-%$€£ ".contains(c));
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_fraction =
        rest.len() < digits.len() && matches!(rest.as_bytes(), [b'.' | b',', b'0'..=b'9', ..]);
    digits.chars().all(is_numeral)
        || (has_fraction && !rest.contains(' '))
        || date::read_iso(text).is_some()
}

/// The number of a worded point of a scale: "7 - Very much", "1 (never)", "Very much (7)".
pub fn read_anchor(text: &str) -> Option<Token> {
    let is_mark = |c: char| "-\u{2013}=:.()".contains(c);
    let (numeral, words) = match text
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
    {
        Some((words, numeral)) if numeral.parse::<i8>().is_ok() => (numeral, words),
        _ => {
            let end = text
                .char_indices()
                .skip(1)
                .find(|(_, c)| !c.is_ascii_digit())?
                .0;
            let (numeral, rest) = text.split_at(end);
            (numeral, rest.trim_start().strip_prefix(is_mark)?)
        }
    };
    numeral.parse::<i8>().ok()?;
    let is_worded = words.trim_start().starts_with(char::is_alphabetic)
        && !words.contains(|c: char| c.is_ascii_digit());
    let is_answer =
        is_worded && !super::codes::is_non_answer(text) && date::read(text, None).is_none();
    // A spreadsheet makes 7-Jan of 7-1.
    let is_spaced = text.contains(' ') || words.len() > 4;
    Amount::parse(numeral)
        .filter(|_| is_answer && is_spaced)
        .map(|amount| Token::Amount(amount.into()))
}

/// A numeral that no quantity is written as: 007 or 9E34.
pub fn is_code(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes
        .iter()
        .all(|byte| byte.is_ascii_digit() || byte.eq_ignore_ascii_case(&b'e'))
        && (matches!(bytes, [b'0', _, ..]) || !bytes.iter().all(u8::is_ascii_digit))
        && Cell::Text(text).number().is_some()
}

/// Makes words of the amounts whose unit is an unknown word, and not `kept`.
pub fn demote_other_units(tokens: &mut [Token], kept: &str) {
    for token in tokens {
        if token
            .amounts()
            .iter()
            .any(|amount| matches!(&amount.unit, Unit::Other(word) if word != kept))
        {
            *token = Token::Word;
        }
    }
}
