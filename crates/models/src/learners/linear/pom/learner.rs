//! `learner: pom`.

use serde::Serialize;

use super::clusters::Clusters;
use super::design::{Design, sorted_cells};
use super::formula::ModelFormula;
use super::inference::Optimum;
use super::model_matrix::ModelMatrix;
use super::predictor::Cumulative;
use super::random_intercept::RandomIntercept;
use super::spline::Spline;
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
    /// The column whose groups have a random intercept, or nothing.
    random: String,
}

impl Pom {
    fn new(context: Context) -> Self {
        Self {
            baseline: Baseline::new(&PROPORTIONAL_ODDS, context),
            link: Link::Logit,
            formula: ModelFormula::default(),
            fills: false,
            random: String::new(),
        }
    }

    fn is_penalised(&self) -> bool {
        self.baseline.penalised.gamma > 0.0
    }

    fn has_random(&self) -> bool {
        !self.random.is_empty()
    }

    fn is_linear(&self) -> bool {
        self.baseline.penalised.kernel == Kernel::Linear
    }

    /// Coefficients that are to be read, and terms that name columns, need the columns unencoded.
    fn uses_raw_columns(&self) -> bool {
        let names_columns = self.formula != ModelFormula::default() || self.has_random();
        self.is_linear() && (!self.is_penalised() || names_columns)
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
        let splines = self.formula.spline_df(&frame.columns).unwrap_or_default();
        let of_number = |at: usize| splines.get(at).copied().flatten().unwrap_or(1);
        let width = |&at: &usize| match frame.columns[at].labels().map_or(of_number(at), <[_]>::len)
        {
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

    fn check_splines(&self, data: &Dataset) -> Result<(), Unsupported> {
        let (columns, rows) = (&data.frame.columns, Vec::from_iter(0..data.rows()));
        for (at, df) in self.formula.spline_df(columns)?.into_iter().enumerate() {
            let Some(df) = df else { continue };
            let values = sorted_cells(data, &rows, at)
                .chunk_by(|a, b| a == b)
                .count();
            if values <= df {
                return Err(Unsupported::new(
                    format!(
                        "`splines` gives '{}' {df} degrees of freedom, and it has only {values} different values",
                        columns[at].name
                    ),
                    "give it fewer than it has values, or list it under `categorical`",
                ));
            }
        }
        Ok(())
    }

    fn check_random(&self, data: &Dataset) -> Result<(), Unsupported> {
        let name = &self.random;
        let is_named = |column: &str| column.to_lowercase() == name.to_lowercase();
        let Some(groups) = data
            .groups
            .as_ref()
            .filter(|groups| is_named(&groups.column))
        else {
            return Err(Unsupported::new(
                format!("`random` names '{name}', which is not the data set's `group`"),
                format!(
                    "give the data set `group: {name}`, so that splits keep each one whole too"
                ),
            ));
        };
        let (ranks, mut firsts) = (&data.targets[0].values, vec![None; groups.names.len()]);
        let mut rows = groups.of_row.iter().zip(ranks);
        let (cause, remedy) = if data.weights.is_some() {
            (
                "`random` cannot be combined with `weight`: it would need one weight for each group, \
                 and another for each row within it".to_owned(),
                "remove `random`, and `group` gives cluster-robust errors; for whole numbers of cases, use `counts`",
            )
        } else if groups.of_row.iter().all(|&group| group == groups.of_row[0]) {
            (
                format!("all rows are of one group of '{name}'"),
                "remove `random` and `group`",
            )
        } else if rows.all(|(&group, rank)| *firsts[group].get_or_insert(rank) == rank) {
            (
                format!(
                    "no group of '{name}' has rows of two ranks, so the spread of a `random` intercept \
                     has no estimate"
                ),
                "remove `random`; `group` alone gives cluster-robust errors",
            )
        } else {
            return Ok(());
        };
        Err(Unsupported::new(cause, remedy))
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
            true => Design::fit(data, &rows, &self.formula)?,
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
        let groups = data.groups.as_ref().filter(|_| self.has_random());
        let groups = groups.map(|groups| Clusters::new(rows.iter().map(|&row| groups.of_row[row])));
        let mut random = groups.map(|groups| RandomIntercept::new(matrix.likelihood(), &groups));
        if let Some(model) = random.as_mut().filter(|_| report.status != Status::Failed) {
            report = model.minimise(&penalties, &mut at, penalised.tol);
        }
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
            let mut regression = inference::regression(&Optimum {
                training,
                matrix: &matrix,
                random: random.as_ref(),
                at: &at,
                not_likelihood,
                incomplete: whole.rows.len() - rows.len(),
            });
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
            Key::count_by_column("splines", &mut self.formula.splines, 1..=Spline::MAX_DF)
                .only_with(linear, is_linear),
            Key::column("random", &mut self.random).only_with(linear, is_linear),
            Key::word("incomplete", &mut self.fills, &INCOMPLETE)
                .only_with(linear, is_linear)
                .only_with("`gamma: 0`", is_unpenalised),
        ]);
        keys
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        let (cause, remedy) = match self.has_random() {
            true if !self.formula.free.is_empty() => (
                "`random` cannot be combined with `free`: one intercept shifts all thresholds alike, \
                 and free slopes may put them out of order",
                "remove one of the two; `free` with `group` has cluster-robust errors",
            ),
            true if self.baseline.balanced => (
                "`random` cannot be combined with `balanced`, whose weights leave no likelihood of a group",
                "remove one of the two",
            ),
            _ => return Ok(()),
        };
        Err(("random", Unsupported::new(cause, remedy)))
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        self.baseline.check(data)?;
        if self.uses_raw_columns() {
            self.formula.products(&data.frame.columns)?;
            self.check_splines(data)?;
        }
        if self.has_random() {
            self.check_random(data)?;
        }
        match self.is_baseline()
            || self.parameters(Size::new(data, data.rows(), 1)) <= MAX_PARAMETERS
        {
            true => Ok(()),
            false => Err(Unsupported::new(
                format!("it would have over {MAX_PARAMETERS} coefficients"),
                "drop the columns that have many categories, or use the logit link with a `gamma` \
                 above 0 and none of `free`, `interactions`, `splines` and `random`",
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
        match self.formula.free.is_empty() && self.formula.splines.is_empty() {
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
        /// Quadrature takes each row at this many points.
        const POINTS: f64 = 15.0;
        let row = if self.has_random() { POINTS * ROW } else { ROW };
        NEWTON_PASSES * (size.rows * (row + side * side / 2.0) + side.powi(3))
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
