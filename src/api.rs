//! The library's face: one estimator, with linfa's traits.

use linfa::dataset::DatasetBase;
use linfa::traits::{Fit, PredictInplace};
use ndarray::{Array1, Array2, ArrayBase, ArrayView2, Data, Ix1, Ix2};

use crate::data::{Column, Dataset, MAX_RANKS, Target, TargetKind};
use crate::learners::{Context, GAMMAS, Kernel, Multitask, Settings};
use crate::metrics::{self, Prediction};
use crate::optim::{Loss, Penalty, Status};
use crate::ordinal::{Decomposition, Voting};
use crate::random::Seed;
use crate::selection::{self, Selected, Tuning};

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

/// Why a [`Ranker`] could not be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range, or the data cannot be used.
    #[error("{0}")]
    Input(String),
    /// The solver failed.
    #[error("{0}")]
    Fit(String),
    /// From linfa, such as its cross-validation.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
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

    /// Decides the inner folds and the landmarks. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    fn fit_arrays(&self, x: ArrayView2<f64>, y: Vec<usize>) -> Result<Ranker, Error> {
        let mut ranks = y.clone();
        ranks.sort_unstable();
        ranks.dedup();
        let is_positive = |number: &f64| number.is_finite() && *number > 0.0;
        let (rows, labels, distinct) = (x.nrows(), y.len(), ranks.len());
        let faults = [
            (
                rows != labels,
                format!("there are {rows} rows and {labels} labels"),
            ),
            (
                !(2..=MAX_RANKS).contains(&distinct),
                format!("there must be 2 to {MAX_RANKS} distinct labels, not {distinct}"),
            ),
            (x.ncols() == 0, "there are no columns".into()),
            (
                x.iter().any(|cell| cell.is_infinite()),
                "a cell is infinite; use NaN for a missing one".into(),
            ),
            (
                self.gammas.is_empty() || !self.gammas.iter().all(is_positive),
                "give at least one gamma, and only finite ones above 0".into(),
            ),
            (
                self.settings.penalised.landmarks == 0
                    || !is_positive(&self.settings.penalised.width),
                "the kernel needs landmarks, and a finite width above 0".into(),
            ),
        ];
        if let Some((_, cause)) = faults.into_iter().find(|fault| fault.0) {
            return Err(Error::Input(cause));
        }

        let candidate = |&gamma: &f64| Settings::new(self.settings.clone()).with("gamma", gamma);
        let candidates: Vec<Settings> = self.gammas.iter().map(candidate).collect();
        let metric = if self.settings.decision.balanced {
            "amae"
        } else {
            "mae"
        };
        let tuning = Tuning {
            folds: 3,
            metric: metrics::find(metric).expect("it is in the table"),
        };
        let seed = Seed {
            value: self.seed,
            split: 0,
        };
        let (data, rows) = (dataset(x, &y, &ranks), Vec::from_iter(0..rows));
        let selected = selection::select(&data, &rows, &[&candidates], tuning, seed).remove(0);
        let selected = selected.map_err(|error| Error::Fit(error.to_string()))?;
        Ok(Ranker {
            gamma: self.gammas[selected.chosen],
            selected,
            ranks,
            columns: x.ncols(),
        })
    }
}

fn dataset(x: ArrayView2<f64>, y: &[usize], ranks: &[usize]) -> Dataset {
    let column = Column {
        name: String::new(),
        categories: None,
    };
    let position = |label| ranks.partition_point(|rank| rank < label) as f64;
    Dataset::new(
        vec![column; x.ncols()],
        x.as_standard_layout().into_owned(),
        vec![Target {
            name: String::new(),
            kind: TargetKind::Ordinal,
            labels: ranks.iter().map(usize::to_string).collect(),
            values: y.iter().map(position).collect(),
        }],
    )
}

