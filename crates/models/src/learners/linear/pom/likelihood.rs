//! The negative log-likelihood of a cumulative link model, and its derivatives.
//!
//! A row starts with a 1 and its free features, for which each threshold has slopes of its own.
//! The parameters are those, threshold after threshold, and then the slopes that all share. So the
//! first of each threshold's own is minus the threshold.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, Axis, s};

use crate::control::cancel::checkpoint;
use crate::learners::linear::newton::Iterate;
use crate::math::linalg::product;
use crate::ordinal::{Interval, Link};

/// Rows that enter a product of matrices at once.
pub const BLOCK: usize = 512;

#[derive(Clone, Copy)]
pub struct Likelihood<'a> {
    pub link: Link,
    pub x: ArrayView2<'a, f64>,
    /// How many of the first features have a slope for each threshold, the 1 among them.
    pub own: usize,
    pub cuts: usize,
    pub ranks: &'a [usize],
    pub weights: &'a [f64],
}

/// Parameters that a row's likelihood depends on.
struct ParameterBlock {
    parameters: Range<usize>,
    features: Range<usize>,
    /// The ends of the row's interval that they move: 0 is the lower, and 1 the upper.
    ends: Range<usize>,
}

impl Likelihood<'_> {
    pub fn size(&self) -> usize {
        self.x.ncols() + (self.cuts - 1) * self.own
    }

    /// The parameter that is a feature's slope at a threshold.
    pub fn position(&self, feature: usize, cut: usize) -> usize {
        let block = if feature < self.own {
            cut
        } else {
            self.cuts - 1
        };
        block * self.own + feature
    }

    /// The best parameters that have no slopes.
    pub fn start(&self) -> Array1<f64> {
        let mut masses = vec![0.0; self.cuts + 1];
        for (&rank, weight) in self.ranks.iter().zip(self.weights) {
            masses[rank] += weight;
        }
        let mut start = Array1::zeros(self.size());
        for (cut, threshold) in self.link.thresholds(&masses).enumerate() {
            start[self.position(0, cut)] = -threshold;
        }
        start
    }

    /// A threshold less a row's score, for each of `cuts` that there is.
    pub fn ends<const N: usize>(
        &self,
        at: &Array1<f64>,
        row: usize,
        cuts: [usize; N],
    ) -> [Option<f64>; N] {
        let (own, shared) = self.x.row(row).split_at(Axis(0), self.own);
        let score = shared.dot(&at.slice(s![self.cuts * self.own..]));
        let end =
            |cut: usize| -own.dot(&at.slice(s![cut * self.own..(cut + 1) * self.own])) - score;
        cuts.map(|cut| (cut < self.cuts).then(|| end(cut)))
    }

    /// How fast the lower and the upper ends of `rows` fall along each column of `directions`.
    pub fn ends_along(&self, rows: &[usize], directions: ArrayView2<f64>) -> [Array2<f64>; 2] {
        let x = self.x.select(Axis(0), rows);
        let (own, shared) = x.view().split_at(Axis(1), self.own);
        let both = product(shared, directions.slice(s![self.cuts * self.own.., ..]));
        [1, 0].map(|below| {
            let mut ends = both.clone();
            for ((mut end, own), &row) in ends.rows_mut().into_iter().zip(own.rows()).zip(rows) {
                let cut = self.ranks[row].wrapping_sub(below);
                for (feature, &cell) in own.iter().enumerate().filter(|_| cut < self.cuts) {
                    end.scaled_add(cell, &directions.row(self.position(feature, cut)));
                }
            }
            ends
        })
    }

    /// Of a row, if it had this rank.
    pub fn interval(&self, at: &Array1<f64>, row: usize, rank: usize) -> Interval {
        (self.link).interval(self.ends(at, row, [rank.wrapping_sub(1), rank]))
    }

    fn parts(&self, rank: usize) -> impl Iterator<Item = ParameterBlock> {
        let own = move |cut: usize| ParameterBlock {
            parameters: cut * self.own..(cut + 1) * self.own,
            features: 0..self.own,
            ends: cut + 1 - rank..cut + 2 - rank,
        };
        let shared = ParameterBlock {
            parameters: self.cuts * self.own..self.size(),
            features: self.own..self.x.ncols(),
            ends: 0..2,
        };
        let cuts = rank.saturating_sub(1)..self.cuts.min(rank + 1);
        cuts.map(own).chain([shared])
    }

    /// Adds a row's part in the gradient.
    pub fn add_score(&self, at: &Array1<f64>, row: usize, out: ArrayViewMut1<f64>) {
        self.add_slopes(row, self.interval(at, row, self.ranks[row]).slopes, out);
    }

    /// Adds the gradient of a loss that has these `slopes` in the row's ends.
    pub fn add_slopes(&self, row: usize, slopes: [f64; 2], mut out: ArrayViewMut1<f64>) {
        for part in self.parts(self.ranks[row]) {
            let slope = -self.weights[row] * slopes[part.ends].iter().sum::<f64>();
            let features = self.x.slice(s![row, part.features]);
            (out.slice_mut(s![part.parameters])).scaled_add(slope, &features);
        }
    }

    /// The loss with its gradient, and the Hessian. An end whose slope is below `min_slope` adds no
    /// curvature. The loss is not finite where the thresholds of some row's rank are out of order.
    pub fn derivatives(&self, parameters: Array1<f64>, min_slope: f64) -> (Iterate, Array2<f64>) {
        let mut hessian = Array2::zeros((self.size(), self.size()));
        let mut all = Iterate {
            parameters,
            objective: 0.0,
            gradient: Array1::zeros(self.size()),
        };
        let mut by_rank = vec![Vec::new(); self.cuts + 1];
        (self.ranks.iter().enumerate()).for_each(|(row, &rank)| by_rank[rank].push(row));
        for rows in by_rank.iter().flat_map(|rows| rows.chunks(BLOCK)) {
            checkpoint();
            let (mut curvatures, mut loss) = (Vec::with_capacity(rows.len()), 0.0);
            for &row in rows {
                let (interval, weight) = (
                    self.interval(&all.parameters, row, self.ranks[row]),
                    self.weights[row],
                );
                loss += weight * interval.loss;
                self.add_slopes(row, interval.slopes, all.gradient.view_mut());
                let is_active =
                    (interval.slopes).map(|slope| slope.abs() * weight.min(1.0) >= min_slope);
                let curvature = |a: usize, b: usize| match is_active[a] && is_active[b] {
                    true => weight * interval.curvatures[a][b],
                    false => 0.0,
                };
                curvatures.push([0, 1].map(|a| [0, 1].map(|b| curvature(a, b))));
            }
            all.objective += loss;
            if !loss.is_finite() {
                break;
            }
            self.add_curvatures(rows, &curvatures, &mut hessian);
        }
        (all, hessian)
    }

    /// Of rows that have one rank.
    fn add_curvatures(&self, rows: &[usize], each: &[[[f64; 2]; 2]], hessian: &mut Array2<f64>) {
        let x = Array2::from_shape_fn((rows.len(), self.x.ncols()), |(i, j)| self.x[(rows[i], j)]);
        let parts = Vec::from_iter(self.parts(self.ranks[rows[0]]));
        for (i, a) in parts.iter().enumerate() {
            for (j, b) in parts.iter().enumerate().skip(i) {
                let mut weighted = x.slice(s![.., a.features.clone()]).to_owned();
                for (mut row, curvatures) in weighted.rows_mut().into_iter().zip(each) {
                    let of_a = curvatures[a.ends.clone()].iter();
                    row *= of_a.flat_map(|pair| &pair[b.ends.clone()]).sum::<f64>();
                }
                let block = product(weighted.t(), x.slice(s![.., b.features.clone()]));
                let mut add =
                    |down: &ParameterBlock, across: &ParameterBlock, block: ArrayView2<f64>| {
                        let place = s![down.parameters.clone(), across.parameters.clone()];
                        hessian.slice_mut(place).scaled_add(1.0, &block);
                    };
                add(a, b, block.view());
                if i != j {
                    add(b, a, block.t());
                }
            }
        }
    }
}
