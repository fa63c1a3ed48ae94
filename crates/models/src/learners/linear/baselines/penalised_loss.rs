//! The problem of minimising loss(scores, offsets) + gamma |W|^2, where the scores are W times the rows and the
//! offsets (intercepts or thresholds) are not penalised.
//!
//! Newton steps come from preconditioned conjugate gradients, so no Hessian is stored. Once the
//! offsets are at their best for W, the objective is 2 gamma strongly convex in W, and
//! |gradient|^2 / (4 gamma) is the duality gap.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, azip, s};

use crate::learners::linear::newton::{Iterate, MAX_STEPS, NewtonProblem, ROUNDING, line_search};
use crate::learners::linear::predictor::Readout;
use crate::math::conjugate_gradient;
use crate::math::linalg::multiply;

const MAX_CONJUGATE_STEPS: usize = 500;
/// How much each Newton system's squared residual must shrink.
const FORCING: f64 = 1e-3;
/// The relative error of each term of a gradient.
const ROUNDING_IN_TERMS: f64 = 4.0 * f64::EPSILON;
/// Along an axis whose sum of squares is this many times gamma, those errors would show in the gap.
const HUGE_AXIS: f64 = 1e16;
/// Rows that are squared at once.
const BLOCK: usize = 512;

/// A convex loss. Its slices hold the scores, outputs by rows, and then the offsets.
pub trait ScoreLoss {
    /// Scores for each row.
    fn outputs(&self) -> usize {
        1
    }

    /// The best offsets for scores of zero.
    fn start(&self) -> Vec<f64>;

    /// The loss, not finite outside its domain. Adds the gradient and the Hessian's diagonal to
    /// their zeroed slices, and remembers what `hessian_product` needs.
    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64;

    /// Adds the Hessian of the last `evaluate` times `direction` to the zeroed `out`.
    fn hessian_product(&self, direction: &[f64], out: &mut [f64]);

    /// How to predict at the point of the last `evaluate`, which has these offsets.
    fn readout(&self, offsets: &[f64]) -> InterceptsAndReadout;
}

/// Parameters are one vector: W, outputs by axes, and then the offsets.
pub struct PenalisedLoss<'a> {
    rows: ArrayView2<'a, f64>,
    /// Each axis's sum of squares.
    sums_of_squares: Array1<f64>,
    loss: &'a mut dyn ScoreLoss,
    pub gamma: f64,
    tol: f64,
    /// These three are in the loss's layout.
    input: Vec<f64>,
    output: Vec<f64>,
    diagonal: Vec<f64>,
}

impl<'a> PenalisedLoss<'a> {
    pub fn new(rows: ArrayView2<'a, f64>, loss: &'a mut dyn ScoreLoss, tol: f64) -> Self {
        let buffer = vec![0.0; loss.outputs() * rows.nrows() + loss.start().len()];
        let mut sums_of_squares = Array1::zeros(rows.ncols());
        for row in rows.rows() {
            azip!((spread in &mut sums_of_squares, &cell in row) *spread += cell * cell);
        }
        Self {
            rows,
            sums_of_squares,
            loss,
            gamma: 0.0,
            tol,
            input: buffer.clone(),
            output: buffer.clone(),
            diagonal: buffer,
        }
    }

    pub fn overflows(&self) -> bool {
        !self.sums_of_squares.iter().all(|sum| sum.is_finite())
    }

    /// The best parameters that have no weights.
    pub fn start(&self) -> Array1<f64> {
        [vec![0.0; self.weight_count()], self.loss.start()]
            .concat()
            .into()
    }

