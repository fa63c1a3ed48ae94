//! The tables that a command reads, and the one that it writes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use ndarray::Array2;
use rankbench_tables::fault::quoted;

use super::error::OutsideError;
use super::output::RawOutput;
use super::request::RequestRows;

const WEIGHT: &str = "weight";
const GROUP: &str = "group";
const Y: &str = "y";
const LAYOUT: &str = "write a header line and then a line for each test row, with the column \
                      prediction, and optionally score and p:0, p:1, ...";

/// The features' names, with `x_` before any that another column has or could have.
pub fn header(names: Vec<&str>) -> Vec<String> {
    let mut taken = BTreeSet::from([WEIGHT, GROUP, Y].map(str::to_owned));
    let distinct = |name: &str| {
        let mut name = name.replace(char::is_control, " ");
        while !taken.insert(name.clone()) {
            name.insert_str(0, "x_");
        }
        name
    };
    names.into_iter().map(distinct).collect()
}

/// Numbers are written in the fewest digits that read back exactly.
pub fn write(
    path: &Path,
    header: &[String],
    rows: &RequestRows,
    y: Option<&[f64]>,
) -> io::Result<()> {
    let more = [
        (WEIGHT, rows.weights.as_deref()),
        (GROUP, rows.groups.as_deref()),
        (Y, y),
    ];
    let more = more.map(|(name, values)| Some((name, values?)));
    let more = || more.iter().flatten();
    let mut writer = csv::Writer::from_path(path)?;
    let features = header.iter().map(String::as_str);
    writer.write_record(features.chain(more().map(|(name, _)| *name)))?;
    for (index, row) in rows.x.rows().into_iter().enumerate() {
        let cells = row.iter().chain(more().map(|(_, values)| &values[index]));
        writer.write_record(cells.map(f64::to_string))?;
    }
    writer.flush()
}

#[derive(Clone, Copy, PartialEq)]
enum OutputField {
    Prediction,
    Score,
    Probability(usize),
}

/// Reads OUT.csv for a target with `labels` labels. A label without a column has probability 0.
pub fn read(path: &Path, labels: usize) -> Result<RawOutput, OutsideError> {
    let file = File::open(path).map_err(|_| {
        OutsideError::new("it wrote no OUT.csv")
            .remedy("write the predictions to the third of the four paths that it is given")
    })?;
    let malformed = |cause: String| OutsideError::new(format!("OUT.csv {cause}")).remedy(LAYOUT);
    let unreadable = |error: csv::Error| malformed(format!("is malformed: {error}"));
    let mut reader = (csv::ReaderBuilder::new().trim(csv::Trim::All)).from_reader(file);
    let names = reader.headers().map_err(unreadable)?.clone();
    let columns = columns(&names, labels).map_err(malformed)?;

    let mut cells = vec![Vec::new(); columns.len()];
    for (row, record) in reader.records().enumerate() {
        let record = record.map_err(unreadable)?;
        for (cells, &(position, _)) in cells.iter_mut().zip(&columns) {
            cells.push(record[position].parse::<f64>().map_err(|_| {
                let (text, name) = (quoted(&record[position]), &names[position]);
                let cause = format!("OUT.csv has {text} as the {name} of test row {}", row + 1);
                OutsideError::new(cause).remedy("write a number in every cell")
            })?);
        }
    }
    let mut output = RawOutput::default();
    for ((_, column), cells) in columns.into_iter().zip(cells) {
        match column {
            OutputField::Prediction => output.predictions = Some(cells),
            OutputField::Score => output.scores = Some(cells),
            OutputField::Probability(label) => {
                let zeros = || Array2::zeros((cells.len(), labels));
                let all = output.probabilities.get_or_insert_with(zeros);
                all.column_mut(label).assign(&ndarray::aview1(&cells));
            }
        }
    }
    Ok(output)
}

/// Each column that holds output, with its position.
fn columns(names: &csv::StringRecord, labels: usize) -> Result<Vec<(usize, OutputField)>, String> {
    if names.is_empty() {
        return Err("is empty".to_owned());
    }
    if !names.iter().any(|name| name == "prediction") {
        let line = quoted(&Vec::from_iter(names).join(","));
        return Err(format!("has no column 'prediction': it starts with {line}"));
    }
    let mut columns = Vec::new();
    for (position, name) in names.iter().enumerate() {
        let label = name.strip_prefix("p:").and_then(|label| label.parse().ok());
        let column = match (name, label) {
            // R and pandas write the rows' names there unless they are told not to.
            ("", _) if position == 0 => continue,
            ("prediction", _) => OutputField::Prediction,
            ("score", _) => OutputField::Score,
            (_, Some(label)) if label < labels => OutputField::Probability(label),
            (_, Some(_)) => {
                let labels = rankbench_tables::fault::counted(labels, "label");
                return Err(format!(
                    "has a column '{name}', but the target has {labels}, counted from 0"
                ));
            }
            _ => return Err(format!("has the unknown column {}", quoted(name))),
        };
        if columns.iter().any(|&(_, other)| other == column) {
            return Err(format!("has the column '{name}' twice"));
        }
        columns.push((position, column));
    }
    Ok(columns)
}
