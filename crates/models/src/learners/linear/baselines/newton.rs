//! Minimises loss(scores, offsets) + gamma |W|^2, where the scores are W times the rows and the
//! offsets (intercepts or thresholds) are not penalised.
//!
//! Newton steps come from preconditioned conjugate gradients, so no Hessian is stored. Once the
//! offsets are at their best for W, the objective is 2 gamma strongly convex in W, and
//! |gradient|^2 / (4 gamma) is the duality gap.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, azip, s};

use crate::control::{FitReport, Status, Step};
use crate::learners::linear::predictor::Readout;
use crate::math::linalg::multiply;

const MOST_STEPS: usize = 200;
const MOST_CONJUGATE_STEPS: usize = 500;
const MOST_HALVINGS: usize = 50;
/// How much each Newton system's squared residual must shrink.
const FORCING: f64 = 1e-3;
/// The share of the promised decrease that a step must deliver.
const ARMIJO: f64 = 1e-4;
/// A relative change of the objective that may be rounding alone.
const ROUNDING: f64 = 1e-13;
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

    /// The loss, infinite outside its domain. Adds the gradient and the Hessian's diagonal to
    /// their zeroed slices, and remembers what `hessian_product` needs.
    fn evaluate(&mut self, at: &[f64], gradient: &mut [f64], diagonal: &mut [f64]) -> f64;

    /// Adds the Hessian of the last `evaluate` times `direction` to the zeroed `out`.
    fn hessian_product(&self, direction: &[f64], out: &mut [f64]);

    /// How to predict at the point of the last `evaluate`, which has these offsets.
    fn reading(&self, offsets: &[f64]) -> Reading;
}

/// Parameters are one vector: W, outputs by axes, and then the offsets.
pub struct Solver<'a> {
    rows: ArrayView2<'a, f64>,
    /// Each axis's sum of squares.
    spreads: Array1<f64>,
    loss: &'a mut dyn ScoreLoss,
    gamma: f64,
    parameters: Array1<f64>,
    objective: f64,
    gradient: Array1<f64>,
    /// These three are in the loss's layout.
    input: Vec<f64>,
    output: Vec<f64>,
    diagonal: Vec<f64>,
}

impl<'a> Solver<'a> {
    pub fn new(rows: ArrayView2<'a, f64>, loss: &'a mut dyn ScoreLoss) -> Self {
        let offsets = loss.start();
        let buffer = vec![0.0; loss.outputs() * rows.nrows() + offsets.len()];
        let mut parameters = vec![0.0; loss.outputs() * rows.ncols()];
        parameters.extend(offsets);
        let mut spreads = Array1::zeros(rows.ncols());
        for row in rows.rows() {
            azip!((spread in &mut spreads, &cell in row) *spread += cell * cell);
        }
        Self {
            rows,
            spreads,
            loss,
            gamma: 0.0,
            parameters: parameters.into(),
            objective: f64::NAN,
            gradient: Array1::zeros(0),
            input: buffer.clone(),
            output: buffer.clone(),
            diagonal: buffer,
        }
    }

