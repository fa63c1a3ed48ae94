//! One cell, as any format hands it over.

use std::borrow::Cow;

use super::{date, number};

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
    Flag(bool),
    /// Microseconds since the start of 1970, in UTC, and the seconds by which its own clock is ahead.
    Instant(i64, i32),
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self::Text("");

    #[inline]
    pub fn text(text: &'a str) -> Self {
        let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        if is_plain(text.as_bytes().first()) && is_plain(text.as_bytes().last()) {
            return Self::Text(text);
        }
        Self::Text(text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}'))
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Text(""))
    }

    #[inline]
    pub fn is_missing(self) -> bool {
        match self {
            Self::Text(text) => {
                text.len() <= 4
                    && !text.ends_with(|c: char| c.is_ascii_digit())
                    && MISSING.contains(&text)
            }
            Self::Real(value) => value.is_nan(),
            Self::Integer(_) | Self::Flag(_) | Self::Instant(..) => false,
        }
    }

    /// Stata's and SAS's marks, `.` and `.a` to `.z`, which are missing only among numbers.
    pub fn is_dot(self) -> bool {
        matches!(self, Self::Text(text) if matches!(text.as_bytes(), [b'.'] | [b'.', b'a'..=b'z']))
    }

    /// The number that it is or spells.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Text(text) => number::value(text),
            Self::Real(value) => Some(value),
            Self::Integer(value) => Some(value as f64),
            Self::Flag(_) | Self::Instant(..) => None,
        }
    }

    /// The flag that it is or spells.
    pub fn flag(self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(flag),
            Self::Text(text) if text.eq_ignore_ascii_case("true") => Some(true),
            Self::Text(text) if text.eq_ignore_ascii_case("false") => Some(false),
            _ => None,
        }
    }

    pub fn spelling(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            // Adding zero turns -0 into 0.
            Self::Real(value) => (value + 0.0).to_string().into(),
            Self::Integer(value) => value.to_string().into(),
            Self::Flag(true) => "true".into(),
            Self::Flag(false) => "false".into(),
            Self::Instant(time, offset) => date::spell_with_offset(time, offset)
                .unwrap_or_default()
                .into(),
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
