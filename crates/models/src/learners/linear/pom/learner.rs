//! `learner: pom`.

use serde::Serialize;

use super::design::Design;
use super::formula::ModelFormula;
use super::model_matrix::ModelMatrix;
use super::predictor::Cumulative;
use super::{cautions, incomplete, inference, maximum_likelihood, penalised_coefficients};
use crate::contract::regression::{Regression, StandardErrors};
use crate::contract::{
    Complexity, Context, Fit, FitError, Key, Learner, ModelView, Size, Training, Unsupported,
    register,
};
use crate::control::Status;
use crate::data::{Dataset, FEW_LABELS};
use crate::decide::Decision;
use crate::learners::linear::baselines::{Baseline, PROPORTIONAL_ODDS};
use crate::learners::linear::penalised::{Kernel, NEWTON_PASSES};
use crate::ordinal::Link;
use crate::prepare::Preprocessing;
use crate::prepare::encode::{EncoderOptions, EncodingMode};

register!(Pom::new);

/// The Hessian takes the square of this in memory, and its cube in time.
const MAX_PARAMETERS: f64 = 5000.0;
const INCOMPLETE: [(&str, bool); 2] = [("drop", false), ("fill", true)];

#[derive(Clone, Debug, Serialize)]
struct Pom {
    /// It has the keys of every baseline, and fits the usual case without a Hessian.
    baseline: Baseline,
    link: Link,
    formula: ModelFormula,
    fills: bool,
}

impl Pom {
    fn new(context: Context) -> Self {
        Self {
            baseline: Baseline::new(&PROPORTIONAL_ODDS, context),
            link: Link::Logit,
            formula: ModelFormula::default(),
            fills: false,
        }
    }

    fn is_penalised(&self) -> bool {
        self.baseline.penalised.gamma > 0.0
    }

    fn is_linear(&self) -> bool {
        self.baseline.penalised.kernel == Kernel::Linear
    }

    /// Coefficients that are to be read, and terms that name columns, need the columns unencoded.
    fn uses_raw_columns(&self) -> bool {
        self.is_linear() && (!self.is_penalised() || self.formula != ModelFormula::default())
    }

    fn is_baseline(&self) -> bool {
        self.is_penalised() && self.link == Link::Logit && !self.uses_raw_columns()
    }

    /// At most.
    fn parameters(&self, size: Size) -> f64 {
        let (frame, cuts) = (&size.data.frame, size.outputs() - 1.0);
        if !self.uses_raw_columns() {
            return cuts + self.baseline.penalised.features(size);
        }
        let width = |&at: &usize| match frame.columns[at].labels().map_or(1, <[_]>::len) {
            few @ ..=FEW_LABELS => few as f64,
            // The encoders pool those that only one or two rows have.
            many => {
                let (mut counts, cells) = (vec![0; many], frame.cells.column(at));
                let known = cells.iter().filter(|cell| !cell.is_nan());
                known.for_each(|&cell| counts[cell as usize] += 1);
                1.0 + counts.iter().filter(|&&rows| rows > 2).count() as f64
            }
        };
        let products = self.formula.products(&frame.columns).unwrap_or_default();
        let slopes = products.iter().map(|product| {
            let each = if product.is_free { cuts } else { 1.0 };
            each * product.columns.iter().map(width).product::<f64>()
        });
        cuts + slopes.sum::<f64>()
    }

