//! Binary tasks that vote: BDMT and its relatives.

use rankbench_models::contract::{Context, Settings};
use rankbench_models::control::Status;
use rankbench_models::convex::{Loss, Penalty};
use rankbench_models::learners::{GAMMAS, Kernel, Multitask};
use rankbench_models::math::Seed;
use rankbench_models::ordinal::{Decomposition, Voting};

use super::estimator;
use super::fit::{ArrayModel, Arrays};
use crate::Error;

/// What the binary tasks share, which is the norm of their weight matrix that is penalised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// Single-task learning: the Frobenius norm.
    Nothing,
    /// MTL-FEAT, a few learned combinations of the columns: the trace norm.
    Features,
    /// A few of the columns themselves: the sum of the row norms.
    Columns,
}

/// How to fit a [`Ranker`]. The defaults are BDMT: one-against-one tasks with the logistic loss,
/// MTL-FEAT, weighted voting, and gamma chosen from 100, 10, ..., 0.001 by 3-fold MAE.
///
/// ```
/// use linfa::prelude::*;
/// use ndarray::Array1;
/// use rankbench::{Decomposition, Ranker, Voting};
///
/// // The rank grows away from zero, which takes a kernel to learn.
/// let x = Array1::<f64>::linspace(-2.95, 2.95, 60);
/// let y = x.mapv(|x| x.abs() as usize);
/// let data = Dataset::new(x.insert_axis(ndarray::Axis(1)), y.clone());
/// let model = Ranker::params()
///     .decomposition(Decomposition::Threshold)
///     .voting(Voting::Posterior)
///     .rbf(20, 1.0)
///     .gammas(&[0.001])
///     .fit(&data)?;
/// assert_eq!(model.predict(data.records()), y);
/// # Ok::<(), rankbench::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RankerParams {
    settings: Multitask,
    gammas: Vec<f64>,
    seed: u64,
}

impl RankerParams {
    /// How the ranks become binary tasks.
    pub fn decomposition(mut self, decomposition: Decomposition) -> Self {
        self.settings.decomposition = Some(decomposition);
        self
    }

    /// What the tasks share.
    pub fn sharing(mut self, sharing: Sharing) -> Self {
        self.settings.penalty = match sharing {
            Sharing::Nothing => Penalty::Frobenius,
            Sharing::Features => Penalty::Trace,
            Sharing::Columns => Penalty::RowSum,
        };
        self
    }

    /// The loss of each task.
    pub fn loss(mut self, loss: Loss) -> Self {
        self.settings.loss = loss;
        self
    }

    /// How the tasks decide on a rank.
    pub fn voting(mut self, voting: Voting) -> Self {
        self.settings.decision.voting = voting;
        self
    }

    /// Makes every rank count equally, however rare, and tunes gamma by AMAE.
    pub fn balanced(mut self, balanced: bool) -> Self {
        self.settings.decision.balanced = balanced;
        self
    }

    /// Learns on Nyström features of the kernel exp(-width |x - z|² / columns).
    pub fn rbf(mut self, landmarks: usize, width: f64) -> Self {
        let own = &mut self.settings.penalised;
        (own.kernel, own.landmarks, own.width) = (Kernel::Rbf, landmarks, width);
        self
    }

    /// The penalty strengths that inner folds choose from. A single one is used as it is.
    pub fn gammas(mut self, gammas: &[f64]) -> Self {
        self.gammas = gammas.to_vec();
        self
    }

    /// The relative duality gap at which the solver stops. The default is 1e-5.
    pub fn tol(mut self, tol: f64) -> Self {
        self.settings.penalised.tol = tol;
        self
    }

    /// Decides the inner folds and the landmarks. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    fn fit_arrays(&self, arrays: Arrays) -> Result<Ranker, Error> {
        if self.gammas.is_empty() {
            return Err(Error::Input("give at least one gamma".into()));
        }
        let candidate = |&gamma: &f64| Settings::new(self.settings.clone()).with("gamma", gamma);
        let candidates: Vec<Settings> = self.gammas.iter().map(candidate).collect();
        let model = ArrayModel::fit(&candidates, arrays, self.seed)?;
        Ok(Ranker {
            gamma: self.gammas[model.trained.chosen],
            model,
        })
    }
}

estimator!(RankerParams => Ranker);

