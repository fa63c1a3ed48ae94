//! Dates as people and programs write them: 2021-01-05T08:30:00+01:00, 05 Jan 2021, 23/01/2021.
//!
//! A date is one number, the days since the start of 1970 in UTC. Durations are in days too, so
//! that one is the difference of two dates.

use chrono::{DateTime, NaiveDate, NaiveTime};

use super::date_format::{by_format, full_year};

pub const MICROSECONDS_A_DAY: i64 = 86_400_000_000;
const SECONDS_A_DAY: f64 = 86_400.0;

pub const DAY_FIRST: &str = "%d/%m/%Y";
pub const MONTH_FIRST: &str = "%m/%d/%Y";
pub const YEAR_FIRST: &str = "%y/%m/%d";

const LONGEST: usize = 80;
/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more name one.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
/// As in mail (RFC 5322), and those of Europe.
const ZONES: &str = "EST=-05 EDT=-04 CST=-06 CDT=-05 MST=-07 MDT=-06 PST=-08 PDT=-07 BST=+01 CET=+01 CEST=+02 EET=+02 EEST=+03";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: &str = "st nd rd th er of de at t 年 月 日 년 월 일";

/// Of an instant in microseconds. To the last bit, it is what [`read`] makes of its spelling.
pub fn days(instant: i64) -> f64 {
    let time = instant.rem_euclid(MICROSECONDS_A_DAY);
    let seconds = (time / 1_000_000) as f64 + (time % 1_000_000) as f64 / 1e6;
    instant.div_euclid(MICROSECONDS_A_DAY) as f64 + seconds / SECONDS_A_DAY
}

/// The instant at which a day starts.
pub fn midnight(days: i32) -> i64 {
    i64::from(days).saturating_mul(MICROSECONDS_A_DAY)
}

/// The ISO spelling of an instant, which is only its date at midnight.
pub fn spell(microseconds: i64) -> Option<String> {
    let instant = DateTime::from_timestamp_micros(microseconds)?.naive_utc();
    Some(match instant.time() == NaiveTime::MIN {
        true => instant.date().to_string(),
        false => instant.to_string(),
    })
}

/// The days since 1970 of a date in this `strftime` format, or in any form that is clear by
/// itself or by the format's order of day and month.
pub fn read(text: &str, format: Option<&str>) -> Option<f64> {
    (format.and_then(|format| by_format(text, format)))
        .or_else(|| DateParts::parse(text)?.days(format))
}

/// The same for a whole date that starts with its year, as in ISO 8601.
pub fn read_iso(text: &str) -> Option<f64> {
    text.as_bytes().get(4).filter(|mark| b"-/".contains(mark))?;
    let parts = DateParts::parse(text).filter(|parts| parts.numbers.len() == 3);
    parts?.days(None)
}

/// The same as [`read`] in microseconds, to the millisecond.
pub fn instant(text: &str, format: Option<&str>) -> Option<i64> {
    let milliseconds = read(text, format)? * (MICROSECONDS_A_DAY / 1000) as f64;
    (milliseconds.round() as i64).checked_mul(1000)
}

/// Whether a date in numbers is followed by what may be a time in a form of its own: 8h30, 083000.
pub fn has_odd_clock(text: &str) -> bool {
    text.split_once([' ', 'T', '_']).is_some_and(|(day, time)| {
        time.len() <= 20
            && time.starts_with(|c: char| c.is_ascii_digit())
            && time.matches(char::is_alphabetic).count() <= 6
            && DateParts::parse(day).is_some_and(|day| !day.is_month())
    })
}

/// A date whose numbers are not yet known to be the day, the month or the year.
pub struct DateParts {
    /// Each with its count of digits.
    numbers: Vec<(u32, usize)>,
    month: Option<u32>,
    seconds: f64,
}

