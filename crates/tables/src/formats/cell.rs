//! One cell, as any format hands it over.

use std::borrow::Cow;

const MISSING: [&str; 13] = [
    "", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null",
];

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    /// Trimmed. It may spell a number.
    Text(&'a str),
    Real(f64),
    /// Kept apart because a long identifier does not survive as a real.
    Integer(i64),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self::Text("");

    pub fn text(text: &'a str) -> Self {
        Self::Text(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Text(""))
    }

    pub fn is_missing(self) -> bool {
        match self {
            Self::Text(text) => text.len() <= 4 && MISSING.contains(&text),
            Self::Real(value) => value.is_nan(),
            Self::Integer(_) => false,
        }
    }

    pub fn spelling(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            // Adding zero turns -0 into 0.
            Self::Real(value) => (value + 0.0).to_string().into(),
            Self::Integer(value) => value.to_string().into(),
        }
    }

    /// The spelling as a label or category, where 3.0 is 3. What 3,000 is, only the file's
    /// decimal mark can say.
    pub fn label(self) -> Cow<'a, str> {
        if let Self::Text(text) = self
            && let Some((whole, fraction)) = text.split_once(['.', ','])
            && !fraction.is_empty()
            && fraction.bytes().all(|digit| digit == b'0')
            && (fraction.len() != 3 || whole.len() > 4)
            && whole.parse::<i64>().is_ok()
        {
            return whole.into();
        }
        self.spelling()
    }
}
