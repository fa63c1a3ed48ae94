//! With W = A B', the trace norm of W is the least (|A|^2 + |B|^2) / 2 (Srebro, Rennie and Jaakkola,
//! 2005). So the objective is smooth in A and B, and each of its steps costs one pass and no Hessian.
//! It is no longer convex, but the duality gap at W proves the optimum however W was reached.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use super::lbfgs::{SmoothFunction, descend};
use super::spikes::Spikes;
use crate::control::{FitReport, Status, Step, cancel};
use crate::convex::problem::{MultitaskObjective, Penalty, SolverOptions, Tasks};
use crate::math::Panel;
use crate::math::linalg::{product, symmetric_eigen};

/// From this width on, one set of Hessians costs as much as a whole descent.
const WIDE: usize = 200;
const MAX_PASSES: usize = 600;
/// Each column of B starts with this share of the mean singular value, since at 0 it could never grow.
const PERTURBATION: f64 = 0.02;
/// The same where W is 0.
const FIRST_PERTURBATION: f64 = 0.05;
/// The weights can undo much of a change in an intercept, so it needs a longer step than its own curvature says.
const INTERCEPT_STEP: f64 = 3.0;

pub fn should_factorise(tasks: &Tasks, options: &SolverOptions) -> bool {
    options.penalty == Penalty::Trace && tasks.features >= WIDE.max(2 * tasks.count)
}

/// Moves `model` towards the optimum. It gives up after some hundred passes, as on columns that are
/// nearly collinear.
pub fn minimise(
    objective: &mut MultitaskObjective,
    spikes: &Spikes,
    model: &mut Panel,
    gamma: f64,
    tol: f64,
) -> FitReport {
    let start = factorise(model, objective.tasks.features);
    let mut factors = Factors {
        objective,
        spikes,
        trial: model.clone(),
        best: model,
        gamma,
        tol,
        passes: 0,
        trace: Vec::new(),
        curvature: None,
    };
    start.and_then(|start| descend(&mut factors, start));
    let Factors { mut trace, .. } = factors;
    if trace.is_empty() {
        trace.push(Step {
            iteration: 0,
            objective: f64::NAN,
            gap: None,
        });
    }
    let is_proven = trace[trace.len() - 1].gap.is_some_and(|gap| gap <= tol);
    match is_proven {
        true => FitReport::ending(trace, Status::Converged),
        false => FitReport::ending(trace, Status::MaxIterations),
    }
}

/// A, B and the intercepts, end to end, with the singular values shared evenly between A and B.
fn factorise(model: &Panel, features: usize) -> Option<Array1<f64>> {
    let all = model.to_array(model.rows());
    let (weights, intercepts) = all.view().split_at(Axis(0), features);
    let (squares, vectors) = symmetric_eigen(product(weights.t(), weights).view())?;
    let values = squares.mapv(|square| square.max(0.0).sqrt());
    let perturbation = values
        .mean()
        .filter(|&mean| mean > 0.0)
        .map_or(FIRST_PERTURBATION, |mean| PERTURBATION * mean);
    let roots = (values + perturbation).sqrt();
    Some(joined(
        product(weights, vectors.view()) / &roots,
        vectors * &roots,
        intercepts,
    ))
}

fn joined(a: Array2<f64>, b: Array2<f64>, intercepts: ArrayView2<f64>) -> Array1<f64> {
    let mut all = Vec::with_capacity(a.len() + b.len() + intercepts.len());
    for part in [a.view(), b.view(), intercepts.view()] {
        all.extend_from_slice(
            part.as_standard_layout()
                .as_slice()
                .expect("the layout is standard"),
        );
    }
    all.into()
}

struct Factors<'a, 'b> {
    objective: &'a mut MultitaskObjective<'b>,
    spikes: &'a Spikes,
    trial: Panel,
    /// The model of the last step in `trace`.
    best: &'a mut Panel,
    gamma: f64,
    tol: f64,
    passes: usize,
    trace: Vec<Step>,
    curvature: Option<Preconditioner>,
}

/// The Hessian's blocks, were the spikes the columns' only correlations and the rows' curvatures equal.
struct Preconditioner {
    /// The eigenvectors, and the inverse roots of the eigenvalues for each row of A.
    axes: Array2<f64>,
    of_a: Array2<f64>,
    /// Spikes by axes: the share of a step that is taken back along each.
    along_spikes: Array2<f64>,
    of_b: Array2<f64>,
    of_tasks: Array1<f64>,
}

