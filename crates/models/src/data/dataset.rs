//! A data set as it was read, before anything is fitted to it.

use ndarray::Array2;
use serde::Serialize;

use super::conventions::Conventions;
use super::costs::Costs;
use super::frame::{Column, Frame};
use super::relevance::Relevance;

/// One-against-one makes 4,950 tasks of this many ranks. Labels that are really measurements must
/// be refused before they exhaust memory.
pub const MAX_RANKS: usize = 100;

#[derive(Clone, Debug)]
pub struct Dataset {
    /// The features.
    pub frame: Frame,
    /// At least one.
    pub targets: Vec<Target>,
    /// With `task:`, the task of each row.
    pub tasks: Option<Grouping>,
    /// With `group:`, rows that every split keeps together. Each query lies within one group.
    pub groups: Option<Grouping>,
    /// With `query:`, rows that are ranked against each other.
    pub queries: Option<Grouping>,
    /// With `user:`, whose rating each row is. It outlasts the encoders, which pool rare users.
    pub users: Option<Grouping>,
    /// With `split: {time: ...}`, the finite time of each row.
    pub times: Option<Vec<f64>>,
    /// How much time each split leaves out before its cut.
    pub gap: f64,
    /// If some rows are copies, the first row of the set that each is in. Splits keep them together.
    pub copies: Option<Vec<usize>>,
    /// With `weight:`, how many times each row counts: finite, not negative and not all 0.
    pub weights: Option<Vec<f64>>,
    /// With `costs:`, which suit every target that has labels.
    pub costs: Option<Costs>,
    /// With `gains:` or `relevant:`, for each target. Otherwise empty.
    pub relevance: Vec<Relevance>,
    /// Splits that come with the data: `partitions:` or `split: {column: ...}`.
    pub given_splits: Option<Vec<Split>>,
    /// For synthetic data, an orthonormal basis (columns by dimensions) of the true subspace.
    pub true_subspace: Option<Array2<f64>>,
    pub conventions: Conventions,
    /// Once it is encoded, the derived columns that only restate labels and dates, ascending.
    pub label_encodings: Vec<usize>,
    /// For each row of the file that was left out, how many rows were kept before it.
    pub left_out: Vec<usize>,
    /// How many cases those rows stood for, which differs only with `counts`.
    pub cases_left_out: usize,
    /// Where rows were repeated, the [`Self::file_row`] of each.
    pub file_rows: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetKind {
    Ordinal,
    Class,
    Real,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    /// The ranks in order, or the sorted classes. Empty for a real target.
    pub labels: Vec<String>,
    /// A position in `labels`, or the real value. NaN is missing, and needs several targets.
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetShape {
    pub kind: TargetKind,
    pub labels: usize,
}

impl TargetShape {
    pub fn all(data: &Dataset) -> Vec<Self> {
        let shapes = data.targets.iter().map(|target| Self {
            kind: target.kind,
            labels: target.labels.len(),
        });
        shapes.collect()
    }

    /// Whether it is ordinal, real or binary.
    pub fn is_ordered(self) -> bool {
        self.kind != TargetKind::Class || self.labels <= 2
    }

    /// Whether `costs` give a cost for every prediction of it.
    pub fn accepts_costs(self, costs: &Costs) -> bool {
        let is_square = |table: &[Vec<f64>]| {
            table.len() == self.labels && table.iter().all(|row| row.len() == self.labels)
        };
        self.kind != TargetKind::Real
            && match costs {
                Costs::PerRank { .. } => self.is_ordered(),
                Costs::Table(table) => is_square(table),
            }
    }
}

/// Row indices, each list ascending.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// Those of the first `rows` rows that are on neither side.
    pub fn unused(&self, rows: usize) -> Vec<usize> {
        let lacks = |side: &[usize], row: &usize| side.binary_search(row).is_err();
        let is_unused = |row: &usize| lacks(&self.train, row) && lacks(&self.test, row);
        (0..rows).filter(is_unused).collect()
    }
}

/// The rows, sorted into the values of a column.
#[derive(Clone, Debug)]
pub struct Grouping {
    pub column: String,
    pub names: Vec<String>,
    /// For each row, a position in `names`.
    pub of_row: Vec<usize>,
}

impl Dataset {
    /// With independent rows of equal weight.
    pub fn new(frame: Frame, targets: Vec<Target>) -> Self {
        Self {
            frame,
            targets,
            tasks: None,
            groups: None,
            queries: None,
            users: None,
            times: None,
            gap: 0.0,
            copies: None,
            weights: None,
            costs: None,
            relevance: Vec::new(),
            given_splits: None,
            true_subspace: None,
            conventions: Conventions::default(),
            label_encodings: Vec::new(),
            left_out: Vec::new(),
            cases_left_out: 0,
            file_rows: Vec::new(),
        }
    }

    /// The sets of rows that every split keeps whole.
    pub fn split_groups(&self) -> Option<&Grouping> {
        self.groups.as_ref().or(self.queries.as_ref())
    }

    /// The sets of rows that metrics of queries rank: the queries, or else the users.
    pub fn ranked_lists(&self) -> Option<&Grouping> {
        self.queries.as_ref().or(self.users.as_ref())
    }

    /// Empty without `task`.
    pub fn task_of_rows(&self) -> &[usize] {
        self.tasks.as_ref().map_or(&[], |tasks| &tasks.of_row)
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The mean weight of those of `rows` whose weight is above 0.
    pub fn mean_weight(&self, rows: &[usize]) -> f64 {
        let counted = || {
            rows.iter()
                .map(|&row| self.weight(row))
                .filter(|&weight| weight > 0.0)
        };
        let count = counted().count() as f64;
        self.weights
            .as_ref()
            .map_or(1.0, |_| counted().map(|weight| weight / count).sum())
    }

    /// Where a row stands among the data rows of its file, counted from 1.
    pub fn file_row(&self, row: usize) -> usize {
        let counted = || 1 + row + self.left_out.partition_point(|&kept| kept <= row);
        self.file_rows.get(row).copied().unwrap_or_else(counted)
    }

    pub fn rows(&self) -> usize {
        self.frame.rows()
    }

    /// About how many features a learner sees, once the columns are encoded and each small
    /// category has an indicator.
    pub fn prepared_width(&self) -> usize {
        let width = |column: &Column| match column.derived_width() {
            0 => column.labels().map_or(1, <[_]>::len),
            derived => 1 + derived,
        };
        self.frame.columns.iter().map(width).sum()
    }
}
