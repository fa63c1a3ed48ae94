//! A column of dates in text, and the format that its cells settle.

use std::collections::HashSet;

use crate::column::{RawColumn, Spelling};
use crate::fault::{InputError, quoted, yaml};
use crate::formats::Header;
use crate::parse::date::{self, DAY_FIRST, DateParts, MONTH_FIRST, YEAR_FIRST};
use crate::parse::date_format::FIRST_SHORT_YEAR;
use crate::schema::apply::{a_date, days_of, is_missing_date};

/// Whether most of the cells are dates, so that the others are typos. Months alone must all be
/// such, since 2010-11 may be a season.
pub fn holds_dates(raw: &RawColumn) -> bool {
    let (mut days, mut months, mut all) = (0, 0, raw.number_count);
    for spelling in raw
        .spellings
        .all
        .iter()
        .filter(|spelling| !is_missing_date(spelling))
    {
        all += spelling.count;
        if let Some(parts) = DateParts::parse(&spelling.text)
            && [DAY_FIRST, MONTH_FIRST, YEAR_FIRST]
                .iter()
                .any(|format| parts.days(Some(format)).is_some())
        {
            *(if parts.is_month() {
                &mut months
            } else {
                &mut days
            }) += spelling.count;
        } else if date::has_odd_clock(&spelling.text) {
            days += spelling.count;
        }
    }
    2 * days > all || (months > 0 && days + months == all)
}

/// That of times such as 20200131, if every cell is one. As numbers, they would have a gap of 70
/// between two months.
pub fn compact_format(raw: &RawColumn) -> Option<&'static str> {
    let first = raw
        .numbers()
        .next()
        .filter(|_| raw.spellings.all.is_empty())?;
    let (format, year) = match first.to_string().len() {
        8 => ("%Y%m%d", 1e4),
        12 => ("%Y%m%d%H%M", 1e8),
        14 => ("%Y%m%d%H%M%S", 1e10),
        _ => return None,
    };
    let is_date = |time: f64| {
        (1900.0..2100.0).contains(&(time / year))
            && date::read(&time.to_string(), Some(format)).is_some()
    };
    super::target::distinct(raw.numbers())
        .into_iter()
        .all(is_date)
        .then_some(format)
}

/// The format that the spec has `declared`, or else the one that fits every cell, if they need
/// one. `if_meant` is the remedy for text that is no typo.
pub fn format(
    header: &Header,
    raw: &RawColumn,
    declared: Option<&str>,
    if_meant: &str,
) -> Result<Option<String>, InputError> {
    let format = match declared {
        Some(format) => Some(format),
        None => day_and_month_order(header, raw, if_meant)?,
    };
    let days = |spelling: &Spelling| {
        days_of(spelling, format, raw.clock).ok_or_else(|| {
            let cause = format!("{} is not {}", quoted(&spelling.text), a_date(format));
            header.at_cell(spelling.first_row, raw.index, cause).remedy(format!(
                "correct the cell, or list it under `missing`; for dates in another form, add a \
                 line like `dates: {{{}: \"%d/%m/%Y %H.%M\"}}`; {if_meant}",
                yaml(&header.names[raw.index])
            ))
        })
    };
    let days = raw
        .spellings
        .all
        .iter()
        .map(days)
        .collect::<Result<Vec<_>, _>>()?;
    check_century(header, raw, &days).map(|()| format.map(str::to_owned))
}

fn day_and_month_order(
    header: &Header,
    raw: &RawColumn,
    if_meant: &str,
) -> Result<Option<&'static str>, InputError> {
    let parts = raw
        .spellings
        .all
        .iter()
        .filter_map(|spelling| Some((spelling, DateParts::parse(&spelling.text)?)));
    let open: Vec<_> = parts.filter(|(_, parts)| parts.is_open()).collect();
    let Some((example, _)) = open.first() else {
        return Ok(None);
    };
    // A column has more different days than years, or else 23/01/21 may be the 21st.
    let (firsts, lasts): (HashSet<_>, HashSet<_>) =
        open.iter().map(|(_, parts)| parts.ends()).unzip();
    let may_start_with_year =
        firsts.len() <= lasts.len() || firsts.iter().any(|first| !(1..=31).contains(first));
    let candidates = [DAY_FIRST, MONTH_FIRST]
        .into_iter()
        .chain(may_start_with_year.then_some(YEAR_FIRST));
    let fitting = |format: &str| {
        open.iter()
            .filter(|(_, parts)| parts.days(Some(format)).is_some())
            .count()
    };
    let fits: Vec<_> = candidates.map(|format| (format, fitting(format))).collect();
    let most = fits.iter().map(|&(_, count)| count).max();
    let best: Vec<_> = fits
        .iter()
        .filter(|&&(_, count)| Some(count) == most)
        .map(|&(format, _)| format)
        .collect();
    // A cell that fits none of them is the fault to name.
    if best.len() == 1 || most < Some(open.len()) {
        return Ok(Some(best[0]));
    }
    let line = |format: &&str| {
        let mark = example.text.matches(['/', '.', '-']).next().unwrap_or("/");
        let year = if open[0].1.has_short_year() {
            "%y"
        } else {
            "%Y"
        };
        let format = format.replace('/', mark).replace("%Y", year);
        format!(
            "`dates: {{{}: {}}}`",
            yaml(&header.names[raw.index]),
            yaml(&format)
        )
    };
    let cause = format!(
        "no cell shows which number is the day and which the month in dates such as {}",
        quoted(&example.text)
    );
    let lines: Vec<_> = best.iter().map(line).collect();
    Err(header
        .at_cell(example.first_row, raw.index, cause)
        .remedy(format!("add {}; {if_meant}", lines.join(" or "))))
}

/// Years of two digits that run on over the turn of their hundred years could lie in either century.
fn check_century(header: &Header, raw: &RawColumn, days: &[f64]) -> Result<(), InputError> {
    const NEAR: f64 = 5.0;
    let short_within = |from: f64| {
        let mut spellings = raw.spellings.all.iter().zip(days);
        spellings.find(|(spelling, days)| {
            let years = 1970.0 + *days / 365.25 - f64::from(FIRST_SHORT_YEAR);
            (from..from + NEAR).contains(&years)
                && DateParts::parse(&spelling.text).is_some_and(|parts| parts.has_short_year())
        })
    };
    let (Some((early, _)), Some((late, _))) = (short_within(0.0), short_within(100.0 - NEAR))
    else {
        return Ok(());
    };
    let cause = format!(
        "{} and {} leave their century open",
        quoted(&late.text),
        quoted(&early.text)
    );
    Err(header
        .at_cell(late.first_row, raw.index, cause)
        .remedy("write the years with four digits"))
}
