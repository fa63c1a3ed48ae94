//! A column of dates in text, and the format that its cells settle.

use std::collections::HashSet;

use super::column::{ColumnReader, a_date};
use super::labels::Spelling;
use crate::fault::{InputError, quoted, yaml};
use crate::formats::date_format::FIRST_SHORT_YEAR;
use crate::formats::written_date::{self, DAY_FIRST, MONTH_FIRST, Written, YEAR_FIRST};
use crate::formats::{Cell, Header, date};

pub struct Dates {
    /// For each spelling. A gap is NaN.
    pub days: Vec<f64>,
    /// Unless every cell is clear by itself.
    pub format: Option<String>,
}

/// Whether most of the cells are dates, so that the others are slips. Months alone must all be
/// such, since 2010-11 may be a season.
pub fn holds_dates(reader: &ColumnReader) -> bool {
    let (mut days, mut months, mut all) = (0, 0, reader.numbers);
    for spelling in reader
        .spellings
        .all
        .iter()
        .filter(|spelling| !is_gap(spelling))
    {
        all += spelling.count;
        if date::parse(&spelling.text).is_some() {
            days += spelling.count;
        } else if let Some(written) = Written::parse(&spelling.text)
            && [DAY_FIRST, MONTH_FIRST, YEAR_FIRST]
                .iter()
                .any(|format| written.days(Some(format)).is_some())
        {
            *(if written.is_month() {
                &mut months
            } else {
                &mut days
            }) += spelling.count;
        } else if written_date::has_odd_clock(&spelling.text) {
            days += spelling.count;
        }
    }
    2 * days > all || (months > 0 && days + months == all)
}

/// Reads by the format that the spec or a model `told`, or else by the one that fits every cell.
/// `if_meant` is the remedy for text that is no slip.
pub fn read(
    header: &Header,
    reader: &ColumnReader,
    told: Option<&str>,
    if_meant: &str,
) -> Result<Dates, InputError> {
    let format = match told {
        Some(format) => Some(format),
        None => settle(header, reader, if_meant)?,
    };
    let days = days(header, reader, format, if_meant)?;
    check_century(header, reader, &days)?;
    Ok(Dates {
        days,
        format: format.map(str::to_owned),
    })
}

/// The days of each spelling.
pub fn days(
    header: &Header,
    reader: &ColumnReader,
    format: Option<&str>,
    if_meant: &str,
) -> Result<Vec<f64>, InputError> {
    let days = |spelling: &Spelling| {
        let days =
            written_date::read(&spelling.text, format).or(is_gap(spelling).then_some(f64::NAN));
        days.ok_or_else(|| {
            let cause = format!("{} is not {}", quoted(&spelling.text), a_date(format));
            let error = header.at_cell(spelling.first_row, reader.column, cause);
            let name = yaml(&header.names[reader.column]);
            error.remedy(format!(
"correct the cell, or list it under `missing`; for dates in another form, add a line like \
 `dates: {{{name}: \"%d/%m/%Y %H.%M\"}}`; {if_meant}"))
        })
    };
    reader.spellings.all.iter().map(days).collect()
}

fn settle(
    header: &Header,
    reader: &ColumnReader,
    if_meant: &str,
) -> Result<Option<&'static str>, InputError> {
    let written = reader
        .spellings
        .all
        .iter()
        .filter(|spelling| date::parse(&spelling.text).is_none())
        .filter_map(|spelling| Some((spelling, Written::parse(&spelling.text)?)));
    let open: Vec<_> = written.filter(|(_, written)| written.is_open()).collect();
    let Some((example, _)) = open.first() else {
        return Ok(None);
    };
    // A column has more different days than years, or else 23/01/21 may be the 21st.
    let (firsts, lasts): (HashSet<_>, HashSet<_>) =
        open.iter().map(|(_, written)| written.ends()).unzip();
    let may_start_with_year =
        firsts.len() <= lasts.len() || firsts.iter().any(|first| !(1..=31).contains(first));
    let rivals = [DAY_FIRST, MONTH_FIRST]
        .into_iter()
        .chain(may_start_with_year.then_some(YEAR_FIRST));
    let fitting = |format: &str| {
        open.iter()
            .filter(|(_, written)| written.days(Some(format)).is_some())
            .count()
    };
    let fits: Vec<_> = rivals.map(|format| (format, fitting(format))).collect();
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
            yaml(&header.names[reader.column]),
            yaml(&format)
        )
    };
    let cause = format!(
        "no cell shows which number is the day and which the month in dates such as {}",
        quoted(&example.text)
    );
    let lines: Vec<_> = best.iter().map(line).collect();
    Err(header
        .at_cell(example.first_row, reader.column, cause)
        .remedy(format!("add {}; {if_meant}", lines.join(" or "))))
}

/// Years of two digits that run on over the turn of their hundred years could lie in either century.
fn check_century(header: &Header, reader: &ColumnReader, days: &[f64]) -> Result<(), InputError> {
    const NEAR: f64 = 5.0;
    let short_within = |from: f64| {
        let mut spellings = reader.spellings.all.iter().zip(days);
        spellings.find(|(spelling, days)| {
            let years = 1970.0 + *days / 365.25 - f64::from(FIRST_SHORT_YEAR);
            (from..from + NEAR).contains(&years)
                && Written::parse(&spelling.text).is_some_and(|written| written.has_short_year())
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
        .at_cell(late.first_row, reader.column, cause)
        .remedy("write the years with four digits"))
}

/// Among dates, these are missing even in typed text.
fn is_gap(spelling: &Spelling) -> bool {
    let cell = Cell::Text(&spelling.text);
    cell.is_missing() || cell.is_dot() || spelling.text == "NaT"
}
