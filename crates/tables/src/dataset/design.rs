//! The columns that describe the study and not the example: tasks, groups, queries, times,
//! weights and splits.

use rankbench_models::data::{Dataset, Grouping, Split};

use crate::column::Lookup;
use crate::fault::{InputError, limits, listed, quoted, yaml};
use crate::formats::Header;
use crate::schema::infer::Roles;
use crate::schema::{ColumnSchema, Role, Source};

/// The rows whose cell is missing are a last group, with an empty name.
pub fn grouping(column: &ColumnSchema, values: &[f64]) -> Grouping {
    let mut names = column.labels.clone();
    let position = |&value: &f64| {
        if value.is_nan() {
            column.labels.len()
        } else {
            value as usize
        }
    };
    names.extend(values.iter().any(|value| value.is_nan()).then(String::new));
    Grouping {
        column: column.name.clone(),
        of_row: values.iter().map(position).collect(),
        names,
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
        columns: Vec<(&ColumnSchema, Vec<f64>)>,
        source: &Source,
    ) -> Result<Option<Vec<f64>>, InputError> {
        let mut counts = None;
        for (column, values) in columns {
            let index = self.column(column.role);
            check_amounts(self.header, index, column.role, &values, self.places)?;
            match column.role {
                Role::Task => data.tasks = Some(grouping(column, &values)),
                Role::Group => data.groups = Some(grouping(column, &values)),
                Role::Query => data.queries = Some(grouping(column, &values)),
                Role::Time => data.times = Some(values),
                Role::Weight => data.weights = Some(values),
                Role::Counts => counts = Some(values),
                _ => {
                    let folds = grouping(column, &values);
                    data.given_splits = Some(match source.test_values.as_slice() {
                        [] => self.folds(&folds)?,
                        _ => vec![self.fixed_test(&folds, source)?],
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
        self.roles.index_of(role).expect("the role was read")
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
        limits::check_memory(&self.header.path, rows, count).map_err(|_| {
            refuse(format!("{count} folds of {rows} rows do not fit in memory"))
                .remedy("use fewer folds")
        })?;
        let split = |fold| self.split(|row| folds.of_row[row] == fold);
        Ok((0..count).map(split).collect())
    }

    fn fixed_test(&self, sides: &Grouping, source: &Source) -> Result<Split, InputError> {
        let refuse = |cause: &str| self.header.at_column(self.column(Role::Split), cause);
        let is_tested = self.named(sides, "test", &source.test_values)?;
        let validates = self.named(sides, "validation", &source.validation_values)?;
        if is_tested.iter().zip(&validates).any(|(a, b)| *a && *b) {
            let error = refuse("one value is named under both `test` and `validation`");
            return Err(error.remedy("give the validation rows a value of their own"));
        }
        let mut split = self.split(|row| is_tested[sides.of_row[row]]);
        split.train.retain(|&row| !validates[sides.of_row[row]]);
        if split.train.is_empty() {
            let more = validates.contains(&true).then_some(" or `validation`");
            let more = more.unwrap_or_default();
            let cause =
                format!("every row has the `test`{more} value, which leaves none to train on");
            return Err(refuse(&cause).remedy("give the training rows another value"));
        }
        Ok(split)
    }

    /// For each of the `sides`, whether it is among the `values` under `key`.
    fn named(
        &self,
        sides: &Grouping,
        key: &str,
        values: &[String],
    ) -> Result<Vec<bool>, InputError> {
        let column = self.column(Role::Split);
        let lookup = Lookup::of(&sides.names);
        let mut is_named = vec![false; sides.names.len()];
        for value in values.iter().map(|value| value.trim()) {
            let named = || self.header.declared[column].label_of_text(value);
            let side = lookup
                .position(named().unwrap_or(value), None)
                .ok_or_else(|| {
                    let cause = format!("no row has the `{key}` value {}", quoted(value));
                    let error = self.header.at_column(column, cause);
                    error.remedy(format!("its values are {}", listed(&sides.names)))
                })?;
            is_named[side] = true;
        }
        Ok(is_named)
    }

    fn test_file(&self) -> Result<Split, InputError> {
        let mut split = self.split(|row| self.header.is_in_test_file(self.places[row]));
        (split.test).retain(|&row| !self.header.is_in_validation_file(self.places[row]));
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
        if self.roles.index_of(Role::Counts).is_none() && are_counts_of_cells(data, weights) {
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
        let is_trained = |row: usize| splits[0].train.binary_search(&row).is_ok();
        varies_within(groups, |row| (tested_in[row], is_trained(row))).map_or(Ok(()), |rows| {
            let validates = |row: usize| tested_in[row].is_none() && !is_trained(row);
            let fault = match validates(rows.0) || validates(rows.1) {
                true => "is parted by the split, with both validation and other rows",
                false => "is parted by the split, with both training and test rows",
            };
            Err(refuse(role, groups, rows, fault).remedy(format!(
                "put all rows of a {} on one side, or rename it if these are two",
                role.noun()
            )))
        })
    }
}

/// Refuses a weight or a count that is none. The `values` of the column stand at `places`.
pub fn check_amounts(
    header: &Header,
    column: usize,
    role: Role,
    values: &[f64],
    places: &[usize],
) -> Result<(), InputError> {
    for (&value, &row) in values.iter().zip(places) {
        let (cause, remedy) = match role {
            Role::Weight if value < 0.0 => (
                format!("the weight {value} is negative"),
                "write how many times the row counts: 0 or more",
            ),
            Role::Counts if value < 0.0 || value.fract() != 0.0 => (
                format!("'{value}' is not a count"),
                "write a whole number of cases; shares and survey weights go under `weight`",
            ),
            _ => continue,
        };
        return Err(header.at_cell(row, column, cause).remedy(remedy));
    }
    Ok(())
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
    let is_drawn = data.users.is_none()
        && data.split_groups().is_none()
        && data.times.is_none()
        && data.given_splits.is_none();
    are_counts && is_drawn && data.is_cross_table(None)
}
