//! The time zone of an Arrow timestamp.

use chrono::{DateTime, Offset, TimeZone};
use polars_arrow::temporal_conversions::parse_offset_tz;

use crate::parse::time_of_day::offset_seconds;

/// Gives the seconds by which the zone's clock is ahead of UTC at an instant in microseconds.
pub type Zone = Box<dyn Fn(i64) -> i32>;

/// Of a name such as Europe/Paris, or an offset such as +05:30.
pub fn find(name: Option<&str>) -> Option<Zone> {
    let name = name.unwrap_or_default();
    if name.is_empty() || name.eq_ignore_ascii_case("UTC") {
        return Some(Box::new(|_| 0));
    } else if let Some(offset) = offset_seconds(name) {
        return Some(Box::new(move |_| offset));
    }
    let zone = parse_offset_tz(name.trim_start_matches("dateutil/")).ok()?;
    Some(Box::new(move |instant| {
        DateTime::from_timestamp_micros(instant).map_or(0, |time| {
            let offset = zone.offset_from_utc_datetime(&time.naive_utc());
            offset.fix().local_minus_utc()
        })
    }))
}
