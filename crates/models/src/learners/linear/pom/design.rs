//! From a row's cells to its features, as a statistician codes them: a number as it is, a category
//! by an indicator for each value but the base, and products of those.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::formula::Product;
use super::names::in_order;
use crate::contract::{Walk, WalkBatch};
use crate::data::{Column, Dataset};

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// One for each column.
    pub codings: Vec<Coding>,
    pub products: Vec<Product>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Coding {
    /// A missing cell takes the mean.
    Number { mean: f64 },
    /// The base comes first. `None` stands for a missing or new value, if training had missing ones;
    /// without it such a cell takes each value by its share.
    Levels(Vec<(Option<usize>, f64)>),
}

impl Coding {
    fn fit(data: &Dataset, rows: &[usize], at: usize) -> Self {
        let (column, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
        let known = || rows.iter().filter(|&&row| !cells[row].is_nan());
        let Some(labels) = column.labels() else {
            let total: f64 = known().map(|&row| data.weight(row)).sum();
            let mean = known().map(|&row| data.weight(row) / total * cells[row]);
            return Self::Number { mean: mean.sum() };
        };
        let mut weights = vec![0.0; labels.len()];
        known().for_each(|&row| weights[cells[row] as usize] += data.weight(row));
        let seen = (0..labels.len()).filter(|&code| weights[code] > 0.0);
        let seen = in_order(column, &data.conventions, seen.collect());
        let total: f64 = rows.iter().map(|&row| data.weight(row)).sum();
        let mut levels =
            Vec::from_iter(seen.iter().map(|&code| (Some(code), weights[code] / total)));
        if known().count() < rows.len() {
            levels.push((None, 1.0 - weights.iter().sum::<f64>() / total));
        }
        Self::Levels(levels)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Levels(levels) => levels.len().saturating_sub(1),
        }
    }

    /// The position of a cell among the levels.
    pub fn level(&self, cell: f64) -> Option<usize> {
        let Self::Levels(levels) = self else {
            return None;
        };
        let is_it = |level: &(Option<usize>, f64)| level.0.is_none_or(|code| code as f64 == cell);
        levels.iter().position(is_it)
    }

    /// Multiplies the first `width` of `out` by each of its own features in turn.
    fn expand(&self, cell: f64, out: &mut [f64], width: usize) {
        let level = self.level(cell);
        for at in (0..self.width()).rev() {
            let factor = match (self, level) {
                (Self::Number { mean }, _) if cell.is_nan() => *mean,
                (Self::Number { .. }, _) => cell,
                (Self::Levels(_), Some(level)) => f64::from(level == at + 1),
                (Self::Levels(levels), None) => levels[at + 1].1,
            };
            (0..width).for_each(|i| out[at * width + i] = out[i] * factor);
        }
    }
}

impl Design {
    /// Reads `rows` and no others.
    pub fn fit(data: &Dataset, rows: &[usize], products: Vec<Product>) -> Self {
        let coding = |at| Coding::fit(data, rows, at);
        Self {
            codings: (0..data.frame.columns.len()).map(coding).collect(),
            products,
        }
    }

    /// For features that are prepared already.
    pub fn of_features(width: usize) -> Self {
        let alone = |at| Product {
            columns: vec![at],
            is_free: false,
        };
        Self {
            codings: vec![Coding::Number { mean: 0.0 }; width],
            products: (0..width).map(alone).collect(),
        }
    }

    fn width_of(&self, product: &Product) -> usize {
        let widths = product.columns.iter().map(|&at| self.codings[at].width());
        widths.fold(1, usize::saturating_mul)
    }

    fn width_where(&self, is_counted: impl Fn(&Product) -> bool) -> usize {
        let counted = self.products.iter().filter(|product| is_counted(product));
        (counted.map(|product| self.width_of(product))).fold(1, usize::saturating_add)
    }

    /// The number of features: a 1, then the free ones, and then the rest.
    pub fn width(&self) -> usize {
        self.width_where(|_| true)
    }

    /// How many of the first features have a slope for each threshold, the 1 among them.
    pub fn own(&self) -> usize {
        self.width_where(|product| product.is_free)
    }

    /// Each product, and where its features lie.
    pub fn spans(&self) -> Vec<(&Product, Range<usize>)> {
        let mut next = [self.own(), 1];
        let mut spans = Vec::new();
        for product in &self.products {
            let (next, width) = (
                &mut next[usize::from(product.is_free)],
                self.width_of(product),
            );
            spans.push((product, *next..*next + width));
            *next += width;
        }
        spans
    }

    /// `rows` of `cells`, by features.
    pub fn matrix(&self, cells: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
        let mut spans = self.spans();
        spans.retain(|(_, span)| !span.is_empty());
        let fill = |cells: ArrayView1<f64>, out: &mut [f64]| {
            for (product, span) in &spans {
                self.fill(product, cells, &mut out[span.clone()]);
            }
        };
        let mut x = Array2::ones((rows.len(), self.width()));
        for (out, &row) in x.rows_mut().into_iter().zip(rows) {
            fill(cells.row(row), out.into_slice().expect("a row is whole"));
        }
        x
    }

    /// The same walks through the features.
    pub fn of_walks(&self, batch: WalkBatch) -> Vec<Walk> {
        let mut of_column = vec![Vec::new(); self.codings.len()];
        for (product, span) in self.spans().into_iter().filter(|one| !one.1.is_empty()) {
            (product.columns.iter()).for_each(|&at| of_column[at].push((product, span.clone())));
        }
        let starts = self.matrix(batch.starts().view(), &Vec::from_iter(0..batch.walks.len()));
        let mut values = vec![0.0; starts.ncols()];
        let of_walk = |(walk, start): (&Walk, ArrayView1<f64>)| {
            walk.map(start.to_vec(), |cells, column, derived| {
                for (product, span) in &of_column[column] {
                    let values = &mut values[span.clone()];
                    self.fill(product, cells.into(), values);
                    derived.extend(span.clone().zip(values.iter().copied()));
                }
            })
        };
        batch.walks.iter().zip(starts.rows()).map(of_walk).collect()
    }

    /// Writes the features of a product that has some.
    fn fill(&self, product: &Product, cells: ArrayView1<f64>, out: &mut [f64]) {
        let mut width = 1;
        out[0] = 1.0;
        for &at in &product.columns {
            self.codings[at].expand(cells[at], out, width);
            width *= self.codings[at].width();
        }
    }

    /// What each of a column's features is called: `age`, or `sex=f`. The base comes first.
    pub fn level_names(&self, at: usize, column: &Column) -> Vec<String> {
        let (Coding::Levels(levels), Some(labels)) = (&self.codings[at], column.labels()) else {
            return vec![String::new(), column.name.clone()];
        };
        let label = |code: Option<usize>| code.map_or("(missing)", |code| &labels[code]);
        let name = |&(code, _): &(_, f64)| format!("{}={}", column.name, label(code));
        levels.iter().map(name).collect()
    }

    /// Whether a value that was read from a file can read rows of this many cells.
    pub fn validate(&self, cells: usize) -> bool {
        let mut used = self.products.iter().flat_map(|product| &product.columns);
        self.codings.len() == cells && used.all(|&at| at < cells)
    }
}
