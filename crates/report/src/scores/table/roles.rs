//! Which column of a table of scores holds what.

use rankbench_tables::fault::{InputError, listed, quoted};

use super::input::{Header, InputRow};
use super::names;

pub const NAME_THE_COLUMNS: &str =
    "if each row holds one score, name the columns with --dataset, --method and --value";

/// What the user says of the columns.
#[derive(Clone, Debug, Default)]
pub struct ScoreColumns {
    pub dataset: Option<String>,
    pub method: Option<String>,
    /// The columns of scores.
    pub value: Vec<String>,
    pub split: Vec<String>,
    pub columns: Option<Dimension>,
    /// Whether each method is named after its table too.
    pub prefix: bool,
}

/// What the columns of scores stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    Methods,
    Datasets,
    Splits,
    Metrics,
}

/// A dimension that has no column, and is not `across`, has one value in the whole table.
pub struct ColumnRoles {
    pub dataset: Option<usize>,
    pub method: Option<usize>,
    pub metric: Option<usize>,
    pub splits: Vec<usize>,
    pub values: Vec<usize>,
    /// What the names of `values` stand for.
    pub across: Dimension,
    /// Whether the data sets are taken from the first column, whatever its name.
    pub dataset_by_position: bool,
}

impl ColumnRoles {
    pub fn new(first_row: &InputRow, flags: &ScoreColumns) -> Result<Self, InputError> {
        let header = first_row.header;
        let find = |names: &[String], flag: &str| -> Result<Vec<usize>, InputError> {
            let purpose = format!("for --{flag}");
            names
                .iter()
                .map(|name| header.find(name, &purpose))
                .collect()
        };
        let dataset = find(flags.dataset.as_slice(), "dataset")?.pop();
        let method = find(flags.method.as_slice(), "method")?.pop();
        let (mut splits, values) = (find(&flags.split, "split")?, find(&flags.value, "value")?);
        let flagged = [dataset.as_slice(), method.as_slice(), &splits, &values].concat();
        let named = |names: &[&str]| {
            let column = names.iter().find_map(|name| header.position(name));
            column.filter(|c| !flagged.contains(c))
        };
        if splits.is_empty() {
            splits.extend(named(&names::SPLIT));
        }
        let mut dataset = dataset.or(named(&names::DATASET));
        let (mut method, metric) = (method.or(named(&["method"])), named(&["metric"]));

        let mut rest = Vec::from_iter(0..header.names.len());
        rest.retain(|&c| {
            ![dataset, method, metric].contains(&Some(c))
                && !splits.contains(&c)
                && !values.contains(&c)
        });
        let by_position = dataset.or(method).is_none() && !splits.contains(&0) && !rest.is_empty();
        match flags.columns {
            Some(Dimension::Datasets) if by_position => method = Some(rest.remove(0)),
            _ if by_position => dataset = Some(rest.remove(0)),
            _ => rest.retain(|&c| c > 0 || !names::is_index_column(&header.names[c])),
        }
        let is_long = method.is_some() || !values.is_empty();
        let default = if is_long {
            Dimension::Metrics
        } else {
            Dimension::Methods
        };
        let across = flags.columns.unwrap_or(default);
        // A long table may have columns of remarks.
        let is_metric =
            |name: &str| names::is_value(name) || names::lower_is_better(name).is_some();
        rest.retain(|&c| {
            across != Dimension::Metrics || !first_row.is_text(c) || is_metric(&header.names[c])
        });
        let roles = Self {
            values: if values.is_empty() { rest } else { values },
            dataset_by_position: by_position && dataset.is_some(),
            dataset,
            method,
            metric,
            splits,
            across,
        };
        roles.check(header, flags).map(|()| roles)
    }

    fn check(&self, header: &Header, flags: &ScoreColumns) -> Result<(), InputError> {
        if self.values.is_empty() {
            return Err(header.error("the table has no column of scores").remedy(
                "put the data sets in the first column, and each method in one of its own",
            ));
        }
        if let Some(&unnamed) = self.values.iter().find(|&&c| header.names[c].is_empty()) {
            let error = header.at_column(unnamed, "this column has no name");
            return Err(error.remedy("name it after what it holds, or remove it"));
        }
        let twice = match self.across {
            Dimension::Datasets => self.dataset,
            Dimension::Methods => self.method,
            Dimension::Metrics | Dimension::Splits => None,
        };
        if let Some(column) = twice {
            let cause = "this column holds the names that --columns says the header holds";
            return Err(header
                .at_column(column, cause)
                .remedy("leave out --columns"));
        }
        if flags.columns.is_some() {
            return Ok(());
        }
        let numbered = self
            .values
            .iter()
            .filter(|&&c| names::is_numbered_split(&header.names[c]));
        if let [first, .., last] = Vec::from_iter(numbered)[..] {
            let [first, last] = [first, last].map(|&c| quoted(&header.names[c]));
            let cause = format!(
                "the columns {first} to {last} may be the splits of one method, or methods"
            );
            return Err(header
                .error(cause)
                .remedy("say which: --columns splits, or --columns methods"));
        }
        if self.method.is_some() && self.dataset.is_none() && self.splits.is_empty() {
            let error = header.error("there is a column of methods, but none named 'dataset'");
            return Err(error.remedy(format!(
                "name one of {} with --dataset; or, if each column is a data set, add --columns datasets",
                listed(&header.names)
            )));
        }
        Ok(())
    }
}