impl<X, Y> Fit<ArrayBase<X, Ix2>, ArrayBase<Y, Ix1>, Error> for RankerParams
where
    X: Data<Elem = f64>,
    Y: Data<Elem = usize>,
{
    type Object = Ranker;

    /// The ranks are the distinct labels, in order. Columns are standardised, and NaN is missing.
    fn fit(
        &self,
        data: &DatasetBase<ArrayBase<X, Ix2>, ArrayBase<Y, Ix1>>,
    ) -> Result<Ranker, Error> {
        if data.weights().is_some() {
            let cause = "sample weights are not supported; `balanced` weights the ranks";
            return Err(Error::Input(cause.into()));
        }
        self.fit_arrays(data.records.view(), data.targets.to_vec())
    }
}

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
    selected: Selected,
    gamma: f64,
    ranks: Vec<usize>,
    columns: usize,
}

impl Ranker {
    /// The defaults, to change and then `fit`.
    pub fn params() -> RankerParams {
        RankerParams {
            settings: Multitask::new(Penalty::Trace, Context::default()),
            gammas: GAMMAS.to_vec(),
            seed: 1,
        }
    }

    /// The distinct training labels, ascending.
    pub fn ranks(&self) -> &[usize] {
        &self.ranks
    }

    /// The penalty strength that was used.
    pub fn gamma(&self) -> f64 {
        self.gamma
    }

    /// The relative duality gap: the objective is proven to be within this share of its minimum.
    pub fn gap(&self) -> f64 {
        self.selected.report.gap.unwrap_or(f64::INFINITY)
    }

    /// Whether the gap reached 1e-5.
    pub fn converged(&self) -> bool {
        self.selected.report.status == Status::Converged
    }

    /// Rows by [`ranks`](Self::ranks).
    pub fn probabilities(&self, x: &ArrayBase<impl Data<Elem = f64>, Ix2>) -> Array2<f64> {
        let prediction = self.prediction(x.view());
        prediction.probabilities.expect("binary tasks give them")
    }

    fn prediction(&self, x: ArrayView2<f64>) -> Prediction {
        assert_eq!(x.ncols(), self.columns, "columns here, and in training");
        let (x, rows) = (x.as_standard_layout(), Vec::from_iter(0..x.nrows()));
        self.selected.model.predict(x.view(), &[], &rows).remove(0)
    }
}

impl<X: Data<Elem = f64>> PredictInplace<ArrayBase<X, Ix2>, Array1<usize>> for Ranker {
    fn predict_inplace(&self, x: &ArrayBase<X, Ix2>, y: &mut Array1<usize>) {
        let positions = Array1::from(self.prediction(x.view()).values);
        y.zip_mut_with(&positions, |label, &position| {
            *label = self.ranks[position as usize]
        });
    }

    fn default_target(&self, x: &ArrayBase<X, Ix2>) -> Array1<usize> {
        Array1::zeros(x.nrows())
    }
}

#[cfg(test)]
mod tests {
    use linfa::prelude::{Dataset, Fit, Predict};
    use ndarray::array;

    use super::*;
    use crate::data::examples;
    use crate::learners::tests::{bdmt, fit};

    #[test]
    fn it_fits_what_a_spec_fits_from_any_memory_layout() {
        let data = examples::noisy_ranks(60, 3, 3);
        let y = Array1::from_shape_fn(60, |row| [3, 5, 70][row % 3]);
        let by_columns = data.x.t().as_standard_layout().into_owned().reversed_axes();
        let params = Ranker::params().gammas(&[1.0]);
        let model = params.fit(&Dataset::new(by_columns.clone(), y)).unwrap();

        let expected = fit(&data, &bdmt()).model;
        let expected = expected
            .predict_rows(&data, &Vec::from_iter(0..60))
            .remove(0);
        assert_eq!(
            Some(model.probabilities(&by_columns)),
            expected.probabilities
        );
        let labels = expected.values.iter().map(|&at| model.ranks()[at as usize]);
        assert_eq!(model.predict(&by_columns), Array1::from_iter(labels));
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
        assert!(refusal(params().rbf(0, 1.0), 1.0, y()).contains("landmarks"));
    }
}
