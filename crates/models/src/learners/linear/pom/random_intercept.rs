//! A normal intercept for each group, integrated out by adaptive Gauss-Hermite quadrature.
//!
//! The intercept is sd times a standard normal v, and sd follows the likelihood's own parameters.
//! The likelihood is then even and smooth in sd, so 0 is a value like any other. Its gradient is the
//! posterior mean of the rows' gradient, and its Hessian the mean of theirs less the variance of that
//! gradient (Louis, 1982).

use ndarray::{Array1, Array2, Axis, aview1, s};

use super::clusters::Clusters;
use super::features::BLOCK;
use super::likelihood::Likelihood;
use super::maximum_likelihood::{is_small, penalise};
use crate::control::FitReport;
use crate::control::cancel::checkpoint;
use crate::learners::linear::newton::{self, Iterate, NewtonProblem, ROUNDING};
use crate::math::Cholesky;
use crate::math::linalg::{product, symmetric_eigen, symmetric_product};
use crate::ordinal::Interval;

const POINTS: usize = 15;
/// Quadrature's gradient is exact only for points that stay in place. So they do during a step
/// whose decrement is below the first of these, and from the second on they are never moved again.
const HELD: (f64, f64) = (1.0, 1e-3);
/// A smaller standard deviation is what Newton's method leaves of 0.
const NEGLIGIBLE_SD: f64 = 1e-4;

pub struct RandomIntercept<'a> {
    likelihood: Likelihood<'a>,
    /// The rows of each.
    pub groups: Vec<Vec<usize>>,
    /// The mode of each group's v, and its spread there.
    posteriors: Vec<(f64, f64)>,
    /// The points and the weights for a standard normal.
    rule: [(f64, f64); POINTS],
}

impl<'a> RandomIntercept<'a> {
    pub fn new(likelihood: Likelihood<'a>, groups: &Clusters) -> Self {
        // By Golub and Welsch, from the recurrence of Hermite's polynomials.
        let entry =
            |(i, j): (usize, usize)| f64::from(i.abs_diff(j) == 1) * (i.max(j) as f64).sqrt();
        let recurrence = Array2::from_shape_fn((POINTS, POINTS), entry);
        let (points, vectors) = symmetric_eigen(recurrence.view()).expect("it is finite");
        Self {
            likelihood,
            groups: groups.each().map(Vec::from_iter).collect(),
            posteriors: vec![(0.0, 1.0); groups.count()],
            rule: std::array::from_fn(|at| (points[at], vectors[(0, at)].powi(2))),
        }
    }

    /// Takes `at` from the best parameters without a random intercept to the best ones with it.
    pub fn minimise(
        &mut self,
        penalties: &Array1<f64>,
        at: &mut Array1<f64>,
        tol: f64,
    ) -> FitReport {
        let with_sd = |all: &Array1<f64>, sd| Array1::from_iter(all.iter().copied().chain([sd]));
        *at = with_sd(at, 1.0);
        let mut problem = MarginalLikelihood {
            model: self,
            penalties: with_sd(penalties, 0.0),
            tol,
            hessian: Array2::zeros((0, 0)),
            holds_points: false,
            evaluations: 0,
        };
        let report = newton::minimise(&mut problem, at);
        let sd = &mut at[self.likelihood.size()];
        *sd = if sd.abs() < NEGLIGIBLE_SD {
            0.0
        } else {
            sd.abs()
        };
        self.adapt(at);
        report
    }

    fn ends(&self, at: &Array1<f64>, rows: &[usize]) -> Vec<[Option<f64>; 2]> {
        let ends = |&row: &usize| self.likelihood.ends(at, row, self.likelihood.cuts_of(row));
        rows.iter().map(ends).collect()
    }

    #[inline]
    fn shifted(&self, ends: [Option<f64>; 2], intercept: f64) -> Interval {
        (self.likelihood.link).interval(ends.map(|end| Some(end? - intercept)))
    }

