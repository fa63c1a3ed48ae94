//! The columns that describe the study and not the example: tasks, groups, queries, times,
//! weights and splits.

use rankbench_models::data::{Dataset, Grouping, Split};

use crate::fault::{InputError, fold, limits, listed, quoted, yaml};
use crate::formats::{Cell, Header};
use crate::parse::{ColumnReader, Lookup, dates, replace};
use crate::survey::{Role, Roles, Source};

/// A column that needs a value in every row.
pub struct DesignColumn {
    pub role: Role,
    pub reader: ColumnReader,
    pub values: Vec<f64>,
}

impl DesignColumn {
    pub fn read(&mut self, header: &Header, row: usize, cell: Cell<'_>) -> Result<(), InputError> {
        if self.reader.is_missing(cell) {
            return Err(self.missing(header, row, cell));
        }
        let value = self.reader.read(header, row, cell)?;
        if self.role == Role::Weight && value < 0.0 {
            let cause = format!("the weight {} is negative", cell.spelling());
            let error = header.at_cell(row, self.reader.column, cause);
            return Err(error.remedy("write how many times the row counts: 0 or more"));
        }
        if self.role == Role::Counts && (value < 0.0 || value.fract() != 0.0) {
            let cause = format!("{} is not a count", quoted(&cell.spelling()));
            let error = header.at_cell(row, self.reader.column, cause);
            return Err(error.remedy(
                "write a whole number of cases; shares and survey weights go under `weight`",
            ));
        }
        self.values.push(value);
        Ok(())
    }

    fn missing(&self, header: &Header, row: usize, cell: Cell<'_>) -> InputError {
        let cause = format!(
            "the cell is missing, so the row has no {}",
            self.role.noun()
        );
        let error = header.at_cell(row, self.reader.column, cause);
        error.remedy(match self.reader.gaps.is_code(cell, None) {
            true => format!(
                "`missing` lists {}; if it is a true value here, give the codes column by column, \
                 as in `missing: {{age: [99]}}`",
                quoted(&cell.spelling())
            ),
            false => "fill it in, or delete the row".to_owned(),
        })
    }

    pub fn into_grouping(
        self,
        header: &Header,
        is_listed: bool,
        warnings: &mut Vec<InputError>,
    ) -> Result<Grouping, InputError> {
        let (reader, column) = (&self.reader, self.reader.column);
        reader.check_categories(header)?;
        let is_identifier = matches!(self.role, Role::Group | Role::Query);
        let keep_case = (is_listed && is_identifier) || header.declared[column].tells_case();
        if is_identifier && let Some((later, earlier)) = reader.spellings.twins(fold) {
            let (noun, name) = (self.role.noun(), yaml(&header.names[column]));
            let (row, later, earlier) =
                (later.first_row, quoted(&later.text), quoted(&earlier.text));
            let cause = format!("{later} and {earlier} are read as one {noun}");
            let remedy = format!("to keep them apart, add `categorical: [{name}]`");
            warnings
                .extend((!keep_case).then(|| header.at_cell(row, column, cause).remedy(remedy)));
        }
        let sorted = reader.spellings.sorted(keep_case);
        let position = |&spelling: &f64| sorted.positions[spelling as usize];
        Ok(Grouping {
            column: header.names[column].clone(),
            of_row: self.values.iter().map(position).collect(),
            names: sorted.labels,
        })
    }

    fn into_times(
        mut self,
        header: &Header,
        places: &[usize],
        format: Option<&str>,
    ) -> Result<Vec<f64>, InputError> {
        const FORMS: &str = "a time is a number or a date";
        self.reader.check_unmixed(header, FORMS)?;
        if !self.reader.spellings.all.is_empty() {
            let days = dates::read(header, &self.reader, format, FORMS)?.days;
            replace(&mut self.values, |spelling| days[spelling]);
        }
        match self.values.iter().position(|time| time.is_nan()) {
            Some(row) => Err(self.missing(header, places[row], Cell::EMPTY)),
            None => Ok(self.values),
        }
    }
}

