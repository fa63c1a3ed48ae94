//! Sums over sets of rows that are independent of each other: the sandwich, the jackknife, and how
//! many of the sets an estimate rests on.

use ndarray::{Array1, Array2, ArrayViewMut1, Zip, aview1};

use super::features::BLOCK;
use super::likelihood::Likelihood;
use crate::control::cancel::checkpoint;
use crate::math::linalg::symmetric_product;

/// Each row after its cluster, sorted.
pub struct Clusters(Vec<(usize, usize)>);

/// How the clusters share a parameter's variance, if the model is right: their partial leverages.
#[derive(Clone, Copy, Default)]
pub struct Leverages {
    /// Their sum.
    pub variance: f64,
    squares: f64,
    largest: f64,
}

impl Leverages {
    /// The number of equal clusters that would be as informative.
    pub fn effective_clusters(&self) -> f64 {
        self.variance * self.variance / self.squares
    }

    pub fn largest_share(&self) -> f64 {
        self.largest / self.variance
    }
}

impl Clusters {
    pub fn new(cluster_of_row: impl Iterator<Item = usize>) -> Self {
        let mut pairs = Vec::from_iter(cluster_of_row.zip(0..));
        pairs.sort_unstable();
        Self(pairs)
    }

    /// The rows of each.
    pub fn each(&self) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        (self.0.chunk_by(|a, b| a.0 == b.0)).map(|pairs| pairs.iter().map(|pair| pair.1))
    }

    pub fn count(&self) -> usize {
        self.each().count()
    }

    /// The middle of the sandwich: the squares of the clusters' summed scores, times G / (G - 1).
    pub fn meat(&self, size: usize, add_score: impl Fn(usize, ArrayViewMut1<f64>)) -> Array2<f64> {
        let count = self.count() as f64;
        let sum = |rows: &[usize], mut sum: ArrayViewMut1<f64>| {
            rows.iter().for_each(|&row| add_score(row, sum.view_mut()));
        };
        self.sum_of_squares(size, sum) * (count / (count - 1.0))
    }

    /// Of the vectors that `fill` makes of each cluster's rows.
    fn sum_of_squares(
        &self,
        size: usize,
        fill: impl Fn(&[usize], ArrayViewMut1<f64>),
    ) -> Array2<f64> {
        let (mut total, mut clusters) = (Array2::zeros((size, size)), self.each().peekable());
        let count = self.count();
        while clusters.peek().is_some() {
            checkpoint();
            let mut vectors = Array2::zeros((BLOCK.min(count), size));
            for (vector, rows) in vectors.rows_mut().into_iter().zip(&mut clusters) {
                fill(&Vec::from_iter(rows), vector);
            }
            total += &symmetric_product(vectors.view(), vectors.view());
        }
        total
    }

    /// The covariance from leaving out each cluster in turn, by one Newton step (MacKinnon, Nielsen
    /// and Webb, 2023). `inverse` is that of the information.
    pub fn jackknife(
        &self,
        likelihood: &Likelihood,
        at: &Array1<f64>,
        inverse: &Array2<f64>,
    ) -> Array2<f64> {
        // The step solves (A - A_g) step = score. Iterating needs no factor for each cluster, and
        // converges at the rate of the cluster's leverage.
        const MAX_ITERATIONS: usize = 50;
        const TOLERANCE: f64 = 1e-8;
        let step_without = |rows: &[usize], mut step: ArrayViewMut1<f64>| {
            let interval = |&row: &usize| likelihood.interval(at, row);
            let intervals = Vec::from_iter(rows.iter().map(interval));
            let mut right = vec![0.0; at.len()];
            for (&row, interval) in rows.iter().zip(&intervals) {
                likelihood.add_slopes(row, interval.slopes, &mut right);
            }
            let mut first = None;
            for _ in 0..MAX_ITERATIONS {
                let more = inverse.dot(&aview1(&right));
                step += &more;
                let size = more.dot(&aview1(&right));
                if size <= TOLERANCE * *first.get_or_insert(size) {
                    break;
                }
                right.fill(0.0);
                for (&row, interval) in rows.iter().zip(&intervals) {
                    let ends = likelihood.ends(&more, row, likelihood.cuts_of(row));
                    let [lower, upper] = ends.map(Option::unwrap_or_default);
                    let slopes = interval.curvatures.map(|[a, b]| a * lower + b * upper);
                    likelihood.add_slopes(row, slopes, &mut right);
                }
            }
        };
        let count = self.count() as f64;
        self.sum_of_squares(at.len(), step_without) * ((count - 1.0) / count)
    }

    /// For each parameter.
    pub fn leverages(
        &self,
        likelihood: &Likelihood,
        at: &Array1<f64>,
        inverse: &Array2<f64>,
    ) -> Vec<Leverages> {
        let mut all = vec![Leverages::default(); at.len()];
        let (mut own, mut next) = (Array1::zeros(at.len()), self.0.iter().skip(1));
        for block in self.0.chunks(BLOCK) {
            checkpoint();
            let rows = Vec::from_iter(block.iter().map(|pair| pair.1));
            let [lower, upper] = likelihood.ends_along(&rows, inverse.view());
            for (i, &(cluster, row)) in block.iter().enumerate() {
                let interval = likelihood.interval(at, row);
                let ([[a, b], [_, c]], weight) = (interval.curvatures, likelihood.weights[row]);
                (Zip::from(&mut own).and(lower.row(i)).and(upper.row(i))).for_each(|own, l, u| {
                    *own += weight * weight * (a * l * l + 2.0 * b * l * u + c * u * u);
                });
                if next.next().is_none_or(|pair| pair.0 != cluster) {
                    for (sums, own) in all.iter_mut().zip(&mut own) {
                        let own: f64 = std::mem::take(own);
                        sums.variance += own;
                        sums.squares += own * own;
                        sums.largest = sums.largest.max(own);
                    }
                }
            }
        }
        all
    }

    /// How many times the variance grows because the rows of a cluster, whose features are equal,
    /// agree in their residuals too. It is 1 unless they agree beyond chance.
    pub fn design_effect(&self, likelihood: &Likelihood, at: &Array1<f64>) -> f64 {
        const STANDARD_ERRORS: f64 = 2.5;
        let residual = |row: usize| {
            let [lower, upper] = likelihood.interval(at, row).slopes;
            likelihood.weights[row] * (lower + upper)
        };
        let (mut squares, mut products, mut spread) = (0.0, 0.0, 0.0);
        for rows in self.each() {
            let (sum, own) = (rows.map(residual)).fold((0.0, 0.0), |(a, b), r| (a + r, b + r * r));
            let between: f64 = sum * sum - own;
            squares += own;
            products += between;
            spread += between * between;
        }
        match products > STANDARD_ERRORS * spread.sqrt() {
            true => 1.0 + products / squares,
            false => 1.0,
        }
    }
}