    /// Outputs by axes.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        leading(flat(&self.parameters), self.weight_shape())
    }

    pub fn readout(&self) -> Reading {
        (self.loss).reading(&flat(&self.parameters)[self.weight_count()..])
    }

    /// Starts from where the last call ended.
    pub fn minimise(&mut self, gamma: f64, tol: f64) -> FitReport {
        self.gamma = gamma;
        self.move_to(self.parameters.clone());
        let mut trace = Vec::new();
        let status = loop {
            let promised = self.step(true);
            let is_last = promised.is_none() || trace.len() + 1 == MOST_STEPS;
            let gap = (is_last || self.gap() <= tol).then(|| {
                self.settle_offsets();
                self.gap()
            });
            trace.push(Step {
                iteration: trace.len() + 1,
                objective: self.objective,
                gap,
            });
            if !(self.objective.is_finite() && self.spreads.iter().all(|s| s.is_finite())) {
                break Status::Failed;
            } else if gap.is_some_and(|gap| gap <= tol) {
                break Status::Converged;
            } else if is_last {
                break Status::MaxIterations;
            }
        };
        FitReport {
            objective: Some(self.objective),
            gap: trace.last().and_then(|step| step.gap),
            iterations: trace.len(),
            status,
            trace,
        }
    }

    /// The relative duality gap, provided that the offsets are settled.
    fn gap(&self) -> f64 {
        let mut slope = self.gradient.slice(s![..self.weight_count()]).to_owned();
        for (at, slope) in slope.iter_mut().enumerate() {
            let (output, axis) = (at / self.rows.ncols(), at % self.rows.ncols());
            if self.spreads[axis] > HUGE_AXIS * self.gamma {
                *slope = (slope.abs() - self.rounding_in_gradient(output, axis)).max(0.0);
            }
        }
        slope.dot(&slope) / (4.0 * self.gamma) / self.objective.max(f64::MIN_POSITIVE)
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

    fn settle_offsets(&mut self) {
        for _ in 0..MOST_STEPS {
            match self.step(false) {
                Some(promised) if promised > ROUNDING * self.objective => {}
                _ => return,
            }
        }
    }

    /// One damped Newton step. Gives the decrease that it promised, or `None` if none was found.
    fn step(&mut self, moves_weights: bool) -> Option<f64> {
        let direction = self.direction(moves_weights);
        let promised = -self.gradient.dot(&direction);
        let (start, before) = (self.parameters.clone(), self.objective);
        let mut length = 1.0;
        for _ in 0..MOST_HALVINGS {
            self.move_to(&start + &direction * length);
            if self.objective <= before * (1.0 + ROUNDING) - ARMIJO * length * promised {
                return Some(promised);
            }
            length /= 2.0;
        }
        self.move_to(start);
        None
    }

    /// Solves Hessian x = -gradient, roughly.
    fn direction(&mut self, moves_weights: bool) -> Array1<f64> {
        let scaling = self.inverse_diagonal(moves_weights);
        let mut direction = Array1::zeros(scaling.len());
        let mut residual = -&self.gradient;
        let mut search = &residual * &scaling;
        let mut size = residual.dot(&search);
        let enough = FORCING * size;
        for _ in 0..MOST_CONJUGATE_STEPS {
            crate::control::cancel::checkpoint();
            if size <= enough {
                break;
            }
            self.forward(&search);
            self.output.fill(0.0);
            self.loss.hessian_product(&self.input, &mut self.output);
            let product = self.backward(&search);
            let length = size / search.dot(&product);
            if !(length.is_finite() && length > 0.0) {
                break;
            }
            direction.scaled_add(length, &search);
            residual.scaled_add(-length, &product);
            let scaled = &residual * &scaling;
            let previous = std::mem::replace(&mut size, residual.dot(&scaled));
            search = scaled + search * (size / previous);
        }
        direction
    }

    /// The preconditioner. A zero in it holds that parameter still.
    fn inverse_diagonal(&self, moves_weights: bool) -> Array1<f64> {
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

    fn move_to(&mut self, parameters: Array1<f64>) {
        self.forward(&parameters);
        self.output.fill(0.0);
        self.diagonal.fill(0.0);
        let loss = (self.loss).evaluate(&self.input, &mut self.output, &mut self.diagonal);
        let weights = parameters.slice(s![..self.weight_count()]);
        self.objective = loss + self.gamma * weights.dot(&weights);
        self.gradient = self.backward(&parameters);
        self.parameters = parameters;
    }

    /// Writes the scores and offsets of these parameters to `input`.
    fn forward(&mut self, parameters: &Array1<f64>) {
        let (weights, offsets) = flat(parameters).split_at(self.weight_count());
        let (weights, shape) = (leading(weights, self.weight_shape()), self.score_shape());
        multiply(leading_mut(&mut self.input, shape), weights, self.rows.t());
        self.input[shape.0 * shape.1..].copy_from_slice(offsets);
    }

    /// Takes `output` back to the parameters, and adds the penalty's gradient at `point`.
    fn backward(&self, point: &Array1<f64>) -> Array1<f64> {
        let (scores, offsets) = self.output.split_at(self.score_count());
        let mut all = vec![0.0; self.weight_count()];
        let mut weights = leading_mut(&mut all, self.weight_shape());
        let scores = leading(scores, self.score_shape());
        multiply(weights.view_mut(), scores, self.rows);
        let point = leading(flat(point), self.weight_shape());
        azip!((sum in weights, &w in point) *sum += 2.0 * self.gamma * w);
        all.extend(offsets);
        all.into()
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
pub type Reading = (Array1<f64>, Readout);