/// The rows that were kept, and where each stands in its file.
pub struct Design<'a> {
    pub header: &'a Header,
    pub roles: &'a Roles,
    pub places: &'a [usize],
}

impl Design<'_> {
    /// Gives the `counts`, which are applied last of all.
    pub fn fill(
        &self,
        data: &mut Dataset,
        columns: Vec<DesignColumn>,
        source: &Source,
        warnings: &mut Vec<InputError>,
    ) -> Result<Option<Vec<f64>>, InputError> {
        let (header, mut counts) = (self.header, None);
        for column in columns {
            let is_listed = self.roles.is_listed[column.reader.column];
            let mut grouping = |c: DesignColumn| c.into_grouping(header, is_listed, warnings);
            match column.role {
                Role::Task => data.tasks = Some(grouping(column)?),
                Role::Group => data.groups = Some(grouping(column)?),
                Role::Query => data.queries = Some(grouping(column)?),
                Role::Time => {
                    let format = self.roles.time_format.as_deref();
                    data.times = Some(column.into_times(header, self.places, format)?);
                }
                Role::Weight => data.weights = Some(column.values),
                Role::Counts => counts = Some(column.values),
                Role::Split => {
                    let folds = grouping(column)?;
                    data.given_splits = Some(match source.test_values.as_slice() {
                        [] => self.folds(&folds)?,
                        values => vec![self.fixed_test(&folds, values)?],
                    });
                }
            }
        }
        if source.test.is_some() {
            data.given_splits = Some(vec![self.test_file()?]);
        }
        self.check_weights(data)?;
        self.check_groups(data).map(|()| counts)
    }

    pub fn column(&self, role: Role) -> usize {
        self.roles.column(role).expect("the role was read")
    }

    fn split(&self, is_tested: impl Fn(usize) -> bool) -> Split {
        let (test, train) = (0..self.places.len()).partition(|&row| is_tested(row));
        Split { train, test }
    }

    fn folds(&self, folds: &Grouping) -> Result<Vec<Split>, InputError> {
        let refuse = |cause: String| self.header.at_column(self.column(Role::Split), cause);
        let (rows, count) = (folds.of_row.len(), folds.names.len());
        if count < 2 {
            let cause = "every row is in the same fold, which leaves none to train on";
            return Err(
                refuse(cause.into()).remedy("give the rows of each test fold a value of their own")
            );
        }
        // Each fold lists every row.
        limits::reserve(&self.header.path, &mut Vec::new(), rows, count).map_err(|_| {
            refuse(format!("{count} folds of {rows} rows do not fit in memory"))
                .remedy("use fewer folds")
        })?;
        let split = |fold| self.split(|row| folds.of_row[row] == fold);
        Ok((0..count).map(split).collect())
    }

    fn fixed_test(&self, sides: &Grouping, values: &[String]) -> Result<Split, InputError> {
        let column = self.column(Role::Split);
        let lookup = Lookup::new(sides.names.iter().map(String::as_str).zip(0..));
        let mut is_tested = vec![false; sides.names.len()];
        for value in values.iter().map(|value| value.trim()) {
            let named = || self.header.declared[column].label_of(value.parse().ok()?);
            let side = lookup
                .position(named().unwrap_or(value), None)
                .ok_or_else(|| {
                    let cause = format!("no row has the `test` value {}", quoted(value));
                    let error = self.header.at_column(column, cause);
                    error.remedy(format!("its values are {}", listed(&sides.names)))
                })?;
            is_tested[side] = true;
        }
        if !is_tested.contains(&false) {
            let cause = "every row has the `test` value, which leaves none to train on";
            let error = self.header.at_column(column, cause);
            return Err(error.remedy("give the training rows another value"));
        }
        Ok(self.split(|row| is_tested[sides.of_row[row]]))
    }

    fn test_file(&self) -> Result<Split, InputError> {
        let split = self.split(|row| self.header.is_in_test_file(self.places[row]));
        let side = match (split.train.is_empty(), split.test.is_empty()) {
            (true, _) => "this file",
            (_, true) => "the `test` file",
            _ => return Ok(split),
        };
        let error = self
            .header
            .error(format!("{side} has no row with a target"));
        Err(error.remedy("both files need labelled rows; `predict` is for rows without labels"))
    }

    fn check_weights(&self, data: &Dataset) -> Result<(), InputError> {
        let Some(weights) = &data.weights else {
            return Ok(());
        };
        let (header, column) = (self.header, self.column(Role::Weight));
        if weights.iter().all(|&weight| weight == 0.0) {
            let error = header.at_column(column, "every weight is zero, so no row counts");
            return Err(error.remedy("give some rows a weight above 0, or remove `weight`"));
        }
        if self.roles.column(Role::Counts).is_none() && are_counts_of_cells(data, weights) {
            let cause = "these weights count the cases in each cell of a cross table, and a split \
                         would hold out whole cells";
            let remedy = format!(
                "write `counts: {}` in place of `weight`",
                yaml(&header.names[column])
            );
            return Err(header.at_column(column, cause).remedy(remedy));
        }
        if let Some(queries) = &data.queries
            && let Some((first, row)) = varies_within(queries, |row| weights[row])
        {
            let cause = format!(
                "the weight varies within the query {}: it is {} here, and {} on {}",
                quoted(&queries.names[queries.of_row[row]]),
                weights[row],
                weights[first],
                header.row(self.places[first])
            );
            let error = header.at_cell(self.places[row], column, cause);
            return Err(error.remedy("a query counts as a whole, so give its rows one weight"));
        }
        Ok(())
    }

    fn check_groups(&self, data: &Dataset) -> Result<(), InputError> {
        let refuse = |role: Role, of: &Grouping, (first, row): (usize, usize), fault: &str| {
            let (noun, name) = (role.noun(), quoted(&of.names[of.of_row[row]]));
            let first = self.header.row(self.places[first]);
            let cause = format!("the {noun} {name} {fault}: here and on {first}");
            (self.header).at_cell(self.places[row], self.column(role), cause)
        };
        if let (Some(queries), Some(groups)) = (&data.queries, &data.groups)
            && let Some(rows) = varies_within(queries, |row| groups.of_row[row])
        {
            return Err(refuse(Role::Query, queries, rows, "lies in two groups")
                .remedy("give each group's queries names of their own, or remove `group`"));
        }
        let (Some(groups), Some(splits)) = (data.split_groups(), &data.given_splits) else {
            return Ok(());
        };
        let role = data.groups.as_ref().map_or(Role::Query, |_| Role::Group);
        let mut tested_in = vec![None; data.rows()];
        for (index, split) in splits.iter().enumerate() {
            split.test.iter().for_each(|&r| tested_in[r] = Some(index));
        }
        varies_within(groups, |row| tested_in[row]).map_or(Ok(()), |rows| {
            let fault = "is parted by the split, with both training and test rows";
            Err(refuse(role, groups, rows, fault).remedy(format!(
                "put all rows of a {} on one side, or rename it if these are two",
                role.noun()
            )))
        })
    }
}

/// The first row of a group, and a later one with another value.
fn varies_within<T: PartialEq>(
    groups: &Grouping,
    value: impl Fn(usize) -> T,
) -> Option<(usize, usize)> {
    let mut firsts = vec![None; groups.names.len()];
    groups.of_row.iter().enumerate().find_map(|(row, &group)| {
        let first = *firsts[group].get_or_insert(row);
        (value(first) != value(row)).then_some((first, row))
    })
}

/// Whether the weights are whole numbers, and each row is one cell of features by rank.
fn are_counts_of_cells(data: &Dataset, weights: &[f64]) -> bool {
    let are_counts = weights.iter().all(|w| w.fract() == 0.0) && weights.iter().any(|&w| w > 1.0);
    let is_drawn =
        data.split_groups().is_none() && data.times.is_none() && data.given_splits.is_none();
    are_counts && is_drawn && data.is_cross_table(None)
}
