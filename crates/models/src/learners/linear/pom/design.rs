//! From a row's cells to its features, as a statistician codes them: a number as it is, a category
//! by an indicator for each value but the base, a spline by its basis, and products of those.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::formula::{ModelFormula, Product};
use super::names::in_order;
use super::spline::Spline;
use crate::contract::{Unsupported, Walk, WalkBatch};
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
    /// A missing cell takes the mean of each basis function.
    Spline { spline: Spline, means: Vec<f64> },
}

impl Coding {
    fn fit(data: &Dataset, rows: &[usize], at: usize, spline_df: Option<usize>) -> Self {
        let (column, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
        let known = || rows.iter().filter(|&&row| !cells[row].is_nan());
        let Some(labels) = column.labels() else {
            let total: f64 = known().map(|&row| data.weight(row)).sum();
            let spline = |df| Spline::at_quantiles(&sorted_cells(data, rows, at), df);
            if let Some(spline) = spline_df.and_then(spline) {
                let mut means = vec![0.0; spline.width()];
                for &row in known() {
                    (means.iter_mut().zip(spline.basis(cells[row])))
                        .for_each(|(mean, value)| *mean += data.weight(row) / total * value);
                }
                return Self::Spline { spline, means };
            }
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
            Self::Spline { spline, .. } => spline.width(),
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

    /// Adds its own features of a cell, without an indicator that is 0.
    fn add_entries(&self, cell: f64, out: &mut Vec<(usize, f64)>) {
        match self {
            Self::Number { mean } => out.push((0, if cell.is_nan() { *mean } else { cell })),
            Self::Spline { means, .. } if cell.is_nan() => {
                out.extend(means.iter().copied().enumerate())
            }
            Self::Spline { spline, .. } => out.extend(spline.basis(cell).enumerate()),
            Self::Levels(levels) => match self.level(cell) {
                Some(level) => out.extend(level.checked_sub(1).map(|at| (at, 1.0))),
                None => out.extend(levels.iter().skip(1).map(|level| level.1).enumerate()),
            },
        }
    }
}

/// The known cells of a column among `rows`, ascending.
pub fn sorted_cells(data: &Dataset, rows: &[usize], column: usize) -> Vec<f64> {
    let cells = rows.iter().map(|&row| data.frame.cells[(row, column)]);
    let mut cells = Vec::from_iter(cells.filter(|cell| !cell.is_nan()));
    cells.sort_unstable_by(f64::total_cmp);
    cells
}

impl Design {
    /// Reads `rows` and no others.
    pub fn fit(
        data: &Dataset,
        rows: &[usize],
        formula: &ModelFormula,
    ) -> Result<Self, Unsupported> {
        let splines = formula
            .spline_df(&data.frame.columns)?
            .into_iter()
            .enumerate();
        Ok(Self {
            codings: splines
                .map(|(at, df)| Coding::fit(data, rows, at, df))
                .collect(),
            products: formula.products(&data.frame.columns)?,
        })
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

    /// Whether most of its features are 0 in any row.
    pub fn is_sparse(&self, product: &Product) -> bool {
        const FEWEST_INDICATORS: usize = 8;
        let codings = product.columns.iter().map(|&at| &self.codings[at]);
        let categories = codings.filter(|coding| matches!(coding, Coding::Levels(_)));
        !product.is_free && categories.map(Coding::width).product::<usize>() >= FEWEST_INDICATORS
    }

    pub fn has_spline(&self, product: &Product) -> bool {
        (product.columns.iter()).any(|&at| matches!(self.codings[at], Coding::Spline { .. }))
    }

    /// Gives `visit` each position in `rows`, and that row's features with their values, but not the
    /// indicators that are 0. The columns in `fixed` have those cells in every row.
    pub fn for_each_row(
        &self,
        cells: ArrayView2<f64>,
        rows: &[usize],
        fixed: &[(usize, f64)],
        mut visit: impl FnMut(usize, &[(usize, f64)]),
    ) {
        let mut spans = self.spans();
        spans.retain(|(_, span)| !span.is_empty());
        let (mut entries, mut own_cells) = (Vec::new(), Array1::zeros(cells.ncols()));
        for (position, &row) in rows.iter().enumerate() {
            own_cells.assign(&cells.row(row));
            fixed.iter().for_each(|&(at, cell)| own_cells[at] = cell);
            entries.clear();
            entries.push((0, 1.0));
            for (product, span) in &spans {
                self.add_entries(product, span.start, own_cells.view(), &mut entries);
            }
            visit(position, &entries);
        }
    }

    /// All rows of `cells`, by features.
    pub fn matrix(&self, cells: ArrayView2<f64>) -> Array2<f64> {
        let mut x = Array2::zeros((cells.nrows(), self.width()));
        self.for_each_row(
            cells,
            &Vec::from_iter(0..cells.nrows()),
            &[],
            |row, entries| {
                (entries.iter()).for_each(|&(feature, value)| x[(row, feature)] = value);
            },
        );
        x
    }

    /// The same walks through the features.
    pub fn of_walks(&self, batch: WalkBatch) -> Vec<Walk> {
        let mut of_column = vec![Vec::new(); self.codings.len()];
        for (product, span) in self.spans().into_iter().filter(|one| !one.1.is_empty()) {
            (product.columns.iter()).for_each(|&at| of_column[at].push((product, span.clone())));
        }
        let starts = self.matrix(batch.starts().view());
        let (mut values, mut entries) = (vec![0.0; starts.ncols()], Vec::new());
        let of_walk = |(walk, start): (&Walk, ArrayView1<f64>)| {
            walk.map(start.to_vec(), |cells, column, derived| {
                for (product, span) in &of_column[column] {
                    values[span.clone()].fill(0.0);
                    self.add_entries(product, span.start, cells.into(), &mut entries);
                    (entries.drain(..)).for_each(|(feature, value)| values[feature] = value);
                    derived.extend(span.clone().map(|feature| (feature, values[feature])));
                }
            })
        };
        batch.walks.iter().zip(starts.rows()).map(of_walk).collect()
    }

    /// Adds the features of a product that has some, which start at `first`.
    fn add_entries(
        &self,
        product: &Product,
        first: usize,
        cells: ArrayView1<f64>,
        entries: &mut Vec<(usize, f64)>,
    ) {
        let (start, mut stride) = (entries.len(), 0);
        for &at in &product.columns {
            let (coding, middle) = (&self.codings[at], entries.len());
            coding.add_entries(cells[at], entries);
            if stride > 0 {
                let end = entries.len();
                for (own, before) in
                    (middle..end).flat_map(|own| (start..middle).map(move |i| (own, i)))
                {
                    let ((level, factor), (feature, value)) = (entries[own], entries[before]);
                    entries.push((feature + level * stride, value * factor));
                }
                entries.drain(start..end);
            }
            stride = stride.max(1) * coding.width();
        }
        entries[start..]
            .iter_mut()
            .for_each(|entry| entry.0 += first);
    }

    /// What each of a column's features is called: `age`, or `sex=f`. The base comes first.
    pub fn level_names(&self, at: usize, column: &Column) -> Vec<String> {
        if let Coding::Spline { spline, .. } = &self.codings[at] {
            let names = (1..=spline.width()).map(|at| format!("{} (spline {at})", column.name));
            return [String::new()].into_iter().chain(names).collect();
        }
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
        let is_whole = |coding: &Coding| !matches!(coding, Coding::Spline { spline, means } if means.len() != spline.width());
        self.codings.len() == cells
            && used.all(|&at| at < cells)
            && self.codings.iter().all(is_whole)
            && self
                .products
                .iter()
                .all(|product| !product.columns.is_empty())
    }
}
