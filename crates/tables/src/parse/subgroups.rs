//! A column under `by`, whose values are the subgroups. Whatever else it is, it stays.

use rankbench_models::data::Grouping;

use super::column::ColumnReader;
use crate::fault::InputError;
use crate::formats::{Cell, Header};

/// Room for every country. Each subgroup is scored hundreds of times for its intervals.
const MOST: usize = 300;
/// Of more values than this, each must have some rows on average, or they are measurements.
const FEW: usize = 20;
const FEWEST_ROWS: usize = 3;

pub struct SubgroupColumn {
    reader: ColumnReader,
    values: Vec<f64>,
}

impl SubgroupColumn {
    /// `reader` expects identifiers.
    pub fn new(reader: ColumnReader) -> Self {
        let values = Vec::new();
        Self { reader, values }
    }

    pub fn read(
        &mut self,
        header: &Header,
        row: usize,
        cells: &[Cell<'_>],
    ) -> Result<(), InputError> {
        let value = self.reader.read(header, row, cells[self.reader.column])?;
        self.values.push(value);
        match self.reader.spellings.all.len() > MOST {
            true => Err(self.too_many(header, &format!("over {MOST} values, the limit"))),
            false => Ok(()),
        }
    }

    /// The rows whose cell is missing are a last subgroup, with an empty name.
    pub fn finish(
        mut self,
        header: &Header,
        decimal: char,
        is_listed: &[bool],
    ) -> Result<Grouping, InputError> {
        let column = self.reader.column;
        self.reader.settle(header, decimal, &mut self.values);
        let keep_case = is_listed[column] || header.declared[column].tells_case();
        let sorted = self.reader.spellings.sorted(keep_case);
        let (count, rows) = (sorted.labels.len(), self.values.len());
        if count > FEW && count * FEWEST_ROWS > rows {
            return Err(self.too_many(header, &format!("{count} values in {rows} rows")));
        }
        let position = |&value: &f64| match value.is_nan() {
            true => count,
            false => sorted.positions[value as usize],
        };
        let of_row: Vec<usize> = self.values.iter().map(position).collect();
        let mut names = sorted.labels;
        names.extend(of_row.contains(&count).then(String::new));
        Ok(Grouping {
            column: header.names[column].clone(),
            names,
            of_row,
        })
    }

    fn too_many(&self, header: &Header, values: &str) -> InputError {
        let cause = format!("`by` makes a subgroup of each value, and this column has {values}");
        (header.at_column(self.reader.column, cause)).remedy(
            "add a column with a few bands of it, such as 18-39, 40-64 and 65+, and name that",
        )
    }
}
