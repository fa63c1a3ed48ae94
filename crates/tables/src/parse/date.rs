//! Dates as people and programs write them: 2021-01-05T08:30:00+01:00, 05 Jan 2021, 23/01/2021.
//!
//! A date is one number, the days since the start of 1970 on some [`Clock`]. Durations are in days
//! too, so that one is the difference of two dates.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Weekday};

use super::date_format::{by_format, full_year};
use super::time_of_day::{TimeOfDay, without_time};

pub const MICROSECONDS_A_DAY: i64 = 86_400_000_000;
const SECONDS_A_DAY: f64 = 86_400.0;

pub const DAY_FIRST: &str = "%d/%m/%Y";
pub const MONTH_FIRST: &str = "%m/%d/%Y";
pub const YEAR_FIRST: &str = "%y/%m/%d";

const LONGEST: usize = 100;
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
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: &str = "st nd rd th er of de at t 年 月 日 년 월 일";

/// How a time with an offset or a zone is read. One without is the same on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// As it is written, which gives its hour and its weekday.
    Local,
    /// As an instant, which orders the times of several zones.
    Utc,
}

impl Clock {
    /// The days of an instant in microseconds, whose own clock is `offset` seconds ahead of UTC.
    pub fn days(self, instant: i64, offset: i32) -> f64 {
        match self {
            Self::Local => days(instant.saturating_add(i64::from(offset) * 1_000_000)),
            Self::Utc => days(instant),
        }
    }

    /// The days of a date in this `strftime` format, or in any form that is clear by itself or by
    /// the format's order of day and month.
    pub fn read(self, text: &str, format: Option<&str>) -> Option<f64> {
        let stated = format.and_then(|format| by_format(text, format));
        (stated.map(|(instant, offset)| self.days(instant, offset)))
            .or_else(|| DateParts::parse(text)?.days_on(self, format))
    }
}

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

/// The same on a clock that is `offset` seconds ahead of UTC.
pub fn spell_with_offset(microseconds: i64, offset: i32) -> Option<String> {
    if offset == 0 {
        return spell(microseconds);
    }
    let instant = DateTime::from_timestamp_micros(microseconds)?;
    let zone = FixedOffset::east_opt(offset)?;
    Some(format!(
        "{}{zone}",
        instant.naive_utc().checked_add_offset(zone)?
    ))
}

/// [`Clock::read`] in UTC.
pub fn read(text: &str, format: Option<&str>) -> Option<f64> {
    Clock::Utc.read(text, format)
}

/// The same for a whole date that starts with its year, as in ISO 8601.
pub fn read_iso(text: &str) -> Option<f64> {
    text.as_bytes().get(4).filter(|mark| b"-/".contains(mark))?;
    let parts = DateParts::parse(text).filter(|parts| parts.numbers.len() == 3);
    parts?.days(None)
}

/// The instant in microseconds, to the millisecond, and its offset in seconds.
pub fn instant(text: &str, format: Option<&str>) -> Option<(i64, i32)> {
    let utc = read(text, format)?;
    let offset = (Clock::Local.read(text, format)? - utc) * SECONDS_A_DAY;
    let milliseconds = (utc * (MICROSECONDS_A_DAY / 1000) as f64).round() as i64;
    Some((milliseconds.checked_mul(1000)?, offset.round() as i32))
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
    time: TimeOfDay,
}

