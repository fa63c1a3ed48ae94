//! From a feature's column, read to its end, to numbers or categories.

use ndarray::ArrayViewMut1;
use rankbench_models::data::{Column, Conventions, Kind};

use super::column::ColumnReader;
use super::expect::Expect;
use super::labels::{Spelling, replace};
use super::levels::Level;
use super::{doubts, levels};
use crate::fault::{InputError, counted, quoted, yaml};
use crate::formats::{Cell, Header, date};

pub struct Feature {
    pub column: usize,
    pub expect: Expect,
    pub told: Told,
}

/// What the spec says about a feature.
#[derive(Clone, PartialEq)]
pub enum Told {
    Nothing,
    /// Its cells count exactly as they are spelled.
    Categorical,
    Ordered(Vec<Level>),
}

pub fn finish(
    header: &Header,
    reader: &ColumnReader,
    feature: &Feature,
    values: ArrayViewMut1<'_, f64>,
    conventions: &mut Conventions,
    warnings: &mut Vec<InputError>,
) -> Result<Column, InputError> {
    let name = header.names[reader.column].clone();
    let mut column = Column::number(name.clone());
    if let Told::Ordered(order) = &feature.told {
        let positions = levels::positions(header, reader, order, "ordered")?;
        replace(values, |spelling| positions[spelling] as f64);
        let order = levels::as_labels(header, reader, order);
        conventions.ordered.insert(name, order);
        return Ok(column);
    }
    if values.iter().all(|value| value.is_nan()) {
        // It teaches nothing, so whatever new rows hold there is a label that was not seen.
        conventions.ordered.insert(name.clone(), Vec::new());
    } else if reader.expect == Expect::Dates {
        column.kind = Kind::Date;
        return Ok(column);
    }
    let is_listed = feature.told == Told::Categorical;
    let if_meant = format!(
        "if these are categories, add `categorical: [{}]`",
        yaml(&name)
    );
    reader.check_unmixed(header, &if_meant)?;
    if !is_listed && holds_dates(reader) {
        let days = days(header, reader, date::parse, &if_meant)?;
        replace(values, |spelling| days[spelling]);
        column.kind = Kind::Date;
        return Ok(column);
    }
    reader.check_categories(header)?;
    doubts::refuse_formula_errors(header, reader)?;
    let keep_case = is_listed || header.declared[reader.column].tells_case();
    warnings.extend(doubts::about_feature(header, reader, is_listed, keep_case));
    if !reader.spellings.all.is_empty() {
        let sorted = reader.spellings.sorted(keep_case);
        replace(values, |spelling| sorted.positions[spelling] as f64);
        column.kind = Kind::Category(sorted.labels);
    }
    Ok(column)
}

/// Whether most of the cells are dates, so that the others are slips.
pub fn holds_dates(reader: &ColumnReader) -> bool {
    let cells_of = |test: fn(&Spelling) -> bool| -> usize {
        let spellings = reader.spellings.all.iter().filter(|s| test(s));
        spellings.map(|spelling| spelling.count).sum()
    };
    reader.has_dates()
        && 2 * cells_of(|s| date::parse(&s.text).is_some()) > cells_of(|s| !is_gap(s))
}

/// The days of each spelling. `if_meant` is the remedy for text that is no slip.
pub fn days(
    header: &Header,
    reader: &ColumnReader,
    parse: fn(&str) -> Option<f64>,
    if_meant: &str,
) -> Result<Vec<f64>, InputError> {
    let days = |spelling: &Spelling| {
        let days = parse(&spelling.text).or(is_gap(spelling).then_some(f64::NAN));
        days.ok_or_else(|| {
            let cause = format!(
                "{} is not {}, in a column of {}",
                quoted(&spelling.text),
                super::column::A_DATE,
                counted(reader.texts(), "text cell")
            );
            let error = header.at_cell(spelling.first_row, reader.column, cause);
            error.remedy(format!(
                "correct the cell, or write NA if the value is unknown; {if_meant}"
            ))
        })
    };
    reader.spellings.all.iter().map(days).collect()
}

/// Among dates, these are missing even in typed text.
fn is_gap(spelling: &Spelling) -> bool {
    let cell = Cell::Text(&spelling.text);
    cell.is_missing() || cell.is_dot() || spelling.text == "NaT"
}
