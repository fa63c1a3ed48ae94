//! New rows for a fitted model.

use std::path::Path;

use ndarray::Array2;

use super::column::{ColumnReader, Expect, check_decimal_marks};
use super::labels::Lookup;
use super::table::{self, Declared, Reading};
use super::words::listed;
use super::{InputError, limits};
use crate::data::Column;

pub struct Features {
    /// Rows by the model's columns, coded as in a data set. An unseen category is NaN.
    pub x: Array2<f64>,
    /// The name and the cells of each column that the model does not use.
    pub others: Vec<(String, Vec<String>)>,
    pub warnings: Vec<String>,
}

/// Matches `columns` by name, in any order.
pub fn read_features(
    path: &Path,
    columns: &[Column],
    reading: &Reading,
) -> Result<Features, InputError> {
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let table = table::open(path, reading, &names)?;
    let header = &table.header;
    let mut is_other: Vec<_> = header
        .declared
        .iter()
        .map(|kind| !matches!(kind, Declared::Unreadable(_)))
        .collect();
    let mut readers = Vec::new();
    for column in columns {
        let position = header.find(&column.name, "for the model")?;
        let expect = if column.categories.is_some() {
            Expect::Labels
        } else {
            Expect::Numbers
        };
        readers.push(ColumnReader::new(
            header,
            position,
            expect,
            reading.decimal,
        )?);
        if !std::mem::replace(&mut is_other[position], false) {
            return Err(header
                .at_column(
                    position,
                    "the model needs two columns of this name, in different letter case",
                )
                .remedy("add the other one, and spell both as in the training data"));
        }
    }
    let mut others: Vec<_> = (0..is_other.len())
        .filter(|&c| is_other[c])
        .map(|c| (c, Vec::new()))
        .collect();

    let (mut x, mut rows) = (Vec::new(), 0);
    (table.rows)(header, &mut |row, cells| {
        rows += 1;
        limits::reserve(path, &mut x, rows, readers.len())?;
        for reader in &mut readers {
            x.push(reader.read(header, row, cells[reader.column])?);
        }
        for (column, texts) in &mut others {
            texts.push(cells[*column].spelling().into_owned());
        }
        Ok(())
    })?;
    check_decimal_marks(header, readers.iter(), reading.decimal)?;

    let mut x = Array2::from_shape_vec((rows, readers.len()), x).expect("every row is whole");
    let mut warnings = Vec::new();
    for ((column, reader), values) in columns.iter().zip(&readers).zip(x.columns_mut()) {
        let Some(categories) = &column.categories else {
            continue;
        };
        let lookup = Lookup::new(categories.iter().map(String::as_str).zip(0..));
        let spellings = &reader.spellings.all;
        let positions: Vec<_> = spellings.iter().map(|s| lookup.position(&s.text)).collect();
        for value in values.into_iter().filter(|value| !value.is_nan()) {
            *value = positions[*value as usize].map_or(f64::NAN, |position| position as f64);
        }
        let unseen = spellings
            .iter()
            .zip(&positions)
            .filter(|(_, position)| position.is_none());
        let unseen: Vec<_> = unseen.map(|(spelling, _)| &spelling.text).collect();
        if !unseen.is_empty() {
            let cause = format!(
                "the model has not seen {}, and treats such cells as missing",
                listed(&unseen)
            );
            warnings.push(header.at_column(reader.column, cause).to_string());
        }
    }
    let others = others
        .into_iter()
        .map(|(column, texts)| (header.names[column].clone(), texts))
        .filter(|(name, texts)| !name.is_empty() || texts.iter().any(|text| !text.is_empty()))
        .collect();
    Ok(Features {
        x,
        others,
        warnings,
    })
}