impl DateParts {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > LONGEST || !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if let Some(numbers) = quarter(text).or_else(|| iso_week(text)) {
            return Some(Self {
                numbers,
                month: None,
                time: TimeOfDay::default(),
            });
        }
        let (date, time) = without_time(text)?;
        let mut rest = date.as_str();
        let mut parts = Self {
            numbers: Vec::new(),
            month: None,
            time,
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

    /// In days since 1970, in UTC. `format` gives the order of numbers that leave it open.
    pub fn days(&self, format: Option<&str>) -> Option<f64> {
        self.days_on(Clock::Utc, format)
    }

    fn days_on(&self, clock: Clock, format: Option<&str>) -> Option<f64> {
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
        Some(f64::from(day.to_epoch_days()) + self.time.seconds_on(clock) / SECONDS_A_DAY)
    }
}

/// The year and the first month of 2024Q2, 2024-Q2 or Q2 2024.
fn quarter(text: &str) -> Option<Vec<(u32, usize)>> {
    const MARKS: [char; 3] = ['-', ' ', '/'];
    let (year, quarter) = match text.split_once(['Q', 'q'])? {
        ("", rest) => rest
            .split_once(MARKS)
            .map(|(quarter, year)| (year, quarter))?,
        (year, quarter) => (year.strip_suffix(MARKS).unwrap_or(year), quarter),
    };
    let earlier = ["1", "2", "3", "4"]
        .iter()
        .position(|&one| one == quarter)?;
    Some(vec![
        (year_of_period(year)?, 4),
        (3 * earlier as u32 + 1, 2),
    ])
}

/// The year, the month and the day of the Monday of 2024-W05.
fn iso_week(text: &str) -> Option<Vec<(u32, usize)>> {
    let (year, week) = text.split_once("-W").filter(|parts| parts.1.len() == 2)?;
    let day = NaiveDate::from_isoywd_opt(
        year_of_period(year)? as i32,
        week.parse().ok()?,
        Weekday::Mon,
    )?;
    Some(vec![
        (day.year() as u32, 4),
        (day.month(), 2),
        (day.day(), 2),
    ])
}

/// Other numbers before a Q or a W are more likely to be codes.
fn year_of_period(text: &str) -> Option<u32> {
    let year = text.parse().ok().filter(|_| text.len() == 4);
    year.filter(|year| (1800..2200).contains(year))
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
            ("2021/01/05 8:30:00 PM GMT+1", None, "2021-01-05 19:30"),
            ("2021-01-05 08:30 UTC+5:30", None, "2021-01-05 03:00"),
            ("2021-01-05 08:30 GMT\u{2212}10", None, "2021-01-05 18:30"),
            (
                "Tue Jan 05 2021 08:30:00 GMT+0100 (Central European Standard Time)",
                None,
                "2021-01-05 07:30",
            ),
            (
                "2021-01-05T08:30+01:00[Europe/Paris]",
                None,
                "2021-01-05 07:30",
            ),
            ("2021-01-05 08:30:00 +0530 IST", None, "2021-01-05 03:00"),
            ("2021-01-05 09:30 JST", None, "2021-01-05 00:30"),
            ("2021Q2", None, "2021-04-01"),
            ("Q4 2021", None, "2021-10-01"),
            ("2020-W01", None, "2019-12-30"),
            ("3/2021", Some("%q/%Y"), "2021-07-01"),
            ("2021w05", Some("%Gw%V"), "2021-02-01"),
            ("2021 05 3", Some("%Y %W %u"), "2021-02-03"),
            ("2021 05", Some("%Y %U"), "2021-01-31"),
            ("2021 00", Some("%Y %W"), "2021-01-01"),
            ("86400", Some("%s"), "1970-01-02"),
        ] {
            assert_eq!(read(text, format), Some(read_iso(iso).unwrap()), "{text}");
        }
    }

    #[test]
    fn the_local_clock_ignores_the_offset() {
        let written = read_iso("2021-01-05 23:30");
        for (text, format) in [
            ("2021-01-05T23:30-08:00", None),
            ("Jan 5, 2021 11:30 PM GMT+10", None),
            ("2021 005 23.30 +0530", Some("%Y %j %H.%M %z")),
        ] {
            assert_eq!(Clock::Local.read(text, format), written, "{text}");
            assert_ne!(Clock::Utc.read(text, format), written, "{text}");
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
            "2021Q5",
            "2021-W53",
        ] {
            assert_eq!(read(text, None), None, "{text}");
        }
        assert_eq!(read("01/23/2021", Some(DAY_FIRST)), None);
        assert!(is_format("%d.%m.%y") && !is_format("dd/mm/yyyy") && !is_format("%Y %Q"));
    }
}
