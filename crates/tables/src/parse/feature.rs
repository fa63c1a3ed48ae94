//! From a feature's column, read to its end, to numbers, dates, categories or texts.

use std::collections::HashSet;

use ndarray::{Array2, ArrayViewMut1};
use rankbench_models::data::{Column, Conventions, FEW_LABELS, Frame, Kind};

use super::column::{ColumnReader, spelling_of};
use super::entry::{Entry, is_code};
use super::expect::Expect;
use super::labels::replace;
use super::levels::Level;
use super::texts::are_texts;
use super::words::{self, Words};
use super::{amounts, dates, doubts, levels, notation};
use crate::fault::{InputError, limits, yaml};
use crate::formats::{Cell, Declared, Header};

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
    /// Its cells are read as words.
    Text,
    /// Its cells are dates in this `strftime` format.
    Dates(String),
}

/// What finishing the columns adds to.
struct Found<'a> {
    conventions: &'a mut Conventions,
    warnings: &'a mut Vec<InputError>,
    words: Vec<Words>,
}

/// The features, and after them a column for the words of each that has any among its numbers.
/// `cells` is what the `readers` gave, row by row, and `mark` the file's decimal mark.
pub fn frame(
    header: &Header,
    (readers, features): (&mut [ColumnReader], &[Feature]),
    mut cells: Array2<f64>,
    mark: char,
    conventions: &mut Conventions,
    warnings: &mut Vec<InputError>,
) -> Result<Frame, InputError> {
    conventions.indices = header.indices.map(|indices| indices.kept());
    let mut found = Found {
        conventions,
        warnings,
        words: Vec::new(),
    };
    let mut columns = Vec::new();
    for ((reader, feature), mut values) in readers.iter_mut().zip(features).zip(cells.columns_mut())
    {
        reader.settle(header, mark, &mut values);
        columns.push(finish(header, reader, feature, values, &mut found)?);
    }
    if !found.words.is_empty() {
        cells = widened(header, cells, &found.words)?;
        columns.extend(found.words.into_iter().map(|words| words.column));
    }
    Ok(Frame { columns, cells })
}

/// In place, so that the table is never held twice.
fn widened(
    header: &Header,
    cells: Array2<f64>,
    words: &[Words],
) -> Result<Array2<f64>, InputError> {
    let (rows, narrow) = cells.dim();
    let (width, (mut cells, _)) = (narrow + words.len(), cells.into_raw_vec_and_offset());
    limits::reserve(&header.path, &mut cells, rows, width)?;
    cells.resize(rows * width, f64::NAN);
    for row in (0..rows).rev() {
        cells.copy_within(row * narrow..(row + 1) * narrow, row * width);
        for (cell, words) in cells[row * width + narrow..].iter_mut().zip(words) {
            *cell = words.values[row];
        }
    }
    Ok(Array2::from_shape_vec((rows, width), cells).expect("every row is whole"))
}

