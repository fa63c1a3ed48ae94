//! A table of scores from any tool: long (a row a score) or wide (a column a method).

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::InputError;
use super::column::{ColumnReader, Expect, check_decimal_marks};
use super::formula::unshield;
use super::table::{self, Cell, Header, Reading};
use super::words::{fold, listed, quoted};

const DATASET: &[&str] = &["dataset", "data set", "data_set"];
const METHOD: &[&str] = &["method"];
const SPLIT: &[&str] = &["split", "fold"];
const METRIC: &[&str] = &["metric"];
/// What papers call the rows that sum up a table.
const SUMMARY_ROWS: [&str; 8] = [
    "mean",
    "average",
    "avg",
    "median",
    "rank",
    "mean rank",
    "average rank",
    "total",
];

pub struct Score {
    pub dataset: String,
    pub method: String,
    /// Empty where the table has one score for each data set.
    pub split: String,
    pub value: Option<f64>,
}

/// Which column holds what.
struct Shape {
    /// `None` where every row is a split of one data set.
    dataset: Option<usize>,
    /// `None` in a wide table, whose methods are the names of `values`.
    method: Option<usize>,
    split: Option<usize>,
    metric: Option<usize>,
    values: Vec<usize>,
}

impl Shape {
    fn of(header: &Header, metric: &str) -> Result<Self, InputError> {
        let find = |names: &[&str]| names.iter().find_map(|name| header.position(name));
        let mut shape = Self {
            dataset: find(DATASET),
            method: find(METHOD),
            split: find(SPLIT),
            metric: find(METRIC),
            values: Vec::new(),
        };
        let taken = [shape.dataset, shape.method, shape.split, shape.metric];
        let mut free = (0..header.names.len()).filter(|&column| !taken.contains(&Some(column)));
        if shape.method.is_some() {
            if shape.dataset.is_none() && shape.split.is_none() {
                return Err(header.error("there is a column 'method', but none named 'dataset'").remedy(
                    "give a long table the columns dataset, method and value, and a wide one a row for each data set and a column for each method",
                ));
            }
            shape.values = vec![match find(&["value", metric, "mean", "score"]) {
                Some(column) => column,
                None => header.find("value", "with the scores")?,
            }];
            return Ok(shape);
        }
        if shape.dataset.is_none() && shape.split != Some(0) {
            shape.dataset = free.next();
        }
        // pandas and R put a column of row numbers first, without a name.
        shape.values = free
            .filter(|&column| column > 0 || !header.names[0].is_empty())
            .collect();
        if let Some(&unnamed) = shape
            .values
            .iter()
            .find(|&&column| header.names[column].is_empty())
        {
            return Err(header
                .at_column(unnamed, "this column has no name")
                .remedy("name it after its method, or remove it"));
        }
        if shape.values.is_empty() {
            return Err(header.error("the table has no column of scores").remedy(
                "put the data sets in the first column, and each method in one of its own",
            ));
        }
        Ok(shape)
    }
}

/// The scores of `metric`, in the order of the file, and warnings.
pub fn read_scores(
    path: &Path,
    metric: &str,
    reading: &Reading,
) -> Result<(Vec<Score>, Vec<String>), InputError> {
    let table = table::open(path, reading, &[DATASET, METHOD, SPLIT, METRIC].concat())?;
    let header = &table.header;
    let shape = Shape::of(header, metric)?;
    let mut readers: Vec<ColumnReader> = (shape.values.iter())
        .map(|&column| ColumnReader::new(header, column, Expect::Numbers, reading.decimal))
        .collect::<Result<_, _>>()?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();

    let (mut scores, mut warnings) = (Vec::new(), Vec::new());
    let (mut first_rows, mut other_metrics) = (BTreeMap::new(), BTreeSet::new());
    (table.rows)(header, &mut |row, cells| {
        let name = |column: Option<usize>| {
            column
                .map(|column| read_name(header, row, column, cells[column]))
                .transpose()
        };
        if let Some(other) = name(shape.metric)?.filter(|other| fold(other) != fold(metric)) {
            other_metrics.insert(other);
            return Ok(());
        }
        let dataset = name(shape.dataset)?.unwrap_or_else(|| stem.to_string());
        if shape.method.is_none() && SUMMARY_ROWS.contains(&fold(&dataset).as_str()) {
            warnings.push(
                header
                    .at_row(
                        row,
                        format!(
                            "{} is taken for a summary of the other rows, and left out",
                            quoted(&dataset)
                        ),
                    )
                    .to_string(),
            );
            return Ok(());
        }
        if shape
            .dataset
            .is_some_and(|column| is_score(header, column, &dataset))
        {
            return Err(header
                .at_cell(
                    row,
                    0,
                    format!(
                        "{} looks like a score, not the name of a data set",
                        quoted(&dataset)
                    ),
                )
                .remedy("put the names of the data sets first, in a column named 'dataset'"));
        }
        let (method, split) = (name(shape.method)?, name(shape.split)?.unwrap_or_default());
        // Split 3.0 is split 3.
        let split = Cell::Text(&split).label().into_owned();
        if let Some(first) =
            first_rows.insert((dataset.clone(), method.clone(), split.clone()), row)
        {
            return Err(header
                .at_row(
                    row,
                    format!(
                        "this row repeats the scores of {} from {}",
                        quoted(&dataset),
                        header.row(first)
                    ),
                )
                .remedy("remove one, or tell them apart in a column named 'split'"));
        }
        for reader in &mut readers {
            let value = reader.read(header, row, cells[reader.column])?;
            scores.push(Score {
                dataset: dataset.clone(),
                method: method
                    .clone()
                    .unwrap_or_else(|| unshield(&header.names[reader.column]).to_owned()),
                split: split.clone(),
                value: Some(value).filter(|value| !value.is_nan()),
            });
        }
        Ok(())
    })?;
    check_decimal_marks(header, readers.iter(), reading.decimal)?;
    if scores.iter().all(|score| score.value.is_none()) {
        let remedy = match Vec::from_iter(other_metrics).as_slice() {
            [] => "add a row of scores for each data set".to_owned(),
            others => format!("give --metric one that it has: {}", listed(others)),
        };
        return Err(header
            .error(format!("the table has no score of {}", quoted(metric)))
            .remedy(remedy));
    }
    Ok((scores, warnings))
}

fn read_name(header: &Header, row: usize, column: usize, cell: Cell) -> Result<String, InputError> {
    match cell.is_empty() {
        true => Err(header
            .at_cell(row, column, "the cell is empty")
            .remedy("fill it in on every row")),
        false => Ok(unshield(&cell.spelling()).to_owned()),
    }
}

/// Whether a first column that was only presumed to name the data sets holds a fraction.
fn is_score(header: &Header, column: usize, text: &str) -> bool {
    let presumed = !DATASET.contains(&fold(&header.names[column]).as_str());
    presumed && super::number::value(text).is_some_and(|number| number.fract() != 0.0)
}
