//! Outside methods as learners: their keys, and a fit that predicts at once, since it keeps no model.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rankbench_models::contract::{
    Code, Context, Domain, Fit, FitError, Key, Learner, Params, Range, Size, Training, Unsuited,
    Value, register, suits,
};
use rankbench_models::data::Dataset;
use rankbench_models::decide::Decision;
use rankbench_models::prepare::Recipe;
use serde::Serialize;

use super::answered::Answered;
use super::failure::Failure;
use super::python::Address;
use super::question::{Question, Runner};

register!(|context| Outside::new(Kind::Python, context));
register!(|context| Outside::new(Kind::Command, context));

const NO_LIMIT: &str = "none";
const SECONDS: Range = Range {
    words: "a number of seconds above 0 and below 1e9",
    holds: |seconds| seconds > 0.0 && seconds < 1e9,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Kind {
    Python,
    Command,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outside {
    pub kind: Kind,
    pub code: Code,
    params: Params,
    /// In seconds, for each fit.
    timeout: Option<f64>,
    standardize: bool,
    balanced: bool,
    #[serde(skip)]
    pub(super) found: Found,
}

/// Filled when the code has been found, which only a run does. Copies of a learner share it.
#[derive(Clone, Default)]
pub(super) struct Found(pub Arc<OnceLock<Arc<dyn Runner>>>);

impl fmt::Debug for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.get().map(|runner| runner.provenance()).fmt(f)
    }
}

impl Outside {
    fn new(kind: Kind, context: Context) -> Self {
        Self {
            kind,
            code: Code::default(),
            params: Params::default(),
            timeout: None,
            standardize: context.standardize,
            balanced: false,
            found: Found::default(),
        }
    }
}

impl Learner for Outside {
    fn name(&self) -> &'static str {
        match self.kind {
            Kind::Python => "python",
            Kind::Command => "command",
        }
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let domain = match self.kind {
            Kind::Python => Domain::Name,
            Kind::Command => Domain::Words,
        };
        let (name, code) = (self.name(), Value::Code(self.code.clone()));
        let timeout = self.timeout.map_or(Value::Word(NO_LIMIT), Value::Number);
        let seconds = Domain::NumberOrWord(SECONDS, NO_LIMIT);
        vec![
            Key::new(name, domain, code, |value| {
                if let Value::Code(code) = value {
                    (self.code, self.found) = (code.clone(), Found::default());
                }
            }),
            Key::params(&mut self.params),
            Key::new("timeout", seconds, timeout, |value| {
                self.timeout = match value {
                    Value::Number(seconds) => Some(*seconds),
                    _ => None,
                }
            }),
            Key::flag("balanced", &mut self.balanced),
            Key::flag("standardize", &mut self.standardize),
        ]
    }

    fn validate(&self) -> Result<(), (&'static str, Unsuited)> {
        let failure = match self.kind {
            Kind::Python => Address::of(&self.code).err(),
            Kind::Command => self.code.words.is_empty().then(|| {
                Failure::new("no program is named").remedy("add `command: [Rscript, polr.R]`")
            }),
        };
        failure.map_or(Ok(()), |failure| {
            let remedy = failure.remedy.unwrap_or_default();
            Err((self.name(), Unsuited::new(failure.cause, remedy)))
        })
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsuited> {
        suits::can_balance(self.balanced, data)
    }

    fn recipe(&self) -> Option<Recipe> {
        Some(Recipe {
            standardize: self.standardize,
            rbf: None,
        })
    }

    /// Each target is learned by itself.
    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let runner = self.found.0.get().expect("a run finds the code first");
        let timeout = self.timeout.map(Duration::from_secs_f64);
        let predict = |target| {
            let question =
                Question::new(training, target, self.balanced, self.params.map(), timeout)?;
            (runner.answer(&question)).map_err(|failure| FitError::Outside(failure.to_string()))
        };
        let predictions = (0..training.data.targets.len()).map(predict);
        let predictions = predictions.collect::<Result<_, _>>()?;
        Ok(Fit::direct(Answered::new(training.asked, predictions)))
    }

    fn decision(&self) -> Decision {
        Decision {
            balanced: self.balanced,
            ..Decision::default()
        }
    }

    /// Nothing is known of the method, so this takes it for a hundred trees.
    fn cost(&self, size: Size) -> f64 {
        const PER_CELL: f64 = 2000.0;
        PER_CELL * size.rows * size.features() * size.data.targets.len() as f64
    }

    /// The table here, there and once more within the method, and an interpreter with its libraries.
    fn memory(&self, size: Size) -> f64 {
        const INTERPRETER: f64 = 150e6;
        INTERPRETER + 3.0 * Size::NUMBER * size.data.rows() as f64 * size.features()
    }
}
