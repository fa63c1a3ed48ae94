//! Which column of a table of scores holds what.

use rankbench_tables::fault::{InputError, listed, quoted};
use rankbench_tables::formats::Header;
use rankbench_tables::parse::{Cell, number};

use super::columns::{Axis, ScoreColumns};
use super::vocabulary as names;

/// The first release knew only these names, so they count whatever their columns hold.
pub const DATASET: [&str; 3] = ["dataset", "data set", "data_set"];
pub const SPLIT: [&str; 2] = ["split", "fold"];
/// Fewer columns named 0, 1, ... are no sign of splits.
const FEWEST_NUMBERED_SPLITS: usize = 3;

pub const NAME_THE_COLUMNS: &str =
    "if each row holds one score, name the columns with --dataset, --method and --value";

/// What is `None` here, and is not what the columns stand for, is the same in the whole table.
pub struct Shape {
    pub dataset: Option<usize>,
    pub method: Option<usize>,
    pub metric: Option<usize>,
    pub splits: Vec<usize>,
    /// Further columns that may tell splits apart, such as `seed` beside `fold`.
    pub repeats: Vec<usize>,
    pub values: Vec<usize>,
    /// What the names of `values` stand for.
    pub across: Axis,
    /// Whether the first column was only presumed to name the data sets.
    pub presumed: bool,
    pub left_out: Vec<usize>,
}

pub struct Survey<'a> {
    pub header: &'a Header,
    pub first_row: &'a [Cell<'a>],
    pub asked: &'a ScoreColumns,
    pub is_one_of_several: bool,
}

