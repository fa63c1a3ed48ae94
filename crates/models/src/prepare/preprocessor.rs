//! Everything between a row of the data and the features that a learner sees.

use ndarray::{Array2, ArrayView2};

use super::landmarks::SAMPLED_ROWS;
use super::nystrom::{Nystrom, Rbf};
use super::scaling::Scaling;
use super::summary::cells;
use crate::data::{Column, Dataset};
use crate::math::{Purpose, Seed};

/// How to preprocess rows. Fits with equal options share one fitted [`Preprocessor`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preprocessing {
    pub standardize: bool,
    pub rbf: Option<Rbf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preprocessor {
    pub(crate) scaling: Scaling,
    /// The columns in which a missing category takes the mean, ascending.
    pub(crate) imputed: Vec<usize>,
    pub(crate) kernel: Option<Nystrom>,
}

impl Preprocessor {
    /// Reads `rows`, whose weights are above 0, and no others.
    /// `None` if the kernel's matrix cannot be decomposed.
    pub fn fit(
        data: &Dataset,
        rows: &[usize],
        preprocessing: Preprocessing,
        seed: Seed,
    ) -> Option<Self> {
        let scaling = Scaling::fit(data, rows, preprocessing.standardize);
        let mut preprocessor = Self {
            imputed: scaling.complete_categories(rows.len()),
            scaling,
            kernel: None,
        };
        if let Some(rbf) = preprocessing.rbf {
            let mut sample = weighted_shuffle(data, rows, seed);
            sample.truncate(SAMPLED_ROWS.saturating_mul(rbf.landmarks));
            let scaled = preprocessor.matrix(data.frame.cells.view(), &sample);
            preprocessor.kernel = Some(Nystrom::fit(scaled, preprocessing.standardize, rbf)?);
        }
        Some(preprocessor)
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        (self.kernel.as_ref()).map_or_else(|| self.scaling.width(), Nystrom::width)
    }

    /// Writes the features of one row of the row-major `x`.
    pub fn fill(&self, x: ArrayView2<f64>, row: usize, out: &mut [f64]) {
        match &self.kernel {
            None => self.scaling.fill(cells(x, row), &self.imputed, out),
            Some(kernel) => {
                let mut scaled = vec![0.0; self.scaling.width()];
                self.scaling.fill(cells(x, row), &self.imputed, &mut scaled);
                kernel.fill(&mut scaled, out);
            }
        }
    }

    /// `rows` by features.
    pub fn matrix(&self, x: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
        let width = self.width();
        let mut features = vec![0.0; rows.len() * width];
        for (out, &row) in features.chunks_exact_mut(width.max(1)).zip(rows) {
            self.fill(x, row, out);
        }
        Array2::from_shape_vec((rows.len(), width), features).expect("it was made in this shape")
    }

    /// The features' names, unless a kernel has mixed the columns.
    pub fn names(&self, columns: &[Column]) -> Option<Vec<String>> {
        self.scaling
            .names(columns)
            .filter(|_| self.kernel.is_none())
    }

    /// What each column is multiplied by, if every feature is one numeric column.
    pub fn factors(&self) -> Option<Vec<f64>> {
        self.scaling.factors().filter(|_| self.kernel.is_none())
    }

    /// Whether a value that was read from a file fits these columns.
    pub fn validate(&self, columns: &[Column]) -> bool {
        self.scaling.validate(columns)
            && (self.kernel.iter()).all(|kernel| kernel.validate(self.scaling.width()))
    }
}

/// The rows in a random order, in which a row of weight 2 comes as early as the first of two would.
fn weighted_shuffle(data: &Dataset, rows: &[usize], seed: Seed) -> Vec<usize> {
    let mut order = rows.to_vec();
    seed.stream(Purpose::Landmarks).shuffle(&mut order);
    let Some(weights) = &data.weights else {
        return order;
    };
    // Weighted sampling by exponential waiting times. The times are the quantiles of the shuffle,
    // so that equal weights leave it as it is.
    let time = |(place, row): (usize, usize)| {
        let quantile = (place as f64 + 0.5) / rows.len() as f64;
        (-(-quantile).ln_1p() / weights[row], row)
    };
    let mut timed: Vec<_> = order.into_iter().enumerate().map(time).collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.into_iter().map(|(_, row)| row).collect()
}
