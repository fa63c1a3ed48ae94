//! From an entry of `datasets:` to a data set.

use std::path::Path;

use rankbench_models::data::{Copies, Dataset, MAX_RANKS, synthetic};

use super::assemble::assemble;
use super::bundled;
use super::loaded::Loaded;
use crate::fault::{InputError, counted, limits, quoted};
use crate::formats;
use crate::formats::{Header, Reading, Table};
use crate::schema::infer::{DeclaredKind, Question, Roles, UsualTarget};
use crate::schema::{DecidedBy, Origin, Role, Schema, Source, Synthetic};

/// The last column of a folder of partitions, whose files have no header.
pub(super) const PARTITIONS_TARGET: &str = "label";

/// It stops at the first question that the spec leaves open.
pub fn load(source: &Source) -> Result<Loaded, InputError> {
    let (loaded, questions) = load_with_questions(source)?;
    let Some(first) = questions.first() else {
        return Ok(loaded);
    };
    let mut error = first.error.clone();
    if let (Some(remedy), more @ 1..) = (&mut error.remedy, questions.len() - 1) {
        *remedy += &format!(
            ". `rankbench init` lists this and {}",
            counted(more, "further question")
        );
    }
    Err(error)
}

pub(super) fn load_with_questions(source: &Source) -> Result<(Loaded, Vec<Question>), InputError> {
    let reading = source.reading();
    let (table, usual, partitions) = match &source.origin {
        Origin::Synthetic(generator) => {
            let data = generate(generator)?;
            let loaded = Loaded {
                schema: Schema::of_generated(&data),
                data,
                recurring: None,
                subgroups: Vec::new(),
                warnings: Vec::new(),
            };
            return Ok((loaded, Vec::new()));
        }
        Origin::Bundled(name) => {
            let (table, usual) = bundled::open(name)?;
            (table, Some(usual), None)
        }
        Origin::File(_) | Origin::Frame(_) => (
            source.origin.open(&reading, &source.named_columns())?,
            None,
            None,
        ),
        Origin::Partitions(folder) => {
            let usual = UsualTarget {
                name: PARTITIONS_TARGET.to_owned(),
                declared: DeclaredKind::Open,
            };
            let (table, splits) = formats::partitions(folder, &reading, &usual.name)?;
            (table, Some(usual), Some(splits))
        }
    };
    if table.header.is_sparse
        && let Some(weighted) = source.with_weights_beside()
    {
        return load_with_questions(&weighted);
    }
    let roles = Roles::new(&table.header, source, usual)?;
    let check = |train: &Header, test: &Header| check_targets(train, test, &roles);
    let table = with_held_out(table, source, reading, &roles.used(), &check)?;
    let (mut loaded, questions) = assemble(table, &roles, source)?;
    loaded.data.given_splits = partitions.or(loaded.data.given_splits);
    // The cases of a table of counts are separate by definition.
    let by_counts = source.counts.as_ref().map(|_| Copies::Apart);
    let usual = match &source.origin {
        Origin::Bundled(name) => Some(bundled::copies(name)),
        _ => None,
    };
    let by_spec = source.copies.or(by_counts);
    let repeated = loaded.data.find_copies(by_spec.or(usual));
    let decided_by = match (by_spec, usual) {
        (Some(_), _) => DecidedBy::Spec,
        (None, Some(_)) => DecidedBy::File,
        (None, None) => DecidedBy::Inference,
    };
    loaded.schema.repeated_rows =
        (repeated != Default::default()).then_some((repeated, decided_by));
    Ok((loaded, questions))
}

/// `table`, and then the source's `test` and `validation` tables, which must have the `needed`
/// columns. `check` is given the headers of the first two.
pub(super) fn with_held_out(
    table: Table,
    source: &Source,
    reading: Reading,
    needed: &[usize],
    check: &dyn Fn(&Header, &Header) -> Result<(), InputError>,
) -> Result<Table, InputError> {
    let Some(origin) = &source.test else {
        return Ok(table);
    };
    let names = Vec::from_iter(needed.iter().map(|&column| &*table.header.names[column]));
    let reading = Reading {
        earlier_queries: table.header.counted_queries,
        ..reading
    };
    let mut test = origin.open(&reading, &names)?;
    check(&table.header, &test.header)?;
    if let Some(origin) = &source.validation {
        let reading = Reading {
            earlier_queries: reading.earlier_queries + test.header.counted_queries,
            ..reading
        };
        let find = |name: &&str| test.header.find(name, "to match the training file's");
        let needed = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        test = formats::with_test(test, origin.open(&reading, &names)?, &needed)?;
    }
    formats::with_test(table, test, needed)
}

/// A `test` file with every feature and no target holds rows to predict.
fn check_targets(train: &Header, test: &Header, roles: &Roles) -> Result<(), InputError> {
    let lacks = |column: usize| test.position(&train.names[column]).is_none();
    let mut lacking = roles.columns.iter().filter(|column| lacks(column.index));
    match lacking
        .next()
        .filter(|first| matches!(first.role, Role::Target(_)))
    {
        Some(target) if lacking.all(|column| column.role != Role::Feature) => {
            let cause = format!(
                "there is no column {} to score against",
                quoted(&train.names[target.index])
            );
            Err(test.error(cause).remedy(
                "add it; for rows without a target, remove `test`, and use `rankbench fit` and `rankbench predict`",
            ))
        }
        _ => Ok(()),
    }
}

fn generate(generator: &Synthetic) -> Result<Dataset, InputError> {
    let name = Path::new("synthetic data");
    match *generator {
        Synthetic::Subspace { ranks, .. } if ranks > MAX_RANKS => {
            Err(InputError::new(name, format!("`ranks` is {ranks}"))
                .remedy(format!("choose from 2 to {MAX_RANKS}")))
        }
        Synthetic::Subspace {
            rows,
            features,
            dimensions,
            ranks,
            noise,
            seed,
        } => {
            limits::check_memory(name, rows + 2 * dimensions, features)?;
            Ok(synthetic::subspace(
                rows, features, dimensions, ranks, noise, seed,
            ))
        }
        Synthetic::Shop {
            rows,
            seed,
            query_size,
            conflict,
        } => Ok(synthetic::conflicting_shop(
            rows,
            seed,
            query_size,
            conflict.unwrap_or(0.0),
        )),
        Synthetic::Ratings(ref ratings) => {
            limits::check_memory(name, ratings.rows, 2 + ratings.features)?;
            Ok(ratings.generate())
        }
    }
}