    fn fit_by_newton(&self, whole: &Training) -> Result<Fit, FitError> {
        let Baseline {
            penalised,
            balanced,
            ..
        } = &self.baseline;
        let (data, is_raw) = (whole.data, self.uses_raw_columns());
        let (rows, note) = match (is_raw && !self.is_penalised(), self.fills) {
            (true, false) => incomplete::dropped(whole)?,
            (true, true) => (whole.rows.to_vec(), incomplete::filled(whole)),
            (false, _) => (whole.rows.to_vec(), None),
        };
        let mut warnings = Vec::from_iter(note);
        let training = &Training {
            rows: &rows,
            ..*whole
        };
        let design = match is_raw {
            true => Design::fit(data, &rows, self.formula.products(&data.frame.columns)?),
            false => Design::of_features(training.width()),
        };
        let ranked = training.ranked_rows(*balanced);
        let mut matrix = ModelMatrix::new(training, design, self.link, ranked, is_raw)
            .ok_or(FitError::Overflow)?;
        if !self.is_penalised() {
            matrix.drop_aliases();
        }
        let penalties = match self.is_penalised() {
            true => matrix.penalties(is_raw && penalised.standardize) * penalised.gamma,
            false => ndarray::Array1::zeros(matrix.likelihood().size()),
        };
        let mut at = matrix.likelihood().start();
        let mut report = maximum_likelihood::minimise(
            matrix.with_pseudo_rows(),
            &penalties,
            &mut at,
            penalised.tol,
        );
        let mut predictor = matrix.predictor(&at);
        if report.status == Status::Failed || !predictor.map.validate(matrix.design.width()) {
            return Err(FitError::Overflow);
        }
        let objectives = report.trace.iter_mut().map(|step| &mut step.objective);
        (objectives.chain(&mut report.objective)).for_each(|value| *value *= matrix.mean_weight);
        if is_raw && whole.test_rows.is_empty() {
            let not_likelihood = (self.is_penalised().then_some(StandardErrors::Penalised))
                .or(balanced.then_some(StandardErrors::Balanced));
            let crossing = cautions::crossing(&matrix, &at);
            let (inferred, all) = (matrix.for_inference(), matrix.with_pseudo_rows());
            if !self.is_penalised() && inferred.ranks.len() < all.ranks.len() {
                maximum_likelihood::minimise(inferred, &penalties, &mut at, penalised.tol);
            }
            let incomplete = whole.rows.len() - rows.len();
            let mut regression =
                inference::regression(training, &matrix, &at, not_likelihood, incomplete);
            regression.cautions.extend(crossing);
            // Its sample counts the rows that were left out, and not those that were filled.
            let filled = warnings.first().filter(|_| self.fills).cloned();
            warnings.extend_from_slice(&regression.cautions);
            regression.cautions.extend(filled);
            predictor.regression = Some(regression);
        }
        let mut fit = Fit::new(predictor, report);
        fit.notes.warnings = warnings;
        Ok(fit)
    }
}

impl Learner for Pom {
    fn name(&self) -> &'static str {
        self.baseline.name()
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let (linear, is_linear) = ("`kernel: linear`", self.is_linear());
        let is_unpenalised = !self.is_penalised();
        let mut keys = self.baseline.keys();
        keys.extend([
            Key::word("link", &mut self.link, &Link::NAMES),
            Key::columns("free", &mut self.formula.free).only_with(linear, is_linear),
            Key::products("interactions", &mut self.formula.interactions)
                .only_with(linear, is_linear),
            Key::word("incomplete", &mut self.fills, &INCOMPLETE)
                .only_with(linear, is_linear)
                .only_with("`gamma: 0`", is_unpenalised),
        ]);
        keys
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        self.baseline.check(data)?;
        if self.uses_raw_columns() {
            self.formula.products(&data.frame.columns)?;
        }
        match self.is_baseline()
            || self.parameters(Size::new(data, data.rows(), 1)) <= MAX_PARAMETERS
        {
            true => Ok(()),
            false => Err(Unsupported::new(
                format!("it would have over {MAX_PARAMETERS} coefficients"),
                "drop the columns that have many categories, or use the logit link with a `gamma` \
                 above 0 and neither `free` nor `interactions`",
            )),
        }
    }

    fn encoder_options(&self) -> EncoderOptions {
        match self.uses_raw_columns() {
            true => EncodingMode::Original.into(),
            false => self.baseline.encoder_options(),
        }
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        self.baseline
            .preprocessing()
            .filter(|_| !self.uses_raw_columns())
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        match self.is_baseline() {
            true => self.baseline.fit(training),
            false => self.fit_by_newton(training),
        }
    }

    fn gamma(&self) -> Option<f64> {
        self.baseline.gamma()
    }

    fn fit_path(&self, training: &Training, gammas: &[f64]) -> Option<Vec<Result<Fit, FitError>>> {
        (self.is_baseline() && !gammas.contains(&0.0))
            .then(|| self.baseline.fit_path(training, gammas))?
    }

    fn regression(&self, model: ModelView) -> Option<Regression> {
        let own = model.pipeline.predictor.of::<Cumulative>();
        (own.and_then(|own| own.regression.clone()))
            .or_else(|| penalised_coefficients::regression(model))
    }

    fn complexity(&self) -> Complexity {
        match self.formula.free.is_empty() {
            true => self.baseline.complexity(),
            false => Complexity::Linear,
        }
    }

    fn decision(&self) -> Decision {
        self.baseline.decision()
    }

    fn cost(&self, size: Size) -> f64 {
        if self.is_baseline() {
            return self.baseline.cost(size);
        }
        /// A row's logarithms and bookkeeping, in products of a matrix.
        const ROW: f64 = 2000.0;
        let side = self.parameters(size);
        NEWTON_PASSES * (size.rows * (ROW + side * side / 2.0) + side.powi(3))
    }

    fn memory(&self, size: Size) -> f64 {
        /// The Hessians on both ends of a step, a factor and a sandwich.
        const SQUARES: f64 = 4.0;
        let side = self.parameters(size);
        match self.is_baseline() {
            true => self.baseline.memory(size),
            false => Size::NUMBER * side * (1.5 * size.rows + SQUARES * side),
        }
    }

    fn advice(&self) -> &'static str {
        self.baseline.advice()
    }
}
