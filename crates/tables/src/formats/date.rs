//! Dates and timestamps as one number: days since the start of 1970, in UTC. Durations are in days
//! too, so that one is the difference of two dates.

use chrono::{DateTime, NaiveDate, NaiveTime};

const SECONDS_A_DAY: f64 = 86_400.0;
pub const MICROSECONDS_A_DAY: i64 = 86_400_000_000;

/// Of an instant in microseconds. To the last bit, it is what [`parse`] makes of its spelling.
pub fn days(instant: i64) -> f64 {
    let time = instant.rem_euclid(MICROSECONDS_A_DAY);
    let seconds = (time / 1_000_000) as f64 + (time % 1_000_000) as f64 / 1e6;
    instant.div_euclid(MICROSECONDS_A_DAY) as f64 + seconds / SECONDS_A_DAY
}

/// The instant at which a day starts.
pub fn midnight(days: i32) -> i64 {
    i64::from(days).saturating_mul(MICROSECONDS_A_DAY)
}

/// ISO 8601, as in 2024-02-29 or 2024-02-29T08:30:00+01:00. A space may stand for the T, and
/// slashes for the hyphens.
pub fn parse(text: &str) -> Option<f64> {
    let mark = *text.as_bytes().get(4).filter(|mark| b"-/".contains(mark))?;
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
    let (month, day) = date.get(5..)?.split_once(char::from(mark))?;
    let year = digits(date.get(..4)?, 4)? as i32;
    let day = NaiveDate::from_ymd_opt(year, digits(month, 2)?, digits(day, 2)?)?;
    Some(at(day, if time.is_empty() { 0.0 } else { clock(time)? }))
}

/// So many seconds after the start of a day.
pub(super) fn at(day: NaiveDate, seconds: f64) -> f64 {
    f64::from(day.to_epoch_days()) + seconds / SECONDS_A_DAY
}

/// The ISO spelling of an instant, which is only its date at midnight.
pub fn spell(microseconds: i64) -> Option<String> {
    let instant = DateTime::from_timestamp_micros(microseconds)?.naive_utc();
    Some(match instant.time() == NaiveTime::MIN {
        true => instant.date().to_string(),
        false => instant.to_string(),
    })
}

/// The seconds since midnight in UTC. A time without an offset is taken to be in UTC.
pub(super) fn clock(text: &str) -> Option<f64> {
    let text = text.trim_end_matches("UTC").trim_end_matches(['Z', ' ']);
    let (time, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let (time, fraction) = time
        .trim_end()
        .split_once(['.', ','])
        .unwrap_or((time, "0"));
    let mut parts = time.trim_end().splitn(3, ':');
    let (hour, minute) = (digits(parts.next()?, 2)?, digits(parts.next()?, 2)?);
    let second = parts.next().map_or(Some(0), |part| digits(part, 2))?;
    if hour > 24 || minute > 59 || second > 60 {
        return None;
    }
    let fraction = f64::from(digits(fraction, 9)?) / 10f64.powi(fraction.len() as i32);
    Some(f64::from(3600 * hour + 60 * minute + second) + fraction - ahead_of_utc(offset)?)
}

/// The seconds of an offset such as +01:00, -0530 or +02.
fn ahead_of_utc(offset: &str) -> Option<f64> {
    let Some((sign, rest)) = offset.split_at_checked(1) else {
        return Some(0.0);
    };
    let (hours, minutes) = rest.split_at_checked(2)?;
    let minutes = match minutes.trim_start_matches(':') {
        "" => 0,
        minutes => digits(minutes, 2)?,
    };
    let seconds = f64::from(3600 * digits(hours, 2)? + 60 * minutes);
    Some(if sign == "-" { -seconds } else { seconds })
}

fn digits(text: &str, most: usize) -> Option<u32> {
    let is_plain = text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `date -u -d 2024-02-29 +%s` gives 1709164800, which is 19782 days.
    #[test]
    fn each_iso_form_gives_its_days_since_1970() {
        for (text, days) in [
            ("1970-01-01", 0.0),
            ("1969-12-31 18:00", -0.25),
            ("2024-02-29", 19782.0),
            ("2024/2/29", 19782.0),
            ("2024-02-29T12:00:00Z", 19782.5),
            ("2024-02-29 12:00:00.000000 UTC", 19782.5),
            ("2024-02-29T13:30:00+01:30", 19782.5),
            ("2024-02-29 00:00:00 -0600", 19782.25),
            ("2024-02-29 06:00:00+06", 19782.0),
            ("1970-01-01 00:00:00.5", 0.5 / 86400.0),
        ] {
            assert_eq!(parse(text), Some(days), "{text}");
        }
        assert_eq!(spell(1_709_164_800_000_000).unwrap(), "2024-02-29");
        assert_eq!(spell(-21_600_000_000).unwrap(), "1969-12-31 18:00:00");
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]
        #[test]
        fn a_typed_instant_equals_its_spelling(instant in -(1i64 << 54)..1 << 54) {
            assert_eq!(parse(&spell(instant).unwrap()), Some(days(instant)));
        }
    }

    #[test]
    fn near_dates_are_text() {
        for text in [
            "2023-02-29",
            "2024-13-01",
            "2024-02",
            "01/02/2024",
            "2024-02-29 late",
            "2024-02-29 25:00",
            "2024-02-29 08:30 PM",
            "2024-02-291",
            "é24-02-29",
            "2024-02-29 08:30+é",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