impl Factors<'_, '_> {
    /// A, B, and a row of intercepts if there are any.
    fn parts<'p>(&self, point: &'p Array1<f64>) -> [ArrayView2<'p, f64>; 3] {
        let (features, tasks) = (self.objective.tasks.features, self.objective.tasks.count);
        let rows = point
            .view()
            .into_shape_with_order((point.len() / tasks, tasks));
        let (a, rest) = rows
            .expect("every part has a column for each task")
            .split_at(Axis(0), features);
        let (b, intercepts) = rest.split_at(Axis(0), tasks);
        [a, b, intercepts]
    }

    /// `ridge` is the penalty's own curvature.
    fn curvature(
        &self,
        a: ArrayView2<f64>,
        b: ArrayView2<f64>,
        ridge: f64,
    ) -> Option<Preconditioner> {
        let sums = self.objective.derivatives.iter();
        let of_tasks = Array1::from_iter(sums.map(|sums| sums.total_curvature() + ridge));
        let column = |values| ArrayView1::insert_axis(values, Axis(1));
        let mean_squares = column(ArrayView1::from(&self.objective.mean_squares[..a.nrows()]));
        let by_task = column(of_tasks.view());
        let (values, axes) = symmetric_eigen(product(b.t(), (&b * &by_task).view()).view())?;
        let Spikes {
            directions,
            variances,
            floor,
        } = self.spikes;
        let (values, scaled) = (values.abs(), &a * &mean_squares.sqrt());
        let usual = &values * mean_squares.mean()?;
        let excess = (variances - *floor) * product(directions.t(), scaled.view()).pow2();
        let sizes = *floor * scaled.pow2().sum_axis(Axis(0)) + excess.sum_axis(Axis(0));
        Some(Preconditioner {
            axes,
            of_a: (&mean_squares * &(values * *floor) + ridge).sqrt().recip(),
            along_spikes: (variances - *floor) * &usual / (variances * &usual + ridge),
            of_b: &by_task * &sizes + ridge,
            of_tasks,
        })
    }
}

impl SmoothFunction for Factors<'_, '_> {
    fn evaluate(&mut self, point: &Array1<f64>) -> Option<(f64, Array1<f64>)> {
        cancel::checkpoint();
        let [a, b, intercepts] = self.parts(point);
        let (features, weights) = (a.nrows(), product(a, b.t()));
        self.trial.set_top(weights.view());
        for ((_, task), &intercept) in intercepts.indexed_iter() {
            self.trial[(features, task)] = intercept;
        }
        self.objective.evaluate(&self.trial);
        let step = self.objective.measure(&self.trial, self.gamma, self.passes);
        let is_proven = step.gap.is_some_and(|gap| gap <= self.tol);
        let min = self
            .trace
            .last()
            .map_or(f64::INFINITY, |last| last.objective);
        if is_proven || step.objective < min {
            self.trace.push(step);
            self.best.quads.copy_from_slice(&self.trial.quads);
        }
        self.passes += 1;
        if is_proven || self.passes == MAX_PASSES {
            return None;
        }

        let norm = (a.pow2().sum() + b.pow2().sum()) / 2.0;
        let ridge = 2.0 * self.gamma * norm;
        self.curvature = Some(self.curvature(a, b, ridge)?);
        let slope =
            |(at, task): (usize, usize)| -self.objective.derivatives[task].negative_gradient(at);
        let slopes = Array2::from_shape_fn((self.trial.rows(), b.nrows()), slope);
        let of_weights = slopes.slice(s![..features, ..]);
        let gradient = joined(
            product(of_weights, b) + &a * ridge,
            product(of_weights.t(), a) + &b * ridge,
            slopes.slice(s![features.., ..]),
        );
        Some((
            self.objective.value(0.0) + self.gamma * norm * norm,
            gradient,
        ))
    }

    fn precondition(&self, vector: &Array1<f64>) -> Array1<f64> {
        let curvature = self.curvature.as_ref().expect("a point was evaluated");
        let ([a, b, intercepts], axes) = (self.parts(vector), curvature.axes.view());
        let (scaled, spikes) = (
            product(a, axes) * &curvature.of_a,
            self.spikes.directions.view(),
        );
        let excess = product(spikes.t(), scaled.view()) * &curvature.along_spikes;
        let along_axes = (scaled - product(spikes, excess.view())) * &curvature.of_a;
        joined(
            product(along_axes.view(), axes.t()),
            &b / &curvature.of_b,
            (&intercepts / &curvature.of_tasks * INTERCEPT_STEP).view(),
        )
    }
}
