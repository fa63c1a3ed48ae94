//! The trait that every learner implements. No other code branches on which learner it has.
//!
//! A key may hold methods, which have keys in turn, so those recursive types are all declared here.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;

use super::domain::Domain;
use super::error::{FitError, Unsupported};
use super::external::{ExternalCode, Params};
use super::regression::{ModelView, Regression};
use super::size::Size;
use super::training::{Fit, Training};
use crate::data::Dataset;
use crate::decide::Decision;
use crate::prepare::Preprocessing;
use crate::prepare::encode::{EncoderOptions, EncodingMode};

/// Implemented by a learner's parameters, which are also `Clone` and `Serialize`: equal bytes mean
/// an equal fit, in the cache too. [`register!`](super::register) makes it known to specs.
pub trait Learner: Any + Debug + Send + Sync {
    /// As `learner:` spells it.
    fn name(&self) -> &'static str;

    /// Its keys in a spec, each tied to the field that it sets.
    fn keys(&mut self) -> Vec<Key<'_>>;

    /// Refuses values that are in range but make no sense here, with the key that is at fault.
    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        Ok(())
    }

    /// Refuses data that it does not support.
    fn check(&self, data: &Dataset) -> Result<(), Unsupported>;

    /// Whether `task` changes what it learns.
    fn uses_tasks(&self) -> bool {
        false
    }

    /// The candidates of the methods nested in it, such as a stack's members.
    fn nested(&self) -> Vec<&Settings> {
        Vec::new()
    }

    /// How categories, text and dates are to be encoded for it.
    fn encoder_options(&self) -> EncoderOptions {
        let (preprocessing, complexity) = (self.preprocessing(), self.complexity());
        let mode = match (preprocessing, complexity) {
            (Some(_), _) => EncodingMode::Smooth,
            (None, Complexity::Combined) => EncodingMode::Both,
            (None, Complexity::Flexible) => EncodingMode::Trees,
            (None, _) => EncodingMode::Underived,
        };
        EncoderOptions {
            mode,
            // A weighted sum is meant to extrapolate, and a tree cannot.
            clips: mode != EncodingMode::Trees && complexity >= Complexity::Flexible,
            monotone: self.monotone_columns(),
        }
    }

    /// The columns with a monotone constraint, from which the encoders must derive nothing.
    fn monotone_columns(&self) -> Vec<String> {
        self.nested()
            .iter()
            .flat_map(|part| part.monotone_columns())
            .collect()
    }

    /// How its encoded columns are preprocessed. With `None` they stay raw: NaN for a missing cell,
    /// and a category's index.
    fn preprocessing(&self) -> Option<Preprocessing>;

    /// Called only on data that passed [`check`](Self::check), with at least one feature. A lone
    /// target with labels has at least two of them among the training rows.
    fn fit(&self, training: &Training) -> Result<Fit, FitError>;

    /// The strength of its penalty, which is its key `gamma`. In tuning, ties go to the strongest.
    fn gamma(&self) -> Option<f64> {
        None
    }

    /// A warm-started fit for each of the descending `gammas`, if the learner supports that.
    fn fit_path(&self, _: &Training, _gammas: &[f64]) -> Option<Vec<Result<Fit, FitError>>> {
        None
    }

    /// If `fit` stopped early, the settings that train for as many iterations without validation
    /// rows.
    fn refit_at_best_iteration(&self, _fit: &Fit) -> Option<Settings> {
        None
    }

    /// The coefficients of a model that it fitted, if a reader can take them as a regression.
    fn regression(&self, _: ModelView) -> Option<Regression> {
        None
    }

    /// The rule that turns its raw predictions into labels.
    fn decision(&self) -> Decision {
        Decision::default()
    }

    /// Resets what acts only after fitting, so that candidates that differ in no more share a fit.
    fn forget_decision(&mut self) {}

    /// A rough count of the operations in one fit. It orders jobs and estimates a run's length.
    fn cost(&self, size: Size) -> f64;

    /// The same when it is given [`validation`](Training::validation) rows.
    fn cost_with_validation(&self, size: Size) -> f64 {
        self.cost(size)
    }

    /// Whether its fits come with [`out_of_fold`](Fit::out_of_fold) predictions.
    fn predicts_out_of_fold(&self) -> bool {
        self.complexity() == Complexity::Combined
    }

    /// The bytes that fitting holds at its peak, beyond the data set, to within a factor of two.
    fn memory(&self, size: Size) -> f64;

    /// The report names the simplest method that is not worse than the best.
    fn complexity(&self) -> Complexity {
        Complexity::Flexible
    }

    /// What to change when a fit stops before it has converged.
    fn advice(&self) -> &'static str {
        "another setting may help"
    }
}

/// How much a reader must understand to follow a model, from the least up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Complexity {
    Constant,
    /// A weighted sum of the columns.
    Classical,
    /// Several such sums, which vote.
    Linear,
    Flexible,
    /// Several models at once.
    Combined,
}

/// The parts of a spec that a learner's defaults depend on.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub standardize: bool,
    /// Every data set has a `task` column.
    pub has_tasks: bool,
    /// Every data set has one target, and it is real.
    pub is_real: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            standardize: true,
            has_tasks: false,
            is_real: false,
        }
    }
}

/// Everything that decides one fit and its predictions.
#[derive(Clone)]
pub struct Settings {
    pub(super) learner: Arc<dyn Parameters>,
    /// Equal exactly when the learners and their parameters are.
    pub(super) identity: Arc<[u8]>,
}

/// A method nested in another, such as a member of a stack.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Member {
    pub name: String,
    /// The grid to choose from; one entry when nothing is tuned.
    pub candidates: Vec<Settings>,
}

pub(super) trait Parameters: Learner {
    fn copy(&self) -> Box<dyn Parameters>;
    fn identity(&self) -> Vec<u8>;
}

/// A key of a spec, tied to the field that it sets.
pub struct Key<'a> {
    pub name: &'static str,
    pub domain: Domain,
    pub value: Value,
    /// The values that are tuned over, unless a spec gives the key.
    pub grid: &'static [f64],
    /// If the key has no effect now, the condition under which it would.
    pub unmet_condition: Option<&'static str>,
    pub show: fn(&Value) -> String,
    /// Sets the field. It is only called with values of `domain`.
    pub(super) set: Box<dyn FnOnce(&Value) + 'a>,
}

/// The value of a key, whichever learner it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Flag(bool),
    Count(usize),
    Number(f64),
    Word(&'static str),
    /// The sizes of layers.
    Counts(Vec<usize>),
    /// The names of features.
    Columns(Vec<String>),
    /// Lists of such names.
    Products(Vec<Vec<String>>),
    Column(String),
    /// By target, sorted by its name.
    Weights(Vec<(String, f64)>),
    Members(Vec<Member>),
    ExternalCode(ExternalCode),
    Params(Params),
}