/// A fitted model of ordered classes.
///
/// Its binary tasks minimise the sum of their losses plus gamma times the square of the norm that
/// [`Sharing`] names. Each task has an unpenalised intercept.
///
/// # Panics
///
/// Predicting panics, as in linfa, if the rows do not have the training rows' number of columns.
#[derive(Clone, Debug)]
pub struct Ranker {
    model: ArrayModel,
    gamma: f64,
}

impl Ranker {
    /// The defaults, to change and then `fit`.
    pub fn params() -> RankerParams {
        RankerParams {
            settings: Multitask::new(Penalty::Trace, Context::default()),
            gammas: GAMMAS.to_vec(),
            seed: Seed::DEFAULT,
        }
    }

    /// The penalty strength that was used.
    pub fn gamma(&self) -> f64 {
        self.gamma
    }

    /// The relative duality gap: the objective is proven to be within this share of its minimum.
    pub fn gap(&self) -> f64 {
        self.model.trained.report.gap.unwrap_or(f64::INFINITY)
    }

    /// Whether the gap reached [`tol`](RankerParams::tol).
    pub fn converged(&self) -> bool {
        self.model.trained.report.status == Status::Converged
    }
}

#[cfg(test)]
mod tests {
    use linfa::prelude::{Dataset, Fit, Predict};
    use ndarray::{Array1, array};
    use rankbench_models::data::synthetic::subspace;

    use super::*;

    #[test]
    fn any_memory_layout_gives_the_same_model_in_the_callers_labels() {
        let data = subspace(60, 3, 1, 3, 0.1, 1);
        let y = Array1::from_iter(
            data.targets[0]
                .values
                .iter()
                .map(|&at| [3, 5, 70][at as usize]),
        );
        let by_rows = data.frame.cells;
        let by_columns = by_rows
            .t()
            .as_standard_layout()
            .into_owned()
            .reversed_axes();
        let fit = |x: &ndarray::Array2<f64>| {
            Ranker::params()
                .fit(&Dataset::new(x.clone(), y.clone()))
                .unwrap()
        };
        let model = fit(&by_columns);
        assert_eq!(
            model.probabilities(&by_columns),
            fit(&by_rows).probabilities(&by_rows)
        );
        assert_eq!(model.ranks(), [3, 5, 70]);
        let predicted = model.predict(&by_columns);
        assert!(predicted.iter().zip(&y).filter(|(a, b)| a == b).count() > 40);
    }

    #[test]
    fn a_sample_weight_of_two_is_the_row_twice() {
        let x = subspace(30, 3, 1, 3, 0.1, 1).frame.cells;
        let y = Array1::from_shape_fn(30, |row| row % 3);
        let twice: Vec<usize> = (0..30).chain(0..10).collect();
        let select = ndarray::Axis(0);
        let repeated = Dataset::new(x.select(select, &twice), y.select(select, &twice));
        let weights = Array1::from_shape_fn(30, |row| if row < 10 { 2.0 } else { 1.0 });
        let weighted = Dataset::new(x.clone(), y).with_weights(weights);
        let fit = |data| Ranker::params().gammas(&[1.0]).fit(data).unwrap();
        let difference = fit(&repeated).probabilities(&x) - fit(&weighted).probabilities(&x);
        assert!(difference.iter().all(|d| d.abs() < 1e-3), "{difference}");

        let negative = weighted.clone().with_weights(Array1::from_elem(30, -1.0));
        let refusal = Ranker::params().fit(&negative).unwrap_err();
        assert!(refusal.to_string().contains("weights"));
    }

    #[test]
    fn bad_input_is_an_error() {
        let refusal = |params: RankerParams, cell: f64, y: Array1<usize>| {
            let data = Dataset::new(array![[0.0], [cell]], y);
            params.fit(&data).unwrap_err().to_string()
        };
        let (params, y) = (Ranker::params, || array![0, 1]);
        assert!(refusal(params(), 1.0, array![0, 1, 2]).contains("2 rows and 3 labels"));
        assert!(refusal(params(), 1.0, array![4, 4]).contains("distinct"));
        assert!(refusal(params(), f64::INFINITY, y()).contains("infinite"));
        assert!(refusal(params().gammas(&[0.0]), 1.0, y()).contains("gamma"));
        assert!(refusal(params().gammas(&[f64::NAN]), 1.0, y()).contains("gamma"));
        assert!(refusal(params().tol(1.0), 1.0, y()).contains("tol"));
        assert!(refusal(params().rbf(0, 1.0), 1.0, y()).contains("landmarks"));
    }
}
