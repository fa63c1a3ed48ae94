//! From a caller's arrays to a model, with the defaults and checks of a spec.

use ndarray::{ArrayView1, ArrayView2};
use rankbench_models::contract::{Domain, Settings, Unsupported, Value};
use rankbench_models::control::Progress;
use rankbench_models::data::{Dataset, Frame, MAX_RANKS, Target, TargetKind};
use rankbench_models::math::Seed;
use rankbench_models::metrics::{self, Prediction};
use rankbench_models::model::{self, FitContext, Trained};
use rankbench_models::selection::Tuning;

use crate::Error;

/// A caller's rows, labels and weights.
pub struct Arrays<'a> {
    pub x: ArrayView2<'a, f64>,
    pub y: ArrayView1<'a, usize>,
    pub weights: Option<&'a [f32]>,
}

impl Arrays<'_> {
    /// The data set, and its distinct labels.
    fn dataset(self) -> Result<(Dataset, Vec<usize>), Error> {
        let Self { x, y, weights } = self;
        let mut ranks = y.to_vec();
        ranks.sort_unstable();
        ranks.dedup();
        let (rows, labels, distinct) = (x.nrows(), y.len(), ranks.len());
        let are_weights = |all: &[f32]| {
            all.len() == rows
                && all.iter().all(|w| w.is_finite() && *w >= 0.0)
                && all.iter().any(|&w| w > 0.0)
        };
        let refuse = |cause: &str| Err(Error::Input(cause.into()));
        if rows != labels {
            return refuse(&format!("there are {rows} rows and {labels} labels"));
        } else if !(2..=MAX_RANKS).contains(&distinct) {
            return refuse(&format!(
                "there must be 2 to {MAX_RANKS} distinct labels, not {distinct}"
            ));
        } else if x.ncols() == 0 {
            return refuse("there are no columns");
        } else if x.iter().any(|cell| cell.is_infinite()) {
            return refuse("a cell is infinite; use NaN for a missing one");
        } else if !weights.is_none_or(are_weights) {
            return refuse(
                "the weights must be one for each row, finite, not negative and not all 0",
            );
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
        Ok((data, ranks))
    }
}

/// A model, with the caller's labels.
#[derive(Clone, Debug)]
pub struct ArrayModel {
    pub trained: Trained,
    pub ranks: Vec<usize>,
}

impl ArrayModel {
    /// Inner folds choose among the candidates, of which there is at least one.
    pub fn fit(candidates: &[Settings], arrays: Arrays, seed: u64) -> Result<Self, Error> {
        let (data, ranks) = arrays.dataset()?;
        candidates.iter().try_for_each(|one| check(one, &data))?;
        let mut tuning = Tuning::default();
        if candidates[0].decision().balanced {
            tuning.metric = metrics::find("amae").expect("it is in the table");
        }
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
        let trained = trained.map_err(Error::of_fit)?;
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

/// By the ranges that the learner declares for its keys, and then by its own checks.
fn check(settings: &Settings, data: &Dataset) -> Result<(), Unsupported> {
    for key in settings.used() {
        let range = match (key.domain, key.value) {
            (Domain::Count(range) | Domain::CountOrAuto(range), Value::Count(count))
                if !range.contains(&count) =>
            {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            (Domain::Number(range), Value::Number(x)) if !x.is_finite() || !(range.holds)(x) => {
                range.words.to_owned()
            }
            _ => continue,
        };
        let cause = format!("{} is {}", key.name, key.shown);
        return Err(Unsupported::new(cause, format!("it must be {range}")));
    }
    settings.validate().map_err(|(_, fault)| fault)?;
    settings.check(data)
}
