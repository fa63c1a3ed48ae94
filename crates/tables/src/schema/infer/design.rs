//! The kind of a column that describes the study: tasks, groups, queries, users, items, times,
//! weights, splits and subgroups.

use super::dates;
use super::roles::{ColumnSpec, DeclaredKind};
use crate::column::RawColumn;
use crate::fault::limits::MAX_CATEGORIES;
use crate::fault::{InputError, fold, quoted, yaml};
use crate::formats::Header;
use crate::parse::Cell;
use crate::schema::{ColumnKind, ColumnSchema, Role};

/// Room for every country. Each subgroup is scored hundreds of times for its intervals.
pub const MOST_SUBGROUPS: usize = 300;
/// Of more values than this, each must have some rows on average, or they are measurements.
const FEW_SUBGROUPS: usize = 20;
const FEWEST_SUBGROUP_ROWS: usize = 3;

pub fn infer(
    header: &Header,
    spec: &ColumnSpec,
    raw: &mut RawColumn,
    schema: &mut ColumnSchema,
    warnings: &mut Vec<InputError>,
) -> Result<(), InputError> {
    let needed = spec
        .identifies
        .or(spec.role.is_design().then_some(spec.role));
    if let Some((role, cell)) = needed.zip(raw.first_missing.as_ref()) {
        return Err(missing_cell(header, role, raw, cell.row, &cell.text));
    }
    schema.kind = match spec.role {
        Role::Weight | Role::Counts => ColumnKind::Number,
        Role::Time => time(header, spec, raw)?,
        _ => {
            schema.labels = labels(header, spec, raw, warnings)?;
            ColumnKind::Category
        }
    };
    Ok(())
}

fn missing_cell(
    header: &Header,
    role: Role,
    raw: &RawColumn,
    row: usize,
    text: &str,
) -> InputError {
    let cause = format!("the cell is missing, so the row has no {}", role.noun());
    let error = header.at_cell(row, raw.index, cause);
    error.remedy(match raw.missing.is_code(Cell::Text(text), None) {
        true => format!(
            "`missing` lists {}; if it is a true value here, give the codes column by column, \
             as in `missing: {{age: [99]}}`",
            quoted(text)
        ),
        false => "fill it in, or delete the row".to_owned(),
    })
}

fn time(header: &Header, spec: &ColumnSpec, raw: &mut RawColumn) -> Result<ColumnKind, InputError> {
    const FORMS: &str = "a time is a number or a date";
    raw.check_unmixed(header, FORMS)?;
    let mut spellings = raw.spellings.all.iter();
    if let Some(cell) = spellings.find(|one| crate::schema::apply::is_missing_date(one)) {
        return Err(missing_cell(header, Role::Time, raw, cell.first_row, ""));
    } else if let Some(format) = dates::compact_format(raw) {
        raw.convert_to_labels(header);
        return Ok(ColumnKind::Date(Some(format.to_owned())));
    } else if raw.spellings.all.is_empty() {
        return Ok(spec.kind_of_numbers(header));
    }
    dates::format(header, raw, spec.declared.date_format(), FORMS).map(ColumnKind::Date)
}

fn labels(
    header: &Header,
    spec: &ColumnSpec,
    raw: &RawColumn,
    warnings: &mut Vec<InputError>,
) -> Result<Vec<String>, InputError> {
    let is_identifier = matches!(spec.role, Role::Group | Role::Query);
    let is_listed = spec.declared == DeclaredKind::Categorical
        && !matches!(spec.role, Role::Task | Role::Split);
    let keep_case = is_listed || header.declared[raw.index].tells_case();
    if is_identifier
        && !keep_case
        && let Some((later, earlier)) = raw.spellings.duplicates(fold).next()
    {
        let (noun, name) = (spec.role.noun(), yaml(&header.names[raw.index]));
        let cause = format!(
            "{} and {} are read as one {noun}",
            quoted(&later.text),
            quoted(&earlier.text)
        );
        let warning = header.at_cell(later.first_row, raw.index, cause);
        warnings.push(warning.remedy(format!("to keep them apart, add `categorical: [{name}]`")));
    }
    match spec.role {
        Role::Subgroup => check_subgroups(header, raw)?,
        Role::Task | Role::Split => check_categories(header, raw)?,
        _ => {}
    }
    Ok(raw.spellings.sorted(keep_case).labels)
}

fn check_categories(header: &Header, raw: &RawColumn) -> Result<(), InputError> {
    let Some(spelling) = raw.spellings.all.get(MAX_CATEGORIES) else {
        return Ok(());
    };
    let cause = format!(
        "with {} the column has more than {MAX_CATEGORIES} different values, the limit for tasks and folds",
        quoted(&spelling.text)
    );
    let error = header.at_cell(spelling.first_row, raw.index, cause);
    Err(error.remedy("name a column with fewer values; rows that belong together are a `group`"))
}

fn check_subgroups(header: &Header, raw: &RawColumn) -> Result<(), InputError> {
    let values = match (raw.spellings.all.len(), raw.rows()) {
        (count, _) if count > MOST_SUBGROUPS => format!("over {MOST_SUBGROUPS} values, the limit"),
        (count, rows) if count > FEW_SUBGROUPS && count * FEWEST_SUBGROUP_ROWS > rows => {
            format!("{count} values in {rows} rows")
        }
        _ => return Ok(()),
    };
    let cause = format!("`by` makes a subgroup of each value, and this column has {values}");
    let remedy = "add a column with a few bands of it, such as 18-39, 40-64 and 65+, and name that";
    Err(header.at_column(raw.index, cause).remedy(remedy))
}
