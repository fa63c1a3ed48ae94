//! Where a date stands in the year, the month, the week and the day.

use chrono::{Datelike, NaiveDate};

const YEAR: f64 = 365.2425;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    Year,
    Month,
    Week,
    Day,
}

impl Cycle {
    pub const ALL: [Self; 4] = [Self::Year, Self::Month, Self::Week, Self::Day];

    pub fn days(self) -> f64 {
        match self {
            Self::Year => YEAR,
            Self::Month => YEAR / 12.0,
            Self::Week => 7.0,
            Self::Day => 1.0,
        }
    }

    /// What [`part`](Self::part) is called.
    pub fn part_name(self) -> &'static str {
        match self {
            Self::Year => "month",
            Self::Month => "day",
            Self::Week => "weekday",
            Self::Day => "hour",
        }
    }

    /// The month from 1, the day of the month from 1, the weekday from 0 for Monday, or the hour.
    pub fn part(self, days: f64) -> f64 {
        let date = || NaiveDate::from_epoch_days(days.floor() as i32).filter(|_| !days.is_nan());
        match self {
            Self::Year => date().map_or(f64::NAN, |date| date.month().into()),
            Self::Month => date().map_or(f64::NAN, |date| date.day().into()),
            // 1970 began on a Thursday.
            Self::Week => (days.floor() + 3.0).rem_euclid(7.0),
            Self::Day => ((days.rem_euclid(1.0) * 86_400.0).round() / 3600.0).floor() % 24.0,
        }
    }

    /// The share of the cycle that has passed.
    pub fn phase(self, days: f64) -> f64 {
        match self {
            Self::Year | Self::Day => (days / self.days()).rem_euclid(1.0),
            Self::Month => (self.part(days) - 1.0) / 31.0,
            Self::Week => self.part(days) / 7.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_are_the_calendars() {
        let parts = |days: f64| Cycle::ALL.map(|cycle| cycle.part(days));
        // Thursday 29 February 2024 at 13:00, and Wednesday 31 December 1969 at 18:00.
        assert_eq!(parts(19_782.0 + 13.0 / 24.0), [2.0, 29.0, 3.0, 13.0]);
        assert_eq!(parts(-0.25), [12.0, 31.0, 2.0, 18.0]);
        assert!(parts(f64::NAN).iter().all(|part| part.is_nan()));
    }
}
