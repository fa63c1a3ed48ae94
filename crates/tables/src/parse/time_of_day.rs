//! The time in a date, and its offset from UTC: 08:30:00+01:00, 8:30 PM EST, 8:30 GMT+1.

use super::date::Clock;

/// As in mail (RFC 5322), and others that name one offset only.
const ZONES: &str = "EST=-05 EDT=-04 CST=-06 CDT=-05 MST=-07 MDT=-06 PST=-08 PDT=-07 AKST=-09 \
    AKDT=-08 HST=-10 WET=+00 WEST=+01 BST=+01 CET=+01 CEST=+02 MEZ=+01 MESZ=+02 EET=+02 EEST=+03 \
    MSK=+03 SAST=+02 HKT=+08 SGT=+08 JST=+09 KST=+09 AEST=+10 AEDT=+11 NZST=+12 NZDT=+13";

#[derive(Clone, Copy, Default)]
pub struct TimeOfDay {
    /// Since midnight, as written.
    seconds: f64,
    /// In seconds ahead of UTC. A time without an offset is taken to be in UTC.
    offset: i32,
}

impl TimeOfDay {
    pub fn seconds_on(self, clock: Clock) -> f64 {
        match clock {
            Clock::Local => self.seconds,
            Clock::Utc => self.seconds - f64::from(self.offset),
        }
    }
}

/// The text without its time of day, and that time.
pub fn without_time(text: &str) -> Option<(String, TimeOfDay)> {
    let Some(colon) = text.find(':') else {
        return Some((text.to_owned(), TimeOfDay::default()));
    };
    let hour_at = text[..colon]
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .len();
    let (date, rest) = match colon - hour_at {
        // As in SAS's 05JAN2021:08:30:00.
        4 => (&text[..colon], &text[colon + 1..]),
        _ => text.split_at(hour_at),
    };
    if let Some(time) = of_24_hours(rest) {
        return Some((date.to_owned(), time));
    }
    // As in Tue Jan 5 08:30:00 UTC 2021.
    let is_year = |(_, last): &(&str, &str)| {
        last.len() == 4 && last.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (clock, year) = rest.rsplit_once(' ').filter(is_year).unwrap_or((rest, ""));
    let clock = with_plain_offset(&clock.to_uppercase().replace(".M.", "M"));
    let half = ["AM", "PM"].iter().position(|half| clock.contains(half));
    let hour: u32 = clock.split(':').next()?.parse().ok()?;
    let shift = match half {
        Some(_) if hour > 12 => return None,
        Some(half) => 12.0 * (half as f64 - f64::from(hour == 12)),
        None => 0.0,
    };
    let mut time = of_24_hours(&clock.replace("AM", "").replace("PM", ""))?;
    time.seconds += 3600.0 * shift;
    Some((format!("{date} {year}"), time))
}

/// With digits in place of a zone's name, or without the name that follows its digits.
fn with_plain_offset(clock: &str) -> String {
    let clock = (clock.replace("GMT", "").replace("UTC", ""))
        .replace('\u{202f}', " ")
        .replace('\u{2212}', "-");
    if let Some(sign) = clock.find(['+', '-']) {
        let end = clock[sign..].find([' ', '(', '[']);
        let (time, rest) = clock.split_at(end.map_or(clock.len(), |end| sign + end));
        let is_name = rest.ends_with([')', ']'])
            || (rest.len() > 3 && rest.trim().chars().all(char::is_alphabetic));
        return if is_name { time.to_owned() } else { clock };
    }
    let mut zones = ZONES.split(' ').filter_map(|zone| zone.split_once('='));
    let named = zones.find_map(|(name, offset)| {
        let time = clock.strip_suffix(name)?.strip_suffix(' ')?;
        Some(format!("{time}{offset}"))
    });
    named.unwrap_or(clock)
}

fn of_24_hours(text: &str) -> Option<TimeOfDay> {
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
    Some(TimeOfDay {
        seconds: f64::from(3600 * hour + 60 * minute + second) + fraction,
        offset: match offset {
            "" => 0,
            offset => offset_seconds(offset)?,
        },
    })
}

/// Of an offset such as +01:00, -0530, +02, +1 or +5:30.
pub fn offset_seconds(offset: &str) -> Option<i32> {
    let rest = offset.strip_prefix(['+', '-'])?;
    let (hours, minutes) = match rest.split_once(':') {
        Some(parts) => parts,
        None if rest.len() <= 2 => (rest, "0"),
        None => rest.split_at_checked(rest.len() - 2)?,
    };
    let seconds = (3600 * digits(hours, 2)? + 60 * digits(minutes, 2)?) as i32;
    Some(if offset.starts_with('-') {
        -seconds
    } else {
        seconds
    })
}

fn digits(text: &str, most: usize) -> Option<u32> {
    let is_plain = text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}