impl DateParts {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST || !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (date, seconds) = without_clock(text)?;
        let mut rest = date.as_str();
        let mut parts = Self {
            numbers: Vec::new(),
            month: None,
            seconds,
        };
        let marks: String = rest.matches(['/', '-', '.']).collect();
        let has_words = rest.contains(char::is_alphabetic);
        while let Some(first) = rest.chars().next() {
            let kind = |c: char| (c.is_ascii_digit(), c.is_alphabetic());
            let end = rest.find(|c| kind(c) != kind(first)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(end);
            match kind(first) {
                (true, _) => parts.numbers.push((token.parse().ok()?, token.len())),
                _ if token == "T" => {}
                (_, true) => parts.read_word(&token.to_lowercase())?,
                _ if token
                    .chars()
                    .all(|c| c.is_whitespace() || "/-.,".contains(c)) => {}
                _ => return None,
            }
        }
        let widths: Vec<_> = parts.numbers.iter().map(|number| number.1).collect();
        let is_marked = has_words || ["//", "--", "..", "..."].contains(&&*marks);
        let is_date = match (parts.month, &widths[..]) {
            (Some(_), [1 | 2, 2 | 4] | [4, 1 | 2] | [4]) => true,
            (None, [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4] | [2, 2, 2]) => is_marked,
            // Not a version, such as 1.2.10.
            (None, [1 | 2, 1 | 2, 2]) => is_marked && marks != "..",
            (None, [4, 2] | [1 | 2, 4]) => has_words || marks == "/" || marks == "-",
            _ => false,
        };
        // Programs write placeholders such as 0001-01-01.
        let is_iso = matches!(widths[..], [4, _, _]) && ["--", "//"].contains(&&*marks);
        let is_year = |&(year, width): &(u32, usize)| {
            is_iso || width < 4 || (1000..3000).contains(&year) || year == 9999
        };
        (is_date && parts.numbers.iter().all(is_year)).then_some(parts)
    }

    fn read_word(&mut self, word: &str) -> Option<()> {
        let starts = |names: &str| {
            word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(word))
        };
        let mut months = (1..).zip(MONTHS).filter(|(_, names)| starts(names));
        match (months.next(), months.next(), self.month) {
            (Some((month, _)), None, None) => self.month = Some(month),
            _ if starts(WEEKDAYS) || FILLERS.split(' ').any(|filler| filler == word) => {}
            _ => return None,
        }
        Some(())
    }

    /// Whether it takes a format to tell the day from the month.
    pub fn is_open(&self) -> bool {
        self.numbers.len() == 3 && self.numbers[0].1 < 4
    }

    /// Whether it names no day, and stands for the first of its month.
    pub fn is_month(&self) -> bool {
        self.numbers.len() + usize::from(self.month.is_some()) == 2
    }

    pub fn has_short_year(&self) -> bool {
        self.numbers.iter().all(|number| number.1 < 4)
    }

    /// The first and the last of its numbers.
    pub fn ends(&self) -> (u32, u32) {
        (self.numbers[0].0, self.numbers[self.numbers.len() - 1].0)
    }

    /// In days since 1970. `format` gives the order of numbers that leave it open.
    pub fn days(&self, format: Option<&str>) -> Option<f64> {
        let place = |fields: &[&str]| {
            format.and_then(|format| fields.iter().find_map(|field| format.find(field)))
        };
        let (day_at, month_at) = (place(&["%d", "%e", "%-d"]), place(&["%m", "%-m"]));
        let is_year_first = place(&["%y"]).is_some_and(|year_at| Some(year_at) < day_at);
        let (year, month, day) = match (self.month, &self.numbers[..]) {
            (Some(month), &[year]) => (year, month, 1),
            (Some(month), &[year, day]) if year.1 == 4 || (is_year_first && day.1 < 4) => {
                (year, month, day.0)
            }
            (Some(month), &[day, year]) => (year, month, day.0),
            (_, &[year @ (_, 4), month] | &[month, year]) => (year, month.0, 1),
            (_, &[year, month, day]) if year.1 == 4 || (is_year_first && day.1 < 4) => {
                (year, month.0, day.0)
            }
            (_, &[day, month, year]) if !is_year_first && day_at? < month_at? => {
                (year, month.0, day.0)
            }
            (_, &[month, day, year]) if !is_year_first => (year, month.0, day.0),
            _ => return None,
        };
        let year = if year.1 < 4 {
            full_year(year.0 as i32)
        } else {
            year.0 as i32
        };
        let day = NaiveDate::from_ymd_opt(year, month, day)?;
        Some(f64::from(day.to_epoch_days()) + self.seconds / SECONDS_A_DAY)
    }
}