impl Survey<'_> {
    pub fn shape(&self) -> Result<Shape, InputError> {
        let Self { header, asked, .. } = *self;
        let mut shape = self.key_columns()?;
        let named = self.flagged(&asked.value, "value")?;
        let keys = [shape.dataset, shape.method, shape.metric];
        let mut free = Vec::from_iter(0..header.names.len());
        free.retain(|c| {
            !keys.contains(&Some(*c)) && !shape.splits.contains(c) && !named.contains(c)
        });

        let is_counter = |&c: &usize| names::names_row_numbers(&header.names[c]);
        // Row numbers stand for the data sets only where no names follow them.
        while free.len() > 1
            && is_counter(&free[0])
            && (is_counter(&free[1]) || self.has_text(free[1]))
        {
            free.remove(0);
        }
        if let Some(&first) = free
            .first()
            .filter(|_| shape.dataset.is_none() && shape.method.is_none())
        {
            let is_split = !shape.splits.is_empty() && names::names_splits(&header.names[first]);
            if !is_split && !shape.splits.contains(&0) {
                match asked.columns {
                    Some(Axis::Datasets) => shape.method = Some(free.remove(0)),
                    _ => (shape.dataset, shape.presumed) = (Some(free.remove(0)), true),
                }
            }
        }
        free.retain(|c| *c > 0 || !is_counter(c));
        (shape.repeats, free) =
            (free.iter()).partition(|&&c| names::names_splits(&header.names[c]));
        let is_named = !named.is_empty();
        let offered = if is_named { named } else { free };
        (shape.left_out, shape.values) =
            (offered.iter()).partition(|&&c| !is_named && names::names_spreads(&header.names[c]));
        shape.across = match asked.columns {
            Some(axis) => axis,
            None => self.across(&shape, is_named)?,
        };
        let holds_scores = |&c: &usize| match shape.across {
            Axis::Splits | Axis::Datasets => !names::is_summary(&header.names[c]),
            Axis::Metrics => !self.has_text(c) || self.is_score_by_name(c),
            Axis::Methods => true,
        };
        let (values, others): (Vec<_>, _) =
            (shape.values.iter()).partition(|c| is_named || holds_scores(c));
        shape.values = values;
        shape.left_out.extend(others);
        self.check(&shape).map(|()| shape)
    }

    fn key_columns(&self) -> Result<Shape, InputError> {
        let Self { header, asked, .. } = *self;
        let exactly = |names: &[&str]| names.iter().find_map(|name| header.position(name));
        // A wide table may well have a method named "model", but its cells are numbers.
        let likely = |is_named: fn(&str) -> bool| {
            (0..header.names.len()).find(|&c| is_named(&header.names[c]) && self.has_text(c))
        };
        let dataset = self.flagged(asked.dataset.as_slice(), "dataset")?.pop();
        let method = self.flagged(asked.method.as_slice(), "method")?.pop();
        let mut splits = self.flagged(&asked.split, "split")?;
        let flagged = [dataset.as_slice(), method.as_slice(), &splits].concat();
        let unflagged = |column: Option<usize>| column.filter(|c| !flagged.contains(c));
        if splits.is_empty() {
            splits.extend(unflagged(exactly(&SPLIT)));
        }
        let method = method.or(unflagged(
            exactly(&["method"]).or(likely(names::names_methods)),
        ));
        // Beside a column of methods, the data sets may go by numbers.
        let numbered =
            (header.names.iter()).position(|n| method.is_some() && names::names_datasets(n));
        let found = exactly(&DATASET)
            .or(likely(names::names_datasets))
            .or(numbered);
        Ok(Shape {
            dataset: dataset.or(unflagged(found)),
            method,
            metric: unflagged(exactly(&["metric"]).or(likely(names::names_metrics))),
            splits,
            repeats: Vec::new(),
            values: Vec::new(),
            across: Axis::Methods,
            presumed: false,
            left_out: Vec::new(),
        })
    }

    /// The columns that `--FLAG` names. One of several tables may have the usual name instead.
    fn flagged(&self, given: &[String], flag: &str) -> Result<Vec<usize>, InputError> {
        let find = |name: &String| {
            let usual = self
                .header
                .position(flag)
                .filter(|_| self.is_one_of_several);
            let found = self.header.find(name, &format!("for --{flag}"));
            found.or_else(|error| usual.ok_or(error))
        };
        given.iter().map(find).collect()
    }

    fn has_text(&self, column: usize) -> bool {
        let cell = self.first_row[column];
        let is_text = |score: &str| !score.is_empty() && number::value(score).is_none();
        matches!(cell, Cell::Text(text) if !cell.is_missing() && is_text(names::bare_score(text)))
    }

    fn is_score_by_name(&self, column: usize) -> bool {
        let name = &self.header.names[column];
        names::names_values(name) || names::lower_is_better(name).is_some()
    }

    fn across(&self, shape: &Shape, is_named: bool) -> Result<Axis, InputError> {
        let mut all: Vec<&str> = shape
            .values
            .iter()
            .map(|&c| &*self.header.names[c])
            .collect();
        all.retain(|name| !names::is_summary(name));
        let counts_from = |first: usize| {
            let mut numbered = all.iter().zip(first..);
            all.len() >= FEWEST_NUMBERED_SPLITS && numbered.all(|(name, n)| name.parse() == Ok(n))
        };
        let are_splits = all.len() > 1 && all.iter().all(|name| names::is_one_split(name));
        let are_metrics = shape.values.iter().all(|&c| self.is_score_by_name(c));
        if are_splits
            || counts_from(0)
            || (counts_from(1) && shape.method.is_some() && shape.dataset.is_some())
        {
            Ok(Axis::Splits)
        } else if counts_from(1) {
            let cause = format!(
                "the columns 1 to {} may be the splits (folds, repeats) of one method, or methods",
                all.len()
            );
            Err((self.header.error(cause))
                .remedy("say which: --columns splits, or --columns methods"))
        } else if shape.method.is_some() || is_named || (are_metrics && self.is_one_of_several) {
            Ok(Axis::Metrics)
        } else {
            Ok(Axis::Methods)
        }
    }

    fn check(&self, shape: &Shape) -> Result<(), InputError> {
        let header = self.header;
        if shape.values.is_empty() {
            return Err(header.error("the table has no column of scores").remedy(
                "put the data sets in the first column, and each method in one of its own",
            ));
        }
        if let Some(&unnamed) = shape.values.iter().find(|&&c| header.names[c].is_empty()) {
            let error = header.at_column(unnamed, "this column has no name");
            return Err(error.remedy("name it after what it holds, or remove it"));
        }
        let twice = match shape.across {
            Axis::Datasets => shape.dataset,
            Axis::Methods => shape.method,
            Axis::Metrics | Axis::Splits => None,
        };
        if let Some(column) = twice {
            let cause = "this column holds the names that --columns says the header holds";
            return Err(header
                .at_column(column, cause)
                .remedy("leave out --columns"));
        }
        let is_one_dataset = shape.splits.len() + shape.repeats.len() > 0
            || self.asked.columns.is_some()
            || shape.across == Axis::Splits
            || (self.is_one_of_several
                && shape.left_out.iter().all(|&c| !self.has_text(c))
                && shape.values.iter().all(|&c| self.is_score_by_name(c)));
        match shape.method {
            Some(method) if shape.dataset.is_none() && !is_one_dataset => {
                let method = quoted(&header.names[method]);
                let cause = format!("there is a column {method}, but none named 'dataset'");
                Err(header.error(cause).remedy(format!(
                    "name one of {} with --dataset; or, if each column is a data set, add \
                     --columns datasets",
                    listed(&header.names)
                )))
            }
            _ => Ok(()),
        }
    }
}
