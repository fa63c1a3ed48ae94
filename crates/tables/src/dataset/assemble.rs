//! The one path from a table to a data set: gather the columns, infer their schema, apply it.

use rankbench_models::data::{Column, Conventions, Dataset, Frame, Target};

use super::design::{self, Design};
use super::loaded::Loaded;
use super::raw_table::RawTable;
use super::strays::Strays;
use super::{counts, matrix};
use crate::column::{check_decimal_marks, decimal_mark};
use crate::fault::{InputError, limits};
use crate::formats::{Header, Table};
use crate::schema::infer::{self, Question, Remarks, Roles, Survey};
use crate::schema::{ColumnKind, Converted, Role, Schema, Source, apply};

pub fn assemble(
    table: Table,
    roles: &Roles,
    source: &Source,
) -> Result<(Loaded, Vec<Question>), InputError> {
    let (header, mut remarks) = (table.header.clone(), Remarks::default());
    let mut strays = Strays::new(&header);
    let loaded = RawTable::read(
        table,
        roles,
        source.decimal,
        &mut strays,
        &mut remarks.warnings,
    )
    .and_then(|raw| convert(&header, raw, roles, source, &mut remarks));
    let mut questions = remarks.questions;
    questions
        .iter_mut()
        .for_each(|one| one.error = strays.blame_header(&header, one.error.clone()));
    match (loaded, questions.first()) {
        (Ok(loaded), _) => Ok((loaded, questions)),
        // A later fault may come of a column that could not be read.
        (Err(_), Some(first)) if first.answers.len() == 1 => Err(first.error.clone()),
        (Err(error), _) => Err(strays.blame_header(&header, error)),
    }
}

fn convert(
    header: &Header,
    mut raw: RawTable,
    roles: &Roles,
    source: &Source,
    remarks: &mut Remarks,
) -> Result<Loaded, InputError> {
    let mark = decimal_mark(header, raw.columns.iter().flatten(), source.decimal);
    let mut schema = Schema::default();
    // The marks are judged after the features, some of whose numerals may prove to be labels, and
    // before the targets, whose ranks a misread number would confuse.
    let is_feature = |at: &usize| roles.columns[*at].role == Role::Feature;
    let (features, others): (Vec<_>, Vec<_>) = (0..roles.columns.len()).partition(is_feature);
    let mut inferred = Vec::new();
    for positions in [features, others] {
        for at in positions {
            let cells = raw.columns[at].as_mut();
            inferred.push((
                at,
                infer::infer_column(header, &roles.columns[at], cells, mark, remarks)?,
            ));
        }
        check_decimal_marks(header, raw.columns.iter().flatten(), source.decimal)?;
    }
    inferred.sort_by_key(|column| column.0);
    schema
        .columns
        .extend(inferred.into_iter().map(|column| column.1));

    let (mut features, mut words, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let (mut design, mut subgroups) = (Vec::new(), Vec::new());
    for (column, cells) in schema.columns.iter().zip(&mut raw.columns) {
        let Some(cells) = cells.as_mut().filter(|_| column.role != Role::Unused) else {
            continue;
        };
        let Converted {
            values,
            texts,
            words: categories,
            ..
        } = apply(header, column, cells)?;
        if let ColumnKind::Amount {
            words: Some(name), ..
        } = &column.kind
        {
            words
                .extend(categories.map(|own| (Column::category(name, column.labels.clone()), own)));
        }
        match column.role {
            Role::Feature => features.push((column.frame_column(texts), values)),
            Role::Target(kind) => {
                remarks
                    .warnings
                    .extend(infer::check_values(header, cells.index, column, &values)?);
                let (name, labels) = (column.name.clone(), column.labels.clone());
                targets.push(Target {
                    name,
                    kind,
                    labels,
                    values,
                });
            }
            Role::Subgroup => subgroups.push(design::grouping(column, &values)),
            _ => design.push((column, values)),
        }
    }
    let (columns, values): (Vec<_>, Vec<_>) = features.into_iter().chain(words).unzip();
    let rows = raw.places.len();
    let cells = matrix::from_columns(&header.path, values, rows)?;
    let mut data = Dataset::new(Frame { columns, cells }, targets);
    limits::check_cells(&header.path, rows, data.prepared_width())?;
    (data.left_out, data.cases_left_out) = (raw.left_out, raw.cases_left_out);
    let [user, item] =
        [Role::User, Role::Item].map(|role| Some(header.names[roles.identifier(role)?].clone()));
    data.set_user_and_item(user, item);
    let places = &raw.places;
    let checks = Design {
        header,
        roles,
        places,
    };
    let counts = checks.fill(&mut data, design, source)?;

    let survey = Survey {
        header,
        source,
        roles,
        unused: &raw.columns,
    };
    let recurring = survey.run(&mut data, &mut schema, remarks)?;
    let is_target = |index| {
        roles
            .columns
            .iter()
            .any(|one| one.index == index && matches!(one.role, Role::Target(_)))
    };
    data.conventions = Conventions {
        bases: infer::category_orders(header, source, &data.frame)?,
        user: data.conventions.user.take(),
        item: data.conventions.item.take(),
        decimal: source.decimal,
        headerless: (source.headerless).then(|| (0..header.names.len()).map(is_target).collect()),
        indices: header.indices.map(|indices| indices.kept()),
        ..schema.conventions()
    };
    schema.add_user_and_item(&data.conventions);
    let loaded = Loaded {
        data,
        schema,
        recurring,
        subgroups,
        warnings: remarks.warnings.iter().map(InputError::to_string).collect(),
    };
    match counts {
        Some(counts) => counts::write_out(header, checks.column(Role::Counts), loaded, &counts),
        None => Ok(loaded),
    }
}