fn finish(
    header: &Header,
    reader: &mut ColumnReader,
    feature: &Feature,
    mut values: ArrayViewMut1<'_, f64>,
    found: &mut Found<'_>,
) -> Result<Column, InputError> {
    let Found {
        conventions,
        warnings,
        ..
    } = found;
    let name = header.names[reader.column].clone();
    let of_kind = |kind| {
        Ok(Column {
            name: name.clone(),
            kind,
        })
    };
    if let Told::Ordered(order) = &feature.told {
        let positions = levels::positions(header, reader, order, "ordered")?;
        replace(values, |spelling| positions[spelling] as f64);
        let order = levels::as_labels(header, reader, order);
        conventions.ordered.insert(name.clone(), order);
        return of_kind(Kind::Number);
    } else if values.iter().all(|value| value.is_nan()) {
        // It teaches nothing, so whatever new rows hold there is a label that was not seen.
        conventions.ordered.insert(name.clone(), Vec::new());
        warnings.push(doubts::about_emptiness(header, reader.column));
        return of_kind(Kind::Number);
    } else if reader.spellings.all.is_empty() {
        return of_kind(if reader.expect == Expect::Dates {
            Kind::Date
        } else {
            Kind::Number
        });
    }
    let format = match &feature.told {
        Told::Dates(format) => Some(format.as_str()),
        _ => None,
    };
    let is_free = feature.told == Told::Nothing;
    if format.is_some() || (is_free && dates::holds_dates(reader)) {
        let if_meant = format!(
            "if these are categories, add `categorical: [{}]`",
            yaml(&name)
        );
        reader.take_for_labels(&mut values);
        let dates = dates::read(header, reader, format, &if_meant)?;
        replace(values, |spelling| dates.days[spelling]);
        conventions
            .dates
            .extend(dates.format.map(|format| (name.clone(), format)));
        return of_kind(Kind::Date);
    }
    let is_bit = |&value: &f64| {
        value.is_nan() || value == 0.0 || value == 1.0 || spelling_of(value).is_some()
    };
    if reader.numbers > 0 && reader.spellings.are_flags() && values.iter().all(is_bit) {
        let bit = |spelling: usize| {
            f64::from(Cell::Text(&reader.spellings.all[spelling].text).flag() == Some(true))
        };
        values.mapv_inplace(|value| spelling_of(value).map_or(value, bit));
        return of_kind(Kind::Number);
    }
    if is_free && let Some(entries) = as_numbers(header, reader, &values) {
        doubts::refuse_formula_errors(header, reader)?;
        let notation = notation::shared(header, reader, &entries)?;
        let mut seen = HashSet::new();
        let is_varied = values
            .iter()
            .any(|value| seen.insert(value.to_bits()) && seen.len() > FEW_LABELS);
        let (labels, positions) = words::categories(reader, &entries, is_varied);
        let (has_words, mut of_rows) = (labels.len() > 1, Vec::new());
        let keep = |position| of_rows.extend(has_words.then_some(position));
        words::separate(reader, (&entries, &notation), &positions, values, keep);
        if has_words {
            warnings.extend(doubts::about_stray_word(header, reader, &entries));
            let mut own = format!("{name} (words)");
            while header.position(&own).is_some() {
                own.push('_');
            }
            conventions.words.insert(own.clone(), name.clone());
            found.words.push(Words {
                column: Column::category(own, labels),
                values: of_rows,
            });
        }
        conventions
            .units
            .insert(name.clone(), (notation.unit, notation.decimal));
        return of_kind(Kind::Number);
    }
    reader.take_for_labels(&mut values);
    if feature.told == Told::Text || (is_free && are_texts(&reader.spellings.all)) {
        return of_kind(Kind::Text(reader.take_texts()));
    }
    // Not among texts, where a spreadsheet makes #NAME? of a title that starts with a sign.
    doubts::refuse_formula_errors(header, reader)?;
    let is_listed = feature.told == Told::Categorical;
    let told_by_case = reader.spellings.told_by_case();
    let tells_case = is_listed || header.declared[reader.column].tells_case();
    let keeps_case = |folded: &str| tells_case || told_by_case.contains(folded);
    let sorted = reader.spellings.sorted_by(keeps_case);
    if sorted.labels.len() <= FEW_LABELS {
        warnings.extend(doubts::about_twins(header, reader, is_listed, keeps_case));
    }
    replace(values, |spelling| sorted.positions[spelling] as f64);
    of_kind(Kind::Category(sorted.labels))
}

/// What each spelling is, if the column is one of numbers. Whole numerals alone in typed text are codes.
fn as_numbers(
    header: &Header,
    reader: &ColumnReader,
    values: &ArrayViewMut1<'_, f64>,
) -> Option<Vec<Entry>> {
    if reader.expect == Expect::Anything {
        return amounts::among_numbers(reader, values.iter());
    }
    let is_numeral = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let texts = || reader.spellings.all.iter().map(|spelling| &*spelling.text);
    let is_open = header.declared[reader.column] == Declared::Text
        && !texts().all(is_numeral)
        && !texts().any(is_code);
    is_open.then(|| amounts::among_numbers(reader, [].iter()))?
}
