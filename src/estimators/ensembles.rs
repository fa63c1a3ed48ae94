//! Boosted trees, and the stack that we recommend.

use rankbench_models::contract::{self, Context, Settings};
use rankbench_models::math::Seed;

use super::estimator;
use super::fit::{ArrayModel, Arrays};
use crate::Error;

/// How to fit a [`Boost`]. The defaults need no tuning.
///
/// ```
/// use linfa::prelude::*;
/// use ndarray::Array1;
///
/// let x = Array1::<f64>::linspace(-2.95, 2.95, 120);
/// let y = x.mapv(|x| x.abs() as usize);
/// let data = Dataset::new(x.insert_axis(ndarray::Axis(1)), y);
/// let new = ndarray::array![[-2.5], [0.2], [1.5]];
///
/// let trees = rankbench::Boost::params().depth(4).fit(&data)?;
/// assert_eq!(trees.predict(&new), ndarray::array![2, 0, 1]);
/// let stack = rankbench::Auto::params().fit(&data)?;
/// assert_eq!(stack.predict(&new), ndarray::array![2, 0, 1]);
/// assert!(rankbench::Boost::params().learning_rate(-1.0).fit(&data).is_err());
/// # Ok::<(), rankbench::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BoostParams {
    settings: Settings,
    seed: u64,
}

/// How to fit an [`Auto`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AutoParams {
    settings: Settings,
    seed: u64,
}

/// Boosted trees that the tasks "is the rank above j?" share. It predicts the median rank.
///
/// # Panics
///
/// Predicting panics, as in linfa, if the rows do not have the training rows' number of columns.
#[derive(Clone, Debug)]
pub struct Boost {
    model: ArrayModel,
}

/// Trees, a network and linear models, weighted by their out-of-fold predictions.
///
/// # Panics
///
/// Predicting panics, as in linfa, if the rows do not have the training rows' number of columns.
#[derive(Clone, Debug)]
pub struct Auto {
    model: ArrayModel,
}

fn defaults(learner: &str) -> Settings {
    contract::find(learner, Context::default()).expect("it is registered")
}

impl Boost {
    /// The defaults, to change and then `fit`.
    pub fn params() -> BoostParams {
        BoostParams {
            settings: defaults("boost"),
            seed: Seed::DEFAULT,
        }
    }
}

impl BoostParams {
    /// How many models are averaged, each stopped early on its own fold. With 1, one model is
    /// fitted to all rows for exactly [`rounds`](Self::rounds).
    pub fn bags(self, bags: usize) -> Self {
        let settings = self.settings.with("bags", bags);
        Self { settings, ..self }
    }

    /// The most trees of each model.
    pub fn rounds(self, rounds: usize) -> Self {
        let settings = self.settings.with("rounds", rounds);
        Self { settings, ..self }
    }

    /// The most cuts from a tree's root to a leaf.
    pub fn depth(self, depth: usize) -> Self {
        let settings = self.settings.with("depth", depth);
        Self { settings, ..self }
    }

    /// The share of each tree's step that is taken.
    pub fn learning_rate(self, rate: f64) -> Self {
        let settings = self.settings.with("learning_rate", rate);
        Self { settings, ..self }
    }

    /// Makes every rank count equally, however rare.
    pub fn balanced(self, balanced: bool) -> Self {
        let settings = self.settings.with("balanced", balanced);
        Self { settings, ..self }
    }

    /// Decides the folds, the sampled rows and the random cuts. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn fit_arrays(&self, arrays: Arrays) -> Result<Boost, Error> {
        let model = ArrayModel::fit(std::slice::from_ref(&self.settings), arrays, self.seed)?;
        Ok(Boost { model })
    }
}

impl Auto {
    /// The defaults, to change and then `fit`.
    pub fn params() -> AutoParams {
        AutoParams {
            settings: defaults("auto"),
            seed: Seed::DEFAULT,
        }
    }
}

impl AutoParams {
    /// Makes every rank count equally, however rare.
    pub fn balanced(self, balanced: bool) -> Self {
        let settings = self.settings.with("balanced", balanced);
        Self { settings, ..self }
    }

    /// Decides the folds, and all that is random in the members. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn fit_arrays(&self, arrays: Arrays) -> Result<Auto, Error> {
        let model = ArrayModel::fit(std::slice::from_ref(&self.settings), arrays, self.seed)?;
        Ok(Auto { model })
    }
}

estimator!(BoostParams => Boost);
estimator!(AutoParams => Auto);
