//! The negative log-likelihood of a cumulative link model, and its derivatives.
//!
//! A row starts with a 1 and its free features, for which each threshold has slopes of its own.
//! The parameters are those, threshold after threshold, and then the slopes that all share. So the
//! first of each threshold's own is minus the threshold.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, s};

use super::features::Features;
use crate::learners::linear::newton::Iterate;
use crate::ordinal::{Interval, Link};

/// Of as many of the first rows of `x` as there are `ranks`.
#[derive(Clone, Copy)]
pub struct Likelihood<'a> {
    pub link: Link,
    pub x: &'a Features,
    /// How many of the first features have a slope for each threshold, the 1 among them.
    pub own: usize,
    pub cuts: usize,
    pub ranks: &'a [usize],
    pub weights: &'a [f64],
}

impl Likelihood<'_> {
    pub fn size(&self) -> usize {
        self.offset() + self.x.width()
    }

    /// What a shared feature's parameter lies after the feature's own position.
    fn offset(&self) -> usize {
        (self.cuts - 1) * self.own
    }

    /// Each feature's slope at a threshold.
    pub fn slopes_at(&self, at: &Array1<f64>, cut: usize) -> Array1<f64> {
        Array1::from_shape_fn(self.x.width(), |feature| at[self.position(feature, cut)])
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

    /// The thresholds below and above a row's rank. Those that are not under `cuts` do not exist.
    #[inline]
    pub fn cuts_of(&self, row: usize) -> [usize; 2] {
        [self.ranks[row].wrapping_sub(1), self.ranks[row]]
    }

    /// A threshold less a row's score, for each of `cuts` that there is.
    #[inline]
    pub fn ends(&self, at: &Array1<f64>, row: usize, cuts: [usize; 2]) -> [Option<f64>; 2] {
        let (at, own) = (
            at.as_slice().expect("it is whole"),
            &self.x.dense_row(row)[..self.own],
        );
        let score = self.x.dot(row, self.own, &at[self.offset()..]);
        let end = |cut: usize| {
            let parts = own.iter().zip(&at[cut * self.own..]).map(|(a, b)| a * b);
            -parts.sum::<f64>() - score
        };
        cuts.map(|cut| (cut < self.cuts).then(|| end(cut)))
    }

    /// How fast the lower and the upper ends of `rows` fall along each column of `directions`.
    pub fn ends_along(&self, rows: &[usize], directions: ArrayView2<f64>) -> [Array2<f64>; 2] {
        let both = (self.x).times(rows, self.own, directions.slice(s![self.offset().., ..]));
        [0, 1].map(|side| {
            let mut ends = both.clone();
            for (mut end, &row) in ends.rows_mut().into_iter().zip(rows) {
                let (cut, own) = (self.cuts_of(row)[side], &self.x.dense_row(row)[..self.own]);
                for (feature, &cell) in own.iter().enumerate().filter(|_| cut < self.cuts) {
                    end.scaled_add(cell, &directions.row(self.position(feature, cut)));
                }
            }
            ends
        })
    }

    #[inline]
    pub fn interval(&self, at: &Array1<f64>, row: usize) -> Interval {
        self.link.interval(self.ends(at, row, self.cuts_of(row)))
    }

    /// Adds a row's part in the gradient.
    pub fn add_score(&self, at: &Array1<f64>, row: usize, out: ArrayViewMut1<f64>) {
        let out = out.into_slice().expect("it is whole");
        self.add_slopes(row, self.interval(at, row).slopes, out);
    }

    /// Adds the gradient of a loss that has these `slopes` in the row's ends.
    #[inline]
    pub fn add_slopes(&self, row: usize, slopes: [f64; 2], out: &mut [f64]) {
        let slopes = slopes.map(|slope| -self.weights[row] * slope);
        self.add_along_ends(row, slopes, out);
    }

    /// Adds the row's features to the parameters of each end, times that end's factor.
    #[inline]
    fn add_along_ends(&self, row: usize, factors: [f64; 2], out: &mut [f64]) {
        let own = &self.x.dense_row(row)[..self.own];
        for (cut, factor) in self.cuts_of(row).into_iter().zip(factors) {
            if cut < self.cuts {
                (out[cut * self.own..].iter_mut().zip(own))
                    .for_each(|(out, cell)| *out += factor * cell);
            }
        }
        (self.x).add_to(
            row,
            self.own,
            factors[0] + factors[1],
            &mut out[self.offset()..],
        );
    }

    /// The loss with its gradient, and the Hessian. An end whose slope is below `min_slope` adds no
    /// curvature. The loss is not finite where the thresholds of some row's rank are out of order.
    pub fn derivatives(&self, parameters: Array1<f64>, min_slope: f64) -> (Iterate, Array2<f64>) {
        let interval = |row| self.interval(&parameters, row);
        let (objective, gradient, hessian) = self.sum_over_rows(interval, min_slope);
        let iterate = Iterate {
            parameters,
            objective,
            gradient,
        };
        (iterate, hessian)
    }

    /// The same, from what each row's loss is in its two ends.
    pub fn sum_over_rows(
        &self,
        interval: impl Fn(usize) -> Interval,
        min_slope: f64,
    ) -> (f64, Array1<f64>, Array2<f64>) {
        let (size, shared) = (self.size(), self.cuts * self.own);
        let (mut loss, mut gradient) = (0.0, vec![0.0; size]);
        let mut hessian = vec![0.0; size * size];
        let mut of_scores = Vec::with_capacity(self.ranks.len());
        for (row, &weight) in self.weights.iter().enumerate() {
            let interval = interval(row);
            loss += weight * interval.loss;
            self.add_slopes(row, interval.slopes, &mut gradient);
            let is_active =
                (interval.slopes).map(|slope| slope.abs() * weight.min(1.0) >= min_slope);
            let curvature = |a: usize, b: usize| match is_active[a] && is_active[b] {
                true => weight * interval.curvatures[a][b],
                false => 0.0,
            };
            let curvatures = [0, 1].map(|a| [0, 1].map(|b| curvature(a, b)));
            for (cut, curvatures) in self.cuts_of(row).into_iter().zip(curvatures) {
                let own = self.x.dense_row(row)[..self.own].iter().enumerate();
                for (feature, cell) in own.filter(|_| cut < self.cuts) {
                    let out = &mut hessian[(cut * self.own + feature) * size..][..size];
                    self.add_along_ends(row, curvatures.map(|one| one * cell), out);
                }
            }
            of_scores.push(curvatures.iter().map(|pair| pair[0] + pair[1]).sum());
        }
        let mut hessian = Array2::from_shape_vec((size, size), hessian).expect("it is square");
        if loss.is_finite() {
            let (gram, across) = (
                self.x.gram(&of_scores),
                hessian.slice(s![..shared, shared..]).to_owned(),
            );
            (hessian.slice_mut(s![shared.., shared..]))
                .assign(&gram.slice(s![self.own.., self.own..]));
            hessian
                .slice_mut(s![shared.., ..shared])
                .assign(&across.t());
        }
        (loss, gradient.into(), hessian)
    }
}
