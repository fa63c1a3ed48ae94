//! The one path from a table's cells to a data set.

use ndarray::Array2;

use super::column::{ColumnReader, Expect, check_decimal_marks};
use super::doubts::{self, Strays};
use super::roles::{Feature, Roles};
use super::table::{Cell, Header, Table};
use super::target::TargetColumn;
use super::words::{counted, yaml};
use super::{InputError, Loaded, limits};
use crate::data::{Column, Dataset, Grouping, Split};

/// A column that sorts the rows into tasks or folds.
struct GroupingReader {
    reader: ColumnReader,
    of_row: Vec<usize>,
}

impl GroupingReader {
    fn read(&mut self, header: &Header, row: usize, cells: &[Cell<'_>]) -> Result<(), InputError> {
        let column = self.reader.column;
        let number = self.reader.read(header, row, cells[column])?;
        if number.is_nan() {
            return Err(header
                .at_cell(
                    row,
                    column,
                    "the cell is missing, so the row belongs to no group",
                )
                .remedy("fill it in, or delete the row"));
        }
        self.of_row.push(number as usize);
        Ok(())
    }

    fn finish(self, header: &Header) -> Grouping {
        let sorted = self.reader.spellings.sorted(false);
        Grouping {
            column: header.names[self.reader.column].clone(),
            of_row: self
                .of_row
                .iter()
                .map(|&number| sorted.positions[number])
                .collect(),
            names: sorted.labels,
        }
    }

    fn into_folds(self, header: &Header) -> Result<Vec<Split>, InputError> {
        let column = self.reader.column;
        let folds = self.finish(header);
        if folds.names.len() < 2 {
            return Err(header
                .at_column(
                    column,
                    "every row is in the same fold, which leaves none to train on",
                )
                .remedy("give the rows of each test fold a value of their own"));
        }
        // Each fold lists every row.
        let (rows, count) = (folds.of_row.len(), folds.names.len());
        limits::reserve(&header.path, &mut Vec::new(), rows, count).map_err(|_| {
            header
                .at_column(
                    column,
                    format!("{count} folds of {rows} rows do not fit in memory"),
                )
                .remedy("use fewer folds")
        })?;
        let split = |fold| {
            let (test, train) = (0..rows).partition(|&row| folds.of_row[row] == fold);
            Split { train, test }
        };
        Ok((0..count).map(split).collect())
    }
}

pub fn assemble(table: Table, roles: Roles, decimal: Option<char>) -> Result<Loaded, InputError> {
    let header = &table.header;
    let reader = |column, expect| ColumnReader::new(header, column, expect, decimal);
    let grouping = |column| {
        reader(column, Expect::Labels).map(|reader| GroupingReader {
            reader,
            of_row: Vec::new(),
        })
    };
    let features = roles
        .features
        .iter()
        .map(|feature| reader(feature.column, feature.expect));
    let mut features = features.collect::<Result<Vec<_>, _>>()?;
    let mut targets = Vec::new();
    for (column, scale) in roles.targets {
        let reader = reader(column, scale.expect())?;
        targets.push(TargetColumn {
            reader,
            scale,
            values: Vec::new(),
        });
    }
    let mut task = roles.task.map(grouping).transpose()?;
    let mut split = roles.split.map(grouping).transpose()?;

    let (mut x, mut rows, mut unlabelled) = (Vec::new(), 0, None);
    let mut strays = Strays::new(header);
    (table.rows)(header, &mut |row, cells| {
        if targets
            .iter()
            .all(|target| cells[target.reader.column].is_missing())
        {
            unlabelled.get_or_insert((row, 0)).1 += 1;
            return Ok(());
        }
        strays.see(header, row, cells)?;
        rows += 1;
        limits::reserve(&header.path, &mut x, rows, features.len())?;
        for feature in &mut features {
            x.push(feature.read(header, row, cells[feature.column])?);
        }
        for TargetColumn { reader, values, .. } in &mut targets {
            values.push(reader.read(header, row, cells[reader.column])?);
        }
        task.iter_mut()
            .chain(&mut split)
            .try_for_each(|group| group.read(header, row, cells))
    })?;

    let mut warnings = strays.finish(header)?;
    match unlabelled {
        None if rows == 0 => {
            return Err(header
                .error("there are no rows below the header")
                .remedy("save the table again, with a row for each example"));
        }
        Some((first, count)) => warnings.push(header.at_row(
            first,
            format!(
                "the target is missing; left out {} like this",
                counted(count, "row")
            ),
        )),
        None => {}
    }
    let readers = features
        .iter()
        .chain(targets.iter().map(|target| &target.reader));
    x.shrink_to_fit();
    let mut x = Array2::from_shape_vec((rows, features.len()), x).expect("every row is whole");
    let mut columns = Vec::new();
    for ((reader, feature), values) in features.iter().zip(&roles.features).zip(x.columns_mut()) {
        columns.push(finish_feature(
            header,
            reader,
            feature,
            values,
            &mut warnings,
        )?);
    }
    check_decimal_marks(header, readers, decimal)?;
    let width = |column: &Column| column.categories.as_ref().map_or(1, Vec::len);
    limits::check_cells(&header.path, rows, columns.iter().map(width).sum())?;
    let targets = targets
        .into_iter()
        .map(|target| target.finish(header, &mut warnings));
    let data = Dataset {
        tasks: task.map(|task| task.finish(header)),
        given_splits: split.map(|split| split.into_folds(header)).transpose()?,
        ..Dataset::new(columns, x, targets.collect::<Result<_, _>>()?)
    };
    Ok(Loaded {
        data,
        warnings: warnings.iter().map(InputError::to_string).collect(),
    })
}

fn finish_feature(
    header: &Header,
    reader: &ColumnReader,
    feature: &Feature,
    values: ndarray::ArrayViewMut1<'_, f64>,
    warnings: &mut Vec<InputError>,
) -> Result<Column, InputError> {
    let name = header.names[reader.column].clone();
    let if_meant = format!(
        "if these are categories, add `categorical: [{}]`",
        yaml(&name)
    );
    reader.check_unmixed(header, &if_meant)?;
    warnings.extend(doubts::about_feature(header, reader, feature.is_listed));
    let categories = (!reader.spellings.all.is_empty()).then(|| {
        let sorted = reader.spellings.sorted(feature.is_listed);
        values.into_iter().for_each(|value| sorted.renumber(value));
        sorted.labels
    });
    Ok(Column { name, categories })
}
