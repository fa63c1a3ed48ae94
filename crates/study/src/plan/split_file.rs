//! `split: {file: F}`: reads the table that `rankbench splits` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rankbench_models::data::{Dataset, Split};
use rankbench_tables::fault::{InputError, listed, quoted};
use rankbench_tables::write::unshield;

const ROLES: [&str; 3] = ["train", "test", "validation"];
const LAYOUT: &str = "write CSV with the columns split,row,role, as `rankbench splits` prints it";

/// One line of the file.
struct Assignment {
    /// Counted from 1, among the rows of the data's file.
    row: usize,
    /// A position in `ROLES`.
    role: usize,
    line: u64,
}

/// By the number of the split.
type Assignments = BTreeMap<u64, Vec<Assignment>>;

/// The splits, and the validation rows of each or of none. The data set goes by the first of
/// `names` that the file has.
pub fn read(
    path: &Path,
    names: [&str; 2],
    data: &Dataset,
) -> Result<(Vec<Split>, Vec<Vec<usize>>), InputError> {
    // With `counts`, a row of the file is several cases.
    let mut cases = BTreeMap::<usize, Vec<usize>>::new();
    (0..data.rows()).for_each(|row| cases.entry(data.file_row(row)).or_default().push(row));
    let (mut splits, mut validation) = (Vec::new(), Vec::new());
    for (number, lines) in assignments(path, names)? {
        let refuse = |cause: String, remedy: &str| {
            let error = InputError::new(path, cause).at(format!("split {number}"));
            Err(error.remedy(remedy))
        };
        let sides = sides(path, lines, &cases, data)?;
        if let Some(group) = parted_group(data, &sides) {
            let cause = format!("the rows of the group {} have two roles", quoted(group));
            return refuse(cause, "give all rows of a `group` or `query` one role");
        }
        let [train, test, own] = sides;
        if let Some(role) = [&train, &test].iter().position(|rows| rows.is_empty()) {
            let cause = format!("no row with a target has the role {}", ROLES[role]);
            return refuse(
                cause,
                "give each split rows to train on and rows to test on",
            );
        }
        let first: Option<&Vec<usize>> = validation.first();
        if first.is_some_and(|first| first.is_empty() != own.is_empty()) {
            let cause = "some splits have validation rows, and some have none".to_owned();
            return refuse(cause, "give them to every split, or to none");
        }
        splits.push(Split { train, test });
        validation.push(own);
    }
    validation.retain(|rows| !rows.is_empty());
    Ok((splits, validation))
}

fn assignments(path: &Path, names: [&str; 2]) -> Result<Assignments, InputError> {
    let refuse = |cause: String| InputError::new(path, cause).remedy(LAYOUT);
    let unreadable = |error: csv::Error| refuse(format!("cannot read the splits: {error}"));
    let reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_path(path);
    let mut reader = reader.map_err(unreadable)?;
    let header = reader.headers().map_err(unreadable)?.clone();
    let position = |name: &str| header.iter().position(|other| other == name);
    let needed =
        |name| position(name).ok_or_else(|| refuse(format!("there is no column '{name}'")));
    let (split, row, role) = (needed("split")?, needed("row")?, needed("role")?);
    let dataset = position("dataset");
    if header.len() > 3 + usize::from(dataset.is_some()) {
        let names = listed(&Vec::from_iter(&header));
        return Err(refuse(format!(
            "the columns are {names}, which is more than a split has"
        )));
    }

    let (mut found, mut others) = (names.map(|_| Assignments::new()), BTreeSet::new());
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        let line = record.position().map_or(0, csv::Position::line);
        let name = dataset.map_or(names[0], |at| unshield(&record[at]));
        let Some(own) = names.iter().position(|&own| own == name) else {
            others.insert(name.to_owned());
            continue;
        };
        let bad = |at: usize, wanted: &str| {
            let cause = format!("{} is no {}", quoted(&record[at]), &header[at]);
            let error = InputError::new(path, cause).at(format!("line {line}"));
            error.remedy(format!("write {wanted}"))
        };
        let number = (record[split].parse()).map_err(|_| bad(split, "a whole number from 0 up"))?;
        let assignment = Assignment {
            row: (record[row].parse().ok().filter(|&row| row > 0))
                .ok_or_else(|| bad(row, "the number of a row, counted from 1"))?,
            role: (ROLES.iter().position(|&known| *known == record[role]))
                .ok_or_else(|| bad(role, "train, test or validation"))?,
            line,
        };
        found[own].entry(number).or_default().push(assignment);
    }
    found
        .into_iter()
        .find(|all| !all.is_empty())
        .ok_or_else(|| {
            let error = refuse(format!("there is no split of {}", quoted(names[1])));
            match Vec::from_iter(others) {
                none if none.is_empty() => error,
                others => error.remedy(format!(
                    "the file has {}; give the data set that `name`, or remove the column dataset",
                    listed(&others)
                )),
            }
        })
}

/// The rows of each role, ascending.
fn sides(
    path: &Path,
    mut lines: Vec<Assignment>,
    cases: &BTreeMap<usize, Vec<usize>>,
    data: &Dataset,
) -> Result<[Vec<usize>; 3], InputError> {
    let last = (cases.keys().copied().last().unwrap_or(0)).max(cases.len() + data.left_out.len());
    let mut sides = [const { Vec::new() }; 3];
    lines.sort_by_key(|one| one.row);
    for same in lines.chunk_by(|a, b| a.row == b.row) {
        let (first, row) = (&same[0], same[0].row);
        let refuse = |one: &Assignment, cause: String, remedy: &str| {
            let error = InputError::new(path, cause).at(format!("line {}", one.line));
            Err(error.remedy(remedy))
        };
        match (cases.get(&row), same) {
            (None, _) if row > last => {
                let cause = format!("there is no row {row}: the data has {last}");
                return refuse(first, cause, "check that these splits are of this table");
            }
            // It was left out of the data, for want of a target.
            (None, _) => {}
            (Some(cases), [_]) => sides[first.role].extend(cases),
            (Some(cases), _) if cases.len() == same.len() => {
                (same.iter().zip(cases)).for_each(|(one, &case)| sides[one.role].push(case));
            }
            (Some(_), _) => {
                let other = same.iter().find(|one| one.role != first.role);
                let again = other.unwrap_or(&same[1]);
                let cause = format!(
                    "row {row} is listed as {} here, and as {} on line {}",
                    ROLES[again.role], ROLES[first.role], first.line
                );
                return refuse(again, cause, "list a row once in a split");
            }
        }
    }
    Ok(sides)
}

fn parted_group<'a>(data: &'a Dataset, sides: &[Vec<usize>; 3]) -> Option<&'a str> {
    let groups = data.split_groups()?;
    let mut role_of = vec![None; groups.names.len()];
    let rows = sides.iter().enumerate();
    let mut rows = rows.flat_map(|(role, rows)| rows.iter().map(move |&row| (role, row)));
    let (_, row) =
        rows.find(|&(role, row)| *role_of[groups.of_row[row]].get_or_insert(role) != role)?;
    Some(&groups.names[groups.of_row[row]])
}
