//! Boosted trees, and the stack that we recommend.

use rankbench_models::contract;
use rankbench_models::contract::{Context, Domain, Settings, Value};

use super::learned::{Examples, Learned};
use super::{Error, estimator};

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
pub struct BoostParams(Recipe);

/// How to fit an [`Auto`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AutoParams(Recipe);

/// Boosted trees that the tasks "is the rank above j?" share. It predicts the median rank.
///
/// # Panics
///
/// Predicting panics, as in linfa, if the rows do not have the training rows' number of columns.
#[derive(Clone, Debug)]
pub struct Boost {
    learned: Learned,
}

/// Trees, a network and linear models, weighted by their out-of-fold predictions.
///
/// # Panics
///
/// Predicting panics, as in linfa, if the rows do not have the training rows' number of columns.
#[derive(Clone, Debug)]
pub struct Auto {
    learned: Learned,
}

#[derive(Clone, Debug)]
struct Recipe {
    settings: Settings,
    seed: u64,
}

impl Recipe {
    fn of(learner: &str) -> Self {
        let settings = contract::find(learner, Context::default()).expect("it is registered");
        Self { settings, seed: 1 }
    }

    fn with(self, key: &str, value: impl Into<Value>) -> Self {
        let settings = self.settings.with(key, value);
        Self { settings, ..self }
    }

    fn learn(&self, examples: Examples) -> Result<Learned, Error> {
        for key in self.settings.used() {
            let range = match (key.domain, key.value) {
                (Domain::Count(range) | Domain::CountOrAuto(range), Value::Count(count))
                    if !range.contains(&count) =>
                {
                    format!("from {} to {}", range.start(), range.end())
                }
                (Domain::Number(range), Value::Number(x))
                    if !x.is_finite() || !(range.holds)(x) =>
                {
                    range.words.to_owned()
                }
                _ => continue,
            };
            return Err(Error::Input(format!(
                "{} must be {range}, not {}",
                key.name, key.shown
            )));
        }
        Learned::new(std::slice::from_ref(&self.settings), examples, self.seed)
    }
}

impl Boost {
    /// The defaults, to change and then `fit`.
    pub fn params() -> BoostParams {
        BoostParams(Recipe::of("boost"))
    }
}

impl BoostParams {
    /// How many models are averaged, each stopped early on its own fold. With 1, one model is
    /// fitted to all rows for exactly [`rounds`](Self::rounds).
    pub fn bags(self, bags: usize) -> Self {
        Self(self.0.with("bags", bags))
    }

    /// The most trees of each model.
    pub fn rounds(self, rounds: usize) -> Self {
        Self(self.0.with("rounds", rounds))
    }

    /// The most cuts from a tree's root to a leaf.
    pub fn depth(self, depth: usize) -> Self {
        Self(self.0.with("depth", depth))
    }

    /// The share of each tree's step that is taken.
    pub fn learning_rate(self, rate: f64) -> Self {
        Self(self.0.with("learning_rate", rate))
    }

    /// Makes every rank count equally, however rare.
    pub fn balanced(self, balanced: bool) -> Self {
        Self(self.0.with("balanced", balanced))
    }

    /// Decides the folds, the sampled rows and the random cuts. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self(Recipe { seed, ..self.0 })
    }

    fn learn(&self, examples: Examples) -> Result<Boost, Error> {
        self.0.learn(examples).map(|learned| Boost { learned })
    }
}

impl Auto {
    /// The defaults, to change and then `fit`.
    pub fn params() -> AutoParams {
        AutoParams(Recipe::of("auto"))
    }
}

impl AutoParams {
    /// Makes every rank count equally, however rare.
    pub fn balanced(self, balanced: bool) -> Self {
        Self(self.0.with("balanced", balanced))
    }

    /// Decides the folds, and all that is random in the members. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self(Recipe { seed, ..self.0 })
    }

    fn learn(&self, examples: Examples) -> Result<Auto, Error> {
        self.0.learn(examples).map(|learned| Auto { learned })
    }
}

estimator!(BoostParams => Boost);
estimator!(AutoParams => Auto);