    /// The weights, outputs by axes, and the readout of the parameters last evaluated.
    pub fn model<'p>(
        &self,
        parameters: &'p Array1<f64>,
    ) -> (ArrayView2<'p, f64>, InterceptsAndReadout) {
        let (weights, offsets) = flat(parameters).split_at(self.weight_count());
        (
            leading(weights, self.weight_shape()),
            self.loss.readout(offsets),
        )
    }

    /// The relative duality gap, provided that the offsets are at their best.
    fn gap(&self, iterate: &Iterate) -> f64 {
        let mut slope = iterate.gradient.slice(s![..self.weight_count()]).to_owned();
        for (at, slope) in slope.iter_mut().enumerate() {
            let (output, axis) = (at / self.rows.ncols(), at % self.rows.ncols());
            if self.sums_of_squares[axis] > HUGE_AXIS * self.gamma {
                *slope = (slope.abs() - self.rounding_in_gradient(output, axis)).max(0.0);
            }
        }
        slope.dot(&slope) / (4.0 * self.gamma) / iterate.objective.max(f64::MIN_POSITIVE)
    }

    /// What a change in the last bits of the cells and the scores would do to one weight's
    /// gradient. No weight that can be written down need bring it nearer to zero than that.
    fn rounding_in_gradient(&self, output: usize, axis: usize) -> f64 {
        let cells = (output * self.rows.nrows()..).zip(self.rows.column(axis));
        let term = |(at, cell): (usize, &f64)| {
            (self.output[at].abs() + self.diagonal[at] * self.input[at].abs()) * cell.abs()
        };
        ROUNDING_IN_TERMS * cells.map(term).sum::<f64>()
    }

    fn optimise_offsets(&mut self, iterate: &mut Iterate) {
        for _ in 0..MAX_STEPS {
            let direction = self.solve(iterate, false);
            let decrement = -iterate.gradient.dot(&direction);
            if !line_search(self, iterate, &direction) || decrement <= ROUNDING * iterate.objective
            {
                return;
            }
        }
    }

    /// Solves Hessian x = -gradient, roughly.
    fn solve(&mut self, iterate: &Iterate, moves_weights: bool) -> Array1<f64> {
        let mut residual = Vec::from_iter(iterate.gradient.iter().map(|slope| -slope));
        let scales = self.inverse_diagonal(moves_weights);
        let multiply = |vector: &[f64], out: &mut [f64]| {
            self.forward(vector);
            self.output.fill(0.0);
            self.loss.hessian_product(&self.input, &mut self.output);
            self.backward(vector, out);
        };
        let is_done = |step, left| left <= FORCING || step == MAX_CONJUGATE_STEPS;
        conjugate_gradient(&mut residual, &scales, 1, multiply, is_done).into()
    }

    /// The preconditioner. A zero in it holds that parameter still.
    fn inverse_diagonal(&self, moves_weights: bool) -> Vec<f64> {
        let (of_scores, of_offsets) = self.diagonal.split_at(self.score_count());
        let mut of_weights = Array2::zeros(self.weight_shape());
        if moves_weights {
            let curvatures = leading(of_scores, self.score_shape());
            let mut part = of_weights.clone();
            let blocks = self.rows.axis_chunks_iter(Axis(0), BLOCK);
            for (rows, curvatures) in blocks.zip(curvatures.axis_chunks_iter(Axis(1), BLOCK)) {
                multiply(part.view_mut(), curvatures, rows.pow2().view());
                of_weights += &part;
            }
            of_weights += 2.0 * self.gamma;
        }
        let invert = |&entry: &f64| {
            if entry.is_normal() {
                entry.recip()
            } else {
                0.0
            }
        };
        of_weights.iter().chain(of_offsets).map(invert).collect()
    }

    /// Writes the scores and offsets of these parameters to `input`.
    fn forward(&mut self, parameters: &[f64]) {
        let (weights, offsets) = parameters.split_at(self.weight_count());
        let (weights, shape) = (leading(weights, self.weight_shape()), self.score_shape());
        multiply(leading_mut(&mut self.input, shape), weights, self.rows.t());
        self.input[shape.0 * shape.1..].copy_from_slice(offsets);
    }

    /// Takes `output` back to the parameters, and adds the penalty's gradient at `point`.
    fn backward(&self, point: &[f64], out: &mut [f64]) {
        let (scores, offsets) = self.output.split_at(self.score_count());
        let mut weights = leading_mut(out, self.weight_shape());
        let scores = leading(scores, self.score_shape());
        multiply(weights.view_mut(), scores, self.rows);
        let point = leading(point, self.weight_shape());
        azip!((sum in weights, &w in point) *sum += 2.0 * self.gamma * w);
        out[self.weight_count()..].copy_from_slice(offsets);
    }

    fn weight_shape(&self) -> (usize, usize) {
        (self.loss.outputs(), self.rows.ncols())
    }

    fn score_shape(&self) -> (usize, usize) {
        (self.loss.outputs(), self.rows.nrows())
    }

    fn weight_count(&self) -> usize {
        self.loss.outputs() * self.rows.ncols()
    }

    fn score_count(&self) -> usize {
        self.loss.outputs() * self.rows.nrows()
    }
}

impl NewtonProblem for PenalisedLoss<'_> {
    fn evaluate(&mut self, parameters: Array1<f64>) -> Iterate {
        self.forward(flat(&parameters));
        self.output.fill(0.0);
        self.diagonal.fill(0.0);
        let loss = (self.loss).evaluate(&self.input, &mut self.output, &mut self.diagonal);
        let mut gradient = vec![0.0; parameters.len()];
        self.backward(flat(&parameters), &mut gradient);
        let weights = parameters.slice(s![..self.weight_count()]);
        Iterate {
            objective: loss + self.gamma * weights.dot(&weights),
            gradient: gradient.into(),
            parameters,
        }
    }

    fn direction(&mut self, iterate: &Iterate) -> Array1<f64> {
        self.solve(iterate, true)
    }

    fn certify(&mut self, iterate: &mut Iterate, _: f64, is_last: bool) -> (Option<f64>, bool) {
        let gap = (is_last || self.gap(iterate) <= self.tol).then(|| {
            self.optimise_offsets(iterate);
            self.gap(iterate)
        });
        (gap, gap.is_some_and(|gap| gap <= self.tol))
    }
}

fn flat(vector: &Array1<f64>) -> &[f64] {
    vector.as_slice().expect("it is whole")
}

fn leading(values: &[f64], shape: (usize, usize)) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape(shape, values).expect("the slice is long enough")
}

fn leading_mut(values: &mut [f64], shape: (usize, usize)) -> ArrayViewMut2<'_, f64> {
    ArrayViewMut2::from_shape(shape, values).expect("the slice is long enough")
}

/// What to add to the scores, and how to read them.
pub type InterceptsAndReadout = (Array1<f64>, Readout);
