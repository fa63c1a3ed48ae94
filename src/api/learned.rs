//! From a caller's arrays to a model, as a spec would fit it.

use ndarray::{ArrayView1, ArrayView2};
use rankbench_models::contract::Settings;
use rankbench_models::control::Progress;
use rankbench_models::data::{Dataset, Frame, MAX_RANKS, Target, TargetKind};
use rankbench_models::math::Seed;
use rankbench_models::metrics;
use rankbench_models::metrics::Prediction;
use rankbench_models::model::{self, FitContext, Trained};
use rankbench_models::selection::Tuning;

use super::Error;

/// Rows that can be learned from.
pub struct Examples {
    data: Dataset,
    ranks: Vec<usize>,
}

impl Examples {
    pub fn new(
        x: ArrayView2<f64>,
        y: ArrayView1<usize>,
        weights: Option<&[f32]>,
    ) -> Result<Self, Error> {
        let mut ranks = y.to_vec();
        ranks.sort_unstable();
        ranks.dedup();
        let (rows, labels, distinct) = (x.nrows(), y.len(), ranks.len());
        let are_weights = |all: &[f32]| {
            all.len() == rows
                && all.iter().all(|w| w.is_finite() && *w >= 0.0)
                && all.iter().any(|&w| w > 0.0)
        };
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
                !weights.is_none_or(are_weights),
                "the weights must be one for each row, finite, not negative and not all 0".into(),
            ),
        ];
        if let Some((_, cause)) = faults.into_iter().find(|fault| fault.0) {
            return Err(Error::Input(cause));
        }
        let position = |label| ranks.partition_point(|rank| rank < label) as f64;
        let target = Target {
            name: String::new(),
            kind: TargetKind::Ordinal,
            labels: ranks.iter().map(usize::to_string).collect(),
            values: y.iter().map(position).collect(),
        };
        let cells = x.as_standard_layout().into_owned();
        let mut data = Dataset::new(Frame::of_numbers(cells), vec![target]);
        data.weights = weights.map(|all| all.iter().copied().map(f64::from).collect());
        data.find_copies(None);
        Ok(Self { data, ranks })
    }
}

#[derive(Clone, Debug)]
pub struct Learned {
    pub trained: Trained,
    pub ranks: Vec<usize>,
}

impl Learned {
    pub fn new(candidates: &[Settings], examples: Examples, seed: u64) -> Result<Self, Error> {
        let Examples { data, ranks } = examples;
        let metric = if candidates[0].decision().balanced {
            "amae"
        } else {
            "mae"
        };
        let tuning = Tuning {
            folds: 3,
            metric: metrics::find(metric).expect("it is in the table"),
        };
        let context = FitContext {
            data: &data,
            rows: &Vec::from_iter(0..data.rows()),
            test_rows: &[],
            tuning,
            progress: &Progress::new(None),
            seed: Seed {
                value: seed,
                split: 0,
            },
        };
        let trained = model::fit(context, &[candidates], model::Calibrate::Never).remove(0);
        let trained = trained.map_err(|error| Error::Fit(error.to_string()))?;
        Ok(Self { trained, ranks })
    }

    pub fn predict(&self, x: ArrayView2<f64>) -> Prediction {
        let model = &self.trained.model;
        assert_eq!(
            x.ncols(),
            model.columns.len(),
            "columns here, and in training"
        );
        let frame = Frame::of_numbers(x.as_standard_layout().into_owned());
        model.predict_all(&frame).remove(0)
    }
}
