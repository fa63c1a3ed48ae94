//! New rows with their targets, on which a saved model is judged.

use ndarray::{Axis, s};
use rankbench_models::data::{Column, Conventions, Dataset, Frame, Grouping, Kind, Target};
use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

use super::new_rows::read_weighted_rows;
use super::row_buffer::NewRows;
use super::{headerless, predict};
use crate::fault::{InputError, listed, quoted};
use crate::formats::Reading;
use crate::schema::Origin;
use crate::schema::infer::MOST_SUBGROUPS;

pub struct LabelledRows {
    /// Its frame has the model's inputs. A target that the table lacks is missing in every row.
    pub data: Dataset,
    /// For each input, the cells whose label the model lacks. They are missing in the frame.
    pub unseen: Vec<usize>,
    /// The errors of a caller that needs every target, and of one that needs every label known.
    pub absent_target: Option<InputError>,
    pub unknown_label: Option<InputError>,
    pub path: std::path::PathBuf,
    pub warnings: Vec<String>,
}

/// The columns that [`read_weighted_rows`] takes to read the model's targets as in training.
pub(super) fn target_columns(model: &Model) -> impl Iterator<Item = Column> {
    (model.targets.iter()).map(|target| match target.labels.is_empty() {
        true => Column::number(&target.name),
        false => Column::category(&target.name, target.labels.clone()),
    })
}

/// Refuses a label that the model lacks. `at` is the position in `table` of the model's `target`.
pub(super) fn check_labels(
    model: &Model,
    target: usize,
    table: &NewRows,
    at: usize,
) -> Result<(), InputError> {
    table.unseen.get(&at).map_or(Ok(()), |unseen| {
        Err(unseen.first.clone().remedy(format!(
            "its labels are {}; spell them so, or check that this is the model's target",
            listed(&model.targets[target].labels)
        )))
    })
}

/// Reads the model's inputs, and those of its targets that the table has, by its own schema.
pub fn read_labelled(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
) -> Result<LabelledRows, InputError> {
    let (mut columns, conventions) = (model.inputs(), &model.conventions);
    let width = columns.len();
    let own = conventions.by_source(&columns);
    let names = Vec::from_iter(own.iter().map(|set| &*columns[set[0]].name));
    let header = headerless::open(origin, &names, conventions, reading)?.header;
    let mut absent_target = None;
    let mut position = |column: Column| {
        if let Err(error) = header.find(&column.name, "for the model") {
            absent_target.get_or_insert(error);
            return None;
        }
        columns.push(column);
        Some(columns.len() - 1)
    };
    let positions = Vec::from_iter(target_columns(model).map(&mut position));
    let table = read_weighted_rows(origin, &columns, conventions, reading)?;
    let rows = table.frame.rows();
    let (mut targets, mut unknown_label) = (Vec::new(), None);
    for (target, (named, at)) in model.targets.iter().zip(positions).enumerate() {
        unknown_label = unknown_label.or_else(|| check_labels(model, target, &table, at?).err());
        targets.push(Target {
            name: named.name.clone(),
            kind: model.pipeline.targets[target].kind,
            labels: named.labels.clone(),
            values: at.map_or(vec![f64::NAN; rows], |at| {
                table.frame.cells.column(at).to_vec()
            }),
        });
    }
    let unseen = (0..width).map(|at| table.unseen_count(at)).collect();
    let mut data = Dataset::new(inputs_of(&table.frame, width, None), targets);
    data.tasks = model.task.as_ref().map(|task| {
        let mut names = model.tasks().to_vec();
        names.push(String::new());
        let cells = data.frame.cells.column(width - 1);
        grouping(&task.name, names, cells.iter().copied())
    });
    match conventions.query {
        Some(_) => data.queries = table.queries,
        None => data.users = table.queries,
    }
    data.weights = table.weights;
    data.costs.clone_from(&model.costs);
    data.relevance.clone_from(&model.relevance);
    Ok(LabelledRows {
        data,
        unseen,
        absent_target,
        unknown_label,
        path: table.path,
        warnings: table.warnings,
    })
}

