//! Dates in a stated format, which is that of `strftime`.

use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{Datelike, Weekday};

/// A year of two digits lies in the hundred years from this one.
pub const FIRST_SHORT_YEAR: i32 = 1940;

pub(super) fn full_year(short: i32) -> i32 {
    FIRST_SHORT_YEAR + (short - FIRST_SHORT_YEAR).rem_euclid(100)
}

/// From the letters of Java's `SimpleDateFormat`.
pub fn from_java(pattern: &str) -> Option<String> {
    let (mut format, mut is_quoted) = (String::new(), false);
    for run in Vec::from_iter(pattern.chars()).chunk_by(|a, b| a == b) {
        match (run[0], run.len()) {
            ('\'', count) => {
                format += &"'".repeat(count / 2);
                is_quoted ^= count % 2 == 1;
            }
            ('%', count) => format += &"%%".repeat(count),
            (other, _) if is_quoted || !other.is_ascii_alphabetic() => format.extend(run),
            field => {
                format += match field {
                    ('y' | 'Y', 2) => "%y",
                    ('y' | 'Y', _) => "%Y",
                    ('M' | 'L', ..3) => "%m",
                    ('M' | 'L', _) => "%B",
                    ('d', _) => "%d",
                    ('D', _) => "%j",
                    ('E', _) => "%A",
                    ('H', _) => "%H",
                    ('h', _) => "%I",
                    ('a', _) => "%p",
                    ('m', _) => "%M",
                    ('s', _) => "%S",
                    ('S', _) => "%3f",
                    ('Z' | 'X', _) => "%#z",
                    ('z', _) => "%Z",
                    _ => return None,
                }
            }
        }
    }
    Some(format)
}

/// The instant of a date in exactly this format, in microseconds, and its offset in seconds.
pub(super) fn by_format(text: &str, format: &str) -> Option<(i64, i32)> {
    let mut parsed = Parsed::new();
    chrono::format::parse(&mut parsed, text, StrftimeItems::new(format)).ok()?;
    if let Some(seconds) = parsed.timestamp() {
        return Some((seconds.checked_mul(1_000_000)?, 0));
    }
    if let (None, Some(short)) = (parsed.year(), parsed.year_mod_100()) {
        parsed.set_year(full_year(short).into()).ok()?;
    }
    // What the format leaves out is at its start. A field that is set refuses another value.
    match (
        parsed.isoweek(),
        parsed.week_from_mon(),
        parsed.week_from_sun(),
    ) {
        _ if parsed.ordinal().is_some() => {}
        (Some(_), ..) | (_, Some(1..), _) => drop(parsed.set_weekday(Weekday::Mon)),
        (.., Some(1..)) => drop(parsed.set_weekday(Weekday::Sun)),
        (_, Some(0), _) | (.., Some(0)) if parsed.weekday().is_some() => {}
        _ => {
            let month = parsed.quarter().map_or(1, |quarter| 3 * quarter - 2);
            let _ = (parsed.set_month(month.into()), parsed.set_day(1));
        }
    }
    if parsed.hour_mod_12().is_none() {
        parsed.set_hour(0).ok()?;
    }
    let _ = parsed.set_minute(0);
    let time = parsed
        .to_naive_datetime_with_offset(0)
        .ok()
        .filter(|time| time.year() >= 100)?;
    let offset = parsed.offset().unwrap_or(0);
    let instant = time.and_utc().timestamp_micros() - i64::from(offset) * 1_000_000;
    Some((instant, offset))
}

/// Whether `strftime` knows each of its fields, and one of them gives the year.
pub fn is_format(format: &str) -> bool {
    let has_year = ["%Y", "%y", "%F", "%D", "%G", "%s", "%+", "%c", "%v", "%x"]
        .iter()
        .any(|field| format.contains(field));
    has_year && StrftimeItems::new(format).all(|item| item != Item::Error)
}
