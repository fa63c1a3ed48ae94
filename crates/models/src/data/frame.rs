//! A table of typed columns.

use ndarray::Array2;
use rustc_hash::FxHashSet;

/// A column of more labels than this is high-cardinality: it gets target encodings.
pub const FEW_LABELS: usize = 20;
/// A model holds a label or a word only if this many separate rows or groups had it.
pub const LEAST_ROWS: usize = 3;
/// What it calls the others.
pub const RARE: &str = "(rare)";

/// Every cell is one `f64`, which its column's [`Kind`] gives a meaning. So a row lies in one
/// piece, and a label that many rows share is held once.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub columns: Vec<Column>,
    /// Rows by `columns`, row-major. NaN is a missing cell.
    pub cells: Array2<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number,
    /// A cell is a position in these labels.
    Category(Vec<String>),
    /// A cell is the days since the start of 1970, on the time's own clock.
    Date,
    /// A cell is a position in these texts, which are read as words. Each frame has its own.
    Text(Vec<String>),
}

impl Frame {
    /// Columns of numbers, named x0, x1, ...
    pub fn of_numbers(cells: Array2<f64>) -> Self {
        let column = |at| Column::number(format!("x{at}"));
        Self {
            columns: (0..cells.ncols()).map(column).collect(),
            cells,
        }
    }

    pub fn rows(&self) -> usize {
        self.cells.nrows()
    }

    /// Whether two columns cross as users and items do: most of `rows` have a pair of values of
    /// their own, and there are at least `fewest_pairs`.
    pub fn crosses(
        &self,
        columns: [usize; 2],
        rows: impl ExactSizeIterator<Item = usize>,
        fewest_pairs: f64,
    ) -> bool {
        let count = rows.len();
        let cells = rows.map(|row| columns.map(|column| self.cells[(row, column)]));
        let filled = cells.filter(|pair| pair.iter().all(|cell| !cell.is_nan()));
        // Whole numbers differ only in their high bits, which the hash mixes poorly.
        let keys = filled.map(|pair| pair.map(|cell| cell.to_bits().swap_bytes()));
        let pairs = FxHashSet::from_iter(keys).len();
        2 * pairs > count && pairs as f64 >= fewest_pairs
    }

    /// About how many columns it has after encoding.
    pub(crate) fn encoded_width(&self) -> usize {
        let derived = self.columns.iter().map(Column::derived_width);
        self.columns.len() + derived.sum::<usize>()
    }
}

impl Column {
    pub fn number(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Number,
        }
    }

    pub fn category(name: impl Into<String>, labels: Vec<String>) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Category(labels),
        }
    }

    /// About how many columns the encoders derive from it.
    pub fn derived_width(&self) -> usize {
        match &self.kind {
            Kind::Text(_) => 16,
            Kind::Date => 6,
            Kind::Category(labels) if labels.len() > FEW_LABELS => 6,
            Kind::Category(_) | Kind::Number => 0,
        }
    }

    /// What the cells are positions in, unless they are quantities.
    pub fn labels(&self) -> Option<&[String]> {
        match &self.kind {
            Kind::Category(labels) | Kind::Text(labels) => Some(labels),
            Kind::Number | Kind::Date => None,
        }
    }
}