impl LabelledRows {
    pub fn predict(&self, model: &Model) -> Result<Vec<Prediction>, InputError> {
        predict::finite(model.predict_to_score(&self.data.frame), &self.path, 0)
    }
}

/// The first `width` columns, of these rows or of all.
pub(super) fn inputs_of(frame: &Frame, width: usize, rows: Option<&[usize]>) -> Frame {
    let all = frame.cells.slice(s![.., ..width]);
    let picked = rows.map(|rows| all.select(Axis(0), rows));
    let cells = picked.as_ref().map_or(all, |picked| picked.view());
    Frame {
        columns: frame.columns[..width].to_vec(),
        cells: cells.as_standard_layout().into_owned(),
    }
}

/// The `rows` of [`read_labelled`], by the values of each of the columns `by`. These are read as
/// they are written, so that a label that the model lacks is a subgroup too.
pub fn read_subgroups(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
    (by, rows): (&[String], usize),
) -> Result<Vec<Grouping>, InputError> {
    let conventions = Conventions {
        missing: model.conventions.missing.clone(),
        query: model.conventions.query.clone(),
        user: model.conventions.user.clone(),
        weight: model.conventions.weight.clone(),
        reads_as_format_3: model.conventions.reads_as_format_3,
        counts: model.conventions.counts.clone(),
        headerless: model.conventions.headerless.clone(),
        ..Conventions::default()
    };
    let read = |name: &String| {
        let table = headerless::open(origin, &[name], &conventions, reading)?;
        table.header.find(name, "for `by`")?;
        let (name, kind) = (name.clone(), Kind::Text(Vec::new()));
        let table = read_weighted_rows(origin, &[Column { name, kind }], &conventions, reading)?;
        let column = &table.frame.columns[0];
        if table.frame.rows() != rows {
            let cause = format!(
                "{} has other rows than the model's columns",
                quoted(&column.name)
            );
            return Err(InputError::new(&table.path, cause).remedy("name the sheet with `--sheet`"));
        }
        let texts = column.labels().unwrap_or_default();
        if texts.len() > MOST_SUBGROUPS {
            let name = quoted(&column.name);
            let cause = format!("{name} has over {MOST_SUBGROUPS} values, too many for `by`");
            return Err(InputError::new(&table.path, cause).remedy("put them into bands first"));
        }
        let mut order = Vec::from_iter(0..texts.len());
        let number = |at: usize| texts[at].parse().unwrap_or(f64::INFINITY);
        order.sort_by(|&a, &b| {
            number(a)
                .total_cmp(&number(b))
                .then(texts[a].cmp(&texts[b]))
        });
        let mut places = vec![0.0; texts.len()];
        (order.iter().enumerate()).for_each(|(place, &at)| places[at] = place as f64);
        let cells = table.frame.cells.iter();
        let mut names = Vec::from_iter(order.iter().map(|&at| texts[at].clone()));
        names.extend(cells.clone().any(|cell| cell.is_nan()).then(String::new));
        let cells = cells.map(|&cell| {
            if cell.is_nan() {
                cell
            } else {
                places[cell as usize]
            }
        });
        Ok(grouping(&column.name, names, cells))
    };
    let is_first = |&(at, name): &(usize, &String)| !by[..at].contains(name);
    by.iter()
        .enumerate()
        .filter(is_first)
        .map(|one| read(one.1))
        .collect()
}

/// Missing cells have the last name.
fn grouping(column: &str, names: Vec<String>, cells: impl Iterator<Item = f64>) -> Grouping {
    let position = |cell: f64| {
        if cell.is_nan() {
            names.len() - 1
        } else {
            cell as usize
        }
    };
    Grouping {
        column: column.to_owned(),
        of_row: cells.map(position).collect(),
        names,
    }
}
