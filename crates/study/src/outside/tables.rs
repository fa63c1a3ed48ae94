//! The tables that a command reads, and the one that it writes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use ndarray::Array2;
use rankbench_models::data::Target;
use rankbench_tables::fault::quoted;

use super::error::OutsideError;
use super::output::RawOutput;
use super::request::{FitRequest, RequestRows};

const WEIGHT: &str = "weight";
const GROUP: &str = "group";
const TASK: &str = "task";
const Y: &str = "y";
const LAYOUT: &str = "write a header line and then a line for each test row, with the column \
                      prediction, and optionally score and p:0, p:1, ...";
const JOINT_LAYOUT: &str = "write a header line and then a line for each test row. Each target needs \
                            prediction:TARGET, and may have score:TARGET and p:TARGET:0, p:TARGET:1, ...";

/// The names of the columns that hold the targets.
pub fn target_names(request: &FitRequest) -> Vec<String> {
    let name = |target: &Target| match request.joint {
        true => format!("{Y}:{}", target.name),
        false => Y.to_owned(),
    };
    request.targets.iter().map(name).collect()
}

/// The features' names, with `x_` before any that another column has or could have.
pub fn header(request: &FitRequest) -> Vec<String> {
    let mut taken = BTreeSet::from([WEIGHT, GROUP, Y].map(str::to_owned));
    taken.extend(target_names(request));
    taken.extend(request.joint.then(|| TASK.to_owned()));
    let distinct = |name: &str| {
        let mut name = name.replace(char::is_control, " ");
        while !taken.insert(name.clone()) {
            name.insert_str(0, "x_");
        }
        name
    };
    request.columns.names().into_iter().map(distinct).collect()
}

/// Numbers are written in the fewest digits that read back exactly.
pub fn write(
    path: &Path,
    header: &[String],
    rows: &RequestRows,
    y: &[(String, Vec<f64>)],
) -> io::Result<()> {
    let more = [
        (WEIGHT, rows.weights.as_deref()),
        (GROUP, rows.groups.as_deref()),
        (TASK, rows.tasks.as_deref()),
    ];
    let given = more
        .into_iter()
        .filter_map(|(name, values)| Some((name, values?)));
    let more = Vec::from_iter(given.chain(y.iter().map(|(name, values)| (&**name, &**values))));
    let more = || more.iter();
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

/// Reads OUT.csv, for each target. A label without a column has probability 0.
pub fn read(path: &Path, request: &FitRequest) -> Result<Vec<RawOutput>, OutsideError> {
    let file = File::open(path).map_err(|_| {
        OutsideError::new("it wrote no OUT.csv")
            .remedy("write the predictions to the third of the four paths that it is given")
    })?;
    let layout = if request.joint { JOINT_LAYOUT } else { LAYOUT };
    let malformed = |cause: String| OutsideError::new(format!("OUT.csv {cause}")).remedy(layout);
    let unreadable = |error: csv::Error| malformed(format!("is malformed: {error}"));
    let mut reader = (csv::ReaderBuilder::new().trim(csv::Trim::All)).from_reader(file);
    let names = reader.headers().map_err(unreadable)?.clone();
    let columns = columns(&names, request).map_err(malformed)?;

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
    let mut outputs = Vec::from_iter(request.targets.iter().map(|_| RawOutput::default()));
    for ((_, (target, column)), cells) in columns.into_iter().zip(cells) {
        let (output, labels) = (&mut outputs[target], request.targets[target].labels.len());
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
    Ok(outputs)
}

/// The position of a target, and what a column says of it.
type OutputColumn = (usize, OutputField);

/// The names are those that `rankbench predict` writes. That of a lone target may be left out.
fn column(name: &str, request: &FitRequest) -> Option<OutputColumn> {
    let field = |suffix: &str| match (name.strip_suffix(suffix), name.strip_prefix('p')) {
        (Some("prediction"), _) => Some(OutputField::Prediction),
        (Some("score"), _) => Some(OutputField::Score),
        (_, rest) => {
            let label = rest?.strip_prefix(suffix)?.strip_prefix(':')?;
            label.parse().ok().map(OutputField::Probability)
        }
    };
    let mut targets = request.targets.iter().enumerate().filter(|_| request.joint);
    let named = targets.find_map(|(at, target)| Some((at, field(&format!(":{}", target.name))?)));
    named.or_else(|| Some((0, field("").filter(|_| request.targets.len() == 1)?)))
}

/// Each column that holds output, with its position.
fn columns(
    names: &csv::StringRecord,
    request: &FitRequest,
) -> Result<Vec<(usize, OutputColumn)>, String> {
    if names.is_empty() {
        return Err("is empty".to_owned());
    }
    for (at, target) in request.targets.iter().enumerate() {
        let wanted = Some((at, OutputField::Prediction));
        if !names.iter().any(|name| column(name, request) == wanted) {
            let line = quoted(&Vec::from_iter(names).join(","));
            let suffix = request.joint.then(|| format!(":{}", target.name));
            let suffix = suffix.unwrap_or_default();
            return Err(format!(
                "has no column 'prediction{suffix}': it starts with {line}"
            ));
        }
    }
    let mut columns = Vec::new();
    for (position, name) in names.iter().enumerate() {
        // R and pandas write the rows' names there unless they are told not to.
        if position == 0 && name.is_empty() {
            continue;
        }
        let Some(column @ (target, field)) = column(name, request) else {
            return Err(format!("has the unknown column {}", quoted(name)));
        };
        let labels = request.targets[target].labels.len();
        if matches!(field, OutputField::Probability(label) if label >= labels) {
            let labels = rankbench_tables::fault::counted(labels, "label");
            return Err(format!(
                "has a column '{name}', but the target has {labels}, counted from 0"
            ));
        }
        if columns.iter().any(|&(_, other)| other == column) {
            return Err(format!("has the column '{name}' twice"));
        }
        columns.push((position, column));
    }
    Ok(columns)
}
