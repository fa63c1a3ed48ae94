//! The table that `predict` writes.

use std::borrow::Cow;

use rankbench_models::data::{Frame, Grouping};
use rankbench_models::metrics::Prediction;
use rankbench_models::model::{Model, NamedTarget};
use rankbench_models::ordinal::distribution::expectation;
use rankbench_tables::dataset::NewRows;
use rankbench_tables::write::shield;

use super::additions::{Added, Additions};
use crate::text::exact;

/// A header, and the cell of each row.
type Column<'a> = (String, Box<dyn Fn(usize) -> Cow<'a, str> + 'a>);

/// CSV: the table's other columns, and then what the model says. With `weights`, which are targets'
/// positions with a factor each, the rows are sorted by that sum, highest first. A model of
/// queries ranks, and sorts, within each. Only the first batch of a table has the header.
pub fn predictions(
    named: &Model,
    table: &NewRows,
    predictions: &[Prediction],
    weights: &[(usize, f64)],
    additions: &Additions,
) -> Vec<u8> {
    let mut order: Vec<usize> = (0..predictions[0].values.len()).collect();
    let mut own: Vec<Column> = Vec::new();
    let queries = named
        .conventions
        .query
        .as_ref()
        .map(|_| table.queries.as_ref());
    if !weights.is_empty() {
        let sums = blend(named, predictions, weights);
        let places;
        (order, places) = match queries {
            Some(queries) => rank_within(queries, &sums),
            None => rank_with_ties(&sums),
        };
        own.push(numbers("row".into(), |row| (row + 1) as f64));
        own.push(numbers("rank".into(), move |row| places[row] as f64));
        own.push(numbers("score".into(), move |row| sums[row]));
    } else if let Some(queries) = queries {
        let (_, places) = rank_within(queries, &predictions[0].scores);
        own.push(numbers("rank".into(), move |row| places[row] as f64));
    }
    let suffix = |target: &NamedTarget| match named.targets.len() > 1 || !weights.is_empty() {
        true => format!(":{}", target.name),
        false => String::new(),
    };
    let suffixes: Vec<String> = named.targets.iter().map(suffix).collect();
    for (at, (prediction, suffix)) in predictions.iter().zip(&suffixes).enumerate() {
        own.extend(of_target(&named.targets[at], prediction, suffix));
        own.extend(
            additions
                .range(named, at, prediction, suffix)
                .into_iter()
                .map(added),
        );
    }
    let reasons = match weights {
        [] => additions.reasons(named, &table.frame, &|rows| named.scores(rows), &suffixes),
        _ => {
            let sums = |rows: &Frame| vec![blend(named, &named.predict_all(rows), weights)];
            additions.reasons(named, &table.frame, &sums, &[String::new()])
        }
    };
    own.extend(reasons.into_iter().map(added));

    let (passed, mut columns) = (&table.others, Vec::<Column>::new());
    for (name, cells) in passed {
        let mut header = name.clone();
        let is_taken = |header: &String| {
            own.iter().any(|column| column.0 == *header)
                || (header != name && passed.iter().any(|column| column.0 == *header))
        };
        while is_taken(&header) {
            header.insert_str(0, "input:");
        }
        columns.push((header, Box::new(|row| shield(&cells[row]))));
    }
    columns.extend(own);

    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: &mut dyn Iterator<Item = Cow<str>>| {
        for cell in cells {
            writer.write_field(&*cell)?;
        }
        writer.write_record(None::<&str>)
    };
    if table.earlier == 0 {
        write(&mut columns.iter().map(|column| shield(&column.0))).expect(IN_MEMORY);
    }
    for row in order {
        write(&mut columns.iter().map(|column| column.1(row))).expect(IN_MEMORY);
    }
    writer.into_inner().expect(IN_MEMORY)
}

const IN_MEMORY: &str = "memory takes any write";

/// The rows from the best down, and each one's place from 1. Equal scores share a place.
fn rank_with_ties(scores: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let (order, _) = rank_within(None, scores);
    let place = |score: &f64| 1 + order.partition_point(|&other| scores[other] > *score);
    let places = scores.iter().map(place).collect();
    (order, places)
}

/// The same within each query, where a list has no ties: the earlier row goes first.
pub fn rank_within(queries: Option<&Grouping>, scores: &[f64]) -> (Vec<usize>, Vec<usize>) {
    let query = |row: usize| queries.map_or(0, |queries| queries.of_row[row]);
    let mut first_row = vec![usize::MAX; queries.map_or(1, |queries| queries.names.len())];
    (0..scores.len())
        .rev()
        .for_each(|row| first_row[query(row)] = row);
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| {
        (first_row[query(a)].cmp(&first_row[query(b)])).then(scores[b].total_cmp(&scores[a]))
    });
    let mut places = vec![0; scores.len()];
    for list in order.chunk_by(|&a, &b| query(a) == query(b)) {
        (list.iter().zip(1..)).for_each(|(&row, place)| places[row] = place);
    }
    (order, places)
}

/// The weighted sum for each row. A model of queries adds the targets' expected gains.
fn blend(model: &Model, predictions: &[Prediction], weights: &[(usize, f64)]) -> Vec<f64> {
    let term = |row: usize, &(target, weight): &(usize, f64)| match model.conventions.query {
        Some(_) => weight * predictions[target].scores[row],
        None => weight * expected(&predictions[target], row),
    };
    let sum = |row: usize| weights.iter().map(|weight| term(row, weight)).sum::<f64>() + 0.0;
    (0..predictions[0].values.len()).map(sum).collect()
}

/// A real value, the probability of the later of two classes, or the expected rank's position.
fn expected(prediction: &Prediction, row: usize) -> f64 {
    match &prediction.probabilities {
        Some(all) => expectation(all.row(row).iter().copied()),
        None => prediction.values[row],
    }
}

fn of_target<'a>(
    target: &'a NamedTarget,
    prediction: &'a Prediction,
    suffix: &str,
) -> Vec<Column<'a>> {
    let value = |row: usize| cell(&target.labels, prediction.values[row]);
    let mut columns: Vec<Column> = vec![
        (format!("prediction{suffix}"), Box::new(value)),
        numbers(format!("score{suffix}"), |row| prediction.scores[row]),
    ];
    if let Some(all) = &prediction.probabilities {
        let labels = target.labels.iter().enumerate();
        columns.extend(labels.map(|(position, label)| {
            numbers(format!("p{suffix}:{label}"), move |row| {
                all[(row, position)]
            })
        }));
    }
    columns
}

fn added(column: Added) -> Column {
    let of_row = move |row: usize| cell(column.labels, column.values[row]);
    (column.header, Box::new(of_row))
}

/// The label at that position, or the number itself if there are none.
fn cell(labels: &[String], value: f64) -> Cow<'_, str> {
    match labels.get(value as usize) {
        Some(label) => shield(label),
        None => exact(value).into(),
    }
}

fn numbers<'a>(header: String, of_row: impl Fn(usize) -> f64 + 'a) -> Column<'a> {
    (header, Box::new(move |row| exact(of_row(row)).into()))
}