    /// Moves each group's points to its mode, by Newton's method within a bracket.
    fn adapt(&mut self, at: &Array1<f64>) {
        const MAX_STEPS: usize = 200;
        const TOLERANCE: f64 = 1e-2;
        let sd = at[self.likelihood.size()];
        for group in 0..self.groups.len() {
            let ends = self.ends(at, &self.groups[group]);
            let (mut mode, mut low, mut high) = (self.posteriors[group].0, f64::MIN, f64::MAX);
            let mut last_step = f64::MAX;
            for _ in 0..MAX_STEPS {
                let (mut slope, mut curvature) = (mode, 1.0);
                for &ends in &ends {
                    let interval = self.shifted(ends, sd * mode);
                    slope -= sd * (interval.slopes[0] + interval.slopes[1]);
                    curvature += sd * sd * interval.curvatures.as_flattened().iter().sum::<f64>();
                }
                if !(slope.is_finite() && curvature > 0.0) {
                    break;
                }
                // The prior alone has the curvature 1, so the mode is no farther off than the slope.
                (low, high) = (
                    low.max(mode.min(mode - slope)),
                    high.min(mode.max(mode - slope)),
                );
                let step = -slope / curvature;
                if step.abs() * curvature.sqrt() < TOLERANCE {
                    self.posteriors[group] = (mode + step, curvature.sqrt().recip());
                    break;
                }
                let is_safe = (low..=high).contains(&(mode + step)) && step.abs() < 0.5 * last_step;
                let next = if is_safe {
                    mode + step
                } else {
                    low.midpoint(high)
                };
                (last_step, mode) = ((next - mode).abs(), next);
            }
        }
    }

    /// As [`Likelihood::derivatives`], at the points where they stand.
    pub fn derivatives(&self, parameters: Array1<f64>, min_slope: f64) -> (Iterate, Array2<f64>) {
        let (size, likelihood) = (self.likelihood.size(), &self.likelihood);
        let (sd, mut objective) = (parameters[size], 0.0);
        let mut means = vec![Interval::default(); likelihood.ranks.len()];
        // The slope in sd, and the Hessian's row of it.
        let (mut sd_slope, mut sd_row) = (0.0, vec![0.0; size + 1]);
        let (mut hessian, mut intervals) = (Array2::zeros((size + 1, size + 1)), Vec::new());
        let blocks = self.groups.chunks(BLOCK / POINTS);
        for (groups, posteriors) in blocks.zip(self.posteriors.chunks(BLOCK / POINTS)) {
            checkpoint();
            let mut deviations = Array2::zeros((groups.len() * POINTS, size + 1));
            let each = deviations.axis_chunks_iter_mut(Axis(0), POINTS);
            for ((rows, &(mode, spread)), mut deviations) in groups.iter().zip(posteriors).zip(each)
            {
                let points = self.rule.map(|(point, _)| mode + spread * point);
                intervals.clear();
                let ends = self.ends(&parameters, rows).into_iter();
                intervals.extend(ends.map(|ends| points.map(|v| self.shifted(ends, sd * v))));
                let logs: [f64; POINTS] = std::array::from_fn(|q| {
                    let ((point, weight), v) = (self.rule[q], points[q]);
                    let loss: f64 = intervals.iter().map(|row| row[q].loss).sum();
                    (weight * spread).ln() + 0.5 * (point * point - v * v) - loss
                });
                let largest = logs.iter().copied().fold(f64::MIN, f64::max);
                let shares = logs.map(|log| (log - largest).exp());
                let total: f64 = shares.iter().sum();
                let shares = shares.map(|share| share / total);
                objective -= largest + total.ln();
                for (&row, intervals) in rows.iter().zip(&intervals) {
                    let (mean, mut across) = (&mut means[row], [0.0; 2]);
                    let gradients = deviations
                        .as_slice_mut()
                        .expect("it is whole")
                        .chunks_mut(size + 1);
                    for (q, gradient) in gradients.enumerate().filter(|one| shares[one.0] > 0.0) {
                        let (interval, share, v) = (&intervals[q], shares[q], points[q]);
                        for (end, [lower, upper]) in interval.curvatures.into_iter().enumerate() {
                            mean.slopes[end] += share * interval.slopes[end];
                            mean.curvatures[end][0] += share * lower;
                            mean.curvatures[end][1] += share * upper;
                            across[end] -= share * v * (lower + upper);
                            sd_row[size] += share * v * v * (lower + upper);
                            gradient[size] -= v * interval.slopes[end];
                        }
                        likelihood.add_slopes(row, interval.slopes, gradient);
                    }
                    likelihood.add_slopes(row, across, &mut sd_row);
                }
                let mean = product(aview1(&shares).insert_axis(Axis(0)), deviations.view());
                sd_slope += mean[(0, size)];
                for (mut gradient, share) in deviations.rows_mut().into_iter().zip(shares) {
                    let root = share.sqrt();
                    gradient.zip_mut_with(&mean.row(0), |own, mean| *own = (*own - mean) * root);
                }
            }
            hessian -= &symmetric_product(deviations.view(), deviations.view());
        }
        let (_, gradient, of_rows) = likelihood.sum_over_rows(|row| means[row], min_slope);
        hessian
            .slice_mut(s![..size, ..size])
            .scaled_add(1.0, &of_rows);
        hessian.row_mut(size).scaled_add(1.0, &aview1(&sd_row));
        (hessian.slice_mut(s![..size, size])).scaled_add(1.0, &aview1(&sd_row[..size]));
        let iterate = Iterate {
            parameters,
            objective,
            gradient: gradient.into_iter().chain([sd_slope]).collect(),
        };
        (iterate, hessian)
    }

