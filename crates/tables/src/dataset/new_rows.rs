//! New rows for a fitted model.

use ndarray::{Array2, ArrayViewMut1};
use rankbench_models::data::{Column, Conventions, Frame, Grouping, Kind};

use super::design::DesignColumn;
use super::headerless;
use crate::fault::{InputError, counted, limits, listed};
use crate::formats::{Cell, Declared, Header, Reading};
use crate::parse::{
    ColumnReader, Expect, LARGEST, Lookup, check_decimal_marks, decimal_mark, levels, replace,
};
use crate::survey::{Origin, Role};

pub struct NewRows {
    pub path: std::path::PathBuf,
    /// Rows by the model's columns, coded as in a data set. An unseen category is NaN.
    pub frame: Frame,
    /// For a model of queries.
    pub queries: Option<Grouping>,
    /// The name and the cells of each column that is not among the model's.
    pub others: Vec<(String, Vec<String>)>,
    pub warnings: Vec<String>,
}

/// Matches `columns` by name, in any order, and reads them as the training data was read. A target
/// may be among them, with its labels for categories.
pub fn read_new_rows(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<NewRows, InputError> {
    if let Some(rows) = as_they_are(origin, columns, conventions) {
        return Ok(rows);
    }
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let reading = Reading {
        keeps_empty_rows: true,
        ..reading.clone()
    };
    let table = headerless::open(origin, &names, conventions, &reading)?;
    let (header, decimal) = (&table.header, reading.decimal);
    let mut is_other: Vec<_> = (0..header.names.len())
        .map(|column| !matches!(header.declared[column], Declared::Unreadable(_)))
        .collect();
    let mut readers = Vec::new();
    for column in columns {
        let reader = reader(header, column, conventions, decimal)?;
        if !std::mem::replace(&mut is_other[reader.column], false) {
            let cause = "the model needs two columns of this name, in different letter case";
            let error = header.at_column(reader.column, cause);
            return Err(error.remedy("add the other one, and spell both as in the training data"));
        }
        readers.push(reader);
    }
    let mut query = query_column(header, conventions, decimal)?;
    let mut others: Vec<_> = (0..is_other.len())
        .filter(|&column| is_other[column] && !header.is_sparse_feature(column))
        .map(|column| (column, Vec::new()))
        .collect();

    let (mut x, mut rows) = (Vec::new(), 0);
    // Empty rows are gaps after the last filled one, and wherever a row needs a query.
    let (mut all, mut filled) = (0, 0);
    (table.rows)(header, &mut |row, cells| {
        all += 1;
        if !header.may_have_gaps || !cells.iter().all(|cell| cell.is_empty()) {
            filled = rows + 1;
        } else if query.is_some() {
            return Ok(());
        }
        rows += 1;
        limits::reserve(&header.path, &mut x, rows, readers.len())?;
        for reader in &mut readers {
            x.push(reader.read(header, row, cells[reader.column])?);
        }
        for (column, texts) in &mut others {
            texts.push(shown(header, *column, cells[*column]));
        }
        let mut query = query.iter_mut();
        query.try_for_each(|query| query.read(header, row, cells[query.reader.column]))
    })?;
    check_decimal_marks(header, readers.iter(), decimal)?;
    let mark = decimal_mark(header, readers.iter(), decimal);

    x.truncate(filled * readers.len());
    others
        .iter_mut()
        .for_each(|(_, texts)| texts.truncate(filled));
    let mut x = Array2::from_shape_vec((filled, readers.len()), x).expect("every row is whole");
    let gaps = || header.error(format!("left out {}", counted(all - filled, "empty row")));
    let mut warnings = Vec::from_iter((filled < all).then(gaps));
    for ((column, reader), mut values) in columns.iter().zip(&mut readers).zip(x.columns_mut()) {
        reader.settle(header, mark, &mut values);
        warnings.extend(encode(header, reader, column, conventions, values));
    }
    let queries = query.map(|query| query.into_grouping(header, true, &mut warnings));
    if queries.is_none()
        && let Some(name) = &conventions.query
    {
        let cause = format!(
            "there is no column {}, so all rows are one query",
            listed(&[name])
        );
        warnings.push(header.error(cause));
    }
    let others = others
        .into_iter()
        .map(|(column, texts)| (header.names[column].clone(), texts))
        .filter(|(name, texts)| !name.is_empty() || texts.iter().any(|text| !text.is_empty()))
        .collect();
    Ok(NewRows {
        path: header.path.clone(),
        frame: Frame {
            columns: columns.to_vec(),
            cells: x,
        },
        queries: queries.transpose()?,
        others,
        warnings: warnings.iter().map(InputError::to_string).collect(),
    })
}

/// A matrix of exactly the model's columns needs no reading, unless the model has codes for them
/// or a cell is at fault. This keeps the cost of one row to microseconds.
fn as_they_are(origin: &Origin, columns: &[Column], conventions: &Conventions) -> Option<NewRows> {
    let Origin::Frame(table) = origin else {
        return None;
    };
    let cells = table.as_matrix()?;
    let is_plain = |Column { name, kind }: &Column| {
        *kind == Kind::Number
            && !conventions.ordered.contains_key(name)
            && !conventions.missing.contains_key(name)
    };
    let fits = conventions.query.is_none()
        && table
            .columns
            .iter()
            .map(|(name, _)| name)
            .eq(columns.iter().map(|c| &c.name))
        && columns.iter().all(is_plain)
        && !cells.iter().any(|cell| cell.abs() > LARGEST);
    let shape = (cells.len() / columns.len().max(1), columns.len());
    fits.then(|| NewRows {
        path: table.name.as_str().into(),
        frame: Frame {
            columns: columns.to_vec(),
            // Adding zero turns -0 into 0.
            cells: Array2::from_shape_fn(shape, |(row, column)| {
                cells[row * shape.1 + column] + 0.0
            }),
        },
        queries: None,
        others: Vec::new(),
        warnings: Vec::new(),
    })
}

fn reader(
    header: &Header,
    column: &Column,
    conventions: &Conventions,
    decimal: Option<char>,
) -> Result<ColumnReader, InputError> {
    let name = &column.name;
    let order = conventions.ordered.get(name);
    let expect = match column.labels().is_some() || order.is_some() {
        _ if conventions.edges.contains_key(name) => Expect::Numbers,
        true => Expect::Identifiers,
        false if column.kind == Kind::Date => Expect::Dates,
        false => Expect::Numbers,
    };
    let position = header.find(name, "for the model")?;
    let mut reader = ColumnReader::new(header, position, expect, decimal)?;
    let labels = order
        .into_iter()
        .flatten()
        .map(Vec::as_slice)
        .chain(column.labels());
    reader.gaps.keep(labels.flatten());
    if let Some(codes) = conventions.missing.get(name) {
        reader.gaps.add_codes(codes, &header.declared[position]);
    }
    Ok(reader)
}

fn query_column(
    header: &Header,
    conventions: &Conventions,
    decimal: Option<char>,
) -> Result<Option<DesignColumn>, InputError> {
    let column = |column| {
        Ok(DesignColumn {
            role: Role::Query,
            reader: ColumnReader::new(header, column, Expect::Identifiers, decimal)?,
            values: Vec::new(),
        })
    };
    let name = conventions.query.as_ref();
    name.and_then(|name| header.position(name))
        .map(column)
        .transpose()
}

fn shown(header: &Header, column: usize, cell: Cell<'_>) -> String {
    match cell {
        Cell::Real(code) if let Some(label) = header.declared[column].label_of(code) => {
            label.into()
        }
        _ => cell.spelling().into_owned(),
    }
}

/// Turns spellings into the model's positions, and warns of those that it has not seen.
fn encode(
    header: &Header,
    reader: &ColumnReader,
    column: &Column,
    conventions: &Conventions,
    values: ArrayViewMut1<'_, f64>,
) -> Option<InputError> {
    if let Some(edges) = conventions.edges.get(&column.name) {
        crate::parse::rank(values, edges);
        return None;
    }
    let lookup = match conventions.ordered.get(&column.name) {
        Some(order) => levels::lookup(order),
        None => Lookup::new(column.labels()?.iter().map(String::as_str).zip(0..)),
    };
    let (spellings, decimal) = (&reader.spellings.all, reader.spellings.decimal);
    let positions = spellings.iter().map(|s| lookup.position(&s.text, decimal));
    let positions: Vec<_> = positions.collect();
    replace(values, |spelling| {
        positions[spelling].map_or(f64::NAN, |position| position as f64)
    });
    let unseen = spellings
        .iter()
        .zip(&positions)
        .filter(|(_, p)| p.is_none());
    let unseen: Vec<_> = unseen.map(|(spelling, _)| &spelling.text).collect();
    let cause = format!(
        "the model has not seen {}, and treats such cells as missing",
        listed(&unseen)
    );
    (!unseen.is_empty()).then(|| header.at_column(reader.column, cause))
}
