//! The rows of a spec's data set, read again by the schema of a saved model.

use rankbench_models::data::{Column, Conventions, Dataset, Frame};
use rankbench_models::model::Model;

use super::bundled;
use super::labelled::{check_labels, inputs_of, target_columns};
use super::load::{PARTITIONS_TARGET, with_held_out};
use super::new_rows::with_durations_as_trained;
use super::raw_table::runs;
use super::row_buffer::{NewRows, RowBuffer};
use crate::fault::{InputError, fold, listed, quoted, yaml_list};
use crate::formats::{self, Reading, indices};
use crate::schema::{Origin, Source};

pub struct RowsForModel {
    /// The model's inputs, with a row for each of the data set's.
    pub frame: Frame,
    /// For each of the data set's targets, the model's.
    pub targets: Vec<usize>,
    pub warnings: Vec<String>,
}

/// `data` was loaded from `source`. `refuse` makes the error of a model that does not suit it,
/// from the cause and the remedy.
pub fn read_for_model(
    model: &Model,
    source: &Source,
    data: &Dataset,
    refuse: &dyn Fn(String, String) -> InputError,
) -> Result<RowsForModel, InputError> {
    let targets = match_targets(model, data).map_err(|(cause, remedy)| refuse(cause, remedy))?;
    let mut columns = model.inputs();
    let width = columns.len();
    if let Origin::Synthetic(_) = source.origin {
        let (cause, remedy) = (
            "it reads other columns",
            "generate those that it was fitted on",
        );
        return match columns == data.frame.columns {
            true => Ok(RowsForModel {
                frame: data.frame.clone(),
                targets,
                warnings: Vec::new(),
            }),
            false => Err(refuse(cause.to_owned(), remedy.to_owned())),
        };
    }
    let all = Vec::from_iter(target_columns(model));
    columns.extend(targets.iter().map(|&at| all[at].clone()));
    // A row that stands for several cases is read once.
    let file_rows = Vec::from_iter((0..data.rows()).map(|row| data.file_row(row)));
    let mut distinct = file_rows.clone();
    distinct.dedup();
    let rows = Vec::from_iter(
        file_rows
            .iter()
            .map(|row| distinct.partition_point(|r| r < row)),
    );
    let conventions = Conventions {
        query: None,
        ..model.conventions.clone()
    };
    let table = read_rows(source, &columns, &conventions, &distinct)?;
    for (at, (own, &target)) in data.targets.iter().zip(&targets).enumerate() {
        check_labels(model, target, &table, width + at)?;
        let agrees = |(&value, &row): (&f64, &usize)| {
            value.is_nan() || value == table.frame.cells[(row, width + at)]
        };
        if own.labels.len() != model.targets[target].labels.len()
            || !own.values.iter().zip(&rows).all(agrees)
        {
            let (name, labels) = (&model.targets[target].name, &model.targets[target].labels);
            let cause = format!(
                "it reads {} as {}, and the data set as {}",
                quoted(name),
                listed(labels),
                listed(&own.labels)
            );
            let key = match model.conventions.edges.get(name) {
                Some(edges) => format!("edges: {edges:?}"),
                None => format!("levels: {}", yaml_list(labels)),
            };
            return Err(refuse(
                cause,
                format!("give the data set the model's labels, as in `{key}`"),
            ));
        }
    }
    Ok(RowsForModel {
        frame: inputs_of(&table.frame, width, Some(&rows)),
        targets,
        warnings: table.warnings,
    })
}

fn match_targets(model: &Model, data: &Dataset) -> Result<Vec<usize>, (String, String)> {
    let names = Vec::from_iter(model.targets.iter().map(|target| &*target.name));
    let mut positions = Vec::new();
    for target in &data.targets {
        let name = quoted(&target.name);
        let Some(at) = names.iter().position(|own| fold(own) == fold(&target.name)) else {
            let cause = format!("it predicts {}, and not {name}", listed(&names));
            return Err((
                cause,
                "name a model of this target, or change `target`".to_owned(),
            ));
        };
        let [own, other] = [model.pipeline.targets[at].kind, target.kind];
        if own != other {
            let [own, other] = [own, other].map(|kind| format!("{kind:?}").to_lowercase());
            let cause =
                format!("its target {name} is of the kind `{own}`, and the data set's `{other}`");
            return Err((
                cause,
                "declare the target as the model's own spec did".to_owned(),
            ));
        }
        positions.push(at);
    }
    Ok(positions)
}

/// `wanted` ascends, and counts the data rows from 1.
fn read_rows(
    source: &Source,
    columns: &[Column],
    conventions: &Conventions,
    wanted: &[usize],
) -> Result<NewRows, InputError> {
    let own = conventions.by_source(columns);
    let names = Vec::from_iter(own.iter().map(|set| &*columns[set[0]].name));
    let reading = Reading {
        as_format_3: conventions.reads_as_format_3,
        ..source.reading()
    };
    let table = match &source.origin {
        Origin::Bundled(name) => bundled::open(name)?.0,
        Origin::Partitions(folder) => formats::partitions(folder, &reading, PARTITIONS_TARGET)?.0,
        origin => origin.open(&reading, &source.named_columns())?,
    };
    let trained = conventions.indices.map(indices::Indices::from_kept);
    indices::check(table.header.indices, trained, &table.header.path)?;
    let needed = names
        .iter()
        .map(|name| table.header.find(name, "for the model"));
    let needed: Vec<usize> = needed.collect::<Result<_, _>>()?;
    let table = with_held_out(table, source, reading, &needed, &|_, _| Ok(()))?;
    let header = &table.header;
    let mut is_needed = vec![false; header.names.len()];
    needed.iter().for_each(|&column| is_needed[column] = true);
    let mut buffer = RowBuffer::new(header, columns, conventions, source.decimal)?;
    buffer.pass_nothing_through();
    let mut earlier = 0;
    (table.batches)(header, &is_needed, &mut |batch| {
        let batch = with_durations_as_trained(header, batch, conventions);
        let cells = batch.columns();
        let is_wanted = |row| wanted.binary_search(&(earlier + row + 1)).is_ok();
        for (_, rows) in runs(batch.rows(), is_wanted).filter(|run| run.0) {
            buffer.extend(&cells, rows, &batch.places)?;
        }
        earlier += batch.rows();
        Ok(())
    })?;
    let rows = buffer.take_last(0, conventions)?;
    match rows.frame.rows() == wanted.len() {
        true => Ok(rows),
        false => Err(header
            .error("it has changed while it was read")
            .remedy("run it again")),
    }
}