    /// For each feature, whether it is constant within every group.
    pub fn are_between_groups(&self) -> Vec<bool> {
        let x = self.likelihood.x;
        let (mut are_between, mut gaps) = (vec![true; x.width()], vec![0.0; x.width()]);
        for pair in self.groups.iter().flat_map(|rows| rows.windows(2)) {
            x.add_to(pair[0], 0, 1.0, &mut gaps);
            x.add_to(pair[1], 0, -1.0, &mut gaps);
            for (feature, _) in pair.iter().flat_map(|&row| x.entries(row, 0)) {
                are_between[feature] &= std::mem::take(&mut gaps[feature]) == 0.0;
            }
        }
        are_between
    }
}

struct MarginalLikelihood<'a, 'b> {
    model: &'b mut RandomIntercept<'a>,
    penalties: Array1<f64>,
    tol: f64,
    /// At the point last evaluated.
    hessian: Array2<f64>,
    holds_points: bool,
    /// Since the last direction.
    evaluations: usize,
}

impl NewtonProblem for MarginalLikelihood<'_, '_> {
    fn evaluate(&mut self, parameters: Array1<f64>) -> Iterate {
        if !self.holds_points {
            self.model.adapt(&parameters);
        }
        self.evaluations += 1;
        let mut iterate;
        (iterate, self.hessian) = self.model.derivatives(parameters, 0.0);
        penalise(&self.penalties, &mut iterate, &mut self.hessian);
        iterate
    }

    /// Newton's, but that sd always moves downhill, and by no more than a trusted amount.
    fn direction(&mut self, iterate: &Iterate) -> Array1<f64> {
        /// A line search with more has met the error of quadrature.
        const MOST_EVALUATIONS: usize = 4;
        let (size, gradient) = (iterate.gradient.len() - 1, &iterate.gradient);
        let factor = Cholesky::of(self.hessian.slice(s![..size, ..size]), ROUNDING);
        let across = self.hessian.slice(s![size, ..size]);
        let [step, along_sd] =
            [gradient.slice(s![..size]), across].map(|right| -factor.solve(right));
        let curvature = self.hessian[(size, size)] + across.dot(&along_sd);
        let (slope, limit) = (
            gradient[size] + across.dot(&step),
            0.5 * iterate.parameters[size].abs() + 0.1,
        );
        // The loss is convex in the other parameters, but not always in sd.
        let sd_step = match curvature > 0.0 {
            true => (-slope / curvature).clamp(-limit, limit),
            false => -limit.copysign(slope),
        };
        let direction = Array1::from_iter((step + along_sd * sd_step).into_iter().chain([sd_step]));
        let was_slow = std::mem::take(&mut self.evaluations) > MOST_EVALUATIONS;
        self.holds_points = was_slow || -gradient.dot(&direction) < HELD.0;
        direction
    }

    fn certify(&mut self, iterate: &mut Iterate, decrement: f64, _: bool) -> (Option<f64>, bool) {
        if self.holds_points && decrement > HELD.1 {
            self.holds_points = false;
            *iterate = self.evaluate(iterate.parameters.clone());
        }
        (None, is_small(decrement, self.tol))
    }
}

/// Points of a standard normal, with weights, at which a link's distribution is averaged over an
/// intercept with this `sd`. Even steps suit any sd, where Hermite's points would lie too far apart.
pub fn averaging_points(sd: f64) -> Vec<(f64, f64)> {
    const REACH: f64 = 6.0;
    let step = (0.7 / sd).clamp(0.01, 0.75);
    let count = if sd > 0.0 { (REACH / step) as i32 } else { 0 };
    let points = (-count..=count).map(|at| f64::from(at) * step);
    let density = |v: f64| (-0.5 * v * v).exp();
    let total: f64 = points.clone().map(density).sum();
    points.map(|v| (v, density(v) / total)).collect()
}
