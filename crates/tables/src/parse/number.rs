//! Numbers as people write them: with a decimal point or comma, and with grouped thousands.

use unicode_normalization::UnicodeNormalization;

/// Sums of anything larger would overflow.
pub const LARGEST: f64 = 1e300;

pub(super) const GROUP_MARKS: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

/// What a number's spelling says about the file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Point,
    Comma,
    /// Such as 1.234: a decimal point, or one that groups thousands.
    DoubtfulPoint,
    /// Such as 1,234.
    DoubtfulComma,
}

/// A doubtful mark is read as the decimal mark, unless `decimal` names the other one.
#[inline]
pub fn parse(text: &str, decimal: Option<char>) -> Option<(f64, Option<Hint>)> {
    let (value, hint) = match text.parse::<f64>() {
        Ok(value) if value.is_nan() => return None,
        Ok(value) => (value, hint_of(text, b'.', Hint::Point, Hint::DoubtfulPoint)),
        Err(_) => parse_marked(text)?,
    };
    match (hint, decimal) {
        (Some(Hint::DoubtfulPoint), Some(',')) | (Some(Hint::DoubtfulComma), Some('.')) => {
            Some(((value * 1000.0).round(), None))
        }
        _ => Some((value, hint)),
    }
}

fn hint_of(text: &str, mark: u8, sure: Hint, doubtful: Hint) -> Option<Hint> {
    let digits = text.trim_start_matches(['+', '-']).as_bytes();
    let at = digits.iter().position(|&byte| byte == mark)?;
    let could_group = (1..=3).contains(&at)
        && digits[0] != b'0'
        && digits.len() == at + 4
        && digits[at + 1..].iter().all(u8::is_ascii_digit);
    Some(if could_group { doubtful } else { sure })
}

fn parse_marked(text: &str) -> Option<(f64, Option<Hint>)> {
    if text.ends_with(|c| ('０'..='９').contains(&c)) {
        return parse(&text.nfkc().collect::<String>(), None);
    } else if !text.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let text = text.replace('\u{2212}', "-");
    if let Ok(value) = text.replacen(',', ".", 1).parse() {
        let hint = hint_of(&text, b',', Hint::Comma, Hint::DoubtfulComma)
            .or_else(|| hint_of(&text, b'.', Hint::Point, Hint::DoubtfulPoint));
        return Some((value, hint));
    }
    parse_grouped(&text)
}

/// Such as 1,234.5, 1.234.567 or 1 234,5.
fn parse_grouped(text: &str) -> Option<(f64, Option<Hint>)> {
    let group = text.chars().find(|c| GROUP_MARKS.contains(c))?;
    let decimal = text.chars().find(|&c| c != group && ".,".contains(c));
    let (whole, fraction) = decimal
        .and_then(|mark| text.split_once(mark))
        .unwrap_or((text, "0"));
    let mut groups = whole.trim_start_matches(['+', '-']).split(group);
    let first = groups.next()?;
    if !(1..=3).contains(&first.len()) || first.starts_with('0') || groups.any(|g| g.len() != 3) {
        return None;
    }
    let hint = match (group, decimal) {
        (',', _) | (_, Some('.')) => Some(Hint::Point),
        ('.', _) | (_, Some(',')) => Some(Hint::Comma),
        _ => None,
    };
    let plain = format!("{}.{fraction}", whole.replace(group, ""));
    Some((plain.parse().ok()?, hint))
}

/// The value alone, for labels.
pub fn value(text: &str) -> Option<f64> {
    parse(text, None).map(|(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::Hint::*;
    use super::*;

    #[test]
    fn reads_each_spelling_and_says_what_it_implies() {
        for (text, value, hint) in [
            ("12", 12.0, None),
            ("-1e-3", -0.001, None),
            ("+.5", 0.5, Some(Point)),
            ("0.125", 0.125, Some(Point)),
            ("1.250", 1.25, Some(DoubtfulPoint)),
            ("1.5e3", 1500.0, Some(Point)),
            ("1234.567", 1234.567, Some(Point)),
            ("-12,5", -12.5, Some(Comma)),
            ("1,5E-3", 0.0015, Some(Comma)),
            ("1,250", 1.25, Some(DoubtfulComma)),
            ("\u{2212}2.5", -2.5, Some(Point)),
            ("1,234.5", 1234.5, Some(Point)),
            ("1,234,567", 1234567.0, Some(Point)),
            ("-1.234,5", -1234.5, Some(Comma)),
            ("1\u{a0}234,5", 1234.5, Some(Comma)),
            ("２０３１．７５", 2031.75, Some(Point)),
            ("12 345", 12345.0, None),
        ] {
            assert_eq!(parse(text, None), Some((value, hint)), "{text}");
        }
    }

    #[test]
    fn near_numbers_are_text() {
        for text in [
            "1.2.3",
            "1,2,3",
            "12 kg",
            "5%",
            "1-2",
            "1 2",
            "0x1F",
            "Nan",
            "-",
            "1,23.4",
            "01.02.2024",
            "1,234.5.6",
            "--1",
            "(5)",
        ] {
            assert_eq!(parse(text, None), None, "{text}");
        }
    }

    #[test]
    fn a_stated_decimal_mark_makes_the_other_one_group_thousands() {
        assert_eq!(parse("1.001", Some(',')), Some((1001.0, None)));
        assert_eq!(parse("-999,999", Some('.')), Some((-999999.0, None)));
        assert_eq!(parse("1,250", Some(',')), Some((1.25, Some(DoubtfulComma))));
    }
}
