//! The learner that every baseline is, given its loss.

use serde::Serialize;

use super::penalised_loss::{PenalisedLoss, ScoreLoss};
use super::principal_axes::PrincipalAxes;
use crate::contract::{
    Complexity, Context, Fit, FitError, Key, Learner, Size, Training, Unsupported,
};
use crate::data::Dataset;
use crate::decide::Decision;
use crate::learners::linear::newton::minimise;
use crate::learners::linear::penalised::{NEWTON_PASSES, PenaltyOptions};
use crate::learners::linear::predictor::Linear;
use crate::prepare::Preprocessing;

/// What differs between the baselines.
#[derive(Debug)]
pub struct BaselineSpec {
    pub name: &'static str,
    /// The flag, here and in `loss`, is `balanced`.
    pub check: fn(&Dataset, bool) -> Result<(), Unsupported>,
    pub loss: fn(&Training, bool) -> Box<dyn ScoreLoss>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Baseline {
    /// Its name stands for it.
    #[serde(skip)]
    spec: &'static BaselineSpec,
    pub balanced: bool,
    pub penalised: PenaltyOptions,
}

impl Baseline {
    pub fn new(spec: &'static BaselineSpec, context: Context) -> Self {
        Self {
            spec,
            balanced: false,
            penalised: PenaltyOptions::new(context),
        }
    }

    fn solve(&self, training: &Training, gammas: &[f64]) -> Vec<Result<Fit, FitError>> {
        // Heavy rows act as a light penalty does.
        let heaviest = training.weights().fold(0.0, f64::max);
        let relative: Vec<f64> = gammas.iter().map(|gamma| gamma / heaviest).collect();
        let weights = (training.data.weights.as_ref()).map(|_| training.weights().collect());
        let Some(axes) = PrincipalAxes::of(training.matrix(), weights, &relative) else {
            return vec![Err(FitError::Overflow); gammas.len()];
        };
        let mut loss = (self.spec.loss)(training, self.balanced);
        let mut problem = PenalisedLoss::new(axes.rows.view(), &mut *loss, self.penalised.tol);
        if problem.overflows() {
            return vec![Err(FitError::Overflow); gammas.len()];
        }
        // Each gamma starts from the last one's optimum.
        let mut parameters = problem.start();
        let fit = |&gamma: &f64| {
            problem.gamma = gamma;
            let report = minimise(&mut problem, &mut parameters);
            let (weights, (intercepts, readout)) = problem.model(&parameters);
            let map = axes.in_features(weights, intercepts);
            Linear { map, readout }.into_fit(report)
        };
        gammas.iter().map(fit).collect()
    }
}

impl Learner for Baseline {
    fn name(&self) -> &'static str {
        self.spec.name
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let mut keys = vec![Key::flag("balanced", &mut self.balanced)];
        keys.extend(self.penalised.keys());
        keys
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        self.penalised.needs_penalty()
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        (self.spec.check)(data, self.balanced)
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        Some(self.penalised.preprocessing())
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        self.solve(training, &[self.penalised.gamma]).remove(0)
    }

    fn gamma(&self) -> Option<f64> {
        Some(self.penalised.gamma)
    }

    fn fit_path(&self, training: &Training, gammas: &[f64]) -> Option<Vec<Result<Fit, FitError>>> {
        Some(self.solve(training, gammas))
    }

    fn complexity(&self) -> Complexity {
        self.penalised.complexity(Complexity::Classical)
    }

    fn decision(&self) -> Decision {
        Decision {
            balanced: self.balanced,
            ..Decision::default()
        }
    }

    fn cost(&self, size: Size) -> f64 {
        /// A row's loss and its derivatives, for one output.
        const OUTPUT: f64 = 150.0;
        // All outputs share the principal axes, which stand in for a Hessian of each.
        NEWTON_PASSES * (self.penalised.pass_cost(size, 1.5) + size.rows * size.outputs() * OUTPUT)
    }

    fn memory(&self, size: Size) -> f64 {
        // The principal axes take a square matrix, its eigenvectors and the solver's room for them.
        const SQUARES: f64 = 5.0;
        let side = self.penalised.features(size).min(size.rows);
        self.penalised.memory(size, size.outputs(), size.outputs())
            + SQUARES * Size::NUMBER * side * side
    }

    fn advice(&self) -> &'static str {
        self.penalised.advice()
    }
}