/// The text without its time of day, and the seconds of that since midnight in UTC.
fn without_clock(text: &str) -> Option<(String, f64)> {
    let Some(colon) = text.find(':') else {
        return Some((text.to_owned(), 0.0));
    };
    let hour_at = text[..colon]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    let (date, rest) = match colon - hour_at {
        // As in SAS's 05JAN2021:08:30:00.
        4 => (&text[..colon], &text[colon + 1..]),
        _ => text.split_at(hour_at),
    };
    if let Some(seconds) = seconds_of(rest) {
        return Some((date.to_owned(), seconds));
    }
    // As in Tue Jan 5 08:30:00 UTC 2021.
    let is_year = |(_, last): &(&str, &str)| {
        last.len() == 4 && last.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (clock, year) = rest.rsplit_once(' ').filter(is_year).unwrap_or((rest, ""));
    let clock = clock
        .to_uppercase()
        .replace(".M.", "M")
        .replace("GMT", "")
        .replace('\u{202f}', " ");
    let zone = ZONES
        .split(' ')
        .filter_map(|zone| zone.split_once('='))
        .find_map(|(name, offset)| Some((clock.strip_suffix(name)?.strip_suffix(' ')?, offset)));
    let clock = zone.map_or(clock.clone(), |(time, offset)| format!("{time}{offset}"));
    let half = ["AM", "PM"].iter().position(|half| clock.contains(half));
    let hour: u32 = clock.split(':').next()?.parse().ok()?;
    let shift = match half {
        Some(_) if hour > 12 => return None,
        Some(half) => 12.0 * (half as f64 - f64::from(hour == 12)),
        None => 0.0,
    };
    let seconds = seconds_of(&clock.replace("AM", "").replace("PM", ""))?;
    Some((format!("{date} {year}"), seconds + 3600.0 * shift))
}

/// The seconds since midnight in UTC. A time without an offset is taken to be in UTC.
fn seconds_of(text: &str) -> Option<f64> {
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
    use super::super::date_format::is_format;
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
            assert_eq!(read_iso(text), Some(days), "{text}");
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
            assert_eq!(read_iso(&spell(instant).unwrap()), Some(days(instant)));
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
            "2024-02-291",
            "é24-02-29",
            "2024-02-29 08:30+é",
        ] {
            assert_eq!(read_iso(text), None, "{text}");
        }
    }

    #[test]
    fn each_form_is_read_as_its_iso_twin() {
        for (text, format, iso) in [
            ("05 Jan 2021", None, "2021-01-05"),
            ("January 5th, 2021 8:30 PM", None, "2021-01-05 20:30"),
            ("Tue, 05 Jan 2021 12:10:00 +0100", None, "2021-01-05 11:10"),
            ("Tue Jan 5 08:30:00 UTC 2021", None, "2021-01-05 08:30"),
            ("05JAN2021:08:30:00", None, "2021-01-05 08:30"),
            ("2021-01-05 8:30 PM EST", None, "2021-01-06 01:30"),
            ("5-Jan-21", None, "2021-01-05"),
            ("05JAN1955", None, "1955-01-05"),
            ("5. März 2021", None, "2021-03-05"),
            ("5 de enero de 2021", None, "2021-01-05"),
            ("2021年1月5日", None, "2021-01-05"),
            ("2021.01.05 12:05 a.m.", None, "2021-01-05 00:05"),
            ("Sept 2021", None, "2021-09-01"),
            ("2021-09", None, "2021-09-01"),
            ("05.01.2021 08:30", Some(DAY_FIRST), "2021-01-05 08:30"),
            ("5/1/55", Some(MONTH_FIRST), "1955-05-01"),
            ("21-01-05", Some(YEAR_FIRST), "2021-01-05"),
            ("2021-01-05", Some(DAY_FIRST), "2021-01-05"),
            ("20210105", Some("%Y%m%d"), "2021-01-05"),
            ("Jan-55", Some("%b-%y"), "1955-01-01"),
            ("2021 036 7h", Some("%Y %j %Hh"), "2021-02-05 07:00"),
            ("86400", Some("%s"), "1970-01-02"),
        ] {
            assert_eq!(read(text, format), Some(read_iso(iso).unwrap()), "{text}");
        }
    }

    #[test]
    fn what_is_no_date_or_could_be_two_is_not_read() {
        for text in [
            "05/01/2021",
            "31 Feb 2021",
            "1.2.10",
            "May",
            "May 5",
            "10.1.2.3",
            "3-5",
            "Room 5 2021",
            "1.2021",
        ] {
            assert_eq!(read(text, None), None, "{text}");
        }
        assert_eq!(read("01/23/2021", Some(DAY_FIRST)), None);
        assert!(is_format("%d.%m.%y") && !is_format("dd/mm/yyyy") && !is_format("%Y %Q"));
    }
}
